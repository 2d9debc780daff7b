"""The model sidebar. Every control shows the current ModelSpec and edits it, so all of them stay in step."""

from dataclasses import replace
from itertools import combinations

import pandas as pd
import streamlit as st

from regression.design import edits
from regression.design.columns import kind_of
from regression.design.response import default_event, outcomes_of
from regression.design.spec import MOST_COEFFICIENTS, ModelSpec
from regression.messages import RegressionError, counted
from regression.ui import state, text, widgets
from regression.ui.cache import Data, current_data
from regression.ui.sidebar.forms import predictor_forms
from regression.ui.sidebar.options import edit, model_options

MOST_FOR_PAIRS, MOST_FOR_TRIPLES = 40, 8


def sidebar() -> None:
    data, spec = current_data(), state.work().spec
    frame = data.table.data
    text.caption(f"{data.source.name} · {counted(len(frame), 'row')}")
    widgets.bound(
        st.selectbox,
        "What to explain (response)",
        [name for name, column in frame.items() if kind_of(column) != "date"],
        key="response",
        value=spec.response.column if spec and spec.response.column in frame else None,
        on_edit=lambda name: state.change(spec=name and edits.with_response(state.work().spec, name, frame)),
        placeholder="Choose a column",
    )
    is_complete = spec is not None and all(name in frame for name in spec.columns)
    if spec and is_complete:
        if spec.model == "logit":
            _event(data, spec)
        _predictors(data, spec)
        predictor_forms(data, spec)
        _interactions(spec)
    _formula(frame, spec)
    if spec and is_complete:
        model_options(data, spec)


def _event(data: Data, spec: ModelSpec) -> None:
    outcomes = data.of_frame(_outcomes, spec.response.column)
    event = spec.event or default_event(outcomes)
    widgets.bound(
        st.selectbox,
        "Model the chance that it is (event)",
        outcomes[:MOST_COEFFICIENTS],
        key="event",
        value=event if event in outcomes[:MOST_COEFFICIENTS] else None,
        on_edit=edit(lambda spec, level: replace(spec, event=level)),
        placeholder="Choose a value",
    )


def _predictors(data: Data, spec: ModelSpec) -> None:
    frame, blanks = data.table.data, data.of_frame(_blank_counts)

    def choose(spec: ModelSpec, chosen: list[str]) -> ModelSpec:
        if chosen and not spec.terms and state.work().page == "data":
            state.go_to("model")
        spec = edits.without_predictors(spec, *(name for name in spec.predictors if name not in chosen))
        return edits.with_predictors(spec, [name for name in chosen if name not in spec.predictors], frame)

    widgets.bound(
        st.multiselect,
        "What might explain it (predictors)",
        [name for name in frame if name != spec.response.column],
        format_func=lambda name: f"{name} ({blanks[name]:,} blank)" if blanks[name] else name,
        key="predictors",
        value=list(spec.predictors),
        on_edit=edit(choose),
        placeholder="Choose one or more",
        select_all=False,
    )


def _interactions(spec: ModelSpec) -> None:
    names, present = spec.predictors, edits.interactions(spec)
    if len(names) < 2:
        return
    offered = [*combinations(names[:MOST_FOR_PAIRS], 2), *combinations(names[:MOST_FOR_TRIPLES], 3), *present]

    def choose(spec: ModelSpec, chosen: list[tuple[str, ...]]) -> ModelSpec:
        for group in (group for group in present if group not in chosen):
            spec = edits.without_interaction(spec, group)
        for group in (group for group in chosen if group not in present):
            spec = edits.with_interaction(spec, group)
        return spec

    widgets.bound(
        st.multiselect,
        "Let one depend on another (interactions)",
        list(dict.fromkeys(offered)),
        format_func=" × ".join,
        key="interactions",
        value=present,
        on_edit=edit(choose),
        placeholder="None",
        select_all=False,
    )


def _formula(frame: pd.DataFrame, spec: ModelSpec | None) -> None:
    def apply(typed: str) -> None:
        try:
            state.change(spec=edits.with_formula(spec, typed, frame))
            st.session_state.pop("typo", None)
        except RegressionError as error:
            st.session_state["typo"] = (spec, typed, str(error))

    # A mistyped formula stays in the box to be corrected, until the model changes some other way.
    of, typed, problem = st.session_state.get("typo", (None, "", ""))
    if of != spec:
        st.session_state.pop("typo", None)
        problem = ""
    widgets.bound(
        st.text_area,
        "The same, as a formula",
        key="formula",
        value=typed if problem else spec.formula if spec else "",
        on_edit=apply,
        height="content",
        placeholder="y ~ x + z",
        help="Edit it, then click outside the box. `a * b` adds an interaction, `x^2` a square and `log(x)` a log; "
        "`C(x)` makes categories, and `- 1` drops the intercept. Put backticks around a name with spaces.",
    )
    if problem:
        text.alert(f"{problem} The model is unchanged.", "error")


def _outcomes(frame: pd.DataFrame, column: str) -> tuple[str, ...]:
    return outcomes_of(frame[column])


def _blank_counts(frame: pd.DataFrame) -> dict[str, int]:
    return {name: int(column.isna().sum()) for name, column in frame.items()}
