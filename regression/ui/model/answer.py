"""The Model page's answer: the equation, the sentences and the main plot."""

import streamlit as st

from regression.analysis.model.cautions import blank_cautions
from regression.analysis.model.curves import curves, default_grouping
from regression.analysis.model.importance import by_evidence
from regression.analysis.model.typical import Typical, typical_values
from regression.messages import counted
from regression.present.model.findings import Finding, equation, findings, fit_summary
from regression.present.model.fit_plot import fit_caption, fit_plot, response_plot
from regression.ui import text, widgets
from regression.ui.cache import Analysis
from regression.ui.data import overview
from regression.ui.diagnostics import alerts

FIRST_SENTENCES = 7
ONE_LINE = ""


def answer(analysis: Analysis) -> None:
    fit = analysis.fit
    typical = analysis.get(typical_values, fit)
    with st.container():
        overview.notes(analysis.data.get(overview.doubts, analysis.data, fit.spec.columns), "doubt")
        text.warnings([*fit.notes, *analysis.get(blank_cautions, fit.design)])
        text.prose(equation(fit), style="equation")
    words, picture = st.columns([2, 3], gap="medium")
    with words:
        problems = st.container()
        told = _first_findings(analysis.get(findings, typical, 3))
        show_findings(told)
        lost = analysis.data.table.rows_read - fit.design.n
        text.prose(fit_summary(fit) + (f" It leaves out {counted(lost, 'row')}; see Rows, below." if lost else ""))
        if len(told) < len(typical.case):
            text.caption("The other predictors are under Effects, below.")
    with picture:
        _main_plot(analysis, typical)
    # Filled last, so that the plot does not wait for the checks.
    if fit.spec.terms:
        with problems:
            alerts.problems(analysis)


def show_findings(told: list[Finding]) -> None:
    text.prose(*(part for finding in told for part in (finding.lead, finding.details)))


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
    drawn = analysis.get(curves, typical, along, by or None)
    widgets.chart(fit_plot(typical, drawn, 380), "fit", fit_caption(typical, drawn))
