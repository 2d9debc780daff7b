"""Run the app without a browser."""

import html
import json
import re
from dataclasses import replace
from pathlib import Path

from streamlit.testing.v1 import AppTest

APP = Path(__file__).parents[2] / "app.py"


def start(data=None, page="data", **parameters):
    """Open the URL with these parameters, upload `data` (a frame or bytes), and go to a page."""
    app = AppTest.from_file(str(APP), default_timeout=120)
    app.query_params.update(parameters)
    run(app)
    if data is not None:
        upload(app, data)
    return app if page == "data" else run(app.switch_page(f"pages/{page}.py"))


def run(app_or_widget):
    app = app_or_widget.run()
    assert not app.exception
    assert "Something went wrong" not in text(app)
    return app


def upload(app, data, name="data.csv", box=0):
    content = data if isinstance(data, bytes) else data.to_csv(index=False).encode()
    return run(app.file_uploader[box].set_value((name, content, "text/csv")))


def open_other(app, data, name="data.csv"):
    """Upload another file, or a saved analysis, while one is open."""
    open_tab(run(app.switch_page("pages/data.py")), "Open other data")
    return upload(app, data, name)


def open_tab(app, label):
    """A browser keeps a tab open by itself; here it must be reopened before each run."""
    for key in [key for key in app.session_state if label in key.split("|")[1:]]:
        app.session_state[key] = label
    return run(app)


def click(app, label, tab=None):
    next(button for button in app.button if label in plain(button.label)).click()
    return open_tab(app, tab) if tab else run(app)


def labelled(widgets, label):
    return next(widget for widget in widgets if label in plain(widget.label))


def plain(markdown):
    return re.sub(r"\\(.)", r"\1", markdown).replace("\u2060", "")


def text(app):
    """The words of the alerts, prose and result tables."""
    alerts = [plain(alert.value) for kind in (app.error, app.warning, app.info, app.success) for alert in kind]
    bodies = [
        element.proto.body for element in app.get("html") if not element.proto.body.startswith(("<style", "<script"))
    ]
    return " ".join([*alerts, *(" ".join(html.unescape(re.sub("<[^>]+>", " ", body)).split()) for body in bodies)])


def charts(app):
    return [json.loads(chart.proto.spec) for chart in app.get("plotly_chart")]


def work(app):
    return app.session_state["tab"].step.work


def plan(app):
    return work(app).plan


def set_plan(app, **changes):
    tab = app.session_state["tab"]
    tab.step = tab.journal.write(replace(work(app), plan=replace(plan(app), **changes)), tab.step)
