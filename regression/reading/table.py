"""A file once read, and the notes on how it was read."""

from dataclasses import dataclass
from typing import Any

import pandas as pd

from regression.messages import Note
from regression.reading.preparation import Preparation


@dataclass(frozen=True)
class ReadingNote(Note):
    """A note that may offer another reading. If `label` is set, show it on a button that calls `apply`."""

    label: str | None = None
    change: Preparation | None = None

    def apply(self, preparation: Preparation) -> Preparation:
        return preparation if self.change is None else preparation.extended(self.change)


def offer(text: str, label: str, *, warning: bool = False, **change: Any) -> ReadingNote:
    """A note whose button sets the given Preparation options."""
    return ReadingNote(text, warning, label, Preparation(**change))


@dataclass(frozen=True, eq=False)
class Table:
    data: pd.DataFrame  # indexed by the row number that a spreadsheet would show
    notes: tuple[ReadingNote, ...]
    choices: Preparation  # the reading options as used; None where the format has no such thing
    sheets: tuple[str, ...]  # empty unless the file is a workbook
    rows_read: int  # before filters and exclusions


def column_type(series: pd.Series) -> str:
    """'number', 'date' or 'text'."""
    return {"f": "number", "i": "number", "u": "number", "M": "date"}.get(series.dtype.kind, "text")
