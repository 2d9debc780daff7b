"""The sidebar's toggles for how each predictor enters the model."""

from dataclasses import replace

import numpy as np
import pandas as pd
import streamlit as st

from regression.design import edits
from regression.design.columns import codes_of, kind_of, level_name
from regression.design.spec import MOST_COEFFICIENTS, Factor, ModelSpec, Transform
from regression.ui import text, widgets
from regression.ui.cache import Data
from regression.ui.sidebar.options import edit

MOST_SHOWN = 8
SQUARED, LOG, DUMMIES = "Squared", "Log", "Dummies"


def predictor_forms(data: Data, spec: ModelSpec) -> None:
    names = spec.predictors
    if len(names) > MOST_SHOWN:
        names = (st.selectbox("Show the toggles of", names, key="toggled predictor"),)
    for name in names:
        kind, form = kind_of(data.table.data[name]), edits.forms(spec)[name]
        if kind != "text":
            _toggles(data, form, [SQUARED, DUMMIES] if kind == "date" else [SQUARED, LOG, DUMMIES])
        if kind == "text" or form.categorical:
            _baseline(data, spec, name)


def _toggles(data: Data, form: Factor, offered: list[str]) -> None:
    is_on = {SQUARED: form.power > 1, LOG: form.transform == "log", DUMMIES: form.categorical}

    def choose(spec: ModelSpec, chosen: list[str]) -> ModelSpec:
        if DUMMIES in chosen and not form.categorical:
            return edits.as_categories(spec, form.column, data.table.data)
        transform: Transform = "log" if LOG in chosen else "" if form.transform == "log" else form.transform
        power = max(form.power, 2) if SQUARED in chosen else 1
        return edits.with_form(spec, replace(form, categorical=False, transform=transform, power=power))

    widgets.bound(
        st.pills,
        text.literal(form.column),
        offered,
        selection_mode="multi",
        key=f"form {form.column}",
        value=[toggle for toggle in offered if is_on[toggle]],
        on_edit=edit(choose),
        help="**Squared** lets the line bend. **Log** counts changes in percent. "
        "**Dummies** treats each value as a category of its own.",
    )


def _baseline(data: Data, spec: ModelSpec, column: str) -> None:
    counts = data.of_frame(_level_counts, column)
    baseline = dict(spec.baselines).get(column, next(iter(counts), None))
    widgets.bound(
        st.selectbox,
        text.literal(f"{column}: compare with (baseline)"),
        list(counts),
        format_func=lambda level: f"{level} ({counts[level]:,})",
        key=f"baseline {column}",
        value=baseline if baseline in counts else None,
        on_edit=edit(lambda spec, level: spec if level is None else edits.with_baseline(spec, column, level)),
    )


def _level_counts(frame: pd.DataFrame, column: str) -> dict[str, int]:
    codes, values = codes_of(frame[column])
    counts = np.bincount(codes[codes >= 0])
    return {level_name(values[i]): int(counts[i]) for i in np.flatnonzero(counts)[:MOST_COEFFICIENTS]}
