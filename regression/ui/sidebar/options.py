"""The sidebar's folded options: scale, intercept, confidence level, errors and weights."""

from dataclasses import replace
from functools import partial

import pandas as pd
import streamlit as st

from regression.design import edits
from regression.design.spec import Errors, ModelSpec
from regression.design.toggles import CENTRED, LOG, SQUARE_ROOT, Toggle
from regression.models.family import families
from regression.present.words import level_text
from regression.reading.table import kind_of
from regression.ui import bound, editing
from regression.ui.cache import Data, current_data
from regression.ui.sidebar.forms import log_label, log_of, switch

USUAL_LEVELS = (0.8, 0.9, 0.95, 0.99)
_SCALES = {"": "As it is", "log": "Its log", "sqrt": "Its square root"}
_ERRORS = {
    "classical": "Equal spread (classical)",
    "HC3": "Allow for unequal spread (HC3)",
    "HC1": "Allow for unequal spread (HC1)",
    "newey-west": "Allow for time order (Newey-West)",
}
_CLUSTERED_ERRORS = {"CR2": "For any number of groups (CR2)", "classical": "For many groups only (CR1)"}


def model_options(data: Data, spec: ModelSpec) -> None:
    folder = st.expander("More options", key="more options", on_change="rerun")
    if not folder.open:
        return
    with folder:
        if len(models := data.of_frame(_models_for, spec.response.column, spec.model)) > 1:
            bound.one_of("Kind of model", models, key="option model", value=spec.model, on_edit=_choose_model)
        if spec.takes("transform"):
            scale = spec.response.kind.name
            shifted = log_label(data, spec, spec.response.column)
            scales = _SCALES | ({"log": f"Its log, as {shifted}"} if shifted else {})
            bound.one_of("Model the response", scales, key="response scale", value=scale, on_edit=_choose_scale)
        _tick("Include an intercept", spec, "intercept")
        levels = {level: level_text(level) for level in sorted({*USUAL_LEVELS, spec.level})}
        _choice("Confidence level", spec, "level", levels)
        _forms(data, spec)
        _errors(data, spec)


def response_log(data: Data, spec: ModelSpec) -> None:
    """Offered where the response has a log, that is, no negative value."""
    column, is_on = spec.response.column, LOG.shows_in(spec.response)
    if is_on or (kind_of(data.table.data[column]) == "number" and data.of_frame(log_of, column)):
        bound.some_of(
            st.pills,
            "Scale of the response",
            {LOG: log_label(data, spec, column).capitalize() or LOG.label},
            selection_mode="multi",
            key="response log",
            value=[LOG] if is_on else [],
            on_edit=lambda on, _: _choose_scale("log" if on else ""),
            label_visibility="collapsed",
        )


def _choose_model(model: str) -> None:
    editing.change_model(lambda spec: edits.with_model(spec, model))


def _choose_scale(scale: str) -> None:
    def change(spec: ModelSpec) -> ModelSpec:
        if not spec.takes("transform"):  # The response may have changed in the meantime.
            return spec
        log = current_data().of_frame(log_of, spec.response.column) if scale == "log" else None
        return edits.with_scale(spec, log) if log else edits.with_response_scale(spec, scale)

    editing.change_model(change)


def _choose_clustered(errors: Errors) -> None:
    editing.change_model(lambda spec: spec if spec.cluster is None else replace(spec, errors=errors))


def _set(name: str, value: object) -> None:
    if name == "cluster":
        editing.change_model(lambda spec: edits.with_groups(spec, None if value is None else str(value)))
    else:
        editing.set_model_options(**{name: value})


def _tick(label: str, spec: ModelSpec, name: str) -> None:
    bound.field(st.checkbox, label, key=f"option {name}", value=getattr(spec, name), on_edit=partial(_set, name))


def _choice(label: str, spec: ModelSpec, name: str, options: bound.Choices) -> None:
    """For one field of the spec."""
    bound.one_of(label, options, key=f"option {name}", value=getattr(spec, name), on_edit=partial(_set, name))


def _forms(data: Data, spec: ModelSpec) -> None:
    forms = edits.forms(spec)
    numeric = [name for name, f in forms.items() if not f.categorical and kind_of(data.table.data[name]) != "text"]
    offered = {CENTRED: [name for name in numeric if not forms[name].is_curve], SQUARE_ROOT: numeric}
    for toggle, names in offered.items():
        if not names:
            continue
        bound.some_of(
            st.multiselect,
            toggle.label,
            names,
            key=toggle.label,
            value=[name for name in names if toggle.is_on(spec, name)],
            on_edit=partial(_switch_columns, toggle),
            placeholder="None",
        )


def _switch_columns(toggle: Toggle, added: list[str], removed: list[str]) -> None:
    switch(on=[(name, toggle) for name in added], off=[(name, toggle) for name in removed])


def _errors(data: Data, spec: ModelSpec) -> None:
    kinds = {name: kind_of(column) for name, column in data.table.data.items()}

    def column(label: str, name: str, wanted: tuple[str, ...], nothing: str) -> None:
        names = {other: str(other) for other, kind in kinds.items() if kind in wanted or other == getattr(spec, name)}
        _choice(label, spec, name, {None: f"({nothing})", **names})

    if spec.cluster is None:
        _choice("Standard errors", spec, "errors", _ERRORS)
    column("Rows come in groups (clustered errors)", "cluster", ("text", "number", "date"), "no")
    if spec.cluster is not None:
        chosen = "CR2" if spec.errors == "CR2" else "classical"
        bound.one_of("Clustered errors", _CLUSTERED_ERRORS, key="group errors", value=chosen, on_edit=_choose_clustered)
    column("Time order", "time", ("number", "date"), "the order of the rows")
    if spec.takes("weights"):
        column("Count some rows more (weights)", "weights", ("number",), "no")
    if spec.takes("firth"):
        _tick("Keep odds ratios finite (Firth's fit)", spec, "firth")


def _models_for(frame: pd.DataFrame, response: str, chosen: str) -> dict[str, str]:
    return {
        family.name: family.label for family in families() if family.name == chosen or family.suits(frame[response])
    }
