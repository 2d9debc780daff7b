"""Predictions for many rows: a file of new cases, or the rows that lack a response."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
import streamlit as st

from regression.messages import Note, RegressionError, listing, quoted
from regression.present.predict import predictions
from regression.reading.cases import CaseFile, read_cases
from regression.reading.preparation import Preparation
from regression.reading.read import read_grid
from regression.reading.written import as_written
from regression.ui import blocks, bound, editing, state, text, widgets
from regression.ui.cache import Analysis, Data, current_data
from regression.ui.model.details import cutoff_slider
from regression.ui.visit.work import Source, source_of


def score_file(analysis: Analysis) -> None:
    work, needed = state.work(), _file_columns(analysis)
    if work.cases is None:
        widgets.uploader(text.literal(f"A file of new cases, with {listing(needed, 8)}"), "cases", _open)
        return
    # These errors are about the file, so the frame's offer to undo a change of model would mislead.
    try:
        _score(analysis, work.cases, work.case_options)
    except RegressionError as error:
        text.alert(f"{work.cases.name} cannot be scored. {error}", "error")
    widgets.uploader(text.literal(f"Another file in place of {work.cases.name}"), "cases", _open)


def score_blanks(analysis: Analysis) -> None:
    frame, response = analysis.data.table.data, analysis.fit.spec.response.column
    blank = frame[frame[response].isna()]
    if blank.empty:
        text.prose(f"Every row of your data has a value of {response}. Rows without one would be predicted here.")
    else:
        _show_scored(analysis, blank, analysis.data.get(_as_written, analysis.data, response))


def _as_written(data: Data, response: str) -> pd.DataFrame:
    """The file's own text for the rows that lack this response."""
    frame = data.table.data
    return as_written(read_grid(data.source.content, data.preparation)).loc[frame.index[frame[response].isna()]]


def _open(name: str, content: bytes) -> None:
    state.commit(cases=source_of(name, content), case_options=Preparation())


def _score(analysis: Analysis, file: Source, options: Preparation) -> None:
    data, predictors = analysis.data, analysis.fit.spec.predictors
    cases = data.get(_read, data, file, options)
    if len(cases.table.sheets) > 1:
        with bound.group("cases"):
            label, sheet = text.literal(f"The sheet of {file.name} to score"), cases.table.choices.sheet
            bound.one_of(label, cases.table.sheets, key="case sheet", value=sheet, on_edit=_choose_sheet)
    if absent := _file_columns(analysis, lacking_in=cases.table.data):
        present = quoted(cases.original.columns, 8)
        raise RegressionError(f"It lacks {quoted(absent)}, which the model needs. It has {present}.")
    used = data.preparation.sources_of(predictors)
    notes = [note for note in cases.table.notes if note.warning and (not note.columns or used & {*note.columns})]
    blocks.notes(notes, "case note", apply=_take_reading)
    _show_scored(analysis, cases.table.data, cases.original, notes)


def _file_columns(analysis: Analysis, lacking_in: pd.DataFrame | None = None) -> list[str]:
    """The columns that a file of cases must bring itself, or those among them that it lacks."""
    preparation, given = analysis.data.preparation, set(() if lacking_in is None else lacking_in.columns)
    needed = preparation.sources_of(name for name in analysis.fit.spec.predictors if name not in given)
    return [name for name in analysis.data.parsed.data.columns if name in needed - given]


def _choose_sheet(sheet: str) -> None:
    """Refused if it cannot be read, or the list of sheets would go with it."""
    data, file, options = current_data(), state.work().cases, Preparation(sheet=sheet)
    if file:
        data.get(_read, data, file, options)
        state.commit(case_options=options)


def _take_reading(more: Preparation) -> None:
    state.commit(case_options=editing.extended_once(state.work().case_options, more))


def _read(data: Data, file: Source, options: Preparation) -> CaseFile:
    return read_cases(file.content, data.parsed, data.preparation, options)


def _show_scored(analysis: Analysis, cases: pd.DataFrame, original: pd.DataFrame, notes: Sequence[Note] = ()) -> None:
    cutoff = cutoff_slider(analysis.fit) if analysis.fit.family.has_cutoff else None
    scored, summary = predictions.scored_rows(analysis.fit, cases, original, cutoff, notes)
    with st.container(horizontal=True, vertical_alignment="center"):
        text.prose(summary)
        widgets.download_csv("Predictions", lambda: scored, "Download with predictions", "primary")
    # The predictions first, where a wide file cannot push them out of sight.
    widgets.preview(scored.iloc[:, np.roll(np.arange(scored.shape[1]), -original.shape[1])])
