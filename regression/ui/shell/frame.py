"""What surrounds every page: navigation, the URL, the sidebar, messages, and errors in place of tracebacks.

Nothing heavy is imported until there is data, so that the first page paints as fast as Streamlit can.
"""

import logging
import os
from contextvars import ContextVar
from importlib.resources import files
from pathlib import Path

import streamlit as st

from regression.messages import RegressionError
from regression.present.provenance import row_choices
from regression.ui import state, text, widgets
from regression.ui.data import loading
from regression.ui.launcher import FILE_VARIABLE
from regression.ui.samples import SAMPLES
from regression.ui.shell import address, leaving

PAGES = ("data", "model", "diagnostics", "compare", "predict", "report", "learn")

_STYLE = "".join(files("regression").joinpath(name).read_text() for name in ("ui/app.css", "present/results.css"))
_inside = ContextVar("inside", default=False)


def enter(page_file: str) -> None:
    """Every page starts with this: a deep link on a cold server runs the page's file without app.py."""
    if not _inside.get():
        run(Path(page_file).parent)
        st.stop()


def run(folder: Path) -> None:
    st.set_page_config("Regression Workbench", "📈", layout="wide", initial_sidebar_state=330)
    pages = {name: st.Page(folder / f"{name}.py", title=name.title(), default=name == "data") for name in PAGES}
    page, work = st.navigation(list(pages.values()), position="hidden"), state.work()
    st.html(f"<style>{_STYLE}</style>")
    leaving.free_data_on_leaving()
    widgets.guarded(_follow_address)()
    parameters = _parameters()
    target, work.next_page = work.next_page, None
    work.address, work.page = parameters, page.title.lower()
    if target and target != work.page:
        st.switch_page(pages[target], query_params=parameters)
    if parameters != st.query_params.to_dict():
        st.query_params.from_dict(parameters)

    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall", key="navigation"):
        for link in pages.values():
            # Links carry the parameters; adding them afterwards would put a dead step in the browser's history.
            st.page_link(link, query_params=parameters)
        st.space("stretch")
        if work.history:
            widgets.button(
                "Undo", state.undo, icon=":material/undo:", type="tertiary", help="Take back the last change"
            )
    token = _inside.set(True)
    try:
        _draw(page)
    finally:
        _inside.reset(token)


def _draw(page: st.Page) -> None:
    work = state.work()
    try:
        # One container whatever it holds: an element that appeared above the page would redraw all of it.
        with st.container():
            while work.messages:
                kind, message = work.messages.pop(0)
                text.alert(message, kind)
            text.prose(" ".join(row_choices(work.preparation)), style="row-choices")
        if work.source:
            from regression.ui.sidebar.controls import sidebar

            with st.sidebar:
                sidebar()
        page.run()
    except RegressionError as error:
        text.alert(error, "error")
        if work.source:
            from regression.ui.shell.recovery import offer_ways_out

            offer_ways_out(error)
    except Exception:
        logging.getLogger(__name__).exception("A page failed")
        text.alert(
            "Something went wrong on our side. Your data and model are kept: undo, or try another page.", "error"
        )


def _follow_address() -> None:
    """Apply a URL that the app did not write: a first visit, a reload or the back button."""
    work, seen = state.work(), st.query_params.to_dict()
    is_new = "model" in seen and seen != work.address
    if is_new:
        work.waiting = seen
    if work.source:
        if is_new:
            loading.apply_waiting_model()
    elif seen.get("sample") in SAMPLES:
        loading.open_sample(seen["sample"])
    elif FILE_VARIABLE in os.environ and not st.session_state.get("launched"):
        from regression.reading.formats import load

        st.session_state["launched"] = True
        path = Path(os.environ[FILE_VARIABLE])
        loading.open_data(path.name, load(path))


def _parameters() -> dict[str, str]:
    work = state.work()
    parameters = address.to_parameters(work.spec) if work.spec else dict(work.waiting)
    parameters.pop("sample", None)
    return parameters | ({"sample": work.source.sample} if work.source and work.source.sample else {})
