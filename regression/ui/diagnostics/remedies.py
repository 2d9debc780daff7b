"""The buttons that apply remedies, each with what it improves."""

import streamlit as st

from regression.analysis.diagnostics.diagnosis import diagnose
from regression.analysis.diagnostics.remedies import Advice, Remedy, advice_on, in_order
from regression.design.edit import Edit
from regression.design.spec import ModelSpec
from regression.present.diagnostics import remedies
from regression.ui import editing, state, text, widgets
from regression.ui.cache import Analysis


def first_remedy(analysis: Analysis) -> Remedy | None:
    """Show the head of rg.advise's list, and return it."""
    remedy = next(in_order(analysis.get(diagnose, analysis.fit), lambda worry: advice(analysis, worry)), None)
    if remedy is not None:
        with st.container(border=True, horizontal=True, vertical_alignment="center", wrap=False):
            st.markdown("**Do this first**", width="content")
            _offer(analysis, remedy, "primary")
    return remedy


def other_remedies(analysis: Analysis, worry: str, first: Remedy | None) -> None:
    checks = analysis.get(diagnose, analysis.fit)
    if checks[worry].verdict == "ok" or checks[worry].not_checked:
        return
    found = advice(analysis, worry)
    for remedy in found.remedies[1:] if first and first.worry == worry else found.remedies:
        with st.container(gap="xxsmall"):
            _offer(analysis, remedy, "secondary")
    if not found.remedies:
        text.prose(remedies.no_remedy_text(checks, worry))
    for column, positions in found.no_log.items():
        text.caption(remedies.no_log_text(analysis.fit, column, positions))


def advice(analysis: Analysis, worry: str) -> Advice:
    with st.spinner("Trying remedies…"):
        return analysis.get(_advice, analysis, worry)


def _advice(analysis: Analysis, worry: str) -> Advice:
    return advice_on(analysis.fit, analysis.get(diagnose, analysis.fit), worry)


def _offer(analysis: Analysis, remedy: Remedy, kind: str) -> None:
    label = str(remedy)
    widgets.button(label, _apply, analysis.fit.spec, remedy.edit, type=kind, key=f"remedy {remedy.worry} {label}")
    text.caption(remedies.what_improves(analysis.fit, remedy))


def _apply(given_on: ModelSpec, remedy: Edit) -> None:
    if remedy.rows:
        editing.add_to_preparation(excluded_rows=remedy.rows)
    elif not editing.take_advice(given_on, remedy.spec):
        return
    state.tell(f"Done: {remedy}. Undo takes it back.", "success")
