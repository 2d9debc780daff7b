"""The Model page's answer: a headline, the main plot, how well the model predicts and whether it can be trusted."""

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from regression.analysis.model.typical import typical_values
from regression.design.formula import parse_formula
from regression.present.blocks import Alert, Text
from regression.present.model import answer as parts
from regression.present.model.findings import findings
from regression.ui import blocks, text
from regression.ui.cache import Analysis
from regression.ui.diagnostics import alerts
from regression.ui.model.focus import choose_focus
from regression.ui.model.main_plot import main_plot
from regression.ui.samples import SAMPLES

FIRST_FINDINGS = 3


def answer(analysis: Analysis) -> DeltaGenerator:
    """Returns the place for a built model's error, which takes longer to find out."""
    fit = analysis.fit
    typical = analysis.get(typical_values, fit)
    told, notes = analysis.get(findings, typical, FIRST_FINDINGS), analysis.get(_notes, analysis)
    with st.container(gap="xsmall"):
        blocks.notes(notes.grave, "opening")
        blocks.draw([*_question(analysis), *parts.headline(told), *parts.short_equation(fit)], "headline")
    words, picture = st.columns([2, 3], gap="medium")
    with words:
        with st.container():
            choose_focus(fit)
        with st.container(gap="xsmall"):
            blocks.draw(analysis.get(parts.support, typical, told[0], True) if told else [], "support")
        with st.container(gap="xsmall"):
            later = st.container()
            blocks.draw(analysis.get(parts.summary, fit, analysis.data.table.rows_read), "summary")
            trust = st.container()
        with st.container():
            if notes.lesser:
                with st.expander(text.literal(notes.title)):
                    blocks.quiet_notes(notes.lesser, "lesser")
        with st.container(gap="xsmall"):
            blocks.draw(parts.runners_up(told), "findings")
            if len(typical.case) > 1:
                text.caption("Every predictor is under Effects, below.")
    with picture:
        main_plot(analysis, typical)
    # Filled last, so that the plot does not wait for the checks.
    if fit.spec.terms:
        with trust:
            alerts.trust(analysis)
    return later


def _notes(analysis: Analysis) -> parts.Notes:
    data, spec = analysis.data, analysis.fit.spec
    doubts = data.get(parts.data_warnings, data.table, data.preparation, spec.columns, spec.predictors)
    folded = [own.note for own in doubts if isinstance(own, Alert) and parts.can_be_folded(own, spec.response.column)]
    return parts.notes_on(analysis.fit, folded)


def _question(analysis: Analysis) -> list[Text]:
    """A sample's, for as long as the model can answer it."""
    name, spec = analysis.data.source.sample, analysis.fit.spec
    if not name:
        return []
    own = parse_formula(SAMPLES[name].formula, None)
    is_answered = own.response.column == spec.response.column and {*own.predictors} <= {*spec.predictors}
    return [Text(SAMPLES[name].question, "question")] if is_answered and spec.focus in (None, own.inputs[0]) else []
