"""C(x): a level for each value. coding.py chooses which get columns, as that depends on the other terms."""

from dataclasses import replace
from typing import Self

import pandas as pd

from regression.design.columns import Levels, level_called, level_name
from regression.design.spec import MOST_COEFFICIENTS, Factor, too_many_coefficients
from regression.design.terms.kind import Reader, TermKind
from regression.messages import RegressionError, unknown_name
from regression.numerics.arrays import Array
from regression.reading.table import count_levels


class Categories(TermKind):
    name = "C"

    @classmethod
    def read(cls, reader: Reader, column: str) -> Self:
        if reader.take(","):
            reader.baseline(column)
        return cls()

    def around(self, inner: Factor) -> Factor | None:
        return replace(inner, categorical=True) if inner.is_plain else None

    def label(self, inner: str) -> str:
        return inner


def learn_levels(
    column: str, codes: Array, values: pd.Index, rows: slice | Array, baseline: str | None
) -> tuple[Levels, Array]:
    """The levels that occur in the rows used, and every row's code among them."""
    counts = count_levels(codes[rows], len(values))
    present = counts > 0
    if present.sum() > MOST_COEFFICIENTS:
        raise too_many_coefficients(
            f"“{column}” has {present.sum():,} levels. If it is an ID, remove it; otherwise group its rare levels."
        )
    names = tuple(map(level_name, values[present].tolist()))
    if len(set(names)) < len(names):
        raise RegressionError(f"“{column}” has different values that are written alike. Store it as text.")
    levels = Levels(names, counts[present], _baseline_place(column, baseline, names))
    return levels, codes if present.all() else (present.cumsum() - 1)[codes]


def _baseline_place(column: str, baseline: str | None, names: tuple[str, ...]) -> int:
    if baseline is None:
        return 0
    if (level := level_called(baseline, names)) is None:
        advice = unknown_name("level", baseline, names)
        raise RegressionError(f"The baseline of “{column}” is not in the rows used. {advice}")
    return names.index(level)
