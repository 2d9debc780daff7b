"""The app in Chromium: toggles, launch and every page, beside plain Streamlit pages."""

import json
import os
import sys
import tempfile
import time
from contextlib import ExitStack, contextmanager
from pathlib import Path
from statistics import median
from unittest.mock import patch
from urllib.parse import quote

from playwright.sync_api import sync_playwright

import regression as rg
from regression.analysis.model.curves import curves
from regression.analysis.model.typical import typical_values
from regression.present.model.fit_plot import fit_plot
from tests.benchmarks.timing import frame, heading, names, once, row, shown
from tests.browser.driver import CHROMIUM_FLAGS, LAUNCHER, ROOT, Visitor, find_chromium, serve

FORMULA = "y ~ " + " + ".join(names(5))
# Each toggle gives a model not seen before, so no cache can answer it.
GRAY_CODE = [0, 1, 0, 2, 0, 1, 0, 3, 0, 1, 0, 2, 0, 1, 0]
TIME_TOGGLE = """async place => {
    const plot = () => document.querySelector('.js-plotly-plot');
    const drawn = () => JSON.stringify(plot()?._fullData?.at(-1).y);
    const frame = () => new Promise(requestAnimationFrame);
    const before = drawn(), start = performance.now();
    document.querySelectorAll('[data-testid="stButtonGroup"]')[place]
        .querySelector('button:not([aria-label^="Help"])').click();
    while (!drawn() || drawn() === before || !document.querySelector('[data-test-script-state="notRunning"]'))
        await frame();
    await frame();
    return (performance.now() - start) / 1000;
}"""


def streamlit(script):
    return [sys.executable, "-m", "streamlit", "run", str(script), "--server.headless=true"]


def peer(name):
    """Started from the project's folder, a peer gets the same settings as the app."""
    return serve(streamlit(Path(__file__).parent / "peers" / f"{name}.py"), port_flag="--server.port")


@contextmanager
def chromium():
    with sync_playwright() as playwright, tempfile.TemporaryDirectory() as folder:
        yield playwright.chromium.launch(executable_path=find_chromium(), args=CHROMIUM_FLAGS), Path(folder)


def data_file(folder, rows, numbers=5, seed=11):
    path = folder / f"{rows}-{seed}.csv"
    frame(rows, numbers, [4], seed).to_csv(path, index=False, float_format="%.6g")
    return path


def _write_figures(path, data):
    fits = (rg.ols(FORMULA + "".join(f" + x{i}^2" for i in range(count)), data) for count in range(6))
    figures = [fit_plot(typical, curves(typical, "x0", None)) for typical in map(typical_values, fits)]
    path.write_text(json.dumps([json.loads(figure.to_json()) for figure in figures]))


def toggles():
    heading("Toggle to redrawn Model page", "Page", "Rows", "Median")
    with chromium() as (browser, folder), ExitStack() as servers:
        files = {rows: data_file(folder, rows) for rows in (1_000, 1_000_000)}
        _write_figures(folder / "figures.json", rg.read_table(files[1_000]).data)
        settings = {"BENCH_FIGURES": str(folder / "figures.json"), "BENCH_FILE": str(files[1_000_000])}
        servers.enter_context(patch.dict(os.environ, settings))
        groups = [
            {
                ("Ours", 1_000): serve([*LAUNCHER, str(files[1_000])]),
                ("Ours", 1_000_000): serve([*LAUNCHER, str(files[1_000_000])]),
                ("Bare Streamlit, same chart", 1_000): peer("bare"),
            },
            # Apart, because its million points keep the browser busy between turns.
            {("Streamlit, statsmodels and px.scatter", 1_000_000): peer("plain")},
        ]
        for group, turns in zip(groups, (GRAY_CODE, GRAY_CODE[:4]), strict=True):
            visitors = {key: Visitor(browser, servers.enter_context(server)[0]) for key, server in group.items()}
            for (name, _), visitor in visitors.items():
                visitor.page.goto(visitor.address + (f"/model?model={quote(FORMULA)}" if name == "Ours" else ""))
                visitor.page.locator(".js-plotly-plot").wait_for(timeout=300_000)
                visitor.settle()
            seconds = {key: [] for key in visitors}
            for place in turns:
                for key, visitor in visitors.items():
                    seconds[key].append(visitor.page.evaluate(TIME_TOGGLE, place))
                    visitor.settle()
            for (name, rows), own in seconds.items():
                row(name, f"{rows:,}", shown(median(own)))


def launch():
    heading("Launch to first content", "Page", "Median")
    starts = {
        "Ours": lambda: serve(streamlit(ROOT / "app.py"), port_flag="--server.port"),
        "Bare Streamlit": lambda: peer("bare"),
    }
    seconds = {name: [] for name in starts}
    with chromium() as (browser, _):
        for name, start in [*starts.items()] * 7:
            page, began = browser.new_page(), time.perf_counter()
            with start() as (address, _):
                page.goto(address)
                page.wait_for_function("document.querySelector('h1')")
                seconds[name].append(time.perf_counter() - began)
            page.close()
    for name, own in seconds.items():
        row(name, shown(median(own)))


def pages():
    heading(
        "First visit to each page, 5 predictors (includes 0.4 s of waiting for quiet)",
        "Step",
        "1,000 rows",
        "1,000,000 rows",
    )
    steps = ["Model", "Diagnostics", "Compare", "Predict", "Report", "Learn"]
    seconds = {step: [] for step in ["Upload", *steps]}
    with chromium() as (browser, folder), serve() as (address, _):
        Visitor(browser, address).open().click("Open penguins").context.close()  # Pays for the imports.
        for rows in (1_000, 1_000_000):
            path, visitor = data_file(folder, rows), Visitor(browser, address).open(f"/?model={quote(FORMULA)}")
            seconds["Upload"].append(once(lambda v=visitor, p=path: v.upload(p)))
            for step in steps:
                seconds[step].append(once(lambda v=visitor, s=step: v.go(s)))
    for step, own in seconds.items():
        row(step, *map(shown, own))
