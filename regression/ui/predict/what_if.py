"""The prediction for one typed case."""

from dataclasses import replace
from datetime import date
from functools import partial

import pandas as pd
import streamlit as st

from regression.analysis.model.curves import curves
from regression.analysis.model.typical import Value, typical_values
from regression.analysis.plans.plan import Plan
from regression.analysis.predict.inputs import Form, Input, form_for
from regression.design.columns import dates_of, numbers_of
from regression.present import names
from regression.present.model.fit_plot import fit_caption
from regression.present.predict import predictions
from regression.ui import bound, editing, state, text, widgets
from regression.ui.cache import Analysis
from regression.ui.model.main_plot import choose_along
from regression.ui.predict import neighbours

MOST_INPUTS = 100
INPUTS_A_ROW = 4


def what_if(analysis: Analysis) -> None:
    form = analysis.get(_form, analysis)
    if not form.inputs:
        text.prose("No predictor varies, so the model predicts the same for every case.")
        return
    typed, fit = dict(state.plan().settings.case), form.typical.fit
    _inputs(form, form.values(typed))
    row = form.row(typed)
    text.caption(predictions.derived_text(fit, row, form.derived))
    predicted = fit.predict(row, original_units=True).iloc[0]
    if pd.isna(predicted.prediction):
        text.alert(f"There is no prediction for this case. {predicted.note}", "error")
        return
    words, picture = st.columns([2, 3], gap="medium")
    with words:
        headline, lines = predictions.prediction_text(fit, predicted)
        text.prose(headline, style="equation")
        if predicted.note:
            text.alert(predicted.note)
        text.prose(*lines)
    with picture:
        chosen = form.case(row)
        drawn = curves(chosen, choose_along(analysis, form.typical, "case along"), None)
        widgets.chart(predictions.case_plot(chosen, drawn, predicted), "case", fit_caption(chosen, drawn))
    # Last, so that the regression's answer never waits for the contest that picks K.
    st.subheader("What the most similar rows say (KNN)", anchor=False)
    neighbours.show(analysis, fit, row)


def _form(analysis: Analysis) -> Form:
    return form_for(analysis.get(typical_values, analysis.fit), analysis.data.table.data, analysis.data.preparation)


def _inputs(form: Form, values: dict[str, Value]) -> None:
    count = len(form.inputs)
    with bound.group("case"), st.container(height=190 if count > 2 * INPUTS_A_ROW else "content", border=False):
        for place, own in enumerate(form.inputs[:MOST_INPUTS]):
            if place % INPUTS_A_ROW == 0:
                row = st.columns(INPUTS_A_ROW)
            with row[place % INPUTS_A_ROW]:
                _input(own, names.title(form.typical.fit, own.column), values[own.column])
    if count > MOST_INPUTS:
        text.caption(f"The other {count - MOST_INPUTS:,} predictors are at typical values. Score a file to set them.")


def _input(own: Input, title: str, value: Value) -> None:
    label, key, on_edit = text.literal(title), f"case {own.column}", partial(_type, own.column)
    if own.levels:
        bound.one_of(label, own.levels, key=f"{key} level", value=value, on_edit=on_edit)
    elif own.has_time:
        moment = dates_of([value])[0].floor("min").to_pydatetime()
        bound.field(st.datetime_input, label, key=f"{key} time", value=moment, on_edit=on_edit, **widgets.ANY_DATE)
    elif own.kind == "date":
        day = dates_of([value])[0].date()
        bound.field(st.date_input, label, key=f"{key} date", value=day, on_edit=on_edit, **widgets.ANY_DATE)
    else:
        look = {"step": own.step, "format": "%.12g"}
        bound.field(st.number_input, label, key=f"{key} number", value=float(value), on_edit=on_edit, **look)


def _type(column: str, value: Value | date | None) -> None:
    if value is None:
        return
    typed = float(numbers_of(pd.Series([value]))[0]) if isinstance(value, date) else value

    def change(plan: Plan) -> Plan:
        case = {**dict(plan.settings.case), column: typed}
        return replace(plan, settings=replace(plan.settings, case=tuple(sorted(case.items()))))

    editing.change_plan(change)
