"""Which character separates the fields, judged from the first lines."""

import csv
import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import islice
from statistics import fmean

from regression.reading.cells import Row, spread
from regression.reading.formats.records import csv_records
from regression.reading.formats.spaces import cut_at, gutters, spaces_to_tabs
from regression.reading.layout.header import HEAD_ROWS
from regression.reading.values.kinds import cell_kind, is_value

Rewrite = Callable[[bytes], bytes]

BY_RUNS: list[Rewrite] = [partial(spaces_to_tabs, run=1), partial(spaces_to_tabs, run=2)]

_LINE = re.compile(rb"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+")
_SAMPLE_BYTES = 1 << 17
# Between equally good readings, the character that is rarer inside cells wins.
_PREFERENCE = {"\t": 1.0, ";": 0.99, "|": 0.98, ",": 0.97, " ": 0.7}
_FEWEST_LINES, _MOST_BYTES = 20, 8 * _SAMPLE_BYTES  # a wide file gets a larger sample
_LEAST_SCORE, _LEAST_SCORE_OF_SPACES = 0.15, 0.35  # below these, the file has one column
# The share of a score that is lost if every cell hides fields, if every line is misquoted, or if one line splits.
_HIDDEN_PENALTY, _MISQUOTED_PENALTY, _LONE_LINE_PENALTY = 0.6, 0.7, 0.4


def lines_of(text: bytes, start: int = 0) -> Iterator[bytes]:
    return (line[0] for line in _LINE.finditer(text, start))


def first_lines(text: bytes) -> list[str]:
    """Without blank lines and comments."""
    lines, size = [], 0
    for line in islice(lines_of(text), HEAD_ROWS):
        lines.append(line[:_SAMPLE_BYTES].decode(errors="ignore").removeprefix("\ufeff"))
        size += len(line)
        if size > (_SAMPLE_BYTES if len(lines) > _FEWEST_LINES else _MOST_BYTES):
            break
    return [line for line in lines if line.strip() and not line.startswith(("# ", "##"))] or lines


def split(lines: list[str], delimiter: str) -> list[list[str]]:
    with csv_records(lines, delimiter=delimiter, skipinitialspace=True) as records:
        return list(records)


def usual_width(rows: Sequence[Row]) -> int:
    widths = Counter(len(row) for row in rows if len(row) > 1)
    return max(widths, key=lambda width: (widths[width], width), default=1)


def find_delimiter(lines: list[str]) -> str | None:
    """None if the file has one column."""
    best, to_beat = None, _LEAST_SCORE
    for delimiter, preference in _PREFERENCE.items():
        if (
            preference <= to_beat
            or not any(delimiter in line for line in lines)
            or _only_within_values(lines, delimiter)
        ):
            continue
        if delimiter == " ":
            score, to_beat = best_space_reading(lines)[1], max(to_beat, _LEAST_SCORE_OF_SPACES)
        else:
            score = _score(lines, delimiter)
        if preference * score > to_beat:
            best, to_beat = delimiter, preference * score
    return best


def best_space_reading(lines: list[str]) -> tuple[Rewrite, float]:
    """The best way to turn the spaces between cells into tabs, and its score."""
    text = "".join(lines).encode()

    def rewritten(way: Rewrite) -> list[str]:
        return [line.decode() for line in lines_of(way(text))]

    ways = list(BY_RUNS)
    if not (cuts := gutters(lines)):
        ways.append(partial(spaces_to_tabs, run=0))  # two spaces in a row enclose a blank cell
    counts = Counter(len(row) for way in BY_RUNS for row in split(rewritten(way), "\t"))
    if cuts and counts[len(cuts) + 1] > len(lines) / 10:
        ways.append(partial(cut_at, cuts=cuts))
    return max(((way, _score(rewritten(way), "\t", spaced=True)) for way in ways), key=lambda scored: scored[1])


def _only_within_values(lines: list[str], delimiter: str) -> bool:
    """As in "price" above 1,5 and 2,25, or "name" above two-word names."""
    if delimiter in lines[0].strip() or len(lines) == 1:
        return False
    within = (line.strip() for line in lines[1:] if delimiter in line.strip())
    if delimiter == " " and not any(is_value(word) for line in spread(lines, 20) for word in line.split()):
        return True
    return all(is_value(line) or re.fullmatch(r'"[^"]*"', line) for line in within)


def _score(lines: list[str], delimiter: str, *, spaced: bool = False) -> float:
    """From 0 to 1: rows should agree in length, quotes should close at a separator, and cells should hide none."""
    rows = split(lines, delimiter)
    width = usual_width(rows)
    if width == 1:
        return 0
    rows = rows[next(at for at, row in enumerate(rows) if len(row) > 1) :]
    lengths = [len(row) for row in rows if len(row) > 1]
    # Any prose splits at spaces, so there only equal lengths count.
    agreement = lengths.count(width) if spaced else sum(min(length, width) / max(length, width) for length in lengths)
    cells = [cell.strip() for row in spread(rows, 10) for cell in row[:20] if cell.strip()]
    hidden = list(map(_hidden_fields, cells))
    purity = 1 - _HIDDEN_PENALTY * sum(hidden) / max(1, sum(hidden) + hidden.count(0))
    soundness = 1 - _MISQUOTED_PENALTY * fmean(_is_misquoted(line, delimiter) for line in spread(lines, 10))
    score = agreement / len(rows) * purity * soundness
    return score if len(lengths) > 1 else score * (1 - _LONE_LINE_PENALTY)


def _is_misquoted(line: str, delimiter: str) -> bool:
    try:
        with csv_records([line.rstrip()], delimiter=delimiter, strict=True) as records:
            next(records, None)
    except csv.Error as error:
        return "expected after" in str(error)  # and not a cell that goes on in the next line
    return False


def _hidden_fields(cell: str) -> int:
    """How strongly a cell suggests that it should have been split further."""
    if cell_kind(cell) != "text":
        return 0
    words = cell.split()
    if len(words) > 1 and all(cell_kind(word) != "text" for word in words):
        return len(words)
    return 1 if re.search(r'[\t;|]|,(?! )|^"', cell) else 0
