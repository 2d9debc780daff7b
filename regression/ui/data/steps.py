"""Menus for the steps after reading: merged levels, filters and exclusions."""

from collections.abc import Callable
from typing import Any

import pandas as pd
import streamlit as st

from regression.design.response import outcomes_of
from regression.messages import RegressionError, row_listing
from regression.reading.hints import is_identifier
from regression.reading.preparation import Filter, Merge, Preparation
from regression.reading.table import kind_of
from regression.ui import editing, text, widgets
from regression.ui.cache import Data

MOST_LEVELS = 5_000
LEAVE_OUT = "Leave out"


def merges(data: Data) -> None:
    names = [name for name in columns_of_kind(data, "text") if name in data.parsed.data]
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
    steps_made(data, "merges")


def filters(data: Data) -> None:
    frame = data.table.data
    with st.container(horizontal=True, vertical_alignment="bottom"):
        keys = {"action": "filter action"}
        st.selectbox("Action", ["Keep only", LEAVE_OUT], width=130, key=keys["action"])
        column = st.selectbox("The rows where", columns_of_kind(data, "text", "number", "date"), key="filter column")
        if kind_of(frame[column]) == "text":
            keys["values"] = f"filter values {column}"
            st.multiselect("Is one of", data.of_frame(_levels, column), select_all=False, key=keys["values"])
        else:
            keys |= {"low": limit_box("Is at least", frame[column]), "high": limit_box("And at most", frame[column])}
        widgets.button("Apply filter", _add_filter, column, reads=keys, type="primary")
    steps_made(data, "filters")
    if excluded := data.preparation.excluded_rows:
        _removable(f"Excluded: {row_listing(excluded)}", "Bring them back", "excluded_rows", excluded)


def _add_merge(column: str, levels: list[str] | None, rarer_than: int, into: str) -> None:
    if not levels and not rarer_than:
        raise RegressionError("Choose the levels to merge, or how few rows make a level rare.")
    editing.add_to_preparation(merges=[Merge(column, tuple(levels or ()), into, rarer_than)])


def _add_filter(column: str, action: str, values: list[str] | None = None, **limits: Any) -> None:
    editing.add_to_preparation(filters=[Filter(column, tuple(values or ()), exclude=action == LEAVE_OUT, **limits)])


def steps_made(data: Data, field: str, describe: Callable[[Any], str] = str) -> None:
    for step in dict.fromkeys(getattr(data.preparation, field)):
        _removable(describe(step), "Remove", field, (step,))


def _removable(description: str, label: str, field: str, steps: tuple[object, ...]) -> None:
    def without(own: Preparation) -> Preparation:
        return own.changed(**{field: [step for step in getattr(own, field) if step not in unwanted]})

    unwanted, key = set(steps), f"remove {hash(steps)}"
    with st.container(horizontal=True, vertical_alignment="center", border=True):
        text.prose(description)
        widgets.button(label, editing.change_preparation, without, key=key, type="tertiary", icon=":material/close:")


def limit_box(label: str, column: pd.Series) -> str:
    """Draws a box for a number or a date, and returns its key."""
    key = f"{label} {kind_of(column)} {column.name}"
    if kind_of(column) == "number":
        st.number_input(label, value=None, format="%g", step=1.0, placeholder="A number", key=key)
    else:
        st.date_input(label, None, key=key, **widgets.ANY_DATE)
    return key


def columns_of_kind(data: Data, *kinds: str) -> list[str]:
    """IDs come last, so that no menu starts on one."""
    return [name for name, kind in data.of_frame(_kinds_with_ids_last).items() if kind in kinds]


def _kinds_with_ids_last(frame: pd.DataFrame) -> dict[str, str]:
    ids = {name for name in frame.columns if is_identifier(frame[name])}
    return {name: kind_of(frame[name]) for name in sorted(frame.columns, key=ids.__contains__)}


def _levels(frame: pd.DataFrame, column: str) -> tuple[str, ...]:
    return outcomes_of(frame[column])[:MOST_LEVELS]
