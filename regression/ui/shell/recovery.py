"""One-click ways out of an error."""

import streamlit as st

from regression.messages import RegressionError, listing
from regression.models.separation import SeparationError
from regression.ui import editing, state, widgets


def offer_ways_out(error: RegressionError) -> None:
    with st.container(horizontal=True):
        if isinstance(error, SeparationError):
            widgets.button("Use Firth's fit", lambda: editing.set_model_options(firth=True), type="primary")
            if error.shrinkable:
                widgets.button(f"Shrink the levels of {listing(error.shrinkable)}", editing.shrink, error.shrinkable)
        if state.earlier_step():
            widgets.button("Undo the last change", state.undo)
