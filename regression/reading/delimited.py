"""Delimited text to cells. The first lines give the layout; PyArrow parses the rest."""

import codecs
import csv
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice

import numpy as np
import pyarrow as pa
import pyarrow.csv

from regression.messages import RegressionError, row_listing
from regression.reading import separator
from regression.reading.cells import PADDING, Cells, Grid
from regression.reading.decoding import to_utf8
from regression.reading.formats import check_width
from regression.reading.kinds import Row
from regression.reading.layout import HEAD_ROWS, find_layout
from regression.reading.preparation import Preparation
from regression.reading.quoting import has_simple_quotes, mend_quotes, swallowed_rows
from regression.reading.ragged import align_names, assemble
from regression.reading.table import ReadingNote

_ONE_COLUMN = "\x1f"  # a separator that text does not contain
_WRAPPED = re.compile(r'"(?=(?:[^,;]*[,;]\S){2})(?:[^"]|"")*+"\s*')
_BLOCK = 1 << 22


@dataclass(frozen=True)
class _Dialect:
    delimiter: str
    quotes: bool
    hides_blanks: bool = False  # with runs of spaces between cells, a short row may lack any of them
    spans_lines: bool = False  # a quoted cell may hold line ends


def read_delimited(content: bytes, preparation: Preparation) -> Grid:
    text, encoding, notes = to_utf8(content, preparation.encoding)
    text, delimiter, dialect = _find_dialect(text, preparation)
    mended: list[int] = []
    if dialect.quotes and not has_simple_quotes(text, dialect.delimiter):
        width = separator.usual_width(separator.split(separator.first_lines(text), dialect.delimiter))
        text, mended = mend_quotes(text, dialect.delimiter, width)
        dialect = replace(dialect, spans_lines=True)

    head, starts = _read_head(text, dialect, max(preparation.header_row or 0, preparation.first_data_row or 0))
    layout = find_layout(head, preparation)
    first = layout.first_data_row
    body = [row for row in head[first - 1 :] if any(row)]
    width = separator.usual_width(body)
    names, row_names = align_names(layout.names, body, width, preparation, notes)
    parts = _parse(pa.py_buffer(text)[starts[first - 1] :], dialect, width, first)
    cells, uneven = assemble(parts, len(names) or width, dialect.hides_blanks, preparation, notes)

    if mended := [row for row in mended if row >= first]:
        notes.append(ReadingNote(f"A quotation mark is out of place in {row_listing(mended)}. Check the values.", True))
    if dialect.spans_lines:
        notes += swallowed_rows(cells, dialect.delimiter)
    choices = {"encoding": encoding, "delimiter": delimiter, "row_names": row_names, **layout.choices}
    return Grid(names, cells, layout.notes + notes, choices, uneven=uneven)


def _find_dialect(text: bytes, preparation: Preparation) -> tuple[bytes, str | None, _Dialect]:
    """The text ready to parse, the separator that the user sees, and the dialect that the parser is given."""
    declared = re.match(rb'(?i)(?:\xef\xbb\xbf)?"?sep=([\t -!#-~])"?[,;\t]*(?:\r\n?|\n)', text)
    if declared:
        text = text[declared.end() :]  # a spreadsheet does not show this line, so it has no row number
    lines = separator.first_lines(text)
    if preparation.quotes and all(map(_WRAPPED.fullmatch, lines or [""])):
        # A spreadsheet that opened the file with the wrong separator saves each row as one quoted cell.
        text = re.sub(rb'(?m)^(?:\xef\xbb\xbf)?"(.*)"(?=\r?$)', lambda row: row[1].replace(b'""', b'"'), text)
        lines = separator.first_lines(text)
    delimiter = preparation.delimiter or (declared[1].decode() if declared else separator.find_delimiter(lines))
    quotes = preparation.quotes and b'"' in text
    if delimiter != " ":
        return text, delimiter, _Dialect(delimiter or _ONE_COLUMN, quotes)
    to_tabs, _ = separator.best_space_reading(lines)
    hides_blanks = to_tabs in separator.BY_RUNS and any("  " in line for line in lines)
    return to_tabs(text.removeprefix(codecs.BOM_UTF8)), delimiter, _Dialect("\t", quotes, hides_blanks)


def _read_head(text: bytes, dialect: _Dialect, beyond: int) -> tuple[list[Row], list[int]]:
    """The first rows, and the offset at which each one starts."""
    position = len(codecs.BOM_UTF8) * text.startswith(codecs.BOM_UTF8)

    def lines() -> Iterator[str]:
        nonlocal position
        for line in separator.lines_of(text, position):
            position += len(line)
            yield line.decode()

    rows: list[Row] = []
    starts = [position]
    reader = csv.reader(lines(), delimiter=dialect.delimiter, quotechar='"' if dialect.quotes else None)
    for row in islice(reader, beyond + HEAD_ROWS):
        check_width(len(row) - (row[-1:] == [""]))
        rows.append([cell.strip(PADDING) for cell in row])
        starts.append(position)
        if position > _BLOCK // 4 and len(rows) > beyond + 20:
            break
    return rows, starts


def _parse(text: pa.Buffer, dialect: _Dialect, width: int, first_row: int) -> list[Cells]:
    """The rows that have `width` fields, then the rows of each other length."""
    others: dict[int, list[tuple[int, str]]] = defaultdict(list)

    def set_aside(row: pyarrow.csv.InvalidRow) -> str:
        others[row.actual_columns].append((row.number, row.text))
        return "skip"

    try:
        columns = _read_csv(text, dialect, width, None)
    except RegressionError:  # only a single thread can number the rows that it sets aside
        columns = _read_csv(text, dialect, width, set_aside)
    rows = np.arange(first_row, first_row + len(columns[0]) + sum(map(len, others.values())))
    parts, aside = [], []
    for length, records in others.items():
        check_width(length - 1)
        numbers, lines = zip(*records, strict=True)
        aside.append(np.array(numbers) - 1)
        parts.append(Cells(_read_csv(pa.py_buffer("\n".join(lines).encode()), dialect, length, None), rows[aside[-1]]))
    return [Cells(columns, np.delete(rows, np.concatenate(aside)) if aside else rows), *parts]


def _read_csv(text: pa.Buffer, dialect: _Dialect, width: int, set_aside: object) -> list[pa.ChunkedArray]:
    names = [str(at) for at in range(width)]
    if not text.size:
        return [pa.chunked_array([], pa.string())] * width
    try:
        table = pyarrow.csv.read_csv(
            text,
            pyarrow.csv.ReadOptions(
                column_names=names, use_threads=not set_aside, block_size=max(_BLOCK, width * 4096)
            ),
            pyarrow.csv.ParseOptions(
                delimiter=dialect.delimiter,
                quote_char='"' if dialect.quotes else False,
                newlines_in_values=dialect.spans_lines,
                ignore_empty_lines=False,
                invalid_row_handler=set_aside,
            ),
            pyarrow.csv.ConvertOptions(
                column_types=dict.fromkeys(names, pa.string()),
                null_values=[""],
                strings_can_be_null=True,
                check_utf8=False,
            ),
        )
    except pa.ArrowInvalid as error:
        raise RegressionError(
            "The text could not be split into rows: one of them may be megabytes long. Check the separator and quotes."
        ) from error
    return list(table.columns)
