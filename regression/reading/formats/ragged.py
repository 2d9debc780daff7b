"""Headers and rows of unequal length. A value goes under a name only when its place is certain."""

import re

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from regression.messages import counted, row_listing
from regression.reading.cells import Cells, Row, trimmed
from regression.reading.preparation import Preparation
from regression.reading.table import ReadingNote, offer

_KEY_NAME = re.compile(r"(?i)(\b|_)(id|no|nr|row|index)\b")
_CONFIRMING_SHARE = 0.05  # of rows as long as the header, which show that it lacks no name


def align_names(
    names: list[str], body: list[Row], width: int, preparation: Preparation, notes: list[ReadingNote]
) -> tuple[list[str], bool | None]:
    """A name for each column, where most rows have `width` cells. Also says whether row names were assumed."""
    while len(names) > width and not names[-1]:
        names = names[:-1]
    if len(names) == width + 1 and names[0] == "#":
        return names[1:], None
    full = [row for row in body if len(row) == width]
    if not names or len(names) >= width:
        return names, None
    if not any(any(row[len(names) :]) for row in full):
        return _padded(names, width), None  # trailing separators
    if sum(len(row) == len(names) for row in body) > _CONFIRMING_SHARE * len(body) and preparation.row_names is None:
        return names, None  # the header is right, and the long rows have separators inside their values
    row_names = preparation.row_names
    if row_names is None:
        row_names, note = _guess_row_names(names, [row[0] for row in full], width)
        notes.append(note)
    if row_names:
        names = ["", *names]
    return _padded(names, width), row_names


def _padded(names: list[str], width: int) -> list[str]:
    return names + [""] * (width - len(names))


def _guess_row_names(names: list[str], firsts: list[str], width: int) -> tuple[bool, ReadingNote]:
    """Whether the name that a short header lacks is the first. `firsts` are the first cells of the rows."""
    counts_up = firsts == [str(number + 1) for number in range(len(firsts))]
    is_named_counter = counts_up and _KEY_NAME.search(names[0])
    row_names = len(names) == width - 1 and len(set(firsts)) == len(firsts) and not is_named_counter
    if row_names:
        outcome, other = "the first column was taken as row names, as R writes them", "first"
    else:
        outcome, other = "the last has no name", "second"
    text = f"The header has {counted(len(names), 'name')} for {width} columns, so {outcome}."
    label, is_sure = f"Start the names at the {other} column", row_names and counts_up
    return row_names, offer(text, label, code="row_names", warning=not is_sure, row_names=not row_names)


def assemble(
    parts: list[Cells], width: int, hides_blanks: bool, preparation: Preparation, notes: list[ReadingNote]
) -> tuple[Cells, list[int], list[int]]:
    """Joins the rows of each length, the usual length first. Also lists those padded, and those cut, to `width`."""
    usual = len(parts[0].columns)
    kept, short, long, misfits = [], [], [], []
    for part in parts:
        length = len(part.columns)
        may_lack_any_cell = hides_blanks and 1 < length < usual
        if (length > width or may_lack_any_cell) and not preparation.keep_misfits:
            texts = [
                pc.not_equal(trimmed(cells), "").fill_null(False) for cells in part.columns[width:] or part.columns
            ]
            unplaced = np.flatnonzero(np.any([text.to_numpy() for text in texts], axis=0))
            misfits += part.rows[unplaced].tolist()
            part = part.without(unplaced)
        if length < width:
            short += part.rows.tolist()
        elif length > width:
            long += part.rows.tolist()
        padding = [pa.chunked_array([pa.nulls(len(part), pa.string())])] * (width - length)
        kept.append(Cells(part.columns[:width] + padding, part.rows))
    if misfits:
        misfits.sort()
        cause = "a gap may be a blank cell" if hides_blanks else "a separator inside a value needs quotes around it"
        text = f"Left out {row_listing(misfits)}, where the cells do not match the {width} columns ({cause})."
        notes.append(
            offer(text, "Keep, filled from the left", code="misfits", rows=misfits, warning=True, keep_misfits=True)
        )
    return _in_order(kept), short, long


def _in_order(parts: list[Cells]) -> Cells:
    if len(parts) == 1:
        return parts[0]
    rows = np.concatenate([part.rows for part in parts])
    pieces = zip(*(part.columns for part in parts), strict=True)
    columns = [pa.chunked_array([chunk for cells in piece for chunk in cells.chunks], pa.string()) for piece in pieces]
    return Cells(columns, rows).select(np.argsort(rows, kind="stable"))
