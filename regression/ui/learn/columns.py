"""Which two columns the lessons use. Choosing them changes nothing in the visitor's work."""

from functools import cache
from typing import Any

import pandas as pd
import streamlit as st

from regression.analysis.learn.lessons import Pair, pair_of
from regression.messages import RegressionError
from regression.reading.read import read_table
from regression.reading.table import kind_of
from regression.ui import state, text
from regression.ui.cache import current_data
from regression.ui.samples import sample_bytes

SAMPLE_X, SAMPLE_Y = "flipper_length_mm", "body_mass_g"


def choose_pair() -> Pair | RegressionError:
    """An error is returned, for the lessons to show: the one that needs no columns must stay open."""
    work = state.work()
    data = current_data() if work.source else None
    source, across, up = st.columns(3)
    if data and not _has_two_columns(data.table.data):
        with source:
            text.caption("Your data has fewer than two columns of numbers, so the lessons use the penguins sample.")
        data = None
    else:
        names = [*([data.source.name] if data else []), "Sample: Palmer penguins"]
        chosen = source.selectbox(
            "Data", range(len(names)), 0, names.__getitem__, disabled=not data, **kept("data", names)
        )
        data = None if chosen else data

    frame = data.table.data if data else _penguins()
    wanted = (SAMPLE_Y, SAMPLE_X) if not data else work.plan.spec.columns if work.plan.spec else ()
    xs, ys = _columns(frame, "number", "date"), _columns(frame, "number")
    usual_y = next(name for name in (*wanted, ys[-1]) if name in ys)
    usual_x = next(name for name in (*wanted, *xs) if name in xs and name != usual_y)
    key = f"{data.source.digest if data else ''} {usual_x} {usual_y}"
    x = across.selectbox("Across (x)", xs, xs.index(usual_x), **kept("x", key))
    y = up.selectbox("Up (y)", ys, ys.index(usual_y), **kept("y", key))
    try:
        return data.of_frame(pair_of, x, y) if data else pair_of(frame, x, y)
    except RegressionError as error:
        return error


def kept(*identity: object) -> dict[str, Any]:
    """Arguments for a widget that keeps its value through other lessons and pages, until its identity changes."""
    return {"key": f"learn {identity[0]} {hash(repr(identity))}", "persist_state": "session"}


def _columns(frame: pd.DataFrame, *kinds: str) -> list[str]:
    return [name for name in frame.columns if kind_of(frame[name]) in kinds]


def _has_two_columns(frame: pd.DataFrame) -> bool:
    return bool(_columns(frame, "number")) and len(_columns(frame, "number", "date")) > 1


@cache
def _penguins() -> pd.DataFrame:
    """Kept apart from the visitor's caches, where it would push out their own file."""
    return read_table(sample_bytes("penguins")).data
