"""Freeing a visitor's data after they leave. Streamlit would keep it until somebody else came or went."""

import asyncio
import gc
from contextlib import suppress

import streamlit as st
from streamlit import runtime
from streamlit.runtime.scriptrunner import get_script_run_ctx


def free_data_on_leaving() -> None:
    if context := get_script_run_ctx():
        _presence(context.session_id)


def _on_disconnect(session_id: str) -> None:
    # Streamlit can close a session only until it expires, and only on the server's loop. Other callers have no loop.
    with suppress(RuntimeError):
        delay = max(st.get_option("server.disconnectedSessionTTL") - 5, 0)
        asyncio.get_running_loop().call_later(delay, _close, session_id)


@st.cache_resource(scope="session", on_release=_on_disconnect, show_spinner=False)
def _presence(session_id: str) -> str:
    return session_id


def _close(session_id: str) -> None:
    server = runtime.get_instance()
    if not server.is_active_session(session_id):
        server.close_session(session_id)
        asyncio.get_running_loop().call_later(1, _return_memory)


def _return_memory() -> None:
    import pyarrow as pa

    gc.collect()
    for pool in (pa.default_memory_pool(), pa.system_memory_pool()):
        pool.release_unused()
