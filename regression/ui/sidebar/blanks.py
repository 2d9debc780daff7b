"""The choice between leaving out rows with blanks and filling them."""

from dataclasses import replace

import pandas as pd
import streamlit as st

from regression.design.spec import ModelSpec
from regression.ui import bound, editing
from regression.ui.cache import Data


def blanks_choice(data: Data, spec: ModelSpec) -> None:
    """Shown only where it changes the rows used."""
    required = replace(spec, blanks="fill").required
    with st.container():
        if not data.of_frame(_with_blanks, required).isdisjoint(spec.predictors):
            bound.field(
                st.checkbox,
                "Keep rows with blanks",
                key="option blanks",
                value=spec.fills_blanks,
                on_edit=editing.fill_blanks,
                help="A blank becomes a level of its own in categories, and the median in numbers and dates, marked "
                "as having been blank. This suits prediction, but can bias an effect.",
            )


def _with_blanks(frame: pd.DataFrame, required: tuple[str, ...]) -> set[str]:
    """The columns with a blank in a row that has all the required values."""
    usable = frame[[name for name in required if name in frame]].notna().all(axis=1).to_numpy()
    return {str(name) for name, column in frame.items() if (column.isna().to_numpy() & usable).any()}
