"""“How your file was read”: every choice that the reader made, each one changeable."""

from collections.abc import Mapping
from typing import Any

import streamlit as st

from regression.analysis.plans.plan import with_steps
from regression.reading.preparation import COLUMN_TYPES, DECIMALS, DELIMITERS, ENCODINGS, Preparation
from regression.reading.table import kind_of
from regression.ui import blocks, bound, editing, widgets
from regression.ui.cache import Data
from regression.ui.data.opening import open_sheet

_DATE_ORDERS = {True: "day first (31/01)", False: "month first (01/31)"}


def reading_options(data: Data) -> None:
    used = data.parsed.choices
    with bound.group("reading"):
        with st.container(horizontal=True):
            if data.parsed.sheets:
                bound.one_of("Sheet", data.parsed.sheets, key="reading sheet", value=used.sheet, on_edit=open_sheet)
            _choice("Letters (encoding)", "encoding", ENCODINGS, used)
            _choice("Separator", "delimiter", DELIMITERS, used)
            _choice("Decimal mark", "decimal", DECIMALS, used)
            _choice("Dates", "day_first", _DATE_ORDERS, used)
        with st.container(horizontal=True):
            _row("Header row (0 for none)", "header_row", used.header_row, first_data_row=None)
            _row("First row of data", "first_data_row", used.first_data_row)
            bound.some_of(
                st.multiselect,
                "Other codes for missing",
                used.missing_codes,
                key="missing codes",
                value=used.missing_codes,
                on_edit=_choose_codes,
                accept_new_options=True,
                placeholder="Type one, such as -999",
            )
        _column_choices(data)
    blocks.notes([note for note in data.table.notes if not note.warning], "note")
    if data.preparation.reading() != Preparation(sheet=data.preparation.sheet):
        widgets.button("Go back to the automatic choices", editing.change_preparation, _automatic)


def _automatic(own: Preparation) -> Preparation:
    return with_steps(Preparation(sheet=own.sheet), own)


def _choose_codes(added: list[str], removed: list[str]) -> None:
    def change(own: Preparation) -> Preparation:
        return own.changed(missing_codes=[code for code in (*own.missing_codes, *added) if code not in removed])

    editing.change_preparation(change)


def _choice(label: str, option: str, names: Mapping[Any, str], used: Preparation) -> None:
    """Not shown where the file has no such thing."""
    if (value := getattr(used, option)) is not None:
        bound.one_of(
            label,
            {**names, value: names.get(value, str(value))},
            key=f"reading {option}",
            value=value,
            on_edit=lambda choice: editing.set_reading(**{option: choice}),
        )


def _row(label: str, option: str, value: int | None, **also: Any) -> None:
    def choose(row: int) -> None:
        editing.set_reading(**{option: row}, **also)

    if value is not None:
        bound.field(st.number_input, label, min_value=0, step=1, key=f"reading {option}", value=value, on_edit=choose)


def _column_choices(data: Data) -> None:
    frame, used = data.parsed.data, data.parsed.choices
    with st.container(horizontal=True):
        name = st.selectbox("Column", list(frame.columns), key="typed column")
        kind = kind_of(frame[name])
        bound.one_of(
            "Read it as",
            COLUMN_TYPES,
            key=f"column type {name}",
            value=kind,
            on_edit=lambda choice: editing.add_to_preparation(column_types={name: choice}),
        )
        if kind == "number" and used.decimal:
            bound.one_of(
                "Its decimal mark",
                DECIMALS,
                key=f"column decimal {name}",
                value=dict(used.column_decimals).get(name, used.decimal),
                on_edit=lambda mark: editing.add_to_preparation(column_decimals={name: mark}),
            )
