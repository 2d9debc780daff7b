"""What the checks found, shown beside a page's own answer."""

import streamlit as st

from regression.analysis.diagnostics.diagnosis import diagnose
from regression.present.blocks import Alert
from regression.present.model.trust import trust_line
from regression.ui import blocks, state
from regression.ui.cache import Analysis
from regression.ui.shell import address


def trust(analysis: Analysis) -> None:
    """One line, with a link to Diagnostics if there is a problem."""
    line = trust_line(analysis.get(diagnose, analysis.fit))
    with st.container(gap="xxsmall", key="trust"):
        blocks.draw([line], "trust")
        if isinstance(line, Alert):
            label, icon = "See it, and the fix, in Diagnostics", ":material/arrow_forward:"
            parameters = address.parameters_of(state.tab().step)
            st.page_link("pages/diagnostics.py", label=label, icon=icon, query_params=parameters)
