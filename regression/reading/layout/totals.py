"""A last or first row that sums up the others."""

import re
from collections.abc import Iterator
from enum import Enum, auto

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from regression.messages import row_listing
from regression.reading.cells import Cells, Row, as_text, trimmed
from regression.reading.layout.profile import TYPICAL_ROWS, Profile, filled
from regression.reading.table import ReadingNote, offer
from regression.reading.values.kinds import cell_kind, is_value
from regression.reading.values.numbers import read_numbers, spelling
from regression.reading.values.shapes import group_by_shape, shape_of
from regression.reading.values.total_labels import SUBTOTALS, TOTAL_LABEL, TOTALS, subtotals

_SUMMARY = re.compile(
    rf"\b(?:{TOTALS}|all|overall|average|avg|mean|median|min(imum)?|max(imum)?|count|sd|std|stdev|среднее|平均值?)\b",
    re.IGNORECASE,
)
_MOST_SUMMARY_ROWS = 8
_FEWEST_ROWS_ABOVE, _FEWEST_ROWS_BELOW = 2, 3  # of a total that comes last, and of one that comes first
_COLUMNS_SUMMED = 5
# Among a few small numbers, one can be the sum of the others by chance. A row that looks like any other needs more.
_FEWEST_SUMMED_ROWS, _FEWEST_IF_UNMARKED = 4, 8
_EXACT, _ROUNDED = 1e-9, 2e-3  # relative tolerances
_LARGEST_SUMMABLE = 1e300


class _Verdict(Enum):
    CASE = auto()
    LABELLED_TOTAL = auto()  # only its label says so
    TOTAL = auto()


def without_totals(cells: Cells, profile: Profile) -> tuple[Cells, list[ReadingNote]]:
    for start, stop in _candidates(cells):
        row, is_first = cells.row(start), start == 0
        rest = cells.part(1, len(cells)) if is_first else cells.part(0, start)
        verdict = _judge(row, rest, profile)
        if verdict is _Verdict.TOTAL or (verdict is _Verdict.LABELLED_TOTAL and not is_first):
            return rest, [_note(cells.rows[start:stop], _label(row), verdict)]
    return cells, []


def _candidates(cells: Cells) -> Iterator[tuple[int, int]]:
    """The spans of rows to try, each judged by its first: "Total" may be followed by "Average" and the like."""
    end = len(cells)
    tail = cells.part(max(_FEWEST_ROWS_ABOVE, end - _MOST_SUMMARY_ROWS), end).to_lists()
    labelled = next((n for n, row in enumerate(reversed(tail)) if not _SUMMARY.search(_label(row))), len(tail))
    if tail:
        # The last row may be a total without saying so.
        yield from ((start, end) for start in range(end - max(labelled, 1), end))
    if end > _FEWEST_ROWS_BELOW and TOTAL_LABEL.fullmatch(_label(cells.row(0))):
        yield 0, 1


def _note(rows: np.ndarray, label: str, verdict: _Verdict) -> ReadingNote:
    where = f"{row_listing(rows)} (“{label}”)" if label else row_listing(rows)
    is_sure = verdict is _Verdict.TOTAL and bool(label)
    text = f"Left out as totals of the other rows: {where}."
    return offer(text, "Keep as data", code="totals", rows=rows, warning=not is_sure, keep_totals=True)


def _label(row: Row) -> str:
    return next((cell for cell in row if cell_kind(cell) == "text"), "")


def _judge(row: Row, rest: Cells, profile: Profile) -> _Verdict:
    label = _label(row)
    if _is_one_of_many_subtotals(row, rest):
        return _Verdict.CASE
    numeric = [at for at in profile.numbers if cell_kind(row[at]).startswith("number")][:_COLUMNS_SUMMED]
    if not numeric:
        is_bare_label = TOTAL_LABEL.fullmatch(label) and filled(row) == 1
        return _Verdict.LABELLED_TOTAL if is_bare_label and profile.measures else _Verdict.CASE
    if not _SUMMARY.search(label):
        return _Verdict.TOTAL if _adds_up_exactly(row, rest, profile, numeric) else _Verdict.CASE
    stands_among_values = profile.labels([cell if cell == label else "" for cell in row])
    if stands_among_values:
        return _Verdict.TOTAL
    # "Total" may be a company, and "Average" a rating.
    if pc.any(pc.equal(rest.columns[row.index(label)], label)).as_py():
        return _Verdict.CASE
    if any(_is_about_sum_or_mean(rest.columns[at], row[at]) for at in numeric):
        return _Verdict.TOTAL
    return _Verdict.LABELLED_TOTAL if _label_is_convincing(row, profile) else _Verdict.CASE


