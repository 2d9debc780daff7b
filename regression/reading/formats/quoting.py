"""Mends faulty quotes, so that one of them cannot swallow the cells and rows after it."""

import csv
import io
import re
from itertools import pairwise

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from regression.messages import row_listing
from regression.numerics.threads import in_threads
from regression.reading.cells import Cells
from regression.reading.formats.decoding import text_start
from regression.reading.table import ReadingNote, offer

_PIECE = 1 << 23
_QUOTED = r'"[^"]*+(?:""[^"]*+)*+"'


def mend_quotes(text: bytes, delimiter: str, width: int) -> tuple[bytes, list[int]]:
    """The text with sound quoting, and the numbers of the rows that had to be guessed at."""
    gap = f"\\x{ord(delimiter):02x}"
    field = rf'(?: *+{_QUOTED} *+|(?! *")[^{gap}\r\n]*+)'
    record = re.compile(rf"{field}(?:{gap}{field})*+(?:\r\n?|\n|\Z)|(?P<faulty>[^\r\n]+)(?P<end>\r\n?|\n|\Z)".encode())
    pieces, rows, done = [], [], 0
    for row, match in enumerate(record.finditer(text), 1):
        if match["faulty"]:
            pieces += [text[done : match.start()], _mend_line(match["faulty"].decode(), delimiter, width).encode()]
            rows.append(row)
            done = match.start("end")
    text = b"".join([*pieces, text[done:]]) if pieces else text
    if b' "' in text:  # PyArrow sees a quote only at the very start of a field
        text = re.sub(rf"(?<![^{gap}\r\n]) *+({_QUOTED})".encode(), rb"\1", text)
    return text, rows


def line_pieces(text: bytes, start: int, size: int) -> list[pa.Buffer]:
    """The text from `start`, cut at line ends into pieces of about `size` bytes, without a copy."""
    cuts = sorted(
        {start, *(text.rfind(b"\n", at - size, at) + 1 or start for at in range(start + size, len(text), size))}
    )
    return [pa.py_buffer(text)[begin:end] for begin, end in pairwise([*cuts, len(text)])]


def has_simple_quotes(text: bytes, delimiter: str) -> bool:
    """Whether each quoted cell is sound and on one line, as in most files. Such text can be cut at any line end."""
    gap = f"\\x{ord(delimiter):02x}"
    field = rf'(?:"(?:[^"\r\n]|"")*" *| *(?:[^" {gap}\r\n][^{gap}\r\n]*)?)'

    def is_simple(piece: pa.Buffer) -> bool:
        # PyArrow's regular expressions are many times faster than Python's, and let other threads run.
        offsets = pa.py_buffer(np.array([0, piece.size], np.int64))
        whole = pa.Array.from_buffers(pa.large_binary(), 1, [None, offsets, piece])
        return bool(pc.match_substring_regex(whole, rf"^{field}(?:[{gap}\r\n]{field})*$")[0].as_py())

    return all(in_threads(is_simple, line_pieces(text, text_start(text), _PIECE)))


def _mend_line(line: str, delimiter: str, width: int) -> str:
    """Takes the first reading that has the table's width. Failing that, the line's length gives it away later."""
    gap = re.escape(delimiter)
    loose = [_unquoted(cell) for cell in line.split(delimiter)]
    readings = (
        # Quotes inside a quoted cell, bare or after a backslash.
        [_unquoted(cell) for cell in re.findall(rf'(?:^|{gap})( *".*?(?<!\\)" *(?={gap}|$)|[^{gap}]*)', line)],
        # One quote too many or too few, beside cells that are quoted properly.
        [_unquoted(cell) for cell in re.findall(rf'(?:^|{gap})( *"[^"]*" *(?={gap}|$)|[^{gap}]*)', line)],
    )
    mended = io.StringIO()
    writer = csv.writer(mended, delimiter=delimiter, lineterminator="", quoting=csv.QUOTE_ALL)
    writer.writerow(next((cells for cells in readings if len(cells) == width), loose))
    return mended.getvalue()


def _unquoted(cell: str) -> str:
    cell = cell.strip().replace('\\"', '"')
    if len(cell) > 1 and cell[0] == cell[-1] == '"':
        return cell[1:-1]
    return cell.strip('"') if cell.count('"') % 2 else cell


def swallowed_rows(cells: Cells, delimiter: str) -> list[ReadingNote]:
    """Two stray quotes can pair up, and so make one sound cell out of all the rows between them."""
    for column in cells.columns:
        lowest = (np.frombuffer(chunk.buffers()[2] or b"", np.uint8).min(initial=255) for chunk in column.chunks)
        if min(lowest, default=255) > ord("\r"):
            continue
        breaks = pc.count_substring_regex(column, r"\r\n?|\n").fill_null(0).to_numpy()
        separators = pc.count_substring(column, delimiter).fill_null(0).to_numpy()
        # Such a cell holds a row's worth of separators for each line break.
        if len(rows := cells.rows[(breaks > 0) & (separators >= breaks * max(1, len(cells.columns) - 1))]):
            text = f"A quoted cell in {row_listing(rows)} runs over lines that look like rows of their own."
            return [offer(text, "Ignore quotation marks", code="swallowed_rows", rows=rows, warning=True, quotes=False)]
    return []
