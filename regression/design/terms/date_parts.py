"""month(d), weekday(d) and hour(d): one part of a date, as categories in calendar order."""

from dataclasses import replace
from typing import ClassVar, Self

import numpy as np
import pandas as pd

from regression.design.spec import Factor
from regression.design.terms.kind import Reader, TermKind
from regression.numerics.arrays import Array
from regression.reading.steps import MONTHS, WEEKDAYS

_ZONE_AFTER_TIME = r"(\d[T ]\d[\d:.]*)\s*(?:Z|[+-]\d\d(?::?\d\d)?)$"


class DatePart(TermKind):
    levels: ClassVar[tuple[str, ...]]
    attribute: ClassVar[str]  # pandas' name for it.
    first: ClassVar[int] = 0  # pandas' number for the first level.

    @classmethod
    def read(cls, reader: Reader, column: str) -> Self:
        if reader.take(","):
            reader.baseline(cls().label(column))
        return cls()

    def around(self, inner: Factor) -> Factor | None:
        return replace(inner, categorical=True, part=self.name) if inner.is_plain else None

    def codes(self, column: pd.Series) -> tuple[Array, pd.Index]:
        """Each row's place among the levels, -1 if it has no date, and the levels."""
        numbers = getattr(_clock_times(column).dt, self.attribute) - self.first
        return numbers.fillna(-1).to_numpy(dtype=np.int8), pd.Index(self.levels)


class Month(DatePart):
    name = attribute = "month"
    first = 1
    levels = tuple(MONTHS)


class Weekday(DatePart):
    name, attribute = "weekday", "day_of_week"
    levels = tuple(WEEKDAYS)


class Hour(DatePart):
    name = attribute = "hour"
    levels = tuple(map(str, range(24)))


def part_codes(factor: Factor, column: pd.Series) -> tuple[Array, pd.Index]:
    kind = factor.kind
    assert isinstance(kind, DatePart)
    return kind.codes(column)


def _clock_times(column: pd.Series) -> pd.Series:
    """As written: 09:00 in Tokyo is hour 9, wherever the other rows are."""
    if column.dtype.kind == "M":
        return column
    texts = column.astype("str").str.strip().str.replace(_ZONE_AFTER_TIME, r"\1", regex=True)
    return pd.to_datetime(texts, errors="coerce", format="ISO8601", utc=True)
