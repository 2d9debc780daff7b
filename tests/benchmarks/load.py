"""Scale and memory: ten million rows, a 1 GB upload, ten visitors at once, and two hundred toggles."""

import re
import time
import tracemalloc
from pathlib import Path
from urllib.parse import quote

import numpy as np
import pyarrow as pa
from pyarrow import csv

import regression as rg
from regression.present.model.findings import equation
from tests.benchmarks.pages import FORMULA, TIME_TOGGLE, chromium, data_file
from tests.benchmarks.timing import frame, heading, names, once, race, row, shown
from tests.browser.driver import LAUNCHER, Visitor, serve


def memory(process, field="VmRSS"):
    """Resident memory, on Linux."""
    return f"{int(re.search(rf'{field}:.*?([0-9]+)', Path(f'/proc/{process.pid}/status').read_text())[1]) // 1000:,} MB"


def scale():
    heading("Rows × 20 predictors", "Fit", "Rows", "Time", "Extra memory, as a share of the columns")
    for rows in (1_000_000, 10_000_000):
        data = frame(rows, 20)
        gappy = data.assign(x0=data.x0.mask(np.arange(rows) % 50 == 0))
        jobs = {"ols": (rg.ols, "y", data), "ols, 2% blank": (rg.ols, "y", gappy), "logit": (rg.logit, "event", data)}
        for name, (model, response, own) in jobs.items():

            def fit(model=model, response=response, own=own):
                return model(f"{response} ~ {' + '.join(names(20))}", own).coefficients

            seconds = race({name: fit}, 3)[0][name]
            tracemalloc.start()
            fit()
            row(name, f"{rows:,}", shown(seconds), f"{tracemalloc.get_traced_memory()[1] / (rows * 21 * 8):.1%}")
            tracemalloc.stop()


def gigabyte():
    heading("A 1 GB CSV in the browser", "Step", "Result")
    with chromium() as (browser, folder), serve() as (address, process):
        path = folder / "large.csv"
        csv.write_csv(pa.Table.from_pandas(frame(4_950_000, 20).round(6)), path)
        row("File", f"{path.stat().st_size / 1e6:,.0f} MB, 4,950,000 rows × 22 columns")
        visitor = Visitor(browser, address).open(f"/?model={quote('y ~ . - event')}")
        row("Upload and read", shown(once(lambda: visitor.upload(path).sees("4,950,000 rows"))))
        row("Fit and plot", shown(once(lambda: visitor.go("Model").sees("rows are drawn"))))
        row("Peak memory of the server", memory(process, "VmHWM"))
        visitor.click("Close this file").page.wait_for_timeout(2_000)
        row("Memory 2 s after Close this file", memory(process))


def visitors():
    heading("Memory of the server", "Moment", "Resident")
    with chromium() as (browser, folder):
        with serve() as (address, process):
            Visitor(browser, address).open().click("Open penguins").context.close()
            row("After one small visit", memory(process))
            files = [data_file(folder, 300_000, seed=seed) for seed in range(10)]
            crowd = [Visitor(browser, address).open(f"/model?model={quote(FORMULA)}").upload(path) for path in files]
            for visitor in crowd:
                visitor.sidebar.get_by_text("Squared").first.click()
            for visitor, path in zip(crowd, files, strict=True):
                visitor.sees(equation(rg.ols(FORMULA.replace("x0", "x0 + x0^2"), rg.read_table(path).data)))
            row("Ten visitors with 300,000 rows each, each seeing their own result", memory(process))
            for visitor in crowd:
                visitor.context.close()
            time.sleep(150)
            row("150 s after they leave", memory(process))
        with serve([*LAUNCHER, str(files[0])]) as (address, process):
            visitor = Visitor(browser, address).open(f"/model?model={quote(FORMULA)}")
            for turn in range(1, 201):
                visitor.page.evaluate(TIME_TOGGLE, turn % 5)
                if turn in (20, 100, 200):
                    row(f"One visitor, after {turn} toggles", memory(process))
