"""Parquet files to cells, which keep their own types."""

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet

from regression.messages import RegressionError, quoted
from regression.reading.cells import Cells, Grid
from regression.reading.formats.files import check_size, check_width
from regression.reading.table import ReadingNote

_FIRST_ROW = 2  # row 1 would be the header in a spreadsheet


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
    cells = Cells(list(columns.values()), np.arange(table.num_rows) + _FIRST_ROW)
    return Grid(names, names, cells, notes, stored=own, first_stored_row=_FIRST_ROW)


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
