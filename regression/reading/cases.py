"""A file of new cases, prepared in the same way as the data that a model was fitted to."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from regression.messages import listing, row_listing
from regression.reading.cells import Grid
from regression.reading.preparation import Preparation
from regression.reading.read import read_grid, type_columns
from regression.reading.steps import derive, prepare
from regression.reading.table import ROWS_LEFT_OUT, ReadingNote, Table, kind_of
from regression.reading.training import Training
from regression.reading.written import as_written


@dataclass(frozen=True, eq=False)
class CaseFile:
    table: Table  # ready for predict()
    original: pd.DataFrame  # the same rows as text, as written; its headers may be blank or repeated


def read_cases(content: bytes, parsed: Table, preparation: Preparation, options: Preparation | None = None) -> CaseFile:
    """`parsed` is the model's data before `prepare`. `options` are the new file's own, as its notes offer them."""
    options = options or Preparation()
    training = Training(parsed, preparation)
    grid = _with_matched_names(read_grid(content, options), map(str, training.data.columns))
    original = as_written(grid)
    shared = [name for name in grid.names if name in training.data]
    typed = type_columns(grid, training.reading_options(shared).extended(options), parsed.choices)
    table = prepare(typed, options)
    notes = [_for_scoring(note, shared) for note in table.notes if note.code != "alike_levels"]
    notes += _missing_row_notes(typed, table)
    data = table.data.copy(deep=False)
    for name in shared:
        if kind_of(data[name]) == "text":
            notes += training.spelling_notes(name, data[name])
            data[name] = training.merged(name, data[name])
        elif kind_of(data[name]) == "number":
            notes += training.scale_notes(name, table, original.iloc[:, grid.names.index(name)])
    table = replace(table, data=with_derived(data, preparation), notes=tuple(notes))
    return CaseFile(table, original.loc[data.index])


def with_derived(data: pd.DataFrame, preparation: Preparation) -> pd.DataFrame:
    """Adds each derived column whose sources are present, in place of any stale column of that name.

    A previous value that `data` has is kept, since the row that it came from may not be there.
    """
    data = data.copy(deep=False)
    for derived in preparation.derived:
        is_given = derived.kind == "previous" and str(derived) in data
        if not is_given and all(name in data for name in derived.sources):
            data[str(derived)] = derive(data, derived)
    return data


def _with_matched_names(grid: Grid, known: Iterable[str]) -> Grid:
    """Takes the model's name for a header that differs only in case or spaces, if each side has just one such."""
    ours, theirs = _by_loose_name(known), _by_loose_name(grid.names)
    pairs = [(names[0], ours[key][0]) for key, names in theirs.items() if len(names) == len(ours.get(key, ())) == 1]
    matches = {written: name for written, name in pairs if name not in grid.names}
    if not matches:
        return grid
    shown = listing([f"“{written}” as “{name}”" for written, name in matches.items()])
    text = f"Headers that differ from the model's only in case or spaces were matched: {shown}."
    note = ReadingNote(text, code="matched_headers", columns=tuple(matches.values()))
    return replace(grid, names=[matches.get(name, name) for name in grid.names], notes=[*grid.notes, note])


def _by_loose_name(names: Iterable[str]) -> dict[str, list[str]]:
    groups = defaultdict(list)
    for name in names:
        groups[" ".join(name.casefold().split())].append(name)
    return groups


def _for_scoring(note: ReadingNote, shared: list[str]) -> ReadingNote:
    """Here every row left out is a prediction missing, and a column must keep the type that the model knows."""
    if note.code in ROWS_LEFT_OUT:
        return replace(note, warning=True)
    if note.change and any(name in shared for name, _ in note.change.column_types):
        return replace(note, label=None, change=None)
    return note


def _missing_row_notes(typed: Table, table: Table) -> list[ReadingNote]:
    """The rows that are gone with no other note to say so."""
    read, notes = typed.data.index, []
    named = [row for note in typed.notes if note.code in ROWS_LEFT_OUT for row in note.rows]
    between = np.arange(read[0], read[-1])
    if len(empty := between[~np.isin(between, read) & ~np.isin(between, named)]):
        notes.append(ReadingNote(f"Left out as empty: {row_listing(empty)}.", True, code="empty_rows", rows=empty))
    if len(chosen := read.difference(table.data.index)):
        text = f"Left out as you chose: {row_listing(chosen)}."
        notes.append(ReadingNote(text, True, code="chosen_rows", rows=chosen))
    return notes
