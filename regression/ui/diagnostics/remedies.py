"""The buttons that apply remedies, each with its before and after."""

import streamlit as st

from regression.analysis.diagnostics.diagnosis import by_urgency, diagnose
from regression.analysis.diagnostics.remedies import Advice, Trial, advise
from regression.design.edit import Edit
from regression.design.spec import ModelSpec
from regression.present.diagnostics import remedies
from regression.ui import editing, state, text, widgets
from regression.ui.cache import Analysis


def first_remedy(analysis: Analysis) -> str | None:
    """Show the best remedy for the most basic problem that has one, and return that worry."""
    checks = analysis.get(diagnose, analysis.fit)
    for worry in by_urgency(checks):
        if checks[worry].verdict == "problem" and (trials := advice(analysis, worry).trials):
            with st.container(border=True, horizontal=True, vertical_alignment="center", wrap=False):
                st.markdown("**Do this first**", width="content")
                _offer(analysis, worry, trials[0], "primary")
            return worry
    return None


def other_remedies(analysis: Analysis, worry: str, skip_best: bool) -> None:
    fit, check = analysis.fit, analysis.get(diagnose, analysis.fit)[worry]
    if check.verdict == "ok":
        return
    found = advice(analysis, worry)
    for trial in found.trials[1:] if skip_best else found.trials:
        with st.container(gap="xxsmall"):
            _offer(analysis, worry, trial, "secondary")
    if not found.trials:
        text.prose(remedies.no_remedy_text(worry, check))
    for column, positions in found.no_log.items():
        text.caption(remedies.no_log_text(fit, column, positions))


def advice(analysis: Analysis, worry: str) -> Advice:
    with st.spinner("Trying remedies…"):
        return analysis.get(_advice, analysis, worry)


def _advice(analysis: Analysis, worry: str) -> Advice:
    return advise(analysis.fit, analysis.get(diagnose, analysis.fit), worry)


def _offer(analysis: Analysis, worry: str, trial: Trial, kind: str) -> None:
    label = str(trial.remedy)
    widgets.button(label, _apply, analysis.fit.spec, trial.remedy, type=kind, key=f"remedy {worry} {label}")
    before = analysis.get(diagnose, analysis.fit)[worry]
    text.caption(remedies.before_and_after(analysis.fit, worry, before, trial))


def _apply(given_on: ModelSpec, remedy: Edit) -> None:
    if remedy.rows:
        editing.add_to_preparation(excluded_rows=remedy.rows)
    elif not editing.take_advice(given_on, remedy.spec):
        return
    state.tell(f"Done: {remedy}. Undo takes it back.", "success")
