"""Delimited text to cells. The first lines give the layout; PyArrow parses the rest."""

import codecs
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice

import numpy as np
import pyarrow as pa
import pyarrow.csv

from regression.messages import RegressionError, row_listing
from regression.numerics.threads import in_threads
from regression.reading.cells import Cells, Grid, Row
from regression.reading.formats import separator
from regression.reading.formats.decoding import text_start, to_utf8
from regression.reading.formats.files import check_width
from regression.reading.formats.quoting import has_simple_quotes, line_pieces, mend_quotes, swallowed_rows
from regression.reading.formats.ragged import align_names, assemble
from regression.reading.formats.records import csv_records
from regression.reading.layout.header import HEAD_ROWS, find_layout, trimmed_rows, untrimmed
from regression.reading.preparation import Preparation
from regression.reading.table import ReadingNote, offer
from regression.reading.values.kinds import is_value

_ONE_COLUMN = "\x1f"  # a separator that text does not contain
_WRAPPED = re.compile(r'"(?=[^,;]*[,;](?=\S)(?P<third>[^,;]*[,;]\S)?)(?:[^"]|"")*+"\s*')
_BLOCK = 1 << 22
# The head of a very wide file ends early: after this many bytes, once it has this many rows.
_HEAD_BYTES, _FEWEST_HEAD_ROWS = 1 << 20, 20


@dataclass(frozen=True)
class _Dialect:
    delimiter: str
    quotes: bool
    hides_blanks: bool = False  # with runs of spaces between cells, a short row may lack any of them
    spans_lines: bool = False  # a quoted cell may hold line ends


def read_delimited(content: bytes, preparation: Preparation) -> Grid:
    text, encoding, notes = to_utf8(content, preparation.encoding)
    text, delimiter, dialect = _find_dialect(text, preparation, notes)
    mended: list[int] = []
    if dialect.quotes and not has_simple_quotes(text, dialect.delimiter):
        width = separator.usual_width(separator.split(separator.first_lines(text), dialect.delimiter))
        text, mended = mend_quotes(text.removeprefix(codecs.BOM_UTF8), dialect.delimiter, width)
        dialect = replace(dialect, spans_lines=True)

    head, starts = _read_head(text, dialect, max(preparation.header_row or 0, preparation.first_data_row or 0))
    rows = trimmed_rows(head)
    layout = find_layout(rows, preparation)
    first = layout.first_data_row
    body = [row for row in rows[first - 1 :] if any(row)]
    width = separator.usual_width(body)
    names, row_names = align_names(layout.names, body, width, preparation, notes)
    parts = _parse(text, starts[first - 1], dialect, width, first)
    cells, short, long = assemble(parts, len(names) or width, dialect.hides_blanks, preparation, notes)

    if mended := [row for row in mended if row >= first]:
        said = f"A quotation mark is out of place in {row_listing(mended)}. Check the values."
        notes.append(ReadingNote(said, warning=True, code="misplaced_quote", rows=mended))
    if dialect.spans_lines:
        notes += swallowed_rows(cells, dialect.delimiter)
    choices = {"encoding": encoding, "delimiter": delimiter, "row_names": row_names, **layout.choices}
    headers = untrimmed(names, head, layout.header_row)
    return Grid(names, headers, cells, layout.notes + notes, choices, short=short, long=long, units=layout.units)


def _is_wrapped(lines: list[str], preparation: Preparation, notes: list[ReadingNote]) -> bool:
    """A spreadsheet that opened the file with the wrong separator saves each row as one quoted cell."""
    rows = [match for line in lines if (match := _WRAPPED.fullmatch(line))]
    if not rows or len(rows) < len(lines):
        return False
    if all(row["third"] for row in rows):
        return True
    if is_value(lines[0].strip().strip('"')):  # decimal commas, with no header to say otherwise
        return False
    if preparation.delimiter is None:
        text = "Each line is quoted as a whole, but has a separator inside. It was split into columns."
        notes.append(offer(text, "Read as one column", code="quoted_lines", delimiter="\t"))
    return True


