"""The checks' problems, shown beside a page's own answer."""

import streamlit as st

from regression.analysis.diagnostics.diagnosis import diagnose
from regression.present.diagnostics.findings import problem_alert
from regression.ui import state, text
from regression.ui.cache import Analysis


def problems(analysis: Analysis) -> None:
    """One alert and a link to Diagnostics, or nothing."""
    if alert := problem_alert(analysis.fit, analysis.get(diagnose, analysis.fit)):
        with st.container(gap="xsmall"):
            text.alert(alert, "error")
            label, icon = "See it, and the fix, in Diagnostics", ":material/arrow_forward:"
            st.page_link("pages/diagnostics.py", label=label, icon=icon, query_params=state.work().address)
