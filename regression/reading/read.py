"""From a file to a Table, in two stages: the slow `parse`, then the cheap `prepare`."""

import re
import unicodedata
from collections import Counter
from dataclasses import replace
from typing import Any

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from regression.messages import RegressionError, quoted
from regression.numerics.threads import in_threads
from regression.reading.cells import PADDING, Cells, Grid, trimmed
from regression.reading.formats.delimited import read_delimited
from regression.reading.formats.files import Readable, check_width, identify, load
from regression.reading.formats.parquet import read_parquet
from regression.reading.formats.workbooks import read_workbook
from regression.reading.layout.rows import keep_cases
from regression.reading.preparation import Preparation
from regression.reading.steps import prepare
from regression.reading.table import ReadingNote, Table
from regression.reading.values.columns import TypedColumn, read_column
from regression.reading.values.conventions import Conventions, fraction_notes, stray_notes, summary_notes, units_of
from regression.reading.values.dates import Dates
from regression.reading.values.levels import TextCells, finish_text
from regression.reading.values.numbers import Numbers

__all__ = ["parse", "prepare", "read_table"]

_THREADED_ROWS = 50_000
_MOST_THREADS = 4  # each holds a column's working copies


def read_table(source: Readable, preparation: Preparation | None = None, **overrides: Any) -> Table:
    """Read a path, bytes or binary file. `overrides` are Preparation options, such as `decimal=","`."""
    preparation = (preparation or Preparation()).changed(**overrides)
    grid = read_grid(load(source), preparation)  # as in parse(), but the file's bytes are freed before the typing
    return prepare(type_columns(grid, preparation, Preparation()), preparation)


def parse(content: bytes, preparation: Preparation) -> Table:
    """The table before any step. It depends on `preparation.reading()` only."""
    return type_columns(read_grid(content, preparation), preparation, Preparation())


def read_grid(content: bytes, preparation: Preparation) -> Grid:
    """The cases of a file as untyped cells, under unique names."""
    kind = identify(content)
    if kind == "parquet":
        grid = read_parquet(content)
    else:
        grid = keep_cases((read_workbook if kind == "workbook" else read_delimited)(content, preparation), preparation)
    if not len(grid.cells) or not grid.cells.columns:
        causes = "".join(f" {note}" for note in grid.notes if note.warning)
        raise RegressionError(f"The file has a header but no rows of data under it. Check the export.{causes}")
    return _named(grid)


def _named(grid: Grid) -> Grid:
    """Drops the columns that have neither name nor values, and gives the rest names of their own."""
    columns = grid.cells.columns
    headers = grid.headers or [""] * len(columns)
    tidy = [_tidy_name(name) for name in grid.names or headers]
    kept = [at for at, cells in enumerate(columns) if tidy[at] or _has_values(cells)]
    check_width(len(kept))
    names = _unique_names([tidy[at] for at in kept])
    notes = list(grid.notes)
    if grid.names and (renamed := tuple(name for name, at in zip(names, kept, strict=True) if name != tidy[at])):
        text = f"Columns with a blank or repeated name are now {quoted(renamed)}."
        notes.append(ReadingNote(text, code="renamed_columns", columns=renamed))
    return replace(
        grid,
        names=names,
        headers=[headers[at] for at in kept] if grid.names else names,
        cells=Cells([columns[at] for at in kept], grid.cells.rows),
        stored=[grid.stored[at] for at in kept] if grid.stored else [],
        notes=notes,
    )


def _unique_names(names: list[str]) -> list[str]:
    """A name that is made up here never takes one that a later column has."""
    reserved = set(names)
    copies: Counter[str] = Counter()
    taken: dict[str, None] = {}
    for position, name in enumerate(names, 1):
        unique = base = name or f"Column {position}"
        while unique in taken or (unique != name and unique in reserved):
            copies[base] += 1
            unique = f"{base} ({copies[base] + 1})"
        taken[unique] = None
    return list(taken)


def _tidy_name(name: str) -> str:
    return unicodedata.normalize("NFC", re.sub(r"\s*[\r\n]\s*", " ", name)).strip(PADDING).strip()


def _has_values(cells: pa.ChunkedArray) -> bool:
    if cells.null_count == len(cells) or cells.type != pa.string():
        return bool(cells.null_count < len(cells))
    return any(pc.any(pc.not_equal(trimmed(chunk), "")).as_py() for chunk in cells.chunks)


def type_columns(grid: Grid, preparation: Preparation, like: Preparation) -> Table:
    """Empties the grid as it goes, to free memory. What the file leaves open is settled as in the choices `like`."""
    choices = preparation.reading().changed(**grid.choices)
    grid.stored.clear()
    columns = _read_columns(grid, choices)
    conventions = Conventions(columns, choices, like)
    levels = [column.content.levels for column in columns if isinstance(column.content, TextCells)]
    data: dict[str, Any] = {}
    notes = list(grid.notes)
    for column in columns:
        name, content = column.name, column.content
        if isinstance(content, Numbers):
            data[name], said = conventions.numbers(name, content)
        elif isinstance(content, Dates):
            data[name], said = conventions.dates(name, content)
        else:
            data[name], said = finish_text(name, content, grid.cells.rows, conventions.markers, levels, choices)
        notes += [*filter(None, [column.note]), *said, *stray_notes(column, grid.cells.rows)]
        notes += fraction_notes(column, grid.cells.rows)
    notes += summary_notes(columns)
    if absent := tuple(name for name, _ in choices.column_types if name not in data):
        text = f"A type was chosen for {quoted(absent)}, but the file has no such column."
        notes.append(ReadingNote(text, code="absent_column", columns=absent))
    decimal = conventions.decimal
    own_marks = {name: mark for name, mark in conventions.column_decimals.items() if mark != decimal}
    choices = choices.changed(decimal=decimal, column_decimals=own_marks, day_first=conventions.day_first)
    frame = pd.DataFrame(data, index=pd.Index(grid.cells.rows, name="row"), copy=False)
    return Table(frame, tuple(notes), choices, grid.sheets, len(frame), units_of(columns), grid.units)


def _read_columns(grid: Grid, choices: Preparation) -> list[TypedColumn]:
    def read(at: int) -> TypedColumn:
        cells, grid.cells.columns[at] = grid.cells.columns[at], None
        return read_column(grid.names[at], cells, choices)

    if len(grid.cells) < _THREADED_ROWS:
        return list(map(read, range(len(grid.names))))
    return in_threads(read, range(len(grid.names)), _MOST_THREADS)
