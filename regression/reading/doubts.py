"""The warnings about reading a file that belong beside a result from it."""

from collections.abc import Iterable

import numpy as np

from regression.reading.hints import missing_code_hints
from regression.reading.preparation import Preparation
from regression.reading.table import ROWS_KEPT, ReadingNote, Table


def doubts(table: Table, preparation: Preparation, columns: Iterable[str]) -> list[ReadingNote]:
    """Every warning that can change the numbers of a model on these columns of a prepared table."""
    used = preparation.sources_of([*columns, *(rule.column for rule in preparation.filters)])
    warnings = [note for note in table.notes if note.warning and _applies(note, table, used)]
    return warnings + missing_code_hints(table.data, used)


def _applies(note: ReadingNote, table: Table, used: set[str]) -> bool:
    if note.code in ROWS_KEPT:
        # A row that is no case spoils every column, whichever one gave it away.
        return not note.rows or bool(table.data.index.isin(np.asarray(note.rows)).any())
    return not note.columns or not used.isdisjoint(note.columns)
