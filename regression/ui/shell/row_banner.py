"""The line on every page that says which rows are left out, and brings excluded ones back."""

import streamlit as st

from regression.present.provenance import row_choices
from regression.reading.preparation import Preparation
from regression.ui import text, widgets

MOST_BUTTONS = 24


def row_banner(preparation: Preparation) -> None:
    said, rows = " ".join(row_choices(preparation)), preparation.excluded_rows
    if not said:
        return
    with st.container(horizontal=True, vertical_alignment="center", wrap=False, key="row-banner"):
        with st.container():
            text.prose(said, style="row-choices")
        if len(rows) == 1:
            widgets.button("Bring it back", _bring_back, rows[0], key=f"back {rows[0]}", type="tertiary")
        elif rows:
            with st.popover("Bring back", type="tertiary"):
                _choice_of_rows(rows)


def _choice_of_rows(rows: tuple[int, ...]) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall"):
        if len(rows) <= MOST_BUTTONS:
            for row in rows:
                widgets.button(f"Row {row}", _bring_back, row, key=f"back {row}")
        else:
            st.selectbox("Row", rows, key="row to bring back", width=140)
            widgets.button("This one", _bring_back_chosen, reads={"row": "row to bring back"})
    widgets.button("All of them", _bring_back, *rows, key=f"back all {hash(rows)}", type="tertiary")


def _bring_back_chosen(row: int) -> None:
    _bring_back(row)


def _bring_back(*rows: int) -> None:
    from regression.ui.editing import change_preparation  # It loads pandas, which the first page does without.

    change_preparation(lambda own: own.changed(excluded_rows=set(own.excluded_rows).difference(rows)))
