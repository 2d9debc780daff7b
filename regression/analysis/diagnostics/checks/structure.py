"""What a file's columns say about its rows: how they are sorted, timed and grouped."""

import re
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from regression.analysis.diagnostics.checks.sample import Sample
from regression.design.columns import codes_of, numbers_of
from regression.numerics.arrays import Array
from regression.reading.hints import names_time
from regression.reading.table import Kind, kind_of

MOST_COLUMNS = 30
MOST_BLANKS = 0.05
FEWEST_GROUPS = 8
FEWEST_TIMES = 20
MOST_RANGE_PER_CODE = 1.2  # Codes that are counted off skip few numbers.
MOST_RUNS_PER_VALUE, FEWEST_ROWS_PER_RUN = 1.5, 1.9
EVEN_STEP, EVEN_SHARE = 1.2, 0.8  # A clock's steps are mostly within this many times its smallest.

_GROUP_NAME = re.compile(r"(?i)(^|[\W_])id|id$|code|zip|group|cluster|school|firm|store|site|subject|patient|customer")


@dataclass(frozen=True, eq=False)
class SampledColumn:
    """One column, on the rows of a sample."""

    name: str
    kind: Kind
    values: Array  # Numbers, or the codes of text; NaN if blank.

    @cached_property
    def codes(self) -> Array:
        """0, 1, 2, ... in the order of the values."""
        return np.unique(self.values, return_inverse=True)[1]

    @cached_property
    def count(self) -> int:
        return int(self.codes.max()) + 1

    @cached_property
    def is_sorted(self) -> bool:
        steps = np.diff(self.values[np.isfinite(self.values)])
        return self.kind != "text" and bool((steps > 0).any() != (steps < 0).any())

    @cached_property
    def is_label(self) -> bool:
        """Whether it could name groups: text, or whole numbers that are counted off, kept together or so named."""
        if self.kind != "number" or (np.floor(self.values) < self.values).any():
            return self.kind == "text"
        is_counted = np.nanmax(self.values) - np.nanmin(self.values) < MOST_RANGE_PER_CODE * self.count
        return bool(is_counted or _GROUP_NAME.search(self.name) or self._runs == self.count)

    @property
    def _runs(self) -> int:
        return int(np.count_nonzero(np.diff(self.codes))) + 1

    @cached_property
    def is_in_blocks(self) -> bool:
        """Whether rows with one value mostly lie together."""
        return self.is_label and self._runs < min(
            MOST_RUNS_PER_VALUE * self.count, len(self.codes) / FEWEST_ROWS_PER_RUN
        )

    @property
    def is_timely(self) -> bool:
        return names_time(self.name)

    @cached_property
    def is_clock(self) -> bool:
        """Whether the file runs in its order, as a date, a year or a counter. A sorted measurement is no clock."""
        if not self.is_sorted or self.kind == "date":
            return self.is_sorted
        steps = np.abs(np.diff(np.unique(self.values[np.isfinite(self.values)])))
        is_even = np.mean(steps < EVEN_STEP * steps.min()) > EVEN_SHARE
        return self.count >= FEWEST_TIMES and bool(is_even or self.is_timely)


def columns_of_interest(sample: Sample) -> list[SampledColumn]:
    """The columns chosen for errors, then dates and text, then the rest. Never the response."""
    spec, data = sample.whole.spec, sample.whole.design.data
    named = data.dtypes[~data.columns.duplicated(keep=False)].items()
    is_numeric = {str(name): dtype.kind not in "MO" for name, dtype in named if dtype.kind != "c"}
    chosen = [name for name in (spec.cluster, spec.time) if name is not None]
    names = dict.fromkeys([*chosen, *sorted(is_numeric, key=is_numeric.__getitem__)])
    found = [_column(sample, name) for name in list(names)[:MOST_COLUMNS] if name != spec.response.column]
    return [column for column in found if np.isnan(column.values).mean() <= MOST_BLANKS]


def _column(sample: Sample, name: str) -> SampledColumn:
    series = sample.column(name)
    if (kind := kind_of(series)) != "text":
        values = numbers_of(series).astype(np.float64, copy=False)
        return SampledColumn(name, kind, np.where(np.isfinite(values), values, np.nan))
    try:
        codes = codes_of(series)[0]
    except TypeError:  # Cells that hold lists, say, in a column that the model does not use.
        codes = np.full(len(series), -1)
    return SampledColumn(name, kind, np.where(codes < 0, np.nan, codes))
