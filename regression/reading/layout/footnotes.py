"""Notes and sources below the table."""

import re

import numpy as np

from regression.messages import row_listing
from regression.reading.cells import Cells, Row
from regression.reading.layout.profile import TYPICAL_ROWS, Profile, filled
from regression.reading.table import ReadingNote, offer
from regression.reading.values.kinds import cell_kind

_NOTE = re.compile(r"[*#†©`]|.*(?::\s|:$|：)|(?i:notes?|sources?|end of|generated|exported|last updated)\b")
_PROSE = re.compile(rf"{_NOTE.pattern}|[(\[]|(?:\S+\s+){{3}}")
_RULED_LINE = re.compile(r"[-_=*]{4,}")
_CELLS_SEARCHED, _FEWEST_ROWS_SEARCHED = 3000, 10
_MOST_NOTE_CELLS = 2  # "Source: a survey, 2024" is cut in two by its comma


def without_footnotes(cells: Cells, profile: Profile) -> tuple[Cells, list[ReadingNote]]:
    start = _first_footnote(cells, profile)
    if start == len(cells):
        return cells, []
    below = cells.part(start, len(cells))
    text = f"Left out as notes below the table: {row_listing(below.rows)}."
    may_be_cases = any(map(profile.values, below.to_lists()))
    note = offer(text, "Keep as data", code="footnotes", rows=below.rows, warning=may_be_cases, keep_footnotes=True)
    return cells.part(0, start), [note]


def _first_footnote(cells: Cells, profile: Profile) -> int:
    """In the run of last rows that are not cases, the first that reads as a note or follows an empty row."""
    start = max(1, len(cells) - max(_FEWEST_ROWS_SEARCHED, _CELLS_SEARCHED // len(cells.columns)))
    tail, first = cells.part(start, len(cells)).to_lists(), len(cells)
    usual_step = np.diff(cells.rows[start - 1 :]).min()
    for at in reversed(range(start, len(cells))):
        row = tail[at - start]
        if filled(row) == 1 < profile.width and _RULED_LINE.fullmatch(row[0]):
            first = at
            continue
        # The typical rows share their words with themselves.
        has_known_level = at >= TYPICAL_ROWS and profile.has_level(row)
        if _fits_table(row, profile) or cell_kind(_first_cell(row)) != "text" or has_known_level:
            break
        follows_gap = cells.rows[at] - cells.rows[at - 1] > usual_step
        if _reads_as_note(row, profile) or follows_gap:
            first = at
    return first


def _fits_table(row: Row, profile: Profile) -> bool:
    if not profile.values(row):
        return not profile.labels(row) and not _is_narrow(row, profile)
    is_short = filled(row) <= _MOST_NOTE_CELLS or filled(row) < profile.width
    if not (is_short and _NOTE.match(row[0])):
        return True
    cases_start_alike = any(map(_NOTE.match, profile.columns[0]))
    return cases_start_alike and not _starts_out_of_place(row, profile)


def _reads_as_note(row: Row, profile: Profile) -> bool:
    return bool(_PROSE.match(_first_cell(row))) or (_starts_out_of_place(row, profile) and _is_narrow(row, profile))


def _is_narrow(row: Row, profile: Profile) -> bool:
    return profile.width > 1 and filled(row) <= profile.width / 2


def _starts_out_of_place(row: Row, profile: Profile) -> bool:
    """With words, in a first column of numbers or dates."""
    return bool(profile.labels(row[:1]))


def _first_cell(row: Row) -> str:
    return next(filter(None, row), "")
