"""The Model page's answer: the equation, the sentences and the main plot."""

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from regression.analysis.model.typical import typical_values
from regression.present.model import answer as parts
from regression.present.model.findings import Finding, findings
from regression.ui import blocks, text
from regression.ui.cache import Analysis
from regression.ui.diagnostics import alerts
from regression.ui.model.main_plot import main_plot

FIRST_SENTENCES = 7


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
        main_plot(analysis, typical)
    # Filled last, so that the plot does not wait for the checks.
    if fit.spec.terms:
        with problems:
            alerts.problems(analysis)
    return later


def _first_findings(told: list[Finding]) -> list[Finding]:
    """As many as fit beside the plot."""
    while len(told) > 1 and sum(1 + len(finding.details) for finding in told) > FIRST_SENTENCES:
        told = told[:-1]
    return told
