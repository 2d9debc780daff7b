"""Which character separates the fields, judged from the first lines."""

import csv
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice

from regression.reading.cells import spread
from regression.reading.kinds import Row, is_value, kind_of

_LINE = re.compile(rb"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+")
_SAMPLE_BYTES = 1 << 17
# Between equally good readings, the character that is rarer inside cells wins.
_PREFERENCE = {"\t": 1.0, ";": 0.99, "|": 0.98, ",": 0.97, " ": 0.7}


def lines_of(text: bytes, start: int = 0) -> Iterator[bytes]:
    return (line[0] for line in _LINE.finditer(text, start))


def first_lines(text: bytes, start: int, count: int) -> list[str]:
    lines, size = [], 0
    for line in islice(lines_of(text, start), count):
        lines.append(line.decode())
        size += len(line)
        if size > _SAMPLE_BYTES * (1 if len(lines) > 20 else 100):
            break
    return [line for line in lines if line.strip() and not line.startswith(("# ", "##"))] or lines


def split(lines: list[str], delimiter: str) -> list[list[str]]:
    rows: list[list[str]] = []
    with suppress(csv.Error):  # an unclosed quote can outgrow the csv module's limit
        rows.extend(csv.reader(lines, delimiter=delimiter, skipinitialspace=delimiter != " "))
    return rows


def usual_width(rows: Sequence[Row]) -> int:
    widths = Counter(len(row) for row in rows if len(row) > 1)
    return max(widths, key=lambda width: (widths[width], width), default=1)


def find_delimiter(lines: list[str]) -> str | None:
    """None if the file has one column."""
    scores = {}
    for delimiter, preference in _PREFERENCE.items():
        if any(delimiter in line for line in lines) and not _only_within_values(lines, delimiter):
            ways = space_readings(lines).values() if delimiter == " " else [split(lines, delimiter)]
            scores[delimiter] = preference * max(_score(rows, delimiter) for rows in ways)
    best = max(scores, key=scores.__getitem__, default=None)
    return best if best and scores[best] > (0.4 if best == " " else 0.15) else None


def _only_within_values(lines: list[str], delimiter: str) -> bool:
    """As in "price" above 1,5 and 2,25, or "name" above two-word names."""
    if delimiter in lines[0].strip() or len(lines) == 1:
        return False
    within = (line.strip() for line in lines[1:] if delimiter in line.strip())
    if delimiter == " " and not any(is_value(word) for line in spread(lines, 20) for word in line.split()):
        return True
    return all(is_value(line) or re.fullmatch(r'"[^"]*"', line) for line in within)


def _score(rows: list[list[str]], delimiter: str) -> float:
    """From 0 to 1: rows should agree in length, and cells should not hold what looks like a separator."""
    width = usual_width(rows)
    if width == 1:
        return 0
    rows = rows[next(at for at, row in enumerate(rows) if len(row) > 1) :]
    if delimiter == " ":
        agreement = sum(len(row) == width for row in rows) / len(rows) - 0.01 * (len(rows[0]) != width)
    else:
        agreement = sum(min(len(row), width) / max(len(row), width) for row in rows if len(row) > 1) / len(rows)
    cells = [cell.strip() for row in spread(rows, 20) for cell in row[:20] if cell.strip()]
    hidden = [_hidden_fields(cell, delimiter) for cell in cells]
    purity = 1 - 0.6 * sum(hidden) / max(1, sum(hidden) + hidden.count(0))
    return agreement * purity * (1 if sum(len(row) > 1 for row in rows) > 1 else 0.6)


def _hidden_fields(cell: str, delimiter: str) -> int:
    """How strongly a cell suggests that it should have been split further."""
    if kind_of(cell) != "text":
        return 0
    words = cell.split()
    if delimiter in " \t" and len(words) > 1 and all(kind_of(word) != "text" for word in words):
        return len(words)
    return bool(re.search(r'[\t;|]|,(?! )|^"', cell))


def space_readings(lines: list[str]) -> dict[int, list[list[str]]]:
    """The rows when fields are parted by any run of spaces (1), by each space (0), or by two or more (2)."""
    text = "".join(lines).encode()
    return {
        run: split([line.decode() for line in lines_of(spaces_to_tabs(text, run))], "\t")
        for run in ((1, 0, 2) if b"  " in text or b" \n" in text or b"\n " in text else (1,))
    }


def best_space_run(lines: list[str]) -> int:
    readings = space_readings(lines)
    return max(readings, key=lambda run: _score(readings[run], " ") - (0.005 if run != 1 else 0))


def spaces_to_tabs(text: bytes, run: int) -> bytes:
    """Outside quotes, put one tab for each run of at least `run` spaces; with 0, for each space."""
    pieces = re.split(rb'("(?<!\S")[^"\r\n]*(?:""[^"\r\n]*)*")', text) if b'"' in text else [text]
    # One pass over all that is outside quotes, joined by a byte that UTF-8 never has.
    outside = b"\xff".join(pieces[::2]).replace(b" " * max(run, 1), b"\t")
    if run:
        outside = outside.replace(b"\t ", b"\t")
        while b"\t\t" in outside:
            outside = outside.replace(b"\t\t", b"\t")
        for line_end in (b"\n", b"\r"):
            outside = outside.replace(line_end + b"\t", line_end).replace(b"\t" + line_end, line_end)
        outside = outside.strip(b"\t")
    pieces[::2] = outside.split(b"\xff")
    return b"".join(pieces)
