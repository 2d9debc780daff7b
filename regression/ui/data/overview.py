"""The Data page's views of a table: notes on its reading, a preview, its columns and their correlations."""

from collections.abc import Callable, Sequence
from typing import Any

import streamlit as st

from regression.messages import counted
from regression.present.data import summary as data_summary
from regression.reading.hints import category_hints, missing_code_hints
from regression.reading.table import ReadingNote
from regression.ui import state, text, widgets
from regression.ui.cache import Data
from regression.ui.data.preparing import prepare_with
from regression.ui.samples import SAMPLES

MOST_NOTES = 30


def headline(data: Data) -> None:
    frame, work = data.table.data, state.work()
    st.header(text.literal(data.source.name), anchor=False)
    size = f"{counted(len(frame), 'row')} and {counted(frame.shape[1], 'column')}."
    has_model = work.spec is not None and bool(work.spec.terms)
    advice = "" if has_model else " Next, in the sidebar, choose what to explain and what might explain it."
    text.prose(size + advice)
    if data.source.sample:
        text.caption(SAMPLES[data.source.sample].credit)
    notes([note for note in [*data.table.notes, *data.of_frame(missing_code_hints)] if note.warning], "warning")


def doubts(data: Data, columns: tuple[str, ...]) -> list[ReadingNote]:
    """The warnings about how these columns were read, which belong beside any result from them."""
    named = [note for note in data.table.notes if note.warning and any(f"“{name}”" in note.text for name in columns)]
    return named + missing_code_hints(data.table.data[list(columns)])


def notes(items: Sequence[ReadingNote], key: str, apply: Callable[[Callable[..., Any]], object] = prepare_with) -> None:
    """Each with its button for the other reading, which hands the note's change to `apply`."""
    for place, note in enumerate(items[:MOST_NOTES]):
        with st.container(horizontal=True, vertical_alignment="center", wrap=False):
            with st.container():
                text.alert(note) if note.warning else text.prose(note.text)
            if note.label:
                widgets.button(note.label, apply, note.apply, key=f"{key} {place}")
    if len(items) > MOST_NOTES:
        with st.expander(f"{len(items) - MOST_NOTES:,} more"):
            text.prose([note.text for note in items[MOST_NOTES:]])


def preview(data: Data) -> None:
    widgets.preview(data.table.data)
    widgets.download_csv("Data", lambda: data.table.data)


def columns(data: Data) -> None:
    summary = data.of_frame(data_summary.column_summary)
    layout = {"Distribution": st.column_config.BarChartColumn(y_min=0, color="blue"), "Values": {"width": "large"}}
    st.dataframe(summary, hide_index=True, column_config=layout)  # type: ignore[arg-type]
    widgets.download_csv("Columns", lambda: summary.drop(columns="Distribution"))
    notes(data.of_frame(category_hints), "category")


def correlations(data: Data) -> None:
    matrix, caption = data.of_frame(data_summary.correlations)
    if len(matrix) < 2:
        text.prose("Correlations need two numeric columns.")
        return
    widgets.chart(data_summary.correlation_plot(matrix), "correlations", caption)
    widgets.download_csv("Correlations", lambda: matrix.reset_index(names="", allow_duplicates=True))
