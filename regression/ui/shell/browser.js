// Marks this browser as the owner of its work, so that a reload can resume and a copied address cannot.
const secure = location.protocol === "https:" ? "; Secure" : "";
document.cookie = `${COOKIE}; path=/; max-age=${365 * 24 * 3600}; SameSite=Strict${secure}`;

const PIXELS_OF_A_DRAG = 10;
const MILLISECONDS_FOR_NEW_VALUES = 1000;
const MILLISECONDS_TO_START_A_RUN = 600;

// A double click is one click. Its second half would land on whichever button had moved under the pointer.
function ignoreSecondClick(event) {
  if (event.detail > 1 && event.target.closest(".stButton") && !event.target.closest(".st-key-undo")) {
    event.stopImmediatePropagation();
  }
}

// Pressing a button commits what was being typed, and the answer can move the button before it is let go.
function holdOnToButton(press) {
  const button = press.target.closest('.stButton button, [data-testid="stButtonGroup"] button');
  if (!button || press.pointerType !== "mouse") return;
  const over = new AbortController();
  const letGo = () => {
    over.abort();
    if (button.hasPointerCapture(press.pointerId)) button.releasePointerCapture(press.pointerId);
  };
  const isDraggedAway = (move) => Math.hypot(move.x - press.x, move.y - press.y) > PIXELS_OF_A_DRAG;
  const options = { capture: true, signal: over.signal };
  document.addEventListener("mousedown", () => button.setPointerCapture(press.pointerId), options);
  document.addEventListener("pointermove", (move) => isDraggedAway(move) && letGo(), options);
  document.addEventListener("pointerup", () => over.abort(), options);
}

// The page takes a moment to put the app's new values into the widgets. A toggle clicked just then would send its
// group's old selection under the new receipt. The receipt's placeholder changes as that moment starts.
async function waitForNewValues(click) {
  const button = click.target.closest('[data-testid="stSidebar"] button');
  const receipt = document.querySelector(".st-key-receipt-sidebar input");
  const isUnderWay = () => receipt.placeholder !== receipt.value;
  if (!button || !receipt || !click.isTrusted || !isUnderWay()) return;
  click.stopImmediatePropagation();
  button.dispatchEvent(new PointerEvent("pointercancel", { bubbles: true })); // Or a toggle clicks itself later.
  const [seen, deadline] = [button.ariaPressed, performance.now() + MILLISECONDS_FOR_NEW_VALUES];
  while (isUnderWay() && performance.now() < deadline) await new Promise((next) => setTimeout(next));
  if (button.ariaPressed === seen) button.click();
}

// A download is made by the button as last drawn, so it must wait for an edit that is still on its way.
let lastEdit = -Infinity;

function noteEdit(event) {
  const mayEdit = event.type === "click" ? !event.target.closest(".stDownloadButton") : "selectionStart" in event.target;
  if (mayEdit) lastEdit = performance.now();
}

async function waitBeforeDownload(click) {
  const holder = click.target.closest(".stDownloadButton")?.closest('[class*="st-key-download"]');
  const isBusy = () =>
    performance.now() - lastEdit < MILLISECONDS_TO_START_A_RUN ||
    !document.querySelector('[data-test-script-state="notRunning"]');
  if (!holder || !click.isTrusted || !isBusy()) return;
  click.stopImmediatePropagation();
  const key = [...holder.classList].find((name) => name.startsWith("st-key-"));
  while (isBusy()) await new Promise((next) => setTimeout(next, 50));
  document.querySelector(`.${key} button`)?.click();
}

// After a long sleep the session is a new one, which knows no widget until it has run. It would miss the first click.
function runOnReconnecting() {
  const app = document.querySelector("[data-test-connection-state]");
  const wake = () => document.querySelector(".st-key-wake button")?.click();
  new MutationObserver(() => app.dataset.testConnectionState === "CONNECTED" && wake()).observe(app, {
    attributeFilter: ["data-test-connection-state"],
  });
}

if (!window.isWatched) {
  window.isWatched = true;
  document.addEventListener("click", ignoreSecondClick, { capture: true });
  document.addEventListener("click", waitForNewValues, { capture: true });
  document.addEventListener("click", waitBeforeDownload, { capture: true });
  for (const type of ["click", "focusout", "keydown"]) document.addEventListener(type, noteEdit, { capture: true });
  document.addEventListener("pointerdown", holdOnToButton, { capture: true });
  runOnReconnecting();
}
