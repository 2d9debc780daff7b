"""The Data page's views of a table: notes on its reading, a preview, its columns a plot and the correlations."""

import pandas as pd
import streamlit as st

from regression.messages import RegressionError, counted
from regression.present.data import summary as data_summary
from regression.present.data.scatter import scatter_picture
from regression.reading.hints import category_hints, missing_code_hints
from regression.ui import blocks, state, text, widgets
from regression.ui.cache import Data, names_of
from regression.ui.data.steps import columns_of_kind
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


def scatter(data: Data) -> None:
    choices, spec = columns_of_kind(data, "number", "date", "text"), state.plan().spec
    likely = [*(spec.columns if spec else ()), *columns_of_kind(data, "number"), *choices]
    usual_up = likely[0]
    numbers_first = sorted(likely, key=columns_of_kind(data, "text").__contains__)
    usual_across = next((name for name in numbers_first if name != usual_up), usual_up)
    with st.container(horizontal=True):
        across, up = (
            st.selectbox(label, choices, choices.index(usual), key=f"plot {label} {usual}", persist_state="session")
            for label, usual in (("Across", usual_across), ("Up", usual_up))
        )
    try:
        blocks.draw([data.of_frame(scatter_picture, across, up, names_of(data))], "scatter")
    except RegressionError as error:
        text.alert(error)


def correlations(data: Data) -> None:
    matrix, caption = data.of_frame(data_summary.correlations)
    if len(matrix) < 2:
        text.prose("Correlations need two numeric columns.")
        return
    widgets.chart(data_summary.correlation_plot(matrix, names_of(data)), "correlations", caption)
    widgets.download_csv("Correlations", lambda: _all_correlations(data.table.data))


def _all_correlations(frame: pd.DataFrame) -> pd.DataFrame:
    """The picture may show only some columns, from a sample of the rows."""
    return frame.select_dtypes("number").corr().reset_index(names="", allow_duplicates=True)
