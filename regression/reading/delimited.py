"""Delimited text to cells. The first lines give the layout; PyArrow parses the rest."""

import codecs
import csv
import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from regression.messages import RegressionError, counted, row_listing
from regression.reading import separator
from regression.reading.cells import PADDING, Cells, Grid, trimmed
from regression.reading.decoding import to_utf8
from regression.reading.formats import check_width
from regression.reading.kinds import Row
from regression.reading.layout import HEAD_ROWS, Layout, find_layout
from regression.reading.preparation import Preparation
from regression.reading.quoting import mend_quotes
from regression.reading.table import ReadingNote, offer

_ONE_COLUMN = "\x1f"  # a separator that text does not contain
_BLOCK = 1 << 22


@dataclass(frozen=True)
class _Dialect:
    delimiter: str
    quotes: bool


def read_delimited(content: bytes, preparation: Preparation) -> Grid:
    text, encoding, notes = to_utf8(content, preparation.encoding)
    declared = re.match(rb'(?i)(?:\xef\xbb\xbf)?"?sep=([\t -!#-~])"?[,;\t]*(?:\r\n?|\n)', text)
    if declared:
        text = text[declared.end() :]  # a spreadsheet does not show this line, so it has no row number
    lines = separator.first_lines(text, 0, HEAD_ROWS)
    delimiter = preparation.delimiter or (declared[1].decode() if declared else separator.find_delimiter(lines))
    dialect = _Dialect("\t" if delimiter == " " else delimiter or _ONE_COLUMN, preparation.quotes)
    if delimiter == " ":
        text = separator.spaces_to_tabs(text.removeprefix(codecs.BOM_UTF8), separator.best_space_run(lines))
        lines = separator.first_lines(text, 0, HEAD_ROWS)
    width = separator.usual_width(separator.split(lines, dialect.delimiter))
    check_width(width - 1)  # a trailing separator adds a field; the exact count is checked later
    text, mended = mend_quotes(text, dialect.delimiter, width) if dialect.quotes else (text, [])

    head, ends = _read_head(
        text, dialect, HEAD_ROWS + max(preparation.header_row or 0, preparation.first_data_row or 0)
    )
    layout = find_layout(head, preparation)
    first = layout.first_data_row
    body = [row for row in head[first - 1 :] if any(row)]
    width = separator.usual_width(body) if body else 1
    names, row_names = _align_names(layout, body, width, preparation, notes)
    parts = _parse(pa.py_buffer(text)[ends[first - 1] :], dialect, width, first)
    cells = _assemble(parts, max(len(names), width), delimiter == " ", preparation, notes)
    if mended := [row for row in mended if row >= first]:
        notes.append(ReadingNote(f"A quotation mark is out of place in {row_listing(mended)}. Check the values.", True))
    if b'"' in text and dialect.quotes and len(cells):
        notes += _swallowed_rows(cells, dialect.delimiter)
    choices = {"encoding": encoding, "delimiter": delimiter, "row_names": row_names}
    return Grid(
        names, cells, [*layout.notes, *notes], choices | {"header_row": layout.header_row, "first_data_row": first}
    )


def _read_head(text: bytes, dialect: _Dialect, count: int) -> tuple[list[Row], list[int]]:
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
    with suppress(csv.Error):  # the head ends at a cell too long for the csv module
        for row in islice(reader, count):
            check_width(len(row) - 1)
            rows.append([cell.strip(PADDING) for cell in row])
            starts.append(position)
            if position > _BLOCK // 4 and len(rows) > count - HEAD_ROWS + 20:
                break
    if len(rows) < 2 and position < len(text.rstrip()) and position - starts[-1] > csv.field_size_limit():
        raise RegressionError("The file starts with a very long line of text, not a table. Check the separator.")
    return rows, starts


