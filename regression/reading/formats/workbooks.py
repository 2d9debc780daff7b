"""Excel and OpenDocument workbooks to cells."""

import io
from collections.abc import Sequence
from typing import Any

import numpy as np
import pyarrow as pa
from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    PasswordError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from regression.messages import RegressionError, listing, quoted, unknown_name
from regression.reading.cells import Cells, Grid, Row, unambiguous
from regression.reading.formats.files import broken_workbook, check_size, check_width, too_large
from regression.reading.layout.header import HEAD_ROWS, find_layout, trimmed_rows, untrimmed
from regression.reading.preparation import Preparation
from regression.reading.table import offer
from regression.reading.values.kinds import is_value
from regression.reading.written import stored_cell_text

_LARGE_WORKBOOK = 1 << 20  # bytes; beyond that, finding out which sheets are empty takes too long
_CELL_BYTES = 8
_ROWS_SEARCHED, _FEWEST_RECORDS = 100, 3  # to tell a table from a cover page
_LARGEST_EXACT = 2**53  # larger whole numbers are identifiers, which the rules for text keep whole


def read_workbook(content: bytes, preparation: Preparation) -> Grid:
    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        tabs = [tab for tab in book.sheets_metadata if tab.typ == SheetTypeEnum.WorkSheet]
        sheets = tuple(tab.name for tab in tabs)
        if preparation.sheet is not None and preparation.sheet not in sheets:
            raise unknown_name("sheet", str(preparation.sheet), sheets)
        visible = [tab.name for tab in tabs if tab.visible == SheetVisibleEnum.Visible] or list(sheets)
        sheet = _choose_sheet(book, visible if preparation.sheet is None else [preparation.sheet])
        values = sheet.to_python(skip_empty_area=False)
        others = [name for name in visible if name != sheet.name and preparation.sheet is None]
        if len(content) < _LARGE_WORKBOOK:
            others = [name for name in others if book.get_sheet_by_name(name, load_merged_cells=False).height]
    except PasswordError as error:
        raise RegressionError("This workbook is protected by a password. Save a copy without one.") from error
    except CalamineError as error:
        if "limit exceeded" in str(error):  # of cells; one stray value in the far corner is enough
            raise too_large(" once unpacked") from error
        raise broken_workbook() from error
    count = HEAD_ROWS + max(preparation.header_row or 0, preparation.first_data_row or 0)
    head: list[Row] = [[_written(value) or "" for value in row] for row in values[:count]]
    layout = find_layout(trimmed_rows(head), preparation)
    first = layout.first_data_row
    stored = list(zip(*values[first - 1 :], strict=True))
    columns = list(map(_column, stored))
    notes = list(layout.notes)
    if others:
        text = f"The sheet “{sheet.name}” was read. The workbook also has {quoted(others)}."
        notes.insert(0, offer(text, f"Read “{others[0]}”", code="sheet", sheet=others[0]))
    choices = {"sheet": sheet.name, **layout.choices}
    headers = untrimmed(layout.names, head, layout.header_row)
    cells = Cells(columns, np.arange(first, len(values) + 1))
    return Grid(
        layout.names, headers, cells, notes, choices, sheets, stored=stored, first_stored_row=first, units=layout.units
    )


def _choose_sheet(book: CalamineWorkbook, names: list[str]) -> CalamineSheet:
    """The first that holds a table with numbers in it, rather than a cover page or notes; failing that, the largest."""
    passed = []
    for name in names:
        sheet = book.get_sheet_by_name(name, load_merged_cells=False)
        check_width(sheet.width)
        check_size(sheet.width * sheet.height * _CELL_BYTES, " once unpacked")
        rows = sheet.to_python(nrows=_ROWS_SEARCHED) if sheet.height else []
        if sum(map(_is_record, rows)) >= _FEWEST_RECORDS:
            return sheet
        passed.append(sheet)
    if not any(sheet.height for sheet in passed):
        raise RegressionError(f"This workbook has only empty sheets ({listing(names)}). Choose another file or sheet.")
    return max(passed, key=lambda sheet: sheet.width * sheet.height)


def _is_record(row: Sequence[object]) -> bool:
    return len(row) - row.count("") > 1 and any(is_value(_written(value) or "") for value in row)


def _column(values: Sequence[Any]) -> pa.ChunkedArray:
    """Numbers stay numbers. Beside typed text they become text too, so that one set of rules reads the column."""
    cells = [None if value == "" else value for value in values]
    if set(map(type, cells)) <= {float, int, type(None)}:
        numbers = np.array(cells, dtype=np.float64)
        if not (np.abs(numbers) >= _LARGEST_EXACT).any():
            return pa.chunked_array([pa.array(numbers, from_pandas=True)])
    return pa.chunked_array([list(map(_written, values))], pa.string())


def _written(value: object) -> str | None:
    return unambiguous(value) if isinstance(value, float) else stored_cell_text(value)
