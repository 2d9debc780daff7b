"""One-click ways out of an error."""

from dataclasses import replace

import streamlit as st

from regression.design import edits
from regression.design.design import UnknownBaselineError
from regression.messages import RegressionError
from regression.models.separation import SeparationError
from regression.ui import state, widgets
from regression.ui.cache import current_data


def offer_ways_out(error: RegressionError) -> None:
    work = state.work()
    spec = work.spec
    with st.container(horizontal=True):
        if spec and isinstance(error, SeparationError):
            widgets.button("Use Firth's fit", lambda: state.change(spec=replace(spec, firth=True)), type="primary")
        if spec and isinstance(error, UnknownBaselineError):
            widgets.button(
                "Use the commonest level as the baseline",
                lambda: state.change(spec=edits.as_categories(spec, error.column, current_data().table.data)),
                type="primary",
            )
        if work.history:
            widgets.button("Undo the last change", state.undo)