def _align_names(
    layout: Layout, body: list[Row], width: int, preparation: Preparation, notes: list[ReadingNote]
) -> tuple[list[str], bool | None]:
    """Deals with a header whose length differs from the rows'. Also says whether row names were assumed."""
    names = layout.names
    while len(names) > width and not names[-1]:
        names = names[:-1]
    if len(names) == width + 1 and names[0] == "#":
        return names[1:], None
    full = [row for row in body if len(row) == width]
    if not names or len(names) >= width or not any(any(row[len(names) :]) for row in full):
        return names, None
    if 2 * len(full) <= len(body) and any(len(row) == len(names) for row in body):
        return names, None
    row_names = preparation.row_names
    if row_names is None:
        firsts = [row[0] for row in full]
        counts = firsts == [str(number + 1) for number in range(len(firsts))]
        is_named = re.search(r"(?i)(\b|_)(id|no|nr|row|index|name|date|year)\b", names[0]) and counts
        row_names = len(names) == width - 1 and len(set(firsts)) == len(firsts) and not is_named
        text = f"The header has {counted(len(names), 'name')} for {width} columns, so the "
        text += "first column was taken as row names, as R writes them." if row_names else "last has no name."
        label = "Start the names at the first column" if row_names else "Start the names at the second column"
        notes.append(offer(text, label, warning=not (row_names and counts), row_names=not row_names))
    return ([""] * row_names + names + [""] * width)[:width], row_names


def _parse(text: pa.Buffer, dialect: _Dialect, width: int, first_row: int) -> list[Cells]:
    """The rows that have `width` fields, then the rows of each other length."""
    others: dict[int, list[tuple[int, str]]] = defaultdict(list)

    def set_aside(row: pyarrow.csv.InvalidRow) -> str:
        others[row.actual_columns].append((row.number, row.text))
        return "skip"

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
            # With threads, PyArrow cannot number the rows that it sets aside.
            pyarrow.csv.ReadOptions(column_names=names, use_threads=False, block_size=max(_BLOCK, width * 4096)),
            pyarrow.csv.ParseOptions(
                delimiter=dialect.delimiter,
                quote_char='"' if dialect.quotes else False,
                newlines_in_values=dialect.quotes,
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


def _assemble(
    parts: list[Cells], width: int, spaced: bool, preparation: Preparation, notes: list[ReadingNote]
) -> Cells:
    """Pads short rows, and leaves out those whose values cannot be placed under the right names."""
    usual = len(parts[0].columns)
    kept, short, misfits = [], [], []
    for part in parts:
        length = len(part.columns)
        if length > width or (spaced and length < usual):
            unplaced = _has_text(part.columns[width:] or part.columns)
            misfits += list(part.rows[unplaced])
            part = part if preparation.keep_misfits else part.without(np.flatnonzero(unplaced))
        if length != usual and length != width:
            short += list(part.rows[_has_text(part.columns[1:])]) if len(part) and length > 1 else []
        padding = [pa.chunked_array([pa.nulls(len(part), pa.string())])] * (width - length)
        kept.append(Cells(part.columns[:width] + padding, part.rows))
    if misfits and not preparation.keep_misfits:
        cause = "a gap may be a blank cell" if spaced else "a separator inside a value needs quotes around it"
        text = f"Left out {row_listing(sorted(misfits))}, where the cells do not match the {width} columns ({cause})."
        notes.append(offer(text, "Keep, filled from the left", warning=True, keep_misfits=True))
    if short:
        text = f"The number of cells differs from the usual {usual} in {row_listing(sorted(short))}."
        notes.append(ReadingNote(f"{text} The values there were filled in from the left."))
    if len(kept) == 1:
        return kept[0]
    rows = np.concatenate([part.rows for part in kept])
    columns = [
        pa.chunked_array([c for part in kept for c in part.columns[at].chunks], pa.string()) for at in range(width)
    ]
    if (np.diff(rows) < 0).any():
        order = np.argsort(rows, kind="stable")
        return Cells([column.take(order) for column in columns], rows[order])
    return Cells(columns, rows)


def _has_text(columns: list[pa.ChunkedArray]) -> np.ndarray:
    return np.logical_or.reduce([pc.not_equal(trimmed(c), "").fill_null(False).to_numpy() for c in columns])  # type: ignore[no-any-return]


def _swallowed_rows(cells: Cells, delimiter: str) -> list[ReadingNote]:
    """Two stray quotes can pair up, and so make one sound cell out of all the rows between them."""
    gap = f"\\x{ord(delimiter):02x}"
    whole_row = rf"[\r\n](?:[^\r\n{gap}]*{gap}){{{min(max(len(cells.columns) - 1, 2), 100)}}}"
    for column in cells.columns:
        has_breaks = any(np.frombuffer(c.buffers()[2] or b"", np.uint8).min(initial=255) <= 13 for c in column.chunks)
        if has_breaks and len(
            rows := cells.rows[pc.match_substring_regex(column, whole_row).fill_null(False).to_numpy()]
        ):
            text = f"A quoted cell in {row_listing(rows)} runs over lines that look like rows of their own."
            return [offer(text, "Ignore quotation marks", warning=True, quotes=False)]
    return []
