"""The model sidebar. Every control shows the current ModelSpec and edits it, so all of them stay in step."""

from dataclasses import replace

import pandas as pd
import streamlit as st

from regression.design import edits
from regression.design.choices import values_behind
from regression.design.columns import BLANK_LEVEL, level_called
from regression.design.response import default_event, outcomes_of
from regression.design.spec import MOST_COEFFICIENTS, ModelSpec
from regression.messages import RegressionError, counted, unknown_name
from regression.present.words import exact
from regression.reading.table import kind_of
from regression.ui import bound, editing, state, text, widgets
from regression.ui.cache import Data, current_data
from regression.ui.data.opening import open_sheet
from regression.ui.sidebar.blanks import blanks_choice
from regression.ui.sidebar.options import model_options, response_log
from regression.ui.sidebar.predictors import predictor_forms, predictors_choice
from regression.ui.visit.closing import close_file


def sidebar() -> None:
    data, spec = current_data(), state.plan().spec
    # At the top, where nothing can move it under a click meant for something else.
    with st.container(horizontal=True, vertical_alignment="center", wrap=False, key="file"):
        text.caption(f"{data.source.name} · {counted(len(data.table.data), 'row')}")
        widgets.button("Close this file", close_file, type="tertiary", help="Take its rows out of memory now")
    with bound.group("sidebar"):
        if len(sheets := data.parsed.sheets) > 1:
            label = f"Open sheet (one of {len(sheets):,} in this workbook)"
            bound.one_of(label, sheets, key="sheet", value=data.parsed.choices.sheet, on_edit=open_sheet)
        with st.container(horizontal=True, vertical_alignment="bottom", wrap=False, gap="xsmall"):
            bound.one_of(
                "What to explain (response)",
                [name for name, column in data.table.data.items() if kind_of(column) != "date"],
                key="response",
                value=spec and spec.response.column,
                on_edit=_choose_response,
                placeholder="Choose a column",
            )
            if spec and spec.takes("transform"):
                response_log(data, spec)
        if spec:
            if spec.takes("event"):
                _event(data, spec)
            if spec.ceiling is not None:
                _ceiling(spec.ceiling)
            predictors_choice(data, spec)
            if not spec.terms and state.tab().page != "model":
                widgets.button(
                    "Not sure? See what matters", state.go_to, "model", type="tertiary", icon=":material/search:"
                )
            blanks_choice(data, spec)
            predictor_forms(data, spec)
        _formula(spec)
        if spec:
            model_options(data, spec)


def _choose_response(name: str) -> None:
    frame = current_data().table.data
    editing.change_plan(lambda plan: replace(plan, spec=edits.with_response(plan.spec, name, frame)))


def _event(data: Data, spec: ModelSpec) -> None:
    outcomes = data.of_frame(_outcomes, spec.response.column)
    bound.one_of(
        "Model the chance that it is (event)",
        outcomes[:MOST_COEFFICIENTS],
        key=f"event {spec.response.column}",
        value=spec.event or default_event(outcomes),
        on_edit=lambda level: editing.set_model_options(event=level),
        placeholder="Choose a value",
    )


def _ceiling(ceiling: float) -> None:
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        text.caption(f"No prediction is above {exact(ceiling)}.")
        widgets.button("Lift the ceiling", _lift_ceiling, type="tertiary")


def _lift_ceiling() -> None:
    editing.set_model_options(ceiling=None)


def _formula(spec: ModelSpec | None) -> None:
    tab = state.tab()
    if tab.typo and tab.typo.step != tab.step.name:
        tab.typo = None
    typo = tab.typo
    bound.field(
        st.text_area,
        "The same, as a formula",
        key="formula",
        value=typo.text if typo else spec.formula if spec else "",
        on_edit=_type_formula,
        height="content",
        placeholder="y ~ x + z",
        help="Edit it, then click outside the box. `a * b` adds an interaction, `x^2` a square and `log(x)` a log; "
        "`C(x)` makes categories, and `- 1` drops the intercept. Put backticks around a name with spaces.",
    )
    with st.container():
        if typo:
            text.alert(f"{typo.problem} The model is unchanged.", "error")


def _type_formula(typed: str) -> None:
    tab, frame = state.tab(), current_data().table.data
    try:
        spec = edits.with_formula(state.plan().spec, typed, frame)
        _require_baselines(spec, frame)
        editing.change_plan(lambda plan: replace(plan, spec=spec))
        tab.typo = None
    except RegressionError as error:
        tab.typo = state.Typo(tab.step.name, typed, str(error))
        # The sidebar cannot say so if another edit follows at once.
        if len(tab.inbox.actions) > 1:
            state.tell(f"The formula “{typed}” was not used. {error}", "error")


def _require_baselines(spec: ModelSpec, frame: pd.DataFrame) -> None:
    for column, baseline in spec.baselines:
        values = values_behind(edits.forms(spec)[column], frame)
        levels = outcomes_of(values) + ((BLANK_LEVEL,) if spec.fills_blanks and values.hasnans else ())
        if level_called(baseline, levels) is None:
            raise unknown_name(f"level of “{column}” called", baseline, levels)


def _outcomes(frame: pd.DataFrame, column: str) -> tuple[str, ...]:
    return outcomes_of(frame[column])
