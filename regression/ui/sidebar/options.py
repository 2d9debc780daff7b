"""The sidebar's folded options: scale, intercept, confidence level, errors and weights."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import pandas as pd
import streamlit as st

from regression.design import edits
from regression.design.columns import kind_of
from regression.design.response import is_two_valued
from regression.design.spec import Factor, ModelSpec
from regression.present.words import level_text
from regression.ui import state, widgets
from regression.ui.cache import Data

_MODELS = {"logit": "An S-curve (logistic)", "ols": "A straight line (least squares)"}
_SCALES = {"": "As it is", "log": "Its log", "sqrt": "Its square root"}
_ERRORS = {
    "classical": "Equal spread (classical)",
    "HC3": "Allow for unequal spread (HC3)",
    "HC1": "Allow for unequal spread (HC1)",
    "newey-west": "Allow for time order (Newey-West)",
}


def edit(change: Callable[[ModelSpec, Any], ModelSpec]) -> Callable[[Any], None]:
    """A widget's callback. It edits the spec as it is by then, since several widgets may change in one run."""

    def on_edit(value: Any) -> None:
        if spec := state.work().spec:
            state.change(spec=change(spec, value))

    return on_edit


def model_options(data: Data, spec: ModelSpec) -> None:
    folder = st.expander("More options", key="more options", on_change="rerun")
    if not folder.open:
        return
    with folder:
        if spec.model == "logit" or data.of_frame(_is_yes_or_no, spec.response.column):
            plain = {"event": None, "firth": False, "weights": None, "response": Factor(spec.response.column)}
            _option(st.selectbox, "Kind of model", spec, "model", list(_MODELS), format_func=_MODELS.get, also=plain)
        if spec.model == "ols":
            widgets.bound(
                st.selectbox,
                "Model the response",
                list(_SCALES),
                format_func=_SCALES.get,
                key="response scale",
                value=spec.response.transform,
                on_edit=edit(lambda spec, scale: replace(spec, response=Factor(spec.response.column, scale))),
            )
        _option(st.checkbox, "Include an intercept", spec, "intercept")
        levels = sorted({0.8, 0.9, 0.95, 0.99, spec.level})
        _option(st.selectbox, "Confidence level", spec, "level", levels, format_func=level_text)
        _forms(data, spec)
        _errors(data, spec)


def _option(
    widget: Any, label: str, spec: ModelSpec, name: str, *arguments: Any, also: Any = None, **more: Any
) -> None:
    """A widget for one field of the spec. `also` has the other fields that a change resets."""
    on_edit = edit(lambda spec, value: replace(spec, **{**(also or {}), name: value}))
    widgets.bound(widget, label, *arguments, key=f"option {name}", value=getattr(spec, name), on_edit=on_edit, **more)


def _forms(data: Data, spec: ModelSpec) -> None:
    forms = edits.forms(spec)
    numeric = [name for name, f in forms.items() if not f.categorical and kind_of(data.table.data[name]) != "text"]

    def toggle(label: str, field: str, on: Any, off: Any) -> None:
        before = [name for name in numeric if getattr(forms[name], field) == on]

        def choose(spec: ModelSpec, chosen: list[str]) -> ModelSpec:
            for name in sorted(set(chosen) ^ set(before)):
                spec = edits.with_form(spec, replace(forms[name], **{field: on if name in chosen else off}))
            return spec

        widgets.bound(st.multiselect, label, numeric, key=field, value=before, on_edit=edit(choose), placeholder="None")

    if numeric:
        toggle("Measure from the mean (centre)", "centred", True, False)
        toggle("Use the square root of", "transform", "sqrt", "")


def _errors(data: Data, spec: ModelSpec) -> None:
    kinds = {name: kind_of(column) for name, column in data.table.data.items()}

    def column(label: str, name: str, wanted: tuple[str, ...], nothing: str, **more: Any) -> None:
        names = [other for other, kind in kinds.items() if kind in wanted or other == getattr(spec, name)]
        shown = {"format_func": lambda other: nothing if other is None else other, "placeholder": nothing}
        _option(st.selectbox, label, spec, name, [None, *names], **shown, **more)

    if spec.cluster is None:
        _option(st.selectbox, "Standard errors", spec, "errors", list(_ERRORS), format_func=_ERRORS.get)
    everything = ("text", "number", "date")
    column("Rows come in groups (clustered errors)", "cluster", everything, "No", also={"errors": "classical"})
    column("Time order", "time", ("number", "date"), "The order of the rows")
    if spec.model == "ols":
        column("Count some rows more (weights)", "weights", ("number",), "No")
    else:
        _option(st.checkbox, "Keep odds ratios finite (Firth's fit)", spec, "firth")


def _is_yes_or_no(frame: pd.DataFrame, column: str) -> bool:
    return is_two_valued(frame[column])
