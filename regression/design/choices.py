"""The forms that a column's values allow, for whatever offers them."""

import numpy as np
import pandas as pd

from regression.design.columns import column_in, numbers_of
from regression.design.spec import Factor
from regression.design.terms.date_parts import Hour, Month, Weekday, part_codes
from regression.design.terms.log import log_for
from regression.numerics.arrays import Array
from regression.reading.table import count_levels, kind_of

DATE_PARTS = (Month.name, Weekday.name, Hour.name)
CYCLE_DAYS = dict(zip(DATE_PARTS, (365, 7, 1), strict=True))
FEWEST_CYCLES = 1.5
FEWEST_LEVELS_TO_SHRINK = 3


def suitable_log(column: pd.Series) -> Factor | None:
    """log(x) for positive numbers, log(x + 1) if there are zeros too, and otherwise None. Blanks do not count."""
    return log_for_values(str(column.name), numbers_of(column)) if kind_of(column) == "number" else None


def log_for_values(column: str, values: Array) -> Factor | None:
    log = log_for(values)
    return None if log is None else log.around(Factor(column))


def date_part(column: str, part: str) -> Factor:
    return Factor(column, categorical=True, part=part)


def varying_parts(column: pd.Series) -> list[Factor]:
    """The parts of a date that take more than one value."""
    parts = [date_part(str(column.name), part) for part in DATE_PARTS] if kind_of(column) == "date" else []
    return [part for part in parts if np.count_nonzero(count_levels(part_codes(part, column)[0])) > 1]


def seasons(column: pd.Series, must_recur: bool = True) -> list[Factor]:
    """The parts of a date that can be told from its drift. Monthly figures have no weekday to speak of."""
    if not (parts := varying_parts(column)):
        return []
    days = np.unique(numbers_of(column.dropna()))
    step, span = np.median(np.diff(days)) if len(days) > 1 else np.inf, np.ptp(days) if must_recur else np.inf
    return [part for part in parts if 2 * step <= CYCLE_DAYS[part.part] <= span / FEWEST_CYCLES]


def values_behind(factor: Factor, data: pd.DataFrame) -> pd.Series:
    """Its column, or that part of it."""
    column = column_in(data, factor.column)
    if not factor.part or kind_of(column) != "date":
        return column
    return pd.Series(pd.Categorical.from_codes(*part_codes(factor, column)), column.index, name=factor.key)
