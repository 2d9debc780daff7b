"""A file once read, and the notes on how it was read."""

from array import array
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

import numpy as np
import pandas as pd
from pandas.api import types

from regression.messages import Note, RegressionError
from regression.reading.preparation import Preparation

Kind = Literal["number", "date", "text"]

_KIND_OF_OBJECTS: dict[str, Kind] = {
    **dict.fromkeys(("floating", "integer", "mixed-integer-float", "decimal", "empty"), "number"),
    **dict.fromkeys(("date", "datetime", "datetime64"), "date"),
}

# The codes of notes whose rows are in the table although they may not belong there, and of those whose rows are not.
ROWS_KEPT = frozenset({"kept_totals", "uneven_rows", "misplaced_quote"})
ROWS_LEFT_OUT = frozenset({"titles", "second_header", "repeated_header", "misfits", "footnotes", "totals"})


@dataclass(frozen=True)
class ReadingNote(Note):
    """A note that may offer another reading. If `label` is set, show it on a button that calls `apply`."""

    label: str | None = None
    change: Preparation | None = None

    def __post_init__(self) -> None:
        # As compact as a NumPy array, but `==` and `if` work as they do on a list.
        object.__setattr__(self, "rows", array("q", np.asarray(self.rows, np.int64).tobytes()))

    def apply(self, preparation: Preparation) -> Preparation:
        return preparation if self.change is None else preparation.extended(self.change)


def offer(
    text: str,
    label: str,
    *,
    code: str,
    columns: tuple[str, ...] = (),
    rows: Collection[int] = (),
    warning: bool = False,
    **change: Any,
) -> ReadingNote:
    """A note whose button sets the given Preparation options."""
    return ReadingNote(text, warning, label, Preparation(**change), code=code, columns=columns, rows=rows)


@dataclass(frozen=True, eq=False)
class Table:
    data: pd.DataFrame  # indexed by the row number that a spreadsheet would show
    notes: tuple[ReadingNote, ...]
    choices: Preparation  # the reading options as used; None where the format has no such thing
    sheets: tuple[str, ...]  # empty unless the file is a workbook
    rows_read: int  # before filters and exclusions
    units: Mapping[str, str] = field(default_factory=dict)  # by column, the sign dropped from its numbers, such as %
    stated_units: Mapping[str, str] = field(default_factory=dict)  # by column, from a row under the header


def kind_of(column: pd.Series) -> Kind:
    dtype = column.dtype
    if dtype.kind in "iufm":
        return "number"
    if dtype.kind == "M":
        return "date"
    if dtype.kind == "c":
        raise RegressionError(f"“{column.name}” holds complex numbers, which cannot be modelled.")
    if types.is_object_dtype(dtype):
        return _KIND_OF_OBJECTS.get(types.infer_dtype(column), "text")
    return "number" if types.is_numeric_dtype(dtype) and not types.is_bool_dtype(dtype) else "text"


def count_levels(codes: np.ndarray, levels: int = 0) -> np.ndarray:
    """How many rows have each code, for at least `levels` codes. A missing value, coded -1, is not counted."""
    return np.bincount(codes.astype(np.intp) + 1, minlength=levels + 1)[1:]
