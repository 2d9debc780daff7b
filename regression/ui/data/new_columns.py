"""The menu for a new column."""

import re
from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

from regression.messages import RegressionError
from regression.reading.preparation import Derived
from regression.reading.table import kind_of
from regression.ui import editing, widgets
from regression.ui.cache import Data
from regression.ui.data.steps import columns_of_kind, limit_box, steps_made

QUARTILES = (0.25, 0.5, 0.75)
# Each kind of new column: its words, and the types that it can be made from.
_NEW_COLUMNS = {
    "month": ("The month of a date", ("date",)),
    "weekday": ("The weekday of a date", ("date",)),
    "weekend": ("Whether a date is at the weekend", ("date",)),
    "year": ("The year of a date", ("date",)),
    "above": ("Whether a value is above a threshold", ("number", "date")),
    "below": ("Whether a value is below a threshold", ("number", "date")),
    "bands": ("Bands of a number", ("number",)),
    "sum": ("One column plus another", ("number",)),
    "difference": ("One column minus another", ("number", "date")),
    "product": ("One column times another", ("number",)),
    "ratio": ("One column divided by another", ("number",)),
    "previous": ("The previous row's value", ("number", "date", "text")),
}


def new_columns(data: Data) -> None:
    offered = [kind for kind, (_, types) in _NEW_COLUMNS.items() if columns_of_kind(data, *types)]
    with st.container(horizontal=True, vertical_alignment="bottom"):
        kind = st.selectbox("Make", offered, format_func=lambda kind: _NEW_COLUMNS[kind][0], key="new kind")
        keys = {"column": f"new {kind} from"}
        column = st.selectbox("From", columns_of_kind(data, *_NEW_COLUMNS[kind][1]), key=keys["column"])
        keys |= _further_choices(data, kind, column)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        keys["name"] = f"new {kind} {column} name"
        st.text_input("Call it", placeholder="Leave empty for a plain name", key=keys["name"], width=320)
        widgets.button("Add column", _add_column, kind, reads=keys, type="primary")
    steps_made(data, "derived", lambda made: made.description)


def _further_choices(data: Data, kind: str, column: str) -> dict[str, str]:
    """Draws the boxes that this kind needs, and returns their keys."""
    frame, key = data.table.data, f"new {kind} {column} and"
    if kind in ("above", "below"):
        return {"threshold": limit_box("Threshold", frame[column])}
    if kind in ("sum", "difference", "product", "ratio"):
        st.selectbox("And", [name for name in columns_of_kind(data, kind_of(frame[column])) if name != column], key=key)
        return {"other": key}
    if kind == "bands":
        st.text_input("A new band starts at", data.of_frame(_quartiles, column), key=key)
        return {"edges": key}
    if kind == "previous":
        st.selectbox(
            "In the order of", columns_of_kind(data, "date", "number"), None, placeholder="The rows", key="new order"
        )
        st.selectbox("Within each", list(frame.columns), None, placeholder="The whole file", key="new within")
        return {"order_by": "new order", "within": "new within"}
    return {}


def _add_column(kind: str, name: str | None, edges: str | None = None, **choices: Any) -> None:
    made = Derived(kind, name=(name or "").strip() or None, edges=_numbers(edges or ""), **choices)
    editing.add_to_preparation(derived=[made])


def _numbers(typed: str) -> tuple[float, ...]:
    """A comma separates only before a space: 1,500 and 1,5 could each be one number or two."""
    try:
        return tuple(float(word) for word in re.split(r",?\s+|,$|;", typed.replace("−", "-")) if word)
    except ValueError:
        raise RegressionError(
            f"“{typed}” is not a list of numbers. Put a space between them and no comma within one: 2.5, 40, 1500."
        ) from None


def _quartiles(frame: pd.DataFrame, column: str) -> str:
    """Rounded to two digits of their spread. One at the lowest value would leave the first band empty."""
    values = frame[column].dropna().astype(float)
    values = values[np.isfinite(values)]
    if values.nunique() < 2:
        return ""
    edges = values.quantile(list(QUARTILES), interpolation="higher")
    edges = edges.round(1 - int(np.floor(np.log10(np.ptp(edges) or np.ptp(values)))))
    return ", ".join(f"{edge:.15g}" for edge in edges.unique() if edge > values.min())
