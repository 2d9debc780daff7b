"""Leaves out the rows that are not cases: empty rows, repeated headers, footnotes and totals."""

from dataclasses import replace
from itertools import chain, repeat

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from regression.messages import row_listing
from regression.reading.cells import Cells, Grid, Row, pick, trimmed, unambiguous
from regression.reading.layout.footnotes import without_footnotes
from regression.reading.layout.profile import TYPICAL_ROWS, Profile
from regression.reading.layout.totals import without_totals
from regression.reading.preparation import Preparation
from regression.reading.table import ReadingNote


def keep_cases(grid: Grid, preparation: Preparation) -> Grid:
    cells = grid.cells.without(_rows_equal_to(grid.cells, []))
    cells, notes = _without_repeated_header(cells, grid.names)
    if len(cells) > 1:
        # From the first half only, so that a short table's footnotes do not count as typical.
        profile = Profile(cells.part(0, min(TYPICAL_ROWS, (len(cells) + 1) // 2)).to_lists())
        if not preparation.keep_footnotes:
            cells, said = without_footnotes(cells, profile)
            notes += said
        if not preparation.keep_totals:
            cells, said = without_totals(cells, profile)
            notes += said
    notes += _uneven_notes(grid, cells.rows, preparation)
    return replace(grid, cells=cells, notes=grid.notes + notes)


def _without_repeated_header(cells: Cells, names: list[str]) -> tuple[Cells, list[ReadingNote]]:
    """In a single column, a cell that equals the name may well be a level."""
    if not any(names) or len(cells.columns) < 2 or not len(repeats := _rows_equal_to(cells, names)):
        return cells, []
    rows = cells.rows[repeats]
    text = f"The header appears again in {row_listing(rows)}; it was left out."
    return cells.without(repeats), [ReadingNote(text, code="repeated_header", rows=rows)]


def _uneven_notes(grid: Grid, kept: np.ndarray, preparation: Preparation) -> list[ReadingNote]:
    if not (grid.short or grid.long) or not len(rows := kept[np.isin(kept, [*grid.short, *grid.long])]):
        return []
    text = (
        f"The number of cells differs from the header's in {row_listing(rows)}. "
        "The values there were filled in from the left."
    )
    # Blank cells to spare leave no doubt about where the values belong.
    is_guess = preparation.keep_misfits or bool(np.isin(rows, grid.short).any())
    return [ReadingNote(text, is_guess, code="uneven_rows", rows=rows)]


def _rows_equal_to(cells: Cells, row: Row) -> np.ndarray:
    positions = np.arange(len(cells))
    for column, wanted in zip(cells.columns, chain(row, repeat("")), strict=False):
        if not len(positions):
            break
        candidates = column if len(positions) == len(cells) else pick(column, positions)
        positions = positions[_equal_to(candidates, wanted)]
    return positions


def _equal_to(column: pa.ChunkedArray, cell: str) -> np.ndarray:
    if column.type == pa.string():
        return np.asarray(pc.equal(trimmed(column), cell).fill_null(not cell))
    if not cell:
        return np.asarray(column.is_null())
    try:
        number = float(cell)
    except ValueError:
        return np.zeros(len(column), dtype=bool)
    return np.asarray((column.to_numpy() == number) & (unambiguous(number) == cell))