def _is_one_of_many_subtotals(row: Row, rest: Cells) -> bool:
    """The last group's subtotal stays with the others, so that one filter removes them all."""
    label = _label(row)
    if TOTAL_LABEL.fullmatch(label) or not re.fullmatch(SUBTOTALS, label, re.IGNORECASE):
        return False
    columns = (trimmed(as_text(column)) for column in rest.columns)
    return bool(subtotals(trimmed(rest.columns[row.index(label)].unique()), columns))


def _label_is_convincing(row: Row, profile: Profile) -> bool:
    """A one-word label or "Total", where a case would also have filled in its other text and dates."""
    label = _label(row)
    descriptions = [row[at] for at in [*profile.texts, *profile.dates]]
    if filled(descriptions) != 1:
        return False
    if len(descriptions) == 1:
        return bool(TOTAL_LABEL.fullmatch(label))
    return bool(TOTAL_LABEL.search(label)) or len(label.split()) == 1


def _adds_up_exactly(row: Row, rest: Cells, profile: Profile, numeric: list[int]) -> bool:
    """For a row that does not call itself a total, so its numbers must show it."""
    has_label = bool(_label(row))
    has_blank_for_label = not has_label and filled(row) < len(profile.columns)
    fewest_rows = _FEWEST_SUMMED_ROWS if has_label or has_blank_for_label else _FEWEST_IF_UNMARKED
    fewest_columns = max(1 if has_blank_for_label else 2, len(numeric) / 2)
    large = [at for at in numeric if _exceeds_all(row[at], profile.columns[at])]
    if len(rest) < fewest_rows or len(large) < fewest_columns:
        return False
    return all(_is_sum(rest.columns[at], row[at]) for at in large)


def _exceeds_all(cell: str, others: Row) -> bool:
    """A cheap test that spares most last rows the summing of whole columns."""
    sizes = [_whole_digits(other) for other in others if is_value(other)]
    if not sizes:
        return False
    # The sum of many rows has a digit more than any of them.
    return _whole_digits(cell) >= (max(sizes) + 1 if len(sizes) >= TYPICAL_ROWS else max(sizes))


def _whole_digits(cell: str) -> int:
    form = spelling(shape := shape_of(cell))
    return shape[slice(*form.digits)].split(form.mark or None)[0].count("9") if form else 0


def _is_sum(column: pa.ChunkedArray, cell: str) -> bool:
    readings = _readings(column, cell, fewest_parts=3)
    return any(np.isclose(total, parts.sum(), rtol=_EXACT, atol=0) for parts, total in readings)


def _is_about_sum_or_mean(column: pa.ChunkedArray, cell: str) -> bool:
    readings = _readings(column, cell, fewest_parts=2)
    return any(np.isclose(total, [parts.sum(), parts.mean()], rtol=_ROUNDED, atol=0).any() for parts, total in readings)


def _readings(column: pa.ChunkedArray, cell: str, fewest_parts: int) -> Iterator[tuple[np.ndarray, float]]:
    """The column's numbers and the cell's, under each decimal mark. Zeros prove nothing, so they do not count."""
    if column.type == pa.string():
        numbers = read_numbers(group_by_shape(pa.chunked_array([*column.chunks, pa.array([cell])])), len(column) + 1)
        readings = [numbers.settled(mark) for mark in ".,"]
    else:
        readings = [np.append(column.to_numpy(), float(cell))]
    for values in readings:
        parts, total = values[:-1][~np.isnan(values[:-1])], values[-1]
        if total and np.count_nonzero(parts) >= fewest_parts and np.abs(parts).max() <= _LARGEST_SUMMABLE:
            yield parts, total
