"""The Model page's main plot and its controls."""

import streamlit as st

from regression.analysis.model.curves import default_grouping
from regression.analysis.model.importance import by_evidence
from regression.analysis.model.typical import Typical
from regression.present.model import answer as parts
from regression.present.model.fit_plot import response_plot
from regression.ui import blocks, widgets
from regression.ui.cache import Analysis

ONE_LINE = ""


def main_plot(analysis: Analysis, typical: Typical) -> None:
    if not typical.case:
        widgets.chart(response_plot(typical), "fit")
        return
    with st.container(horizontal=True) if len(typical.case) > 1 else st.empty():
        along, by = choose_along(analysis, typical, "along"), ONE_LINE
        if others := [name for name in typical.case if name != along]:
            choices, usual = [ONE_LINE, *others], default_grouping(typical, along) or ONE_LINE
            by = st.selectbox(
                "A line for each", choices, choices.index(usual), lambda name: name or "(just one line)", f"by {usual}"
            )
    blocks.draw([analysis.get(parts.picture, typical, along, by or None)], "fit")


def choose_along(analysis: Analysis, typical: Typical, key: str) -> str:
    """Which predictor is on the horizontal axis: at first the clearest numeric one."""
    names = sorted(analysis.get(by_evidence, typical.fit), key=lambda name: name not in typical.spreads)
    if len(names) == 1:
        return names[0]
    return st.selectbox("Along", list(typical.case), list(typical.case).index(names[0]), key=f"{key} {names[0]}")
