"""Menus for the steps after reading: new columns, merged levels, filters and exclusions."""

from typing import Any

import pandas as pd
import streamlit as st

from regression.design.columns import kind_of
from regression.design.response import outcomes_of
from regression.messages import row_listing
from regression.reading.preparation import Derived, Filter, Merge
from regression.ui import text, widgets
from regression.ui.cache import Data
from regression.ui.data.preparing import add_options, set_options

MOST_LEVELS = 5_000
# Each kind of new column: its words, and the types that it can be made from.
_NEW_COLUMNS = {
    "month": ("The month of a date", ("date",)),
    "weekday": ("The weekday of a date", ("date",)),
    "weekend": ("Whether a date is at the weekend", ("date",)),
    "year": ("The year of a date", ("date",)),
    "above": ("Whether a value is above a threshold", ("number", "date")),
    "below": ("Whether a value is below a threshold", ("number", "date")),
    "ratio": ("One column divided by another", ("number",)),
    "difference": ("One column minus another", ("number", "date")),
    "previous": ("The previous row's value", ("number", "date", "text")),
}


def new_columns(data: Data) -> None:
    frame = data.table.data
    offered = [kind for kind, (_, types) in _NEW_COLUMNS.items() if _columns(frame, *types)]
    with st.container(horizontal=True, vertical_alignment="bottom"):
        kind = st.selectbox("Make", offered, format_func=lambda kind: _NEW_COLUMNS[kind][0])
        column = st.selectbox("From", _columns(frame, *_NEW_COLUMNS[kind][1]))
        more: dict[str, Any] = {}
        if kind in ("above", "below"):
            more["threshold"] = _limit("Threshold", frame[column])
        elif kind in ("ratio", "difference"):
            more["other"] = st.selectbox("And", [n for n in _columns(frame, kind_of(frame[column])) if n != column])
        elif kind == "previous":
            more["order_by"] = st.selectbox(
                "In the order of", _columns(frame, "date", "number"), None, placeholder="The rows"
            )
            more["within"] = st.selectbox("Within each", list(frame), None, placeholder="The whole file")
        widgets.submit("Add column", lambda: add_options(derived=[Derived(kind, column, **more)]))
    _made(data, "derived")


def merges(data: Data) -> None:
    names = [name for name in _columns(data.table.data, "text") if name in data.parsed.data]
    if not names:
        text.prose("This file has no text column whose levels could be merged.")
        return
    with st.container(horizontal=True, vertical_alignment="bottom"):
        column = st.selectbox("In", names)
        levels = st.multiselect("Merge these levels", data.of_frame(_levels, column), select_all=False)
        rarer = st.number_input("And any with fewer rows than", min_value=0, step=1)
        into = st.text_input("Into", "Other")
        widgets.submit(
            "Merge",
            lambda: add_options(merges=[Merge(column, tuple(levels), into, rarer)]),
            disabled=not levels and not rarer,
        )
    _made(data, "merges")


def filters(data: Data) -> None:
    frame = data.table.data
    with st.container(horizontal=True, vertical_alignment="bottom"):
        exclude = st.selectbox("Action", ["Keep only", "Leave out"], width=130) == "Leave out"
        column = st.selectbox("The rows where", list(frame))
        test: dict[str, Any]
        if kind_of(frame[column]) == "text":
            test = {"values": st.multiselect("Is one of", data.of_frame(_levels, column), select_all=False)}
        else:
            test = {"low": _limit("Is at least", frame[column]), "high": _limit("And at most", frame[column])}
        widgets.submit("Apply filter", lambda: add_options(filters=[Filter(column, exclude=exclude, **test)]))
    _made(data, "filters")
    if excluded := data.preparation.excluded_rows:
        _removable(f"Excluded: {row_listing(excluded)}", "Bring them back", excluded_rows=())


def _made(data: Data, field: str) -> None:
    steps = getattr(data.preparation, field)
    for place, step in enumerate(steps):
        _removable(str(step), "Remove", f"{field} {place}", **{field: steps[:place] + steps[place + 1 :]})


def _removable(description: str, label: str, key: str | None = None, **without: Any) -> None:
    with st.container(horizontal=True, vertical_alignment="center", border=True):
        text.prose(description)
        widgets.button(label, lambda: set_options(**without), key=key, type="tertiary", icon=":material/close:")


def _limit(label: str, column: pd.Series) -> float | str | None:
    if kind_of(column) == "number":
        return st.number_input(label, value=None, format="%g", step=1.0, placeholder="A number")
    day = st.date_input(label, None, *widgets.DATE_LIMITS, format="YYYY-MM-DD")
    return day.isoformat() if day else None


def _columns(frame: pd.DataFrame, *kinds: str) -> list[str]:
    return [name for name, column in frame.items() if kind_of(column) in kinds]


def _levels(frame: pd.DataFrame, column: str) -> tuple[str, ...]:
    return outcomes_of(frame[column])[:MOST_LEVELS]
