"""Widgets that edit the visitor's work, and the standard ways to show a table or a chart."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any

import streamlit as st

from regression.messages import RegressionError
from regression.ui import state, text

if TYPE_CHECKING:
    import pandas as pd
    from plotly.graph_objects import Figure

    from regression.present.tables import ResultTable

MOST_TABLE_ROWS = 300
PREVIEW_ROWS, PREVIEW_COLUMNS = 500, 200
DATE_LIMITS = ("1700-01-01", "2200-01-01")  # Streamlit would allow only ten years around the first value.


def guarded(action: Callable[..., object], *arguments: Any) -> Callable[[], None]:
    """A callback whose RegressionError becomes a message. Callbacks run before the page, outside its handler."""

    def callback() -> None:
        try:
            action(*arguments)
        except RegressionError as error:
            state.tell(str(error), "error")

    return callback


def bound(
    widget: Callable[..., Any], *arguments: Any, key: str, value: Any, on_edit: Callable[[Any], object], **more: Any
) -> None:
    """A widget that always shows `value` and reports edits, so that it holds no state of its own to go stale."""
    if key not in st.session_state or st.session_state[key] != value:
        st.session_state[key] = value
    widget(*arguments, key=key, on_change=guarded(lambda: on_edit(st.session_state[key])), **more)


def button(label: str, action: Callable[..., object], *arguments: Any, **more: Any) -> None:
    """`label` is literal text."""
    st.button(text.literal(label), on_click=guarded(action, *arguments), **more)


def submit(label: str, action: Callable[[], object], **more: Any) -> None:
    """A button that acts on the widgets beside it. A callback would see their values from before the last edit."""
    if st.button(label, type="primary", **more):
        guarded(action)()
        st.rerun()


def tabs(views: Mapping[str, Callable[..., object]], key: str, *arguments: Any) -> None:
    """A tab for each label. Only the open one's view is called, with `arguments`."""
    # The labels are part of the key: a tab that is gone must not stay selected.
    drawn = st.tabs(list(views), key="|".join([key, *views]), on_change="rerun")
    for view, tab in zip(views.values(), drawn, strict=True):
        if tab.open:
            with tab:
                view(*arguments)


def chart(figure: Figure, key: str, caption: str = "", **more: Any) -> Any:
    config = {"displaylogo": False, "showSendToCloud": False}
    selection = st.plotly_chart(figure, key=key, config=config, **more)
    text.caption(caption)
    return selection


def table(result: ResultTable) -> None:
    st.html(f'<div class="scroll">{result.html(MOST_TABLE_ROWS)}</div>')
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        with st.container():
            text.caption(f"{result.caption} {result.overflow(MOST_TABLE_ROWS)}".strip())
        download_csv(result.title, lambda: result.values)


def preview(frame: pd.DataFrame) -> None:
    """The start of a table of rows, under their numbers in the file."""
    shown = frame.iloc[:PREVIEW_ROWS, :PREVIEW_COLUMNS]
    # A slice of a categorical would still send every level to the browser.
    as_text = [name for name, dtype in shown.dtypes.items() if dtype.kind == "O"]
    st.dataframe(shown.astype(dict.fromkeys(as_text, "str")), placeholder="")
    part = f"The first {len(shown):,} rows and {shown.shape[1]:,} columns. " if shown.shape != frame.shape else ""
    text.caption(f"{part}Row numbers are the ones that a spreadsheet shows.")


def download(label: str, file_name: str, make: Callable[[], bytes], **more: Any) -> None:
    """The file is built on the click. `make` runs outside the session, so it must not read its state."""
    st.download_button(label, make, file_name, on_click="ignore", icon=":material/download:", key=file_name, **more)


def download_csv(title: str, make: Callable[[], pd.DataFrame], label: str = "CSV", kind: str = "tertiary") -> None:
    from regression.present.exports.csv_file import csv_bytes

    download(label, f"{title.lower().replace(' ', '-')}.csv", lambda: csv_bytes(make()), type=kind)
