// Marks this browser as the owner of its work, so that a reload can resume and a copied address cannot.
document.cookie = `${COOKIE}; path=/; max-age=31536000; SameSite=Strict${location.protocol === "https:" ? "; Secure" : ""}`;

// A double click is one click. Its second half would land on whichever button had moved under the pointer.
if (!window.ignoresSecondClicks) {
  window.ignoresSecondClicks = true;
  const ignore = (event) => {
    if (event.detail > 1 && event.target.closest(".stButton") && !event.target.closest(".st-key-undo")) {
      event.stopPropagation();
    }
  };
  document.addEventListener("click", ignore, { capture: true });
}
