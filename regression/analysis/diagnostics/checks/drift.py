"""Along which date or counter, if any, do the misses drift?"""

from dataclasses import dataclass

import numpy as np
from scipy import special

from regression.analysis.diagnostics.checks.check import SEVERITY, Verdict, judge
from regression.analysis.diagnostics.checks.columns import SampledColumn
from regression.analysis.diagnostics.checks.sample import SAMPLE_ROWS, Sample, tamed
from regression.design.columns import column_in, numbers_of
from regression.numerics.arrays import Array

CAUTION, PROBLEM = 0.1, 0.3
MOST_CLOCKS = 3
CANCELLING = 1.5  # Times the coefficients for each row: the negative correlation that fitting alone can leave.
NEIGHBOUR_REACH = 2  # Rows are still neighbours with one left out between them.
MOST_STEPS_BACK = 0.27  # The share of steps against the trend, in a response that is sorted within groups.


@dataclass(frozen=True, eq=False)
class Drift:
    clock: SampledColumn | None  # None is the order of the file.
    verdict: Verdict
    correlation: float  # Between one moment and the next.
    p_value: float


def find_drift(sample: Sample, residuals: Array, columns: list[SampledColumn]) -> Drift:
    """The clearest drift. A known time comes before a counter, and a counter before the order of the file."""
    clocks = clocks_among(sample, columns)
    orders: list[SampledColumn | None] = [*clocks]
    if not any(clock.is_sorted and clock.count == len(residuals) for clock in clocks):
        orders.append(None)
    if is_sorted_by_response(sample):
        orders = [clock for clock in clocks if not clock.is_sorted or is_known_time(sample, clock)]
    found = [drift_along(sample, residuals, clock, len(orders)) for clock in orders]
    return max(found, key=lambda drift: SEVERITY[drift.verdict], default=Drift(None, "ok", 0.0, 1.0))


def clocks_among(sample: Sample, columns: list[SampledColumn]) -> list[SampledColumn]:
    """One for each different order, the surest first."""
    spec = sample.whole.spec

    def doubt(clock: SampledColumn) -> tuple[bool, ...]:
        return clock.name != spec.time, clock.kind != "date", not clock.tells_time, clock.name not in spec.predictors

    clocks: list[SampledColumn] = []
    for clock in sorted((column for column in columns if column.is_clock or column.name == spec.time), key=doubt):
        if not any(np.array_equal(clock.codes, other.codes) for other in clocks):
            clocks.append(clock)
    return clocks[:MOST_CLOCKS]


def is_known_time(sample: Sample, clock: SampledColumn) -> bool:
    spec = sample.whole.spec
    return clock.tells_time or clock.name in (*spec.predictors, spec.time)


def drift_along(sample: Sample, residuals: Array, clock: SampledColumn | None, tried: int = 1) -> Drift:
    if clock is None:
        pairs = _are_neighbours(sample)
        correlation, p_value = neighbour_correlation(residuals[:-1][pairs], residuals[1:][pairs])
    else:
        series = by_moment(*_unbroken(sample, residuals, clock))
        correlation, p_value = neighbour_correlation(series[:-1], series[1:])
    # Fitting makes residuals cancel: two rows with a level to themselves always miss in opposite ways.
    size = max(correlation, -correlation - CANCELLING * sample.fit.df_used / sample.fit.design.n)
    return Drift(clock, judge(size, p_value * tried, CAUTION, PROBLEM), correlation, p_value)


def by_moment(values: Array, moments: Array) -> Array:
    """One value for each moment, in order, with the variance of a single row if the rows are unrelated."""
    return np.asarray(np.bincount(moments, values) / np.sqrt(np.bincount(moments)))


def neighbour_correlation(first: Array, second: Array) -> tuple[float, float]:
    """The correlation about zero, and a p-value that holds under unequal spread."""
    products = first * second
    if not products.any():
        return 0.0, 1.0
    correlation = products.sum() / (np.sqrt(first @ first) * np.sqrt(second @ second))
    return float(correlation), float(2 * special.ndtr(-abs(products.sum()) / np.sqrt(products @ products)))


def is_sorted_by_response(sample: Sample) -> bool:
    """Also when it is sorted within groups."""
    steps = np.diff(sample.fit.design.y)[_are_neighbours(sample)]
    rises, falls = np.count_nonzero(steps > 0), np.count_nonzero(steps < 0)
    is_in_runs = rises + falls <= 2 * np.sqrt(len(steps)) and len(np.unique(sample.fit.design.y)) <= 2
    return bool(is_in_runs or min(rises, falls) <= MOST_STEPS_BACK * (rises + falls))


def _unbroken(sample: Sample, residuals: Array, clock: SampledColumn) -> tuple[Array, Array]:
    """Residuals and their moments. Neighbours in time are lost in a thin sample, so a stretch of time replaces it."""
    if clock.is_sorted or not sample.is_thin or clock.count < len(residuals) / 2:
        return residuals, clock.codes
    design = sample.whole.design
    times = numbers_of(column_in(design.data, clock.name))[design.rows]
    low, high = np.nanquantile(clock.values, 0.5 + np.array([-0.5, 0.5]) * SAMPLE_ROWS / design.n)
    stretch = np.flatnonzero((times >= low) & (times <= high))
    return tamed(sample.whole.pearson_residuals[stretch]), np.unique(times[stretch], return_inverse=True)[1]


def _are_neighbours(sample: Sample) -> Array:
    """For each row but the last, whether the next one is near it in the file."""
    return np.diff(sample.positions) <= NEIGHBOUR_REACH