def _find_dialect(
    text: bytes, preparation: Preparation, notes: list[ReadingNote]
) -> tuple[bytes, str | None, _Dialect]:
    """The text ready to parse, the separator that the user sees, and the dialect that the parser is given."""
    declared = re.match(rb'(?i)(?:\xef\xbb\xbf)?"?sep=([\t -!#-~])"?[,;\t]*(?:\r\n?|\n)', text)
    if declared:
        text = text[declared.end() :]  # a spreadsheet does not show this line, so it has no row number
    lines = separator.first_lines(text)
    if preparation.quotes and _is_wrapped(lines, preparation, notes):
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
    position = text_start(text)

    def lines() -> Iterator[str]:
        nonlocal position
        for line in separator.lines_of(text, position):
            position += len(line)
            yield line.decode()

    rows: list[Row] = []
    starts = [position]
    with csv_records(lines(), delimiter=dialect.delimiter, quotechar='"' if dialect.quotes else None) as records:
        for row in islice(records, beyond + HEAD_ROWS):
            ends_in_separator = row[-1:] == [""]
            check_width(len(row) - 1 if ends_in_separator else len(row))
            rows.append(row)
            starts.append(position)
            if position > _HEAD_BYTES and len(rows) > beyond + _FEWEST_HEAD_ROWS:
                break
    return rows, starts


def _parse(text: bytes, start: int, dialect: _Dialect, width: int, first_row: int) -> list[Cells]:
    """The rows that have `width` fields, then the rows of each other length."""
    # PyArrow's own threads cannot number the rows that they set aside, so the text is shared out here.
    pieces = line_pieces(text, start, len(text) if dialect.spans_lines else _BLOCK)
    results = in_threads(lambda piece: _read_csv(piece, dialect, width), pieces)
    others: dict[int, dict[int, str]] = defaultdict(dict)
    count = 0
    for table, set_aside in results:
        for row in set_aside:
            others[row.actual_columns][count + row.number - 1] = row.text
        count += len(table) + len(set_aside)
    rows = np.arange(first_row, first_row + count)
    usual = np.delete(rows, [at for lines in others.values() for at in lines]) if others else rows
    parts = [Cells(pa.concat_tables(table for table, _ in results).columns, usual)]
    for length, lines in others.items():
        check_width(length - 1)
        table, _ = _read_csv(pa.py_buffer("\n".join(lines.values()).encode()), dialect, length)
        parts.append(Cells(table.columns, rows[list(lines)]))
    return parts


def _read_csv(text: pa.Buffer, dialect: _Dialect, width: int) -> tuple[pa.Table, list[pyarrow.csv.InvalidRow]]:
    """Every cell as text, and the rows set aside for having another number of fields."""
    schema = pa.schema((str(at), pa.string()) for at in range(width))
    others: list[pyarrow.csv.InvalidRow] = []

    def set_aside(row: pyarrow.csv.InvalidRow) -> str:
        others.append(row)
        return "skip"

    if not text.size:
        return schema.empty_table(), others
    try:
        table = pyarrow.csv.read_csv(
            text,
            pyarrow.csv.ReadOptions(column_names=schema.names, use_threads=False, block_size=2 * _BLOCK),
            pyarrow.csv.ParseOptions(
                delimiter=dialect.delimiter,
                quote_char='"' if dialect.quotes else False,
                newlines_in_values=dialect.spans_lines,
                ignore_empty_lines=False,
                invalid_row_handler=set_aside,
            ),
            pyarrow.csv.ConvertOptions(
                column_types=schema, null_values=[""], strings_can_be_null=True, check_utf8=False
            ),
        )
    except pa.ArrowInvalid as error:
        raise RegressionError(
            "The text could not be split into rows: one of them may be megabytes long. Check the separator and quotes."
        ) from error
    return table, others
