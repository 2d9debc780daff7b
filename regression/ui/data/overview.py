"""The Data page's views of a table: notes on its reading, a preview, its columns and their correlations."""

import pandas as pd
import streamlit as st

from regression.messages import counted
from regression.present.data import summary as data_summary
from regression.reading.hints import category_hints, missing_code_hints
from regression.ui import blocks, state, text, widgets
from regression.ui.cache import Data
from regression.ui.samples import SAMPLES


def headline(data: Data) -> None:
    frame, spec = data.table.data, state.plan().spec
    st.header(text.literal(data.title), anchor=False)
    size = f"{counted(len(frame), 'row')} and {counted(frame.shape[1], 'column')}."
    has_model = spec is not None and bool(spec.terms)
    advice = "" if has_model else " Next, in the sidebar, choose what to explain and what might explain it."
    text.prose(size + advice)
    if data.source.sample:
        text.caption(SAMPLES[data.source.sample].credit)
    blocks.notes([note for note in [*data.table.notes, *data.of_frame(missing_code_hints)] if note.warning], "warning")


def preview(data: Data) -> None:
    widgets.preview(data.table.data)
    widgets.download_csv("Data", lambda: data.table.data)


def columns(data: Data) -> None:
    summary = data.of_frame(data_summary.column_summary)
    layout = {"Distribution": st.column_config.BarChartColumn(y_min=0, color="blue"), "Values": {"width": "large"}}
    st.dataframe(summary, hide_index=True, column_config=layout)  # type: ignore[arg-type]
    widgets.download_csv("Columns", lambda: summary.drop(columns="Distribution"))
    blocks.notes(data.of_frame(category_hints), "category")


def correlations(data: Data) -> None:
    matrix, caption = data.of_frame(data_summary.correlations)
    if len(matrix) < 2:
        text.prose("Correlations need two numeric columns.")
        return
    widgets.chart(data_summary.correlation_plot(matrix), "correlations", caption)
    widgets.download_csv("Correlations", lambda: _all_correlations(data.table.data))


def _all_correlations(frame: pd.DataFrame) -> pd.DataFrame:
    """The picture may show only some columns, from a sample of the rows."""
    return frame.select_dtypes("number").corr().reset_index(names="", allow_duplicates=True)
