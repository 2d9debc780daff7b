"""What a file's columns say about its rows: how they are sorted, timed and grouped."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from regression.design.columns import codes_of, numbers_of
from regression.design.design import Design
from regression.numerics.arrays import Array
from regression.reading.hints import names_time
from regression.reading.table import Kind, kind_of

MOST_COLUMNS = 80
MOST_BLANKS = 0.05
FEWEST_GROUPS, FEWEST_TIMES = 8, 12
FEWEST_COUNTED = 20  # Values, for a column to pass as a clock without a name that says so.
LONGEST_CYCLE = 24  # With no more values, one that recurs may be an hour or a month, which do not run on.
MOST_GROUP_SHARE = 0.4  # Of the rows: a value that most rows share, such as zero, names no group.
ENOUGH_REPEATS = 500  # Rows that repeat a group, or 40% of all the rows if that is fewer.
REPEATED_SHARE = 0.4
MOST_RUNS_PER_VALUE = 1.5
EVEN_STEP, EVEN_SHARE = 1.2, 0.75  # A clock's steps are mostly within this many times its smallest.


@dataclass(frozen=True, eq=False)
class SampledColumn:
    """One column, on the rows of a sample."""

    name: str
    kind: Kind
    values: Array  # Numbers, or the codes of text; NaN if blank.

    @cached_property
    def _distinct(self) -> tuple[Array, Array, Array]:
        return np.unique(self.values, return_inverse=True, return_counts=True)

    @property
    def codes(self) -> Array:
        """0, 1, 2, ... in the order of the values."""
        return self._distinct[1]

    @property
    def sizes(self) -> Array:
        return self._distinct[2]

    @property
    def count(self) -> int:
        return len(self.sizes)

    @cached_property
    def is_sorted(self) -> bool:
        steps = np.diff(self.values[np.isfinite(self.values)])
        return self.kind != "text" and bool((steps > 0).any() != (steps < 0).any())

    @property
    def is_in_blocks(self) -> bool:
        """Whether rows with one value mostly lie together."""
        return bool(np.count_nonzero(np.diff(self.codes)) < MOST_RUNS_PER_VALUE * self.count)

    @property
    def could_name_groups(self) -> bool:
        n = len(self.codes)
        has_repeats = n - self.count >= min(REPEATED_SHARE * n, ENOUGH_REPEATS)
        return self.count >= FEWEST_GROUPS and has_repeats and bool(self.sizes.max() <= MOST_GROUP_SHARE * n)

    @property
    def tells_time(self) -> bool:
        """Whether it is known to be time. A mere counter may have been added after the file was sorted."""
        return self.kind == "date" or (self.is_clock and names_time(self.name))

    @cached_property
    def is_clock(self) -> bool:
        """A date, a year or a counter. A measurement is no clock, even if the file is sorted by it."""
        if self.kind != "number" or self.count < FEWEST_TIMES:
            return self.kind == "date" and self.count >= FEWEST_TIMES
        if self.is_sorted and names_time(self.name):
            return True
        steps = np.diff(self._distinct[0])
        is_even = bool(np.mean(steps < EVEN_STEP * np.nanmin(steps)) > EVEN_SHARE)
        if self.is_sorted or self.count == len(self.codes):
            return is_even and self.count >= FEWEST_COUNTED
        # Each day of a panel has the same number of rows. Years of age or of service do not.
        is_panel = self.count > LONGEST_CYCLE and bool(self.sizes.max() <= EVEN_STEP * np.median(self.sizes))
        return is_even and is_panel and names_time(self.name)

    def lies_within(self, outer: "SampledColumn") -> bool:
        """Whether rows that share a value here also share one there."""
        homes = np.empty(self.count, dtype=np.intp)
        homes[self.codes] = outer.codes
        return bool((homes[self.codes] == outer.codes).all())


def sampled_columns(design: Design, on_sample: Callable[[str], pd.Series]) -> list[SampledColumn]:
    """The columns chosen for errors, then dates and text, then the rest. Never the response."""
    spec, data = design.spec, design.data
    named = data.dtypes[~data.columns.duplicated(keep=False)].items()
    is_numeric = {str(name): dtype.kind not in "MO" for name, dtype in named if dtype.kind != "c"}
    chosen = [name for name in (spec.cluster, spec.time) if name is not None]
    names = dict.fromkeys([*chosen, *sorted(is_numeric, key=is_numeric.__getitem__)])
    found = [_column(name, on_sample(name)) for name in list(names)[:MOST_COLUMNS] if name != spec.response.column]
    return [column for column in found if np.isnan(column.values).mean() <= MOST_BLANKS]


def _column(name: str, series: pd.Series) -> SampledColumn:
    if (kind := kind_of(series)) != "text":
        values = numbers_of(series).astype(np.float64, copy=False)
        return SampledColumn(name, kind, np.where(np.isfinite(values), values, np.nan))
    try:
        codes = codes_of(series)[0]
    except TypeError:  # Cells that hold lists, say, in a column that the model does not use.
        codes = np.full(len(series), -1)
    return SampledColumn(name, kind, np.where(codes < 0, np.nan, codes))
