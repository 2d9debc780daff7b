"""What surrounds every page: the visitor's actions, the URL, navigation, the sidebar, and errors without tracebacks.

Nothing heavy is imported until there is data, so that the first page paints as fast as Streamlit can.
"""

import json
import logging
from functools import partial
from importlib.resources import files
from pathlib import Path

import streamlit as st

from regression.messages import RegressionError
from regression.ui import state, text, widgets
from regression.ui.shell import address
from regression.ui.shell.needs import NotReadyError
from regression.ui.shell.row_banner import row_banner
from regression.ui.visit import arrival, internals

PAGES = ("data", "model", "diagnostics", "compare", "predict", "report", "learn")

_STYLE = "".join(files("regression").joinpath(name).read_text() for name in ("ui/app.css", "present/results.css"))
_SCRIPT = files("regression").joinpath("ui/shell/browser.js").read_text()


def enter(page_file: str) -> None:
    """Every page starts with this: a deep link on a cold server runs the page's file without app.py."""
    if not state.is_serving():
        run(Path(page_file).parent)
        st.stop()


def run(folder: Path) -> None:
    tab = arrival.current_tab()
    with state.serving(tab):
        _take_request()
        st.set_page_config("Regression Workbench", "📈", layout="wide", initial_sidebar_state=330)
        pages = {name: st.Page(folder / f"{name}.py", title=name.title(), default=name == "data") for name in PAGES}
        page = st.navigation(list(pages.values()), position="hidden")
        cookie = json.dumps(f"{arrival.COOKIE}={tab.journal.owner}")
        st.html(f"<style>{_STYLE}</style>")
        with st.container(key="script"):
            st.html(f"<script>{{const COOKIE = {cookie};\n{_SCRIPT}}}</script>", unsafe_allow_javascript=True)
            st.button("Wake", key="wake")
        navigation = st.container(horizontal=True, vertical_alignment="center", gap="xsmall", key="navigation")
        # Containers whatever they hold: an element that appeared above the page would redraw all of it.
        messages, notices = st.container(key="messages"), st.container()
        tab.page = page.title.lower()
        with messages, tab.inbox.lock:
            tab.inbox.work_off(state.attempt)
        tab.shelve()
        with navigation:
            _navigate(pages)
        told = list(tab.messages)
        with messages:
            for message in told:
                text.alert(*message)
        with notices:
            _notices()
        _draw(page)
        # Only now, as a run that is cut short may never reach the screen.
        tab.messages = [message for message in tab.messages if message not in told]


def _take_request() -> None:
    inbox = state.tab().inbox
    with inbox.lock:
        # A typed formula is a whole model, which the other edits of the same moment then change.
        inbox.receive(st.session_state, first="formula")
        if internals.came_by_history():
            inbox.actions.append(partial(arrival.travel_to, st.query_params.to_dict()))
    inbox.is_taken.set()


def _navigate(pages: dict[str, st.Page]) -> None:
    tab = state.tab()
    parameters = address.parameters_of(tab.step)
    target, tab.next_page = tab.next_page, None
    if target and target != tab.page:
        st.switch_page(pages[target], query_params=parameters)
    # Every time: the address that came with the request may be older than the one that the browser shows.
    st.query_params.from_dict(parameters)
    for link in pages.values():
        # Links carry the parameters; adding them afterwards would put a dead step in the browser's history.
        st.page_link(link, query_params=parameters)
    st.space("stretch")
    if state.earlier_step():
        about = "Take back the last change"
        widgets.button("Undo", state.undo, key="undo", icon=":material/undo:", type="tertiary", help=about)


def _notices() -> None:
    work = state.work()
    if work.saved:
        _waiting(f"A saved analysis is waiting for its data: open {work.saved.file_name}, or a newer file.", saved=None)
    elif work.link:
        model = dict(work.link)["model"]
        first = "Add the columns that it needs or open other data" if work.source else "Open your data"
        _waiting(f"{first}, and this model will be fitted to it: {model}", link=())
    row_banner(work.plan.preparation)


def _waiting(message: str, **dismissed: object) -> None:
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        with st.container():
            text.alert(message, "info")
        widgets.button("Dismiss", partial(state.commit, **dismissed))


def _draw(page: st.Page) -> None:
    try:
        if state.work().source:
            from regression.ui.sidebar.controls import sidebar

            with st.sidebar:
                sidebar()
        page.run()
    except NotReadyError:
        pass
    except RegressionError as error:
        text.alert(error, "error")
        if state.work().source:
            from regression.ui.shell.recovery import offer_ways_out

            offer_ways_out(error)
    except Exception:
        logging.getLogger(__name__).exception("A page failed")
        text.alert(state.OUR_FAULT, "error")
