"""The sidebar's toggles for how each predictor enters the model."""

from functools import partial

import streamlit as st

from regression.analysis.plans.following import levels_in_use, plain_model
from regression.design import edits
from regression.design.columns import Levels, level_called
from regression.design.spec import ModelSpec
from regression.design.toggles import DUMMIES, LOG, SQUARED, Toggle
from regression.reading.table import kind_of
from regression.ui import bound, editing, text
from regression.ui.cache import Data, current_data

MOST_SHOWN = 8


def predictor_forms(data: Data, spec: ModelSpec) -> None:
    names, levels = spec.predictors, data.of_frame(levels_in_use, plain_model(spec))
    if len(names) > MOST_SHOWN:
        names = (st.selectbox("Show the toggles of", names, key="toggled predictor"),)
    for name in names:
        kind = kind_of(data.table.data[name])
        if kind != "text":
            _toggles(spec, name, [SQUARED, DUMMIES] if kind == "date" else [SQUARED, LOG, DUMMIES])
        if name in levels:
            _baseline(spec, name, levels[name])


def switch(on: list[tuple[str, Toggle]], off: list[tuple[str, Toggle]]) -> None:
    """Turn these predictors' toggles on and off, as one step. A predictor may have gone in the meantime."""
    frame = current_data().table.data

    def change(spec: ModelSpec) -> ModelSpec:
        for column, toggle in off:
            if toggle.is_on(spec, column):
                spec = toggle.turned_off(spec, column)
        for column, toggle in on:
            if column in spec.predictors and not toggle.is_on(spec, column):
                spec = toggle.turned_on(spec, column, frame)
        return spec

    editing.change_model(change)


def _toggles(spec: ModelSpec, column: str, offered: list[Toggle]) -> None:
    bound.some_of(
        st.pills,
        text.literal(column),
        {toggle: toggle.label for toggle in offered},
        selection_mode="multi",
        key=f"form {column}",
        value=[toggle for toggle in offered if toggle.is_on(spec, column)],
        on_edit=lambda on, off: switch([(column, own) for own in on], [(column, own) for own in off]),
        help="**Squared** lets the line bend. **Log** counts changes in percent. "
        "**Dummies** treats each value as a category of its own.",
    )


def _baseline(spec: ModelSpec, column: str, levels: Levels) -> None:
    """The levels and counts are those of the rows that the fit uses."""
    bound.one_of(
        text.literal(f"{column}: compare with (baseline)"),
        {name: f"{name} ({count:,})" for name, count in zip(levels.names, levels.counts, strict=True)},
        key=f"baseline {column}",
        value=level_called(dict(spec.baselines).get(column, ""), levels.names) or levels.names[0],
        on_edit=partial(_choose_baseline, column),
    )


def _choose_baseline(column: str, level: str) -> None:
    editing.change_model(lambda spec: edits.with_baseline(spec, column, level) if column in spec.predictors else spec)
