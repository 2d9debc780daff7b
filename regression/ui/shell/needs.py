"""What a page needs before it can answer. When that is lacking, the page says what to do next, and ends."""

from __future__ import annotations

from typing import TYPE_CHECKING

import streamlit as st

from regression.ui import state, text
from regression.ui.data import picker

if TYPE_CHECKING:
    from regression.ui.cache import Analysis, Data


class NotReadyError(Exception):
    """Ends a page early. Unlike st.stop, it lets the frame finish."""


def data() -> Data:
    if state.work().source is None:
        st.title("Regression Workbench", anchor=False)
        text.prose("Find out what goes with what in a table of data, and how sure you can be. Start by opening one.")
        picker.picker()
        raise NotReadyError
    from regression.ui.cache import current_data

    return current_data()


def analysis(predictors: bool = True, folds: bool = False) -> Analysis:
    """The current fit, under the warnings about its data. With `predictors`, it must have one.

    With `folds`, the page itself shows the lesser warnings.
    """
    current, spec = data(), state.plan().spec
    from regression.present.model.answer import can_be_folded, data_warnings
    from regression.ui import blocks
    from regression.ui.cache import analyse

    if spec is None:
        text.alert("In the sidebar, choose what you want to explain, and then what might explain it.", "info")
        raise NotReadyError
    with st.container():
        warnings = current.get(data_warnings, current.table, current.preparation, spec.columns, spec.predictors)
        blocks.draw([own for own in warnings if not (folds and can_be_folded(own, spec.response.column))], "doubt")
        if predictors and not spec.terms:
            advice = f"Choose what might explain {spec.response.column} in the sidebar, or on the Model page."
            text.alert(f"There is no predictor yet. {advice}", "info")
    if predictors and not spec.terms:
        raise NotReadyError
    return analyse(current, spec)
