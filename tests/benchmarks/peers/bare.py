"""A Streamlit page that computes nothing: it draws a ready-made figure, or just a title."""

import json
import os
from pathlib import Path

import streamlit as st

st.set_page_config(layout="wide")
st.title("Regression Workbench")
if "BENCH_FIGURES" in os.environ:
    figures = st.cache_resource(lambda: json.loads(Path(os.environ["BENCH_FIGURES"]).read_text()))()
    chosen = [st.sidebar.pills(f"x{i}", ["Squared"], selection_mode="multi") for i in range(5)]
    st.plotly_chart(figures[sum(map(len, chosen))], key="fit")
