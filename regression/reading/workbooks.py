"""Excel, OpenDocument and Parquet files to cells."""

import io

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet
from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    PasswordError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from regression.messages import RegressionError, listing, quoted, unknown_name
from regression.reading.cells import Cells, Grid
from regression.reading.formats import broken_workbook, check_size, check_width, too_large
from regression.reading.kinds import Row, is_value
from regression.reading.layout import HEAD_ROWS, find_layout, trimmed_rows, untrimmed
from regression.reading.preparation import Preparation
from regression.reading.table import ReadingNote, offer
from regression.reading.written import cell_text

_FIRST_PARQUET_ROW = 2  # row 1 would be the header in a spreadsheet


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
        if len(content) < 1 << 20:  # in a large workbook, finding out which sheets are empty takes too long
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
    columns = [pa.chunked_array([list(map(_written, column))], pa.string()) for column in stored]
    notes = list(layout.notes)
    if others:
        text = f"The sheet “{sheet.name}” was read. The workbook also has {quoted(others)}."
        notes.insert(0, offer(text, f"Read “{others[0]}”", code="sheet", sheet=others[0]))
    choices = {"sheet": sheet.name, **layout.choices}
    headers = untrimmed(layout.names, head, layout.header_row)
    cells = Cells(columns, np.arange(first, len(values) + 1))
    return Grid(layout.names, headers, cells, notes, choices, sheets, stored=stored, first_stored_row=first)


def _choose_sheet(book: CalamineWorkbook, names: list[str]) -> CalamineSheet:
    """The first that holds a table with numbers in it, rather than a cover page or notes; failing that, the largest."""
    passed = []
    for name in names:
        sheet = book.get_sheet_by_name(name, load_merged_cells=False)
        check_width(sheet.width)
        check_size(sheet.width * sheet.height * 8, " once unpacked")
        rows = sheet.to_python(nrows=100) if sheet.height else []
        if sum(any(is_value(_written(v) or "") for v in row) and len(row) - row.count("") > 1 for row in rows) >= 3:
            return sheet
        passed.append(sheet)
    if not any(sheet.height for sheet in passed):
        raise RegressionError(f"This workbook has only empty sheets ({listing(names)}). Choose another file or sheet.")
    return max(passed, key=lambda sheet: sheet.width * sheet.height)


def _written(value: object) -> str | None:
    """A cell as text that reads back exactly, since a column may mix real numbers with typed ones."""
    if type(value) is float:
        text = repr(value).removesuffix(".0")
        return f"{text}0" if text[-4:-3] == "." and 1 <= abs(value) < 1000 else text  # 1.234 is no thousand here
    return cell_text(value)


def read_parquet(content: bytes) -> Grid:
    try:
        file = pyarrow.parquet.ParquetFile(pa.BufferReader(content))
        metadata = file.metadata
        check_width(metadata.num_columns)
        stored = sum(metadata.row_group(at).total_byte_size for at in range(metadata.num_row_groups))
        widths = {"INT64": 8, "DOUBLE": 8, "BOOLEAN": 1}
        row_size = sum(widths.get(file.schema.column(at).physical_type, 4) for at in range(metadata.num_columns))
        check_size(max(stored, metadata.num_rows * row_size), " once unpacked")
        table = file.read()
        table.validate(full=True)
        table = _with_periods_as_dates(table)
        # pandas stores an index that has no name as __index_level_0__.
        named = {at: "" if name.startswith("__index_level_") else name for at, name in enumerate(table.column_names)}
    except RegressionError:
        raise
    except (pa.ArrowException, OSError, ValueError, TypeError, KeyError) as error:
        raise RegressionError("This Parquet file is damaged or incomplete. Export it again.") from error
    columns = {at: flat for at in named if (flat := _flat(table.column(at))) is not None}
    notes = []
    if nested := [name for at, name in named.items() if at not in columns]:
        text = f"Left out {quoted(nested)}: lists and binary values cannot be modelled."
        notes.append(ReadingNote(text, code="nested_columns", columns=tuple(nested)))
    if spans := [name for at, name in named.items() if pa.types.is_duration(table.field(at).type)]:
        text = f"Lengths of time in {quoted(spans)} were read as days."
        notes.append(ReadingNote(text, code="durations", columns=tuple(spans)))
    names, own = [named[at] for at in columns], [table.column(at) for at in columns]
    cells = Cells(list(columns.values()), np.arange(table.num_rows) + _FIRST_PARQUET_ROW)
    return Grid(names, names, cells, notes, stored=own, first_stored_row=_FIRST_PARQUET_ROW)


def _with_periods_as_dates(table: pa.Table) -> pa.Table:
    """pandas stores a month or quarter as a count since 1970. Each becomes its first day."""
    for stored in (table.schema.pandas_metadata or {}).get("columns", []):
        if str(stored.get("numpy_type")).startswith("period["):
            for at in table.schema.get_all_field_indices(stored["field_name"]):
                counts = table.column(at).cast(pa.int64()).fill_null(pd.NaT.value).to_numpy()
                starts = pd.arrays.PeriodArray(counts, pd.PeriodDtype(stored["numpy_type"])).to_timestamp()
                table = table.set_column(at, stored["field_name"], pa.array(starts.to_numpy()))
    return table


def _flat(column: pa.ChunkedArray) -> pa.ChunkedArray | None:
    """The column as integers, doubles, timestamps, strings or ordered levels; None if it has no such form."""
    kind = column.type
    try:
        if pa.types.is_timestamp(kind) or pa.types.is_date(kind):
            local = pc.local_timestamp(column) if getattr(kind, "tz", None) else column
            return local.cast(pa.timestamp("us"), safe=False)
        if pa.types.is_duration(kind):
            return pa.chunked_array([pa.array(column.to_numpy() / np.timedelta64(1, "D"), from_pandas=True)])
        if pa.types.is_dictionary(kind) and kind.ordered:
            return column.cast(pa.dictionary(pa.int32(), pa.string(), ordered=True))
        if pa.types.is_integer(kind) and kind != pa.uint64():
            return column.cast(pa.int64())
        if pa.types.is_floating(kind) or pa.types.is_integer(kind):
            return column.cast(pa.float64(), safe=False)
        if pa.types.is_decimal(kind):
            return column.cast(pa.string()).cast(pa.float64())
        if pa.types.is_boolean(kind):
            return pc.if_else(column, "True", "False")
        return column.cast(pa.string())
    except pa.ArrowException:
        return None
