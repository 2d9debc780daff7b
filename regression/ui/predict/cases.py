"""The Predict page's views: one case, a file of cases, and the rows that lack a response."""

from dataclasses import replace

import pandas as pd
import streamlit as st

from regression.analysis.model.curves import curves
from regression.analysis.model.typical import Typical, Value, typical_values
from regression.design.columns import dates_of, numbers_of
from regression.messages import RegressionError, listing
from regression.present.model.fit_plot import fit_caption
from regression.present.predict import predictions
from regression.reading.cases import Cases, read_cases
from regression.reading.preparation import Preparation
from regression.ui import text, widgets
from regression.ui.cache import Analysis, Data
from regression.ui.data import overview
from regression.ui.model.answer import choose_along
from regression.ui.model.details import cutoff_slider
from regression.ui.predict import neighbours

MOST_INPUTS = 100
INPUTS_A_ROW = 4


def what_if(analysis: Analysis) -> None:
    typical = analysis.get(typical_values, analysis.fit)
    names, case = list(typical.case), dict(typical.case)
    if not names:
        text.prose("No predictor varies, so the model predicts the same for every case.")
        return
    with st.container(height=190 if len(names) > 2 * INPUTS_A_ROW else "content", border=False):
        for place, name in enumerate(names[:MOST_INPUTS]):
            if place % INPUTS_A_ROW == 0:
                row = st.columns(INPUTS_A_ROW)
            with row[place % INPUTS_A_ROW]:
                case[name] = _input(typical, name, f"case {analysis.data.source.digest} {name}")
    if len(names) > MOST_INPUTS:
        text.caption(
            f"The other {len(names) - MOST_INPUTS:,} predictors are at typical values. Score a file to set them."
        )
    chosen = replace(typical, case=case)
    frame = chosen.frame({}, 1)
    predicted = typical.fit.predict(frame, original_units=True).iloc[0]
    if pd.isna(predicted.prediction):
        text.alert(f"There is no prediction for this case. {predicted.note}", "error")
        return
    words, picture = st.columns([2, 3], gap="medium")
    with words:
        headline, lines = predictions.prediction_text(typical.fit, predicted)
        text.prose(headline, style="equation")
        if predicted.note:
            text.alert(predicted.note)
        text.prose(*lines)
    with picture:
        drawn = curves(chosen, choose_along(analysis, typical, "case along"), None)
        widgets.chart(predictions.case_plot(chosen, drawn, predicted), "case", fit_caption(chosen, drawn))
    # Last, so that the regression's answer never waits for the contest that picks K.
    st.subheader("What the most similar rows say (KNN)", anchor=False)
    neighbours.show(analysis, typical.fit, frame)


def score_file(analysis: Analysis) -> None:
    predictors = analysis.fit.spec.predictors
    upload = st.file_uploader(text.literal(f"A file of new cases, with {listing(predictors, 8)}"))
    if upload is None:
        return
    key = f"case options {upload.file_id}"
    options = st.session_state.get(key, Preparation())
    cases = analysis.get(_read, analysis.data, upload.file_id, options, content=upload.getvalue())
    if absent := [f"“{name}”" for name in predictors if name not in cases.table.data]:
        present = listing([f"“{name}”" for name in cases.original], 8)
        raise RegressionError(f"{upload.name} lacks {listing(absent)}, which the model needs. It has {present}.")
    notes = [note for note in cases.table.notes if note.warning]
    overview.notes(notes, "case note", lambda change: st.session_state.update({key: change(options)}))
    _show_scored(analysis, cases.table.data, cases.original)


def score_blanks(analysis: Analysis) -> None:
    frame, response = analysis.data.table.data, analysis.fit.spec.response.column
    blank = frame[frame[response].isna()]
    if blank.empty:
        text.prose(f"Every row of your data has a value of {response}. Rows without one would be predicted here.")
    else:
        _show_scored(analysis, blank, blank)


def _show_scored(analysis: Analysis, cases: pd.DataFrame, original: pd.DataFrame) -> None:
    cutoff = cutoff_slider(analysis.fit) if analysis.fit.spec.model == "logit" else 0.5
    scored, summary = predictions.scored_rows(analysis.fit, cases, original, cutoff)
    with st.container(horizontal=True, vertical_alignment="center"):
        text.prose(summary)
        widgets.download_csv("Predictions", lambda: scored, "Download with predictions", "primary")
    widgets.preview(scored[[*scored.columns[original.shape[1] :], *original.columns]])


def _read(data: Data, file_id: str, options: Preparation, *, content: bytes) -> Cases:
    """`file_id` stands for `content` in the memo's key."""
    return read_cases(content, data.parsed, data.preparation, options)


def _input(typical: Typical, name: str, key: str) -> Value:
    design, usual, label = typical.fit.design, typical.case[name], text.literal(name)
    if isinstance(usual, str):
        levels = design.levels[name].names
        return st.selectbox(label, levels, levels.index(usual), key=f"{key} level", persist_state="session")
    if design.kinds[name] == "date":
        first = dates_of([usual])[0].date()
        day = st.date_input(label, first, *widgets.DATE_LIMITS, key=f"{key} date", persist_state="session")
        return usual if day in (first, None) else float(numbers_of(pd.Series([day]))[0])
    step = typical.spreads[name].step
    step = step / 10 if step != 1 else step
    return st.number_input(label, value=usual, step=step, format="%.12g", key=f"{key} number", persist_state="session")
