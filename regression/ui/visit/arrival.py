"""Finding a session's Tab. A reload or a long sleep starts a new session, which resumes from the shelf."""

import os
import re
import secrets
from functools import partial
from pathlib import Path

import streamlit as st

from regression.ui import state
from regression.ui.launcher import FILE_VARIABLE
from regression.ui.samples import SAMPLES
from regression.ui.shell import address
from regression.ui.state import Message, Tab
from regression.ui.visit import internals, shelf
from regression.ui.visit.journal import MOST_BYTES, Journal, mark_of
from regression.ui.visit.work import Work, source_of

COOKIE = "regression-workbench"
_SECRET_BYTES = 16
_EXPIRED = (
    "The file and steps behind this address are no longer in memory. They are kept for "
    f"{shelf.HOURS_KEPT} hours, unless the file is closed, the app restarts, or newer files need the "
    f"{MOST_BYTES // 2**30} GB. Filters, new columns and pins come back only with a saved analysis."
)


def current_tab() -> Tab:
    if "tab" not in st.session_state:
        st.session_state["tab"] = new = _new_tab(_owner(), st.query_params.to_dict())
        if st.context.url:  # There is a browser, and so a server.
            internals.take_requests_in_turn(new.inbox.is_taken)
    tab: Tab = st.session_state["tab"]
    tab.journal.is_attended = True
    _presence(internals.session_id(), tab)
    return tab


def travel_to(parameters: dict[str, str]) -> None:
    """Back or Forward. An address from before the journal begins leaves the work as it is."""
    tab = state.tab()
    tab.step = tab.journal.steps.get(parameters.get(address.STEP, ""), tab.step)


def _owner() -> str:
    """The address says where in a journal to resume, and this secret says whose it is."""
    sent = str(st.context.cookies.get(COOKIE))
    return sent if re.fullmatch(f"[0-9a-f]{{{2 * _SECRET_BYTES}}}", sent) else secrets.token_hex(_SECRET_BYTES)


def _new_tab(owner: str, parameters: dict[str, str]) -> Tab:
    name = parameters.get(address.STEP, "")
    if (journal := shelf.find(owner, name)) and (step := journal.steps.get(name)):
        return Tab(journal, step, first_views=dict(journal.views))
    journal, link = Journal(owner), address.link_in(parameters)
    tab = Tab(journal, journal.write(Work(link=tuple(link.items())), None))
    if name.startswith(mark_of(owner)):
        tab.messages.append(Message(_EXPIRED, "warning"))
    if parameters.get("sample") in SAMPLES:
        tab.inbox.actions.append(partial(_open_sample, parameters["sample"], link))
    elif FILE_VARIABLE in os.environ:
        tab.inbox.actions.append(partial(_open_path, Path(os.environ[FILE_VARIABLE])))
    return tab


def _open_sample(name: str, link: dict[str, str]) -> None:
    from regression.ui.data import opening

    opening.open_sample(name, link)


def _open_path(path: Path) -> None:
    from regression.reading.formats.files import load
    from regression.ui.data import opening

    opening.open_data(source_of(path.name, load(path)))


def _on_leaving(presence: tuple[str, Tab]) -> None:
    session, tab = presence
    tab.journal.is_attended = False
    tab.shelve()
    internals.close_soon(session)


@st.cache_resource(scope="session", on_release=_on_leaving, show_spinner=False)
def _presence(session: str, _tab: Tab) -> tuple[str, Tab]:
    """Released when the browser disconnects."""
    return session, _tab
