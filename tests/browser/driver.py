"""Start the app on this machine and use it as a person would."""

import os
import shutil
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from copy import copy
from pathlib import Path

from playwright.sync_api import expect

ROOT = Path(__file__).parents[2]
LAUNCHER = [sys.executable, "-c", "from regression.ui.launcher import main; main()", "--no-browser"]
CHROMIUM_FLAGS = ["--disable-background-networking", "--disable-component-update", "--enable-unsafe-swiftshader"]

expect.set_options(timeout=60_000)


def find_chromium():
    return os.environ.get("CHROMIUM") or shutil.which("chromium") or shutil.which("chromium-browser")


@contextmanager
def serve(command=LAUNCHER, folder=ROOT, port_flag="--port"):
    """Yields the address and the process."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    process = subprocess.Popen([*command, port_flag, str(port)], cwd=folder, stdout=subprocess.DEVNULL)
    try:
        for _ in range(6_000):
            with socket.socket() as probe:
                if probe.connect_ex(("127.0.0.1", port)) == 0:
                    break
            assert process.poll() is None, "the app stopped as it started"
            time.sleep(0.01)
        yield f"http://127.0.0.1:{port}", process
    finally:
        process.kill()
        process.wait()


class Visitor:
    def __init__(self, browser, address, scheme="light", height=768):
        self.context = browser.new_context(viewport={"width": 1366, "height": height}, color_scheme=scheme)
        self.context.set_default_timeout(60_000)
        self.address, self.requests = address, []
        self._use(self.context.new_page())

    def _use(self, page):
        self.page = page
        self.page.on("request", lambda request: self.requests.append(request.url))
        self.main, self.sidebar = self.page.get_by_test_id("stMain"), self.page.get_by_test_id("stSidebar")

    def new_tab(self):
        other = copy(self)
        other._use(self.context.new_page())
        return other

    def open(self, path="/"):
        self.page.goto(self.address + path)
        self.page.get_by_test_id("stPageLink").first.wait_for()
        return self.settle()

    def settle(self):
        """Wait until the app has been idle for a moment, since one run can start another."""
        self.page.evaluate(
            """() => new Promise(done => {
                let quiet = 0;
                const timer = setInterval(() => {
                    const idle = document.querySelector('[data-test-script-state="notRunning"]')
                        && !document.querySelector('[data-stale="true"], [data-testid="stSkeleton"]');
                    quiet = idle ? quiet + 1 : 0;
                    if (quiet > 8) { clearInterval(timer); done(); }
                }, 40);
            })"""
        )
        assert "Something went wrong" not in self.main.inner_text()
        expect(self.page.get_by_test_id("stException")).to_have_count(0)
        return self

    def upload(self, path, label=""):
        box = self.main.get_by_test_id("stFileUploader").filter(has_text=label).first
        with self.page.expect_response(lambda response: "upload_file" in response.url, timeout=300_000):
            box.locator("input[type=file]").set_input_files(path)
        return self.settle()

    def go(self, name):
        self.page.get_by_test_id("stPageLink").get_by_text(name, exact=True).click()
        return self.settle()

    def tab(self, name):
        self.page.get_by_role("tab", name=name, exact=True).click()
        return self.settle()

    def click(self, name):
        self.page.get_by_role("button", name=name).first.click()
        return self.settle()

    def unfold(self, name):
        self.page.locator("summary").filter(has_text=name).first.click()
        return self.settle()

    def choose(self, label, *options):
        """In the selectbox or multiselect whose label contains `label`."""
        boxes = self.page.locator('[data-testid="stSelectbox"], [data-testid="stMultiSelect"]')
        box = boxes.filter(has=self.page.get_by_test_id("stWidgetLabel").filter(has_text=label)).first
        for option in options:
            box.locator("input").click()
            box.locator("input").fill(option)
            listed = self.page.get_by_role("option")
            listed.filter(has_text=option).first.wait_for()
            exact = self.page.get_by_role("option", name=option, exact=True)
            (exact if exact.count() else listed.filter(has_text=option)).first.click()
            self.settle()
            self.page.mouse.click(1360, 760)
        return self.settle()

    def enter(self, label, value):
        box = self.main.get_by_label(label, exact=True)
        box.fill(value)
        box.press("Enter")
        return self.settle()

    def toggle(self, predictor, name):
        self.sidebar.get_by_test_id("stButtonGroup").filter(has_text=predictor).get_by_text(name, exact=True).click()
        return self.settle()

    @property
    def formula_box(self):
        return self.sidebar.locator("textarea")

    def type_formula(self, formula):
        self.formula_box.fill(formula)
        self.formula_box.blur()
        return self.settle()

    def download(self, name, folder):
        with self.page.expect_download() as started:
            self.page.get_by_role("button", name=name).first.click()
        path = Path(folder) / started.value.suggested_filename
        started.value.save_as(path)
        return path

    def sees(self, *texts):
        for text in texts:
            expect(self.main).to_contain_text(text)
        return self

    def row_choices(self):
        """The line at the top of each page on filters and exclusions."""
        return " ".join(self.main.locator(".row-choices").all_inner_texts())
