"""The checks' problems, shown beside a page's own answer."""

import streamlit as st

from regression.analysis.diagnostics.diagnosis import diagnose
from regression.present.diagnostics import answer
from regression.ui import blocks, state
from regression.ui.cache import Analysis
from regression.ui.shell import address


def problems(analysis: Analysis) -> None:
    """One alert and a link to Diagnostics, or nothing."""
    if found := answer.problems(analysis.fit, analysis.get(diagnose, analysis.fit)):
        with st.container(gap="xsmall"):
            blocks.draw(found, "problems")
            label, icon = "See it, and the fix, in Diagnostics", ":material/arrow_forward:"
            parameters = address.parameters_of(state.tab().step)
            st.page_link("pages/diagnostics.py", label=label, icon=icon, query_params=parameters)
