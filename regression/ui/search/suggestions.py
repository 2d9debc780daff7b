"""One step of the search: suggested changes to the model, each applied with a click."""

import streamlit as st

from regression.analysis.search.suggestions import Suggestion, suggest
from regression.design.spec import ModelSpec
from regression.present.search import suggestions
from regression.ui import editing, text, widgets
from regression.ui.cache import Analysis
from regression.ui.compare import running
from regression.ui.search import building, limits


def show(analysis: Analysis) -> None:
    fit, time = analysis.fit, running.chosen_options(analysis).time
    listed, choices = st.columns([5, 2], gap="large")
    with choices:
        limits.controls(analysis.data)
        building.build_button("Build a whole model for me")
    with listed:
        with running.progress_bar("Trying the best changes on held-out rows…") as progress:
            found = analysis.get(suggest, fit, limits.ruled_out(analysis.data), time, progress=progress)
        lead = "The best single changes:" if found.best else "No single change lowers the held-out error."
        text.prose(" ".join([*map(str, found.notes), lead]))
        for suggestion in found.best:
            _line(fit.spec, suggestion)
        if found.best and not fit.spec.search:  # A built model says so above.
            text.caption(suggestions.AFTER_A_SEARCH)


def _line(spec: ModelSpec, suggestion: Suggestion) -> None:
    action, effect = st.columns([2, 3])
    with action:
        change = suggestion.change
        widgets.button(
            change.label, editing.take_advice, spec, change.spec, key=f"try {change.label}", width="stretch", wrap=True
        )
    with effect:
        text.prose(suggestions.gain_text(suggestion))
        if caution := suggestions.caution_text(suggestion):
            text.alert(caution)
