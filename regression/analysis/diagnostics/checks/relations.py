"""Groups and drift are rival accounts of rows that miss alike, so each is judged beside the other."""

from dataclasses import dataclass, replace

import numpy as np

from regression.analysis.diagnostics.checks.columns import SampledColumn
from regression.analysis.diagnostics.checks.drift import Drift, drift_along, find_drift, is_known_time
from regression.analysis.diagnostics.checks.grouping import Grouping, find_grouping
from regression.analysis.diagnostics.checks.groups import compare_groups
from regression.analysis.diagnostics.checks.sample import Sample, tamed
from regression.numerics.arrays import Array

MOST_RETURNS = 1.5  # Visits to each group, as time passes, if the groups are stretches of it.


@dataclass(frozen=True, eq=False)
class Relations:
    grouping: Grouping | None
    drift: Drift


def find_relations(sample: Sample, residuals: Array) -> Relations:
    residuals, columns = tamed(residuals), sample.columns
    drift = find_drift(sample, residuals, columns)
    clock = drift.clock
    if drift.verdict == "problem" and clock is not None and is_known_time(sample, clock):
        # Any stretch of a drifting series, such as a month, looks like a group.
        columns_left = [column for column in columns if not _is_drift(sample, residuals, column, clock)]
    else:
        columns_left = columns
    grouping = find_grouping(sample, residuals, columns_left)
    if grouping is None or drift.verdict == "ok":
        return Relations(grouping, drift)
    left = find_drift(sample, within(residuals, grouping.column), columns)
    # Taking out a group's mean makes its rows cancel.
    return Relations(grouping, left if left.correlation > 0 else replace(left, verdict="ok"))


def _is_drift(sample: Sample, residuals: Array, column: SampledColumn, clock: SampledColumn) -> bool:
    if not column.could_name_groups:
        return False
    if column.lies_within(clock):
        return True
    visits = np.count_nonzero(np.diff(column.codes[np.argsort(clock.codes, kind="stable")]))
    if visits > MOST_RETURNS * column.count:
        return False
    left = drift_along(sample, within(residuals, column), clock)
    return left.verdict != "ok" and left.correlation > 0


def within(residuals: Array, column: SampledColumn) -> Array:
    """Less the mean of their group."""
    return np.asarray(residuals - compare_groups(residuals, column.codes).means[column.codes])
