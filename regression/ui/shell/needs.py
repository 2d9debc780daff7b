"""What a page needs before it can answer. When that is lacking, the page says what to do next, and stops."""

from __future__ import annotations

from typing import TYPE_CHECKING

import streamlit as st

from regression.ui import state, text
from regression.ui.data import loading

if TYPE_CHECKING:
    from regression.ui.cache import Analysis, Data


def data() -> Data:
    work = state.work()
    if work.source is None:
        st.title("Regression Workbench", anchor=False)
        if work.saved:
            text.alert(
                f"The saved analysis is ready. Now open its data, {work.saved.file_name}, or a newer file.", "info"
            )
        elif work.waiting:
            text.alert(f"Open your data, and this model will be fitted to it: {work.waiting['model']}", "info")
        else:
            text.prose(
                "Find out what goes with what in a table of data, and how sure you can be. Start by opening one."
            )
        loading.picker()
        st.stop()
    from regression.ui.cache import current_data

    return current_data()


def analysis(predictors: bool = True) -> Analysis:
    """The current fit, under the warnings about its predictors. With `predictors`, it must have one."""
    current, spec = data(), state.work().spec
    from regression.analysis.model.cautions import predictor_cautions
    from regression.ui.cache import analyse

    if spec is None:
        text.alert("In the sidebar, choose what you want to explain, and then what might explain it.", "info")
        st.stop()
    text.warnings(current.of_frame(predictor_cautions, spec.response.column, spec.predictors))
    if not spec.terms:
        text.alert(
            f"There is no predictor yet. In the sidebar, choose what might explain {spec.response.column}.", "info"
        )
        if predictors:
            st.stop()
    return analyse(current, spec)
