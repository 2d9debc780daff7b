"""The Model page's answer: the equation, the sentences and the main plot."""

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from regression.analysis.model.curves import default_grouping
from regression.analysis.model.importance import by_evidence
from regression.analysis.model.typical import Typical, typical_values
from regression.present.model import answer as parts
from regression.present.model.findings import Finding, findings
from regression.present.model.fit_plot import response_plot
from regression.ui import blocks, text, widgets
from regression.ui.cache import Analysis
from regression.ui.diagnostics import alerts

FIRST_SENTENCES = 7
ONE_LINE = ""


def answer(analysis: Analysis) -> DeltaGenerator:
    """Returns a place under the sentences, for what takes longer to find out."""
    fit = analysis.fit
    typical = analysis.get(typical_values, fit)
    with st.container():
        blocks.draw(analysis.get(parts.opening, fit), "opening")
    words, picture = st.columns([2, 3], gap="medium")
    with words:
        problems = st.container()
        told = _first_findings(analysis.get(findings, typical, 3))
        blocks.draw([*parts.sentences(told), parts.summary(fit, analysis.data.table.rows_read)], "findings")
        if len(told) < len(typical.case):
            text.caption("The other predictors are under Effects, below.")
        later = st.container()
    with picture:
        _main_plot(analysis, typical)
    # Filled last, so that the plot does not wait for the checks.
    if fit.spec.terms:
        with problems:
            alerts.problems(analysis)
    return later


def choose_along(analysis: Analysis, typical: Typical, key: str) -> str:
    """Which predictor is on the horizontal axis: at first the clearest numeric one."""
    names = sorted(analysis.get(by_evidence, typical.fit), key=lambda name: name not in typical.spreads)
    if len(names) == 1:
        return names[0]
    return st.selectbox("Along", list(typical.case), list(typical.case).index(names[0]), key=f"{key} {names[0]}")


def _first_findings(told: list[Finding]) -> list[Finding]:
    """As many as fit beside the plot."""
    while len(told) > 1 and sum(1 + len(finding.details) for finding in told) > FIRST_SENTENCES:
        told = told[:-1]
    return told


def _main_plot(analysis: Analysis, typical: Typical) -> None:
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
