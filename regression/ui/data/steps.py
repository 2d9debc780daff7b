"""Menus for the steps after reading: new columns, merged levels, filters and exclusions."""

from typing import Any

import pandas as pd
import streamlit as st

from regression.design.response import outcomes_of
from regression.messages import RegressionError, row_listing
from regression.reading.preparation import Derived, Filter, Merge, Preparation
from regression.reading.table import kind_of
from regression.ui import editing, text, widgets
from regression.ui.cache import Data

MOST_LEVELS = 5_000
LEAVE_OUT = "Leave out"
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
        kind = st.selectbox("Make", offered, format_func=lambda kind: _NEW_COLUMNS[kind][0], key="new kind")
        keys = {"column": f"new {kind} from"}
        column = st.selectbox("From", _columns(frame, *_NEW_COLUMNS[kind][1]), key=keys["column"])
        if kind in ("above", "below"):
            keys["threshold"] = _limit("Threshold", frame[column])
        elif kind in ("ratio", "difference"):
            keys["other"] = f"new {kind} {column} and"
            st.selectbox("And", [n for n in _columns(frame, kind_of(frame[column])) if n != column], key=keys["other"])
        elif kind == "previous":
            keys |= {"order_by": "new order", "within": "new within"}
            orders = _columns(frame, "date", "number")
            st.selectbox("In the order of", orders, None, placeholder="The rows", key=keys["order_by"])
            st.selectbox("Within each", list(frame.columns), None, placeholder="The whole file", key=keys["within"])
        widgets.button("Add column", _add_column, kind, reads=keys, type="primary")
    _made(data, "derived")


def merges(data: Data) -> None:
    names = [name for name in _columns(data.table.data, "text") if name in data.parsed.data]
    if not names:
        text.prose("This file has no text column whose levels could be merged.")
        return
    with st.container(horizontal=True, vertical_alignment="bottom"):
        column = st.selectbox("In", names, key="merge in")
        keys = {"levels": f"merge levels {column}", "rarer_than": "merge rarer", "into": "merge into"}
        st.multiselect("Merge these levels", data.of_frame(_levels, column), select_all=False, key=keys["levels"])
        st.number_input("And any with fewer rows than", min_value=0, step=1, key=keys["rarer_than"])
        st.text_input("Into", "Other", key=keys["into"])
        widgets.button("Merge", _add_merge, column, reads=keys, type="primary")
    _made(data, "merges")


def filters(data: Data) -> None:
    frame = data.table.data
    with st.container(horizontal=True, vertical_alignment="bottom"):
        keys = {"action": "filter action"}
        st.selectbox("Action", ["Keep only", LEAVE_OUT], width=130, key=keys["action"])
        column = st.selectbox("The rows where", list(frame.columns), key="filter column")
        if kind_of(frame[column]) == "text":
            keys["values"] = f"filter values {column}"
            st.multiselect("Is one of", data.of_frame(_levels, column), select_all=False, key=keys["values"])
        else:
            keys |= {"low": _limit("Is at least", frame[column]), "high": _limit("And at most", frame[column])}
        widgets.button("Apply filter", _add_filter, column, reads=keys, type="primary")
    _made(data, "filters")
    if excluded := data.preparation.excluded_rows:
        _removable(f"Excluded: {row_listing(excluded)}", "Bring them back", "excluded_rows", excluded)


def _add_column(kind: str, **choices: Any) -> None:
    editing.add_to_preparation(derived=[Derived(kind, **choices)])


def _add_merge(column: str, levels: list[str] | None, rarer_than: int, into: str) -> None:
    if not levels and not rarer_than:
        raise RegressionError("Choose the levels to merge, or how few rows make a level rare.")
    editing.add_to_preparation(merges=[Merge(column, tuple(levels or ()), into, rarer_than)])


def _add_filter(column: str, action: str, values: list[str] | None = None, **limits: Any) -> None:
    editing.add_to_preparation(filters=[Filter(column, tuple(values or ()), exclude=action == LEAVE_OUT, **limits)])


def _made(data: Data, field: str) -> None:
    for step in dict.fromkeys(getattr(data.preparation, field)):
        _removable(str(step), "Remove", field, (step,))


def _removable(description: str, label: str, field: str, steps: tuple[object, ...]) -> None:
    def without(own: Preparation) -> Preparation:
        return own.changed(**{field: [step for step in getattr(own, field) if step not in unwanted]})

    unwanted, key = set(steps), f"remove {hash(steps)}"
    with st.container(horizontal=True, vertical_alignment="center", border=True):
        text.prose(description)
        widgets.button(label, editing.change_preparation, without, key=key, type="tertiary", icon=":material/close:")


def _limit(label: str, column: pd.Series) -> str:
    """Draws a box for a number or a date, and returns its key."""
    key = f"{label} {kind_of(column)} {column.name}"
    if kind_of(column) == "number":
        st.number_input(label, value=None, format="%g", step=1.0, placeholder="A number", key=key)
    else:
        st.date_input(label, None, key=key, **widgets.ANY_DATE)
    return key


def _columns(frame: pd.DataFrame, *kinds: str) -> list[str]:
    return [name for name in frame.columns if kind_of(frame[name]) in kinds]


def _levels(frame: pd.DataFrame, column: str) -> tuple[str, ...]:
    return outcomes_of(frame[column])[:MOST_LEVELS]
