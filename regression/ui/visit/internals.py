"""The only use of Streamlit's private API. If a new version breaks it, a feature is lost, but never a page."""

import asyncio
import gc
import logging
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from threading import Event, Timer
from typing import Any

import streamlit as st

MOST_SECONDS_FOR_A_TURN = 0.25

_departed: dict[str, asyncio.AbstractEventLoop] = {}  # Sessions whose browser has gone, and the server's loop.


def session_id() -> str:
    with _tolerated():
        return str(_context().session_id)
    return ""


def came_by_history() -> bool:
    """Whether Back or Forward asked for this run. An old address alone may come from any hasty click."""
    with _tolerated():
        return bool(_context().is_history_navigation)
    return False


def take_requests_in_turn(is_taken: Event) -> None:
    """Let each request wait until the run before it has set `is_taken`.

    A new request stops that run, even before it has read its own. Of two clicks that arrive together, the first
    would be lost. The wait is on the server's loop, and is a few milliseconds unless that run is stuck.
    """
    with _tolerated():
        session = _server()._session_mgr.get_active_session_info(session_id()).session
        start_run = session.request_rerun

        def start_in_turn(client_state: Any) -> None:
            is_taken.wait(MOST_SECONDS_FOR_A_TURN)
            # A fragment's run never reaches the frame.
            if not getattr(client_state, "fragment_id", ""):
                is_taken.clear()
            start_run(client_state)

        session.request_rerun = start_in_turn


def forget_upload(file_id: str) -> None:
    """Streamlit would keep every upload until the session ends."""
    with _tolerated():
        _context().uploaded_file_mgr.remove_file(session_id(), file_id)


def close_soon(session: str) -> None:
    """Streamlit would keep a departed session, and its data, until somebody else came or went."""
    # It can be closed only until it expires, and only on the server's loop. Other callers have no loop.
    with suppress(RuntimeError):
        loop = _departed[session] = asyncio.get_running_loop()
        loop.call_later(max(st.get_option("server.disconnectedSessionTTL") - 5, 0), _close, session)


def close_departed() -> None:
    """Nobody loses by it, since a browser that returns resumes from the shelf."""
    for session, loop in list(_departed.items()):
        loop.call_soon_threadsafe(_close, session)


def return_memory_soon() -> None:
    """Once the run or session that let go of the data has ended. Allocators would keep it for reuse."""
    timer = Timer(1, _return_memory)
    timer.daemon = True
    timer.start()


def _return_memory() -> None:
    import pyarrow as pa

    gc.collect()
    for pool in (pa.default_memory_pool(), pa.system_memory_pool()):
        pool.release_unused()


def _close(session: str) -> None:
    with _tolerated():
        server = _server()
        if _departed.pop(session, None) and not server.is_active_session(session):
            server.close_session(session)
            return_memory_soon()


def _server() -> Any:
    from streamlit import runtime

    return runtime.get_instance()


def _context() -> Any:
    from streamlit.runtime.scriptrunner import get_script_run_ctx

    return get_script_run_ctx()


@contextmanager
def _tolerated() -> Iterator[None]:
    try:
        yield
    except Exception:
        logging.getLogger(__name__).exception("This version of Streamlit lacks something that the app uses")
