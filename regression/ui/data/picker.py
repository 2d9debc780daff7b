"""The ways to bring a file: upload, paste or choose a sample."""

import streamlit as st

from regression.ui import state, text, widgets
from regression.ui.samples import SAMPLES

PASTED = "pasted-cells.txt"


def uploader(label: str) -> None:
    widgets.uploader(label, "data", _open_file)


def picker() -> None:
    uploader("Your own data (CSV or other text, Excel, OpenDocument, Parquet), or a saved analysis")
    with st.expander("Or paste cells from a spreadsheet"):
        st.text_area("Copy the cells with their header row, and paste them here", key="pasted")
        widgets.button("Use these cells", _open_pasted, reads={"cells": "pasted"})

    st.subheader("Or start from a sample", anchor=False)
    for column, (name, sample) in zip(st.columns(len(SAMPLES), border=True), SAMPLES.items(), strict=True):
        with column:
            st.markdown(f"**{sample.title}**  \n{sample.question}")
            widgets.button(f"Open {name}", _open_sample, name, width="stretch")
            text.caption(sample.credit)


# The imports wait for a file, so that the first page does not wait for pandas.
def _open_file(name: str, content: bytes) -> None:
    from regression.ui.data import opening

    opening.open_file(name, content)


def _open_pasted(cells: str) -> None:
    _open_file(PASTED, cells.encode())


def _open_sample(name: str) -> None:
    from regression.ui.data import opening

    opening.open_sample(name)
    state.go_to("model")
