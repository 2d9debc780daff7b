"""The Data page's tab for what a column is called in sentences and on axes, and its unit."""

from dataclasses import replace

import pandas as pd
import streamlit as st

from regression.design.names import Name
from regression.ui import bound, editing, state, text
from regression.ui.cache import Data, current_data, names_of

MOST_CHARACTERS = 60


def names_and_units(data: Data) -> None:
    names, spec = {own.column: own for own in names_of(data)}, state.plan().spec
    text.caption("Sentences, axes and reports use these. Formulas and downloaded rows keep the file's own names.")
    in_model = [column for column in (spec.columns if spec else ()) if column in names]
    with st.container(horizontal=True):
        own = names[st.selectbox("Column", list(dict.fromkeys([*in_model, *names])), key="named column")]
        with bound.group("names"):
            _box("Call it", own, "label")
            _box("Unit", own, "unit")
    rows = [(own.column, own.label, own.unit) for own in names.values()]
    st.dataframe(pd.DataFrame(rows, columns=["Column", "Called", "Unit"]), hide_index=True)


def _box(title: str, name: Name, part: str) -> None:
    bound.field(
        st.text_input,
        title,
        key=f"{part} of {name.column}",
        value=getattr(name, part),
        on_edit=lambda typed: _rename(name.column, part, typed),
        max_chars=MOST_CHARACTERS,
    )


def _rename(column: str, part: str, typed: str) -> None:
    now = next((own for own in names_of(current_data()) if own.column == column), Name(column, column))
    changed = replace(now, **{part: " ".join(typed.split())})
    others = [own for own in state.plan().settings.names if own.column != column]
    editing.set_settings(names=(*others, replace(changed, label=changed.label or column)))
