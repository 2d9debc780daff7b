"""Rows that are not cases: empty rows, repeated headers, footnotes and totals."""

import re
from dataclasses import replace
from itertools import chain, repeat

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from regression.messages import row_listing
from regression.reading.cells import Cells, Grid, Row, pick, trimmed
from regression.reading.layout.profile import Profile, filled
from regression.reading.preparation import Preparation
from regression.reading.table import ReadingNote, offer
from regression.reading.values.kinds import cell_kind, is_value
from regression.reading.values.numbers import read_numbers, spelling
from regression.reading.values.shapes import group_by_shape, shape_of
from regression.reading.values.total_labels import SUBTOTALS, TOTAL_LABEL, TOTALS, subtotals

_SUMMARY = re.compile(
    rf"\b(?:{TOTALS}|all|overall|average|avg|mean|median|min(imum)?|max(imum)?|count|sd|std|stdev|среднее|平均值?)\b",
    re.IGNORECASE,
)
_NOTE = re.compile(r"[*#†©`]|.*(?::\s|:$|：)|(?i:notes?|sources?|end of|generated|exported|last updated)\b")
_PROSE = re.compile(rf"{_NOTE.pattern}|[(\[]|(?:\S+\s+){{3}}")
_TYPICAL = 30  # first rows that stand for the table
_TAIL = 3000  # cells searched for footnotes


