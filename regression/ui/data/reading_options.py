"""“How your file was read”: every choice that the reader made, each one changeable."""

from collections.abc import Mapping
from typing import Any

import streamlit as st

from regression.reading.preparation import COLUMN_TYPES, DECIMALS, DELIMITERS, ENCODINGS, Preparation
from regression.reading.table import column_type
from regression.ui import widgets
from regression.ui.cache import Data
from regression.ui.data import overview
from regression.ui.data.preparing import add_options, prepare_with, set_options

_DATE_ORDERS = {True: "day first (31/01)", False: "month first (01/31)"}


def reading_options(data: Data) -> None:
    used = data.parsed.choices
    with st.container(horizontal=True):
        _choice("Sheet", "sheet", {name: name for name in data.parsed.sheets}, used, fresh=True)
        _choice("Letters (encoding)", "encoding", ENCODINGS, used)
        _choice("Separator", "delimiter", DELIMITERS, used)
        _choice("Decimal mark", "decimal", DECIMALS, used)
        _choice("Dates", "day_first", _DATE_ORDERS, used)
    with st.container(horizontal=True):
        if used.header_row is not None:
            _row("Header row (0 for none)", "header_row", used.header_row, first_data_row=None)
        if used.first_data_row is not None:
            _row("First row of data", "first_data_row", used.first_data_row)
        widgets.bound(
            st.multiselect,
            "Other codes for missing",
            list(used.missing_codes),
            key="missing codes",
            value=list(used.missing_codes),
            on_edit=lambda codes: set_options(missing_codes=codes),
            accept_new_options=True,
            placeholder="Type one, such as -999",
        )
    _column_choices(data)
    overview.notes([note for note in data.table.notes if not note.warning], "note")
    if data.preparation.reading() != Preparation():
        widgets.button("Go back to the automatic choices", prepare_with, _steps_alone)


def _steps_alone(own: Preparation) -> Preparation:
    return Preparation(merges=own.merges, derived=own.derived, filters=own.filters, excluded_rows=own.excluded_rows)


def _choice(label: str, option: str, names: Mapping[Any, str], used: Preparation, fresh: bool = False) -> None:
    """Not shown where the file has no such thing. A `fresh` choice forgets the others, as another sheet must."""
    value = getattr(used, option)
    if value is None:
        return

    def choose(choice: Any) -> None:
        prepare_with(lambda preparation: (Preparation() if fresh else preparation).changed(**{option: choice}))

    options = list(dict.fromkeys([*names, value]))
    shown = {"format_func": lambda choice: names.get(choice, str(choice))}
    widgets.bound(st.selectbox, label, options, key=f"reading {option}", value=value, on_edit=choose, **shown)


def _row(label: str, option: str, value: int, **also: Any) -> None:
    def choose(row: int) -> None:
        set_options(**{option: row}, **also)

    widgets.bound(st.number_input, label, min_value=0, step=1, key=f"reading {option}", value=value, on_edit=choose)


def _column_choices(data: Data) -> None:
    frame, used = data.parsed.data, data.parsed.choices
    with st.container(horizontal=True):
        name = st.selectbox("Column", list(frame), key="typed column")
        kind = column_type(frame[name])
        widgets.bound(
            st.selectbox,
            "Read it as",
            COLUMN_TYPES,
            key="column type",
            value=kind,
            on_edit=lambda choice: add_options(column_types={name: choice}),
        )
        if kind == "number" and used.decimal:
            widgets.bound(
                st.selectbox,
                "Its decimal mark",
                list(DECIMALS),
                format_func=DECIMALS.get,
                key="column decimal",
                value=dict(used.column_decimals).get(name, used.decimal),
                on_edit=lambda mark: add_options(column_decimals={name: mark}),
            )
