"""Suggested changes to the model, each applied with a click."""

import streamlit as st

from regression.analysis.search.suggestions import Suggestion, suggest
from regression.messages import counted
from regression.present.compare import suggestions
from regression.ui import state, text, widgets
from regression.ui.cache import Analysis
from regression.ui.compare.running import TimeChoice, progress_bar, sources_of


def show(analysis: Analysis, time: TimeChoice) -> None:
    fit, response = analysis.fit, analysis.fit.spec.response.column
    ruled_out = st.multiselect(
        "Rule out columns, such as any that are only known after the outcome",
        [name for name in analysis.data.table.data if name != response],
        _made_with_response(analysis),
        key=f"ruled out {analysis.data.source.digest} {response} {analysis.data.preparation.derived}",
        persist_state="session",
    )
    with progress_bar("Trying each change on held-out rows…") as progress:
        found = analysis.get(suggest, fit, frozenset(ruled_out), time, progress=progress)
    tried = counted(found.tried, "single change")
    lead = f"The best of {tried}:" if found.best else f"Nothing lowers the held-out error, out of {tried} tried."
    text.prose(" ".join([*map(str, found.notes), lead]))
    for place, suggestion in enumerate(found.best):
        _line(suggestion, place)
    text.caption(suggestions.AFTER_A_SEARCH)


def _line(suggestion: Suggestion, place: int) -> None:
    action, effect = st.columns([1, 2])
    with action:
        key = f"suggestion {place} {suggestion.change.label}"
        widgets.button(suggestion.change.label, _apply, suggestion, key=key, width="stretch")
    with effect:
        text.prose(suggestions.gain_text(suggestion))
        if caution := suggestions.caution_text(suggestion):
            text.alert(caution)


def _made_with_response(analysis: Analysis) -> list[str]:
    """Such a column would win by giving the answer away. A previous value is known in time, so it is fair."""
    response, steps = analysis.fit.spec.response.column, analysis.data.preparation.derived
    leaks = {response}
    for step in steps:
        if step.kind != "previous" and leaks.intersection(step.sources):
            leaks.add(str(step))
    return sorted((leaks | sources_of(analysis, {response})) - {response})


def _apply(suggestion: Suggestion) -> None:
    state.change(spec=suggestion.change.spec)