def keep_cases(grid: Grid, preparation: Preparation) -> Grid:
    cells, notes = grid.cells, list(grid.notes)
    cells = cells.without(_rows_equal_to(cells, []))
    if any(grid.names) and len(repeats := _rows_equal_to(cells, grid.names)) and len(cells.columns) > 1:
        text = f"The header appears again in {row_listing(cells.rows[repeats])}; it was left out."
        notes.append(ReadingNote(text, code="repeated_header", rows=cells.rows[repeats]))
        cells = cells.without(repeats)
    if len(cells) > 1:
        profile = Profile(cells.part(0, min(_TYPICAL, (len(cells) + 1) // 2)).to_lists())
        if not preparation.keep_footnotes and (count := _count_footnotes(cells, profile)):
            below = cells.part(len(cells) - count, len(cells))
            text = f"Left out as notes below the table: {row_listing(below.rows)}."
            may_be_cases = any(map(profile.values, below.to_lists()))
            notes.append(
                offer(
                    text, "Keep as data", code="footnotes", rows=below.rows, warning=may_be_cases, keep_footnotes=True
                )
            )
            cells = cells.part(0, len(cells) - count)
        if not preparation.keep_totals:
            cells = _drop_totals(cells, profile, notes)
    if (grid.short or grid.long) and len(uneven := cells.rows[np.isin(cells.rows, [*grid.short, *grid.long])]):
        text = (
            f"The number of cells differs from the header's in {row_listing(uneven)}. "
            "The values there were filled in from the left."
        )
        # Blank cells to spare leave no doubt about where the values belong.
        is_guess = preparation.keep_misfits or bool(np.isin(uneven, grid.short).any())
        notes.append(ReadingNote(text, is_guess, code="uneven_rows", rows=uneven))
    return replace(grid, cells=cells, notes=notes)


def _rows_equal_to(cells: Cells, row: Row) -> np.ndarray:
    positions = np.arange(len(cells))
    for column, wanted in zip(cells.columns, chain(row, repeat("")), strict=False):
        if not len(positions):
            break
        candidates = column if len(positions) == len(cells) else pick(column, positions)
        positions = positions[pc.equal(trimmed(candidates), wanted).fill_null(not wanted).to_numpy()]
    return positions


def _first_cell(row: Row) -> str:
    return next(filter(None, row), "")


def _count_footnotes(cells: Cells, profile: Profile) -> int:
    """The run of last rows that do not fit the table, from the first that is prose or follows an empty row."""
    start = max(1, len(cells) - max(10, _TAIL // len(cells.columns)))
    tail, count = cells.part(start, len(cells)).to_lists(), 0
    usual_step = np.diff(cells.rows[start - 1 :]).min()
    width = len(profile.measures) + len(profile.texts)
    notes_are_usual = any(map(_NOTE.match, profile.columns[0]))
    for at in reversed(range(start, len(cells))):
        row = tail[at - start]
        is_narrow, is_prose = filled(row) <= max(1, width / 2), bool(_PROSE.match(_first_cell(row)))
        misplaced = bool(row[0] and profile.labels(row[:1]))
        if filled(row) == 1 < width and re.fullmatch(r"[-_=*]{4,}", row[0]):
            count = len(cells) - at
            continue
        if profile.values(row):  # "Source: a survey, 2024"
            fits = not (_NOTE.match(row[0]) and filled(row) < max(3, width) and (misplaced or not notes_are_usual))
        else:
            fits = not (profile.labels(row) or (is_narrow and width > 1))
        if fits or cell_kind(_first_cell(row)) != "text" or (at >= _TYPICAL and profile.has_level(row)):
            break
        if is_prose or (misplaced and is_narrow and width > 1) or cells.rows[at] - cells.rows[at - 1] > usual_step:
            count = len(cells) - at
    return count


def _drop_totals(cells: Cells, profile: Profile, notes: list[ReadingNote]) -> Cells:
    tail = cells.part(max(2, len(cells) - 8), len(cells)).to_lists()
    labelled = next((n for n, row in enumerate(reversed(tail)) if not _SUMMARY.search(_label(row))), len(tail))
    # "Total" may be followed by "Average" and the like; or the last row may be a total without saying so.
    ends = [(len(cells) - count, len(cells)) for count in range(max(labelled, min(1, len(tail))), 0, -1)]
    first = cells.part(0, 1).to_lists()[0]
    for start, stop in ends + ([(0, 1)] if len(cells) > 3 and TOTAL_LABEL.fullmatch(_label(first)) else []):
        row = cells.part(start, start + 1).to_lists()[0]
        rest = cells.part(0, start) if start else cells.part(1, len(cells))
        if _is_one_of_many_subtotals(row, rest):
            continue
        sure = _judge_total(row, rest, profile)
        if sure or (sure is not None and start):
            label = f" (“{_label(row)}”)" if _label(row) else ""
            text = f"Left out as totals of the other rows: {row_listing(cells.rows[start:stop])}{label}."
            rows, is_guess = cells.rows[start:stop], not sure or not label
            notes.append(offer(text, "Keep as data", code="totals", rows=rows, warning=is_guess, keep_totals=True))
            return rest
    return cells


def _is_one_of_many_subtotals(row: Row, rest: Cells) -> bool:
    """The last group's subtotal stays with the others, so that one filter removes them all."""
    label = _label(row)
    if TOTAL_LABEL.fullmatch(label) or not re.fullmatch(SUBTOTALS, label, re.IGNORECASE):
        return False
    return bool(subtotals(trimmed(rest.columns[row.index(label)].unique()), map(trimmed, rest.columns)))


def _label(row: Row) -> str:
    return next((cell for cell in row if cell_kind(cell) == "text"), "")


def _judge_total(row: Row, rest: Cells, profile: Profile) -> bool | None:
    """True if the row sums up the rest, False if only its label says so, None if it is a case like any other."""
    label = _label(row)
    numeric = [
        at for at, kind in profile.measures.items() if kind != "date" and cell_kind(row[at]).startswith("number")
    ]
    if not numeric:
        return False if TOTAL_LABEL.fullmatch(label) and profile.measures and filled(row) == 1 else None
    if not _SUMMARY.search(label):
        needed = 1 if not label and len(profile.columns) > filled(row) else 2
        checked = [at for at in numeric[:5] if _exceeds_all(row[at], profile.columns[at])]
        # Among a few small numbers, one can be the sum of the others by chance.
        if len(rest) < (4 if label or needed == 1 else 8) or len(checked) < max(needed, len(numeric[:5]) / 2):
            return None
        return True if all(_sums_up(rest.columns[at], row[at], exactly=True) for at in checked) else None
    if profile.labels([cell if cell == label else "" for cell in row]):
        return True  # the word stands where a number or date belongs
    # "Total" may be a company, and "Average" a rating.
    recurs = pc.any(pc.equal(rest.columns[row.index(label)], label)).as_py()
    if not recurs and any(_sums_up(rest.columns[at], row[at], exactly=False) for at in numeric[:5]):
        return True
    others = [row[at] for at in profile.texts + [at for at, kind in profile.measures.items() if kind == "date"]]
    alone = filled(others) == 1 and (len(others) > 1 or TOTAL_LABEL.fullmatch(label))
    return False if alone and not recurs and (TOTAL_LABEL.search(label) or len(label.split()) == 1) else None


def _exceeds_all(cell: str, others: Row) -> bool:
    """A cheap test that spares most last rows the summing of whole columns."""

    def size(text: str) -> int:
        form = spelling(shape := shape_of(text))
        return shape[slice(*form.digits)].split(form.mark or None)[0].count("9") if form else 0

    sizes = sorted(size(other) for other in others if is_value(other))
    return bool(sizes) and size(cell) >= sizes[-1] + (len(sizes) >= 30)


def _sums_up(column: pa.ChunkedArray, cell: str, *, exactly: bool) -> bool:
    """Whether `cell` is the column's sum or, if not `exactly`, close to its sum or mean."""
    numbers = read_numbers(group_by_shape(pa.chunked_array([*column.chunks, pa.array([cell])])), len(column) + 1)
    for values in map(numbers.settled, ".,"):
        parts = values[:-1][~np.isnan(values[:-1])]
        if np.count_nonzero(parts) < (3 if exactly else 2) or np.abs(parts).max() > 1e300:
            continue
        summaries = [parts.sum()] if exactly else [parts.sum(), parts.mean()]
        if values[-1] and np.isclose(values[-1], summaries, rtol=1e-9 if exactly else 2e-3, atol=0).any():
            return True
    return False
