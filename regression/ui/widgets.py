"""Buttons, uploads and tabs, and the standard ways to show a table or a chart."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from datetime import date
from functools import partial
from typing import TYPE_CHECKING, Any

import streamlit as st

from regression.messages import RegressionError
from regression.ui import state, text
from regression.ui.visit import internals

if TYPE_CHECKING:
    import pandas as pd
    from plotly.graph_objects import Figure

    from regression.present.tables import ResultTable

MOST_TABLE_ROWS = 300
PREVIEW_ROWS, PREVIEW_COLUMNS = 500, 200
# Streamlit would allow only ten years around the first value.
ANY_DATE: dict[str, Any] = {"min_value": date.min, "max_value": date.max, "format": "YYYY-MM-DD"}


def button(
    label: str,
    action: Callable[..., object],
    *arguments: Any,
    key: str = "",
    reads: Mapping[str, str] | None = None,
    aside: str = "",
    **more: Any,
) -> None:
    """`label` and the fainter `aside` are literal text.

    `reads` names further arguments, and the keys of the widgets whose values they take.
    """
    key = key or label
    clicked = state.tab().inbox.expect(key, partial(action, *arguments))
    on_click = partial(_read_and_call, clicked, reads or {})
    faint = f" :gray[{text.literal(aside)}]" if aside else ""
    st.button(text.literal(label) + faint, key=key, on_click=on_click, **more)


def uploader(label: str, name: str, action: Callable[[str, bytes], object]) -> None:
    """Hands the file's name and bytes to `action`, and is empty again."""
    turn = state.tab().uploads
    key = f"upload {name} {turn}"

    def take(upload: Any) -> None:
        if upload is None or state.tab().uploads != turn:
            return
        state.attempt(partial(action, upload.name, upload.getvalue()))
        state.tab().uploads += 1
        internals.forget_upload(upload.file_id)

    uploaded = state.tab().inbox.expect(key, take)
    st.file_uploader(label, key=key, on_change=partial(_read_and_call, uploaded, {"upload": key}))


def _read_and_call(clicked: Callable[..., None], keys: Mapping[str, str]) -> None:
    clicked(**{name: st.session_state.get(key) for name, key in keys.items()})


def tabs(views: Mapping[str, Callable[..., object]], key: str, *arguments: Any) -> None:
    """A tab for each label. Only the open one's view is called, with `arguments`."""
    key, tab = _tabs_key(views, key), state.tab()
    drawn = st.tabs(list(views), key=key, on_change="rerun", default=tab.first_views.get(key))
    for (label, view), own in zip(views.items(), drawn, strict=True):
        if own.open:
            tab.journal.views[key] = label
            with own:
                view(*arguments)


def lasting_tabs(views: Mapping[str, Callable[..., object]], key: str) -> None:
    """Tabs that are still open where they were after a visit to another page."""
    whole_key, tab = _tabs_key(views, key), state.tab()
    if whole_key not in st.session_state and whole_key in tab.journal.views:
        tab.first_views[whole_key] = tab.journal.views[whole_key]
    tabs(views, key)


def _tabs_key(views: Iterable[str], key: str) -> str:
    """The labels are part of it: a tab that is gone must not stay selected."""
    return "|".join([key, *views])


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
        download_csv(result.title, lambda: result.in_full)


def preview(frame: pd.DataFrame) -> None:
    """The start of a table of rows, under their numbers in the file."""
    import pandas as pd

    shown = frame.iloc[:PREVIEW_ROWS, :PREVIEW_COLUMNS]
    # A slice of a categorical would still send every level to the browser, and a file's own headers may repeat.
    columns = [column.astype("str") if column.dtype.kind == "O" else column for _, column in shown.items()]
    shown = pd.concat(columns, axis=1, keys=_distinct(shown.columns))
    days = [name for name, column in shown.items() if column.dtype.kind == "M" and _are_whole_days(column)]
    layout = {str(name): st.column_config.DateColumn(format="YYYY-MM-DD") for name in days}
    st.dataframe(shown, placeholder="", column_config=layout)
    part = f"The first {len(shown):,} rows and {shown.shape[1]:,} columns. " if shown.shape != frame.shape else ""
    text.caption(f"{part}Row numbers are the ones that a spreadsheet shows.")


def _are_whole_days(dates: pd.Series) -> bool:
    return bool((dates.isna() | (dates == dates.dt.normalize())).all())


def _distinct(names: Iterable[str]) -> list[str]:
    found: dict[str, None] = {}
    for name in names:
        while name in found:
            name += " "
        found[name] = None
    return list(found)


def download(label: str, file_name: str, make: Callable[[], bytes], **more: Any) -> None:
    """The file is built on the click. `make` runs outside the session, so it must not read its state."""
    tab, drawn_at = state.tab(), state.tab().step.name

    def make_if_current() -> bytes:
        if tab.step.name != drawn_at:
            raise RegressionError("The work has changed since this button was drawn.")
        return make()

    look = {"icon": ":material/download:", **more}
    st.download_button(label, make_if_current, file_name, on_click="ignore", key=f"download {file_name}", **look)


def download_csv(title: str, make: Callable[[], pd.DataFrame], label: str = "CSV", kind: str = "tertiary") -> None:
    from regression.present.exports.csv_file import csv_bytes

    download(label, f"{title.lower().replace(' ', '-')}.csv", lambda: csv_bytes(make()), type=kind)
