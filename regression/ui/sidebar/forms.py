"""The sidebar's toggles for how each predictor enters the model."""

from functools import partial

import pandas as pd
import streamlit as st

from regression.design import edits
from regression.design.choices import FEWEST_LEVELS_TO_SHRINK, suitable_log, varying_parts
from regression.design.columns import Levels, level_called
from regression.design.spec import Factor, ModelSpec
from regression.design.toggles import CURVE, DUMMIES, LOG, OF_DATE_PARTS, SHRINK, SQUARED, TREND, Toggle, log_written
from regression.reading.table import kind_of
from regression.ui import bound, editing, text
from regression.ui.cache import Data, current_data

_MEANINGS = {
    TREND: "**Trend** follows the date itself.",
    SQUARED: "**Squared** lets the line bend.",
    CURVE: "**Curve** lets the data choose the shape.",
    SHRINK: "**Shrink** pulls each level towards the average of them all, and most where it has few rows.",
    LOG: "**Log** counts changes in percent. Where there are zeros it adds 1 first, and is only roughly in percent.",
    DUMMIES: "**Dummies** treats each value as a category of its own.",
    **{toggle: f"**{toggle.label}** gives each {part} a level of its own." for part, toggle in OF_DATE_PARTS.items()},
}


def form_toggles(data: Data, spec: ModelSpec, name: str, levels: dict[str, Levels]) -> None:
    kind = kind_of(data.table.data[name])
    own = {} if kind == "text" else (_date_toggles if kind == "date" else _number_toggles)(data, spec, name)
    _toggles(spec, name, own | _level_toggles(spec, name, levels))
    for key in (key for key, form in edits.forms(spec).items() if form.column == name):
        if key != name:
            _toggles(spec, key, _level_toggles(spec, key, levels))
        if key in levels and not all(factor.shrunk for factor in edits.factors_of(spec, key)):
            _baseline(spec, key, levels[key])


def log_label(data: Data, spec: ModelSpec, column: str) -> str:
    """'log(x + 1)' or the like, or nothing for a plain log."""
    return log_written(spec, column, data.of_frame(log_of, column))


def log_of(frame: pd.DataFrame, column: str) -> Factor | None:
    return suitable_log(frame[column])


def switch(on: list[tuple[str, Toggle]], off: list[tuple[str, Toggle]]) -> None:
    """Turn these predictors' toggles on and off, as one step. A predictor may have gone in the meantime."""
    frame = current_data().table.data

    def change(spec: ModelSpec) -> ModelSpec:
        for column, toggle in off:
            if toggle.is_on(spec, column):
                spec = toggle.turned_off(spec, column, frame)
        for column, toggle in on:
            if column in (spec.inputs if toggle is SHRINK else spec.predictors) and not toggle.is_on(spec, column):
                spec = toggle.turned_on(spec, column, frame)
        return spec

    editing.change_model(change)


def _number_toggles(data: Data, spec: ModelSpec, column: str) -> dict[Toggle, str]:
    labels = {toggle: toggle.label for toggle in (SQUARED, CURVE, LOG, DUMMIES)}
    return labels | {LOG: log_label(data, spec, column).capitalize() or LOG.label}


def _date_toggles(data: Data, spec: ModelSpec, column: str) -> dict[Toggle, str]:
    """The trend can be switched off once a part is there to take its place."""
    varying = data.of_frame(_varying_parts, column)
    parts = [toggle for part, toggle in OF_DATE_PARTS.items() if part in varying or toggle.is_on(spec, column)]
    trend = [TREND] if any(toggle.is_on(spec, column) for toggle in parts) else []
    return {toggle: toggle.label for toggle in (SQUARED, CURVE, DUMMIES, *parts, *trend)}


def _level_toggles(spec: ModelSpec, key: str, levels: dict[str, Levels]) -> dict[Toggle, str]:
    has_enough = key in levels and len(levels[key].names) >= FEWEST_LEVELS_TO_SHRINK
    return {SHRINK: SHRINK.label} if has_enough or SHRINK.is_on(spec, key) else {}


def _varying_parts(frame: pd.DataFrame, column: str) -> list[str]:
    return [factor.part for factor in varying_parts(frame[column])]


def _toggles(spec: ModelSpec, column: str, offered: dict[Toggle, str]) -> None:
    if not offered:
        return
    bound.some_of(
        st.pills,
        text.literal(column),
        offered,
        selection_mode="multi",
        key=f"form {column}",
        value=[toggle for toggle in offered if toggle.is_on(spec, column)],
        on_edit=lambda on, off: switch([(column, own) for own in on], [(column, own) for own in off]),
        help=" ".join(_MEANINGS[toggle] for toggle in offered),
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
    editing.change_model(lambda spec: edits.with_baseline(spec, column, level) if column in spec.inputs else spec)
