"""The body of a table before its columns have types."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from regression.reading.table import ReadingNote

Row = Sequence[str]

# What is trimmed from a cell: spaces of all widths, a stray byte-order mark, NUL padding and DOS's end of file.
PADDING = " \t\r\n\f\v\0\x1a\xa0\u2002\u2003\u2007\u2009\u200b\u200e\u200f\u202f\u3000\ufeff"
# Beyond these, slices of a column cost more than a copy.
_MOST_RUNS, _SHORTEST_RUN = 100, 1000


@dataclass(frozen=True)
class Cells:
    columns: list[pa.ChunkedArray]  # strings, null where empty; workbooks bring numbers, and Parquet other types too
    rows: np.ndarray  # each row's number in the file

    def __len__(self) -> int:
        return len(self.rows)

    def part(self, start: int, stop: int) -> "Cells":
        return Cells([column[start:stop] for column in self.columns], self.rows[start:stop])

    def without(self, positions: np.ndarray) -> "Cells":
        return self.select(np.delete(np.arange(len(self)), positions)) if len(positions) else self

    def select(self, positions: np.ndarray) -> "Cells":
        """The rows at `positions`. Where these make a few long runs, nothing is copied."""
        breaks = np.flatnonzero(np.diff(positions) != 1) + 1
        if len(breaks) > min(_MOST_RUNS, len(self) // _SHORTEST_RUN):
            return Cells([column.take(positions) for column in self.columns], self.rows[positions])
        runs = [(run[0], len(run)) for run in np.split(positions, breaks) if len(run)]
        columns = [
            pa.chunked_array([chunk for run in runs for chunk in column.slice(*run).chunks], column.type)
            for column in self.columns
        ]
        return Cells(columns, self.rows[positions])

    def row(self, at: int) -> list[str]:
        return self.part(at, at + 1).to_lists()[0]

    def to_lists(self) -> list[list[str]]:
        rows = zip(*(as_text(column).to_pylist() for column in self.columns), strict=True)
        return [[cell.strip(PADDING) if cell else "" for cell in row] for row in rows]


@dataclass(frozen=True)
class Grid:
    """What the reader of each format returns."""

    names: list[str]  # may be blank or repeated
    headers: list[str]  # the names exactly as written, spaces and all
    cells: Cells
    notes: list[ReadingNote] = field(default_factory=list)
    choices: dict[str, Any] = field(default_factory=dict)
    sheets: tuple[str, ...] = ()
    short: Sequence[int] = ()  # rows with fewer cells than the table has columns
    long: Sequence[int] = ()  # rows with cells to spare
    stored: list[Any] = field(default_factory=list)  # by column, a workbook's or Parquet file's own values
    first_stored_row: int = 0
    units: dict[str, str] = field(default_factory=dict)  # by name, from a row of units


def pick(column: pa.ChunkedArray, positions: np.ndarray) -> pa.ChunkedArray:
    """The cells at ascending positions. `take` would first join all the chunks."""
    if column.num_chunks < 2:
        return column.take(positions)
    starts = np.cumsum([0, *map(len, column.chunks)])
    parts = zip(column.chunks, np.split(positions, np.searchsorted(positions, starts[1:-1])), starts, strict=False)
    return pa.chunked_array([chunk.take(at - start) for chunk, at, start in parts if len(at)], column.type)


def unambiguous(number: float) -> str:
    """A stored number as text that reads back exactly, even among typed ones: 1.234 could be a thousand, 1.2340 not."""
    text = repr(number).removesuffix(".0")
    return f"{text}0" if text[-4:-3] == "." and 1 <= abs(number) < 1000 else text


def as_text(column: pa.ChunkedArray) -> pa.ChunkedArray:
    """A column of text or of a workbook's numbers, for the rules that look at how cells are spelled."""
    if column.type == pa.string():
        return column
    texts = [None if number is None else unambiguous(number) for number in column.to_pylist()]
    return pa.chunked_array([texts], pa.string())


def trimmed(cells: Any) -> Any:
    return pc.utf8_trim(cells, PADDING)


def blanked(cells: Any, codes: Any) -> Any:
    """Null in place of each cell that equals one of `codes`."""
    return pc.if_else(pc.is_in(cells, pa.array(list(codes), cells.type)), pa.scalar(None, cells.type), cells)


def spread(items: Any, count: int) -> Any:
    """About `count` items, from all along a sequence."""
    return items[:: max(1, len(items) // count)]
