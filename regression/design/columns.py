"""A DataFrame's columns as plain arrays: numbers, or codes with level names."""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from pandas.api import types

from regression.messages import RegressionError, unknown_name
from regression.numerics.arrays import Array
from regression.reading.table import kind_of

# In seconds, since nanoseconds reach only from 1677 to 2262.
_SECONDS_A_DAY = 86_400
_EPOCH, _DAY = pd.Timestamp(0, unit="s"), np.timedelta64(_SECONDS_A_DAY, "s")
_FIRST_SECOND, _LAST_SECOND = np.array(["0001-01-01", "9999-12-31T23:59:59"], "M8[s]").astype(np.int64)
_MOST_WHOLE = 1e16  # From here every float is whole, and is written with an exponent.
MISSING_CODE, UNSEEN_CODE = -1, -2
BLANK_LEVEL = "(blank)"
_ANSWERS = {"1": True, "true": True, "yes": True, "0": False, "false": False, "no": False}


@dataclass(frozen=True)
class Levels:
    """The levels of a category among the rows used, in order."""

    names: tuple[str, ...]
    counts: Array
    baseline: int = 0

    @property
    def commonest(self) -> int:
        """What shrunk levels, which have no baseline, are compared with. Never the blanks, if there is another."""
        return int(np.argmax(np.where(np.arange(len(self.names)) == self.blank, 0, self.counts)))

    @property
    def blank(self) -> int:
        """The code of the level that stands for blanks, which no row has if there is none."""
        return self.names.index(BLANK_LEVEL) if BLANK_LEVEL in self.names else UNSEEN_CODE


def column_in(data: pd.DataFrame, name: str) -> pd.Series:
    if name in data.columns:
        column = data[name]
    else:
        labels = {str(label): label for label in data.columns}
        if name not in labels:
            raise unknown_name("column", str(name), labels)
        column = data[labels[name]]
    if column.ndim > 1:
        raise RegressionError(f"Several columns are named “{name}”. Give each its own name.")
    return column


def numbers_of(column: pd.Series) -> Array:
    """A number or date column, without a copy where possible. Dates are days since 1970-01-01; missing is NaN."""
    if isinstance(column.dtype, np.dtype) and column.dtype.kind in "iuf":
        return np.asarray(column.to_numpy())
    if kind_of(column) == "date":
        column = pd.to_datetime(column, utc=True).dt.tz_localize(None) - _EPOCH
    if column.dtype.kind == "m":
        return np.asarray(pd.to_timedelta(column).to_numpy() / _DAY)
    return np.asarray(column.to_numpy(dtype=np.float64, na_value=np.nan))


def dates_of(days: ArrayLike) -> pd.DatetimeIndex:
    """The inverse of numbers_of for dates, to the second, and within the years that Python can write."""
    seconds = np.clip(np.round(np.asarray(days, dtype=float) * _SECONDS_A_DAY), _FIRST_SECOND, _LAST_SECOND)
    return pd.DatetimeIndex(seconds.astype("M8[s]"))


def codes_of(column: pd.Series) -> tuple[Array, pd.Index]:
    """Each row's place among the distinct values, -1 if missing. Values are sorted, or in a categorical's order."""
    if isinstance(column.dtype, pd.CategoricalDtype):
        return column.array.codes, column.dtype.categories
    kind = kind_of(column)
    if kind == "number" and column.dtype.kind not in "ium":
        column = column.where(np.isfinite(numbers_of(column)))
    elif kind == "text" and types.is_object_dtype(column.dtype) and types.infer_dtype(column) != "string":
        column = column.map(level_name, na_action="ignore")
    codes, values = pd.factorize(column, sort=True)
    return codes, values


def require_time_order(column: pd.Series) -> None:
    if kind_of(column) == "text" and not getattr(column.dtype, "ordered", False):
        raise RegressionError(f"“{column.name}” holds text, which has no order in time. Choose a date or a number.")


def level_name(value: object) -> str:
    """4.0 and 4 are both level "4", so a column's storage type never changes its levels."""
    if isinstance(value, float | np.floating) and float(value).is_integer() and abs(float(value)) < _MOST_WHOLE:
        return str(int(value))
    if isinstance(value, pd.Timestamp) and value == value.normalize():
        return str(value.date())
    return str(value)


def level_called(name: str, levels: Collection[str]) -> str | None:
    """The level that a typed name means, if any: "4.0" may stand for "4"."""
    return next((level for level in (name, name.removesuffix(".0")) if level in levels), None)


def answer_of(name: str) -> bool | None:
    """Whether a level means yes or no, in any letter case. None if it is neither."""
    return _ANSWERS.get(name.casefold())


def are_yes_and_no(names: tuple[str, ...]) -> bool:
    return all(answer_of(name) is not None for name in names)


def recode(column: pd.Series, names: tuple[str, ...]) -> Array:
    """Each row's place among these level names, or MISSING_CODE or UNSEEN_CODE. TRUE may stand for Yes."""
    return matched_codes(*codes_of(column), names)


def matched_codes(codes: Array, values: pd.Index, names: tuple[str, ...]) -> Array:
    """The same for a column that is already coded."""
    places = {name: place for place, name in enumerate(names)}
    given = tuple(name for name in names if name != BLANK_LEVEL)
    answers = {answer_of(name): places[name] for name in given} if are_yes_and_no(given) else {}
    found = (places.get(name, answers.get(answer_of(name), UNSEEN_CODE)) for name in map(level_name, values))
    return np.array([*found, MISSING_CODE])[codes]
