"""Do rows that are next to each other, close in time or in one group miss alike?"""

from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
from scipy import special

from regression.analysis.diagnostics.checks.check import SEVERITY, Check, Verdict, judge
from regression.analysis.diagnostics.checks.groups import compare_groups
from regression.analysis.diagnostics.checks.sample import SAMPLE_ROWS, Sample, robust_spread
from regression.analysis.diagnostics.checks.structure import FEWEST_GROUPS, Column, columns_of_interest
from regression.design.columns import codes_of, column_in, numbers_of
from regression.numerics.arrays import Array

CAUTION, PROBLEM = 0.1, 0.3
# Large groups make even a small correlation matter: errors are too small by the root of 1 + (size - 1) x correlation.
SMALLEST_HARMFUL, HARMFUL_INFLATION = 0.08, 2.0
BEYOND_NEWEY_WEST = 0.85
MOST_DATES = 2


@dataclass(frozen=True, eq=False, kw_only=True)
class Independence(Check):
    # "sorted": the file is sorted by `column`, which the model lacks. "response": it is sorted by the response.
    pattern: Literal["order", "groups", "sorted", "response"]
    column: str | None = None  # With "order", None is the order of the file.
    correlation: float = 0.0  # Between neighbours, or within a group.
    p_value: float = 1.0
    groups: int = 0

    @property
    def size(self) -> float:
        return abs(self.correlation)


def check_independence(sample: Sample, residuals: Array) -> Independence:
    residuals, columns = _tamed(residuals), columns_of_interest(sample)
    dates = [c for c in columns if (c.kind == "date" or c.name == sample.whole.spec.time) and not c.is_sorted]
    labels = [c for c in columns if c.is_label and c.name not in sample.fit.spec.predictors and not c.is_timely]
    found = [
        *(check for column in labels if (check := _in_groups(sample, residuals, column, columns, len(labels)))),
        *(_in_time(sample, residuals, column, columns) for column in dates[:MOST_DATES]),
        _in_file_order(sample, residuals, columns),
    ]
    allowed = [check for check in found if check.handled]
    worst = max(found, key=lambda check: (SEVERITY[check.verdict], check.pattern == "groups", abs(check.correlation)))
    if worst.verdict == "ok":
        return allowed[0] if allowed else found[-1]
    # Errors allow for one pattern at a time, and the stronger one is already chosen.
    is_lesser = any(abs(check.correlation) >= abs(worst.correlation) for check in allowed)
    return replace(worst, verdict="caution") if is_lesser else worst


def neighbour_correlation(first: Array, second: Array) -> tuple[float, float]:
    """The correlation about zero, and a p-value that holds under unequal spread."""
    products = first * second
    if not products.any():
        return 0.0, 1.0
    correlation = products.sum() / (np.sqrt(first @ first) * np.sqrt(second @ second))
    return float(correlation), float(2 * special.ndtr(-abs(products.sum()) / np.sqrt(products @ products)))


def _tamed(residuals: Array) -> Array:
    """One huge miss would drown any pattern in the rest."""
    limit = max(4 * robust_spread(residuals), float(np.quantile(np.abs(residuals), 0.995)))
    tamed = np.clip(residuals, -limit, limit)
    return np.asarray(tamed - tamed.mean())


def _serial(sample: Sample, residuals: Array, pairs: Array | slice) -> Independence:
    correlation, p_value = neighbour_correlation(residuals[:-1][pairs], residuals[1:][pairs])
    # Fitting makes residuals cancel: two rows with a level to themselves always miss in opposite ways.
    size = max(correlation, -correlation - 1.5 * sample.fit.rank / sample.fit.design.n)
    verdict = judge(size, p_value, CAUTION, PROBLEM)
    return Independence(verdict=verdict, pattern="order", correlation=correlation, p_value=p_value)


def _allowed_for(check: Independence) -> Independence:
    return check if check.verdict == "ok" else replace(check, verdict="ok", handled=True)


def _under_newey_west(check: Independence) -> Independence:
    allowed = _allowed_for(check)
    return replace(allowed, verdict="caution") if allowed.handled and check.correlation > BEYOND_NEWEY_WEST else allowed


def _in_file_order(sample: Sample, residuals: Array, columns: list[Column]) -> Independence:
    spec, pairs = sample.whole.spec, np.diff(sample.positions) <= 2
    check = _serial(sample, residuals, pairs)
    if check.verdict == "ok":
        return check
    clocks = sorted((column for column in columns if column.is_clock), key=lambda column: column.kind != "date")
    # A counter proves nothing: it may have been added after the sort.
    timed = [clock for clock in clocks if clock.kind == "date" or clock.name in (*spec.predictors, spec.time)]
    if not timed and _is_sorted_by_response(sample):
        return Independence(verdict="ok", pattern="response")
    if cluster := next((column for column in columns if column.name == spec.cluster), None):
        across = _serial(sample, residuals, pairs & (np.diff(cluster.codes) != 0))
        if across.verdict == "ok":
            return _allowed_for(replace(check, pattern="groups", column=cluster.name, groups=cluster.count))
    check = replace(check, column=next((clock.name for clock in timed), None))
    if spec.errors == "newey-west" and spec.time in (None, *(column.name for column in columns if column.is_sorted)):
        return _under_newey_west(check)
    return check if timed else _explained_by_sorting(sample, residuals, pairs, check, columns)


def _explained_by_sorting(
    sample: Sample, residuals: Array, pairs: Array, check: Independence, columns: list[Column]
) -> Independence:
    """Neighbours may be alike because they share a group, or a value of a column that the model lacks."""
    for column in columns:
        if column.name in sample.fit.design.numbers or (column.is_clock and not column.is_in_blocks):
            continue
        if column.is_in_blocks and column.count >= FEWEST_GROUPS and not (column.is_sorted and column.is_timely):
            return replace(check, pattern="groups", column=column.name, groups=column.count)
        if column.name not in sample.fit.spec.predictors and (column.is_in_blocks or column.is_sorted):
            bands = column.codes * min(column.count, 20) // column.count
            within = _serial(sample, residuals - compare_groups(residuals, bands).means[bands], pairs)
            if within.verdict != "problem" and within.correlation < 0.75 * check.correlation:
                return replace(check, verdict="caution", pattern="sorted", column=column.name)
    return check


def _in_time(sample: Sample, residuals: Array, time: Column, columns: list[Column]) -> Independence:
    """For a file that is not in the order of this column."""
    fit, times = sample.whole, time.values
    if fit.design.n > 2 * len(times) and time.count > len(times) / 2:
        # Neighbours in time are lost in a sample of rows, so take a stretch of time instead.
        times = numbers_of(column_in(fit.design.data, time.name))[fit.design.rows]
        low, high = np.nanquantile(time.values, 0.5 + np.array([-0.5, 0.5]) * SAMPLE_ROWS / fit.design.n)
        stretch = np.flatnonzero((times >= low) & (times <= high))
        times, residuals = times[stretch], _tamed(fit.pearson_residuals[stretch])
    # Ties are shuffled, since the file's own order may be that of the response.
    shuffled = np.random.default_rng(0).permutation(len(times))
    order = shuffled[np.argsort(times[shuffled], kind="stable")]
    clusters = [c.codes[order] for c in columns if c.name == fit.spec.cluster == time.name and times is time.values]
    check = _serial(sample, residuals[order], np.diff(clusters[0]) != 0 if clusters else slice(None))
    check = replace(check, column=time.name)
    return _under_newey_west(check) if fit.spec.errors == "newey-west" and fit.spec.time == time.name else check


def _in_groups(
    sample: Sample, residuals: Array, column: Column, columns: list[Column], tried: int
) -> Independence | None:
    n, spec = len(residuals), sample.whole.spec
    if column.count < FEWEST_GROUPS or n - column.count < min(n / 2, 500):
        return None
    codes, design = column.codes, sample.whole.design
    if design.n > 2 * n and column.is_in_blocks and _is_sorted_by_response(sample):
        # A run of sampled rows would hold only the low or the high end of its group.
        residuals = _tamed(sample.whole.pearson_residuals)
        codes = codes_of(column_in(design.data, column.name))[0][design.rows].astype(np.intp) + 1
    groups = compare_groups(residuals, codes)
    correlation, p_value = groups.correlation, min(groups.p_value * tried, 1.0)
    inflation = 1 + (design.n / np.count_nonzero(groups.counts) - 1) * correlation
    problem = SMALLEST_HARMFUL if inflation >= HARMFUL_INFLATION else PROBLEM
    verdict: Verdict = judge(correlation, p_value, SMALLEST_HARMFUL / 2, problem)
    if verdict == "ok" or (
        column.name != spec.cluster and column.kind == "number" and _is_smooth(groups.means[groups.counts > 0])
    ):
        return None
    check = Independence(
        verdict=verdict,
        pattern="groups",
        column=column.name,
        correlation=correlation,
        p_value=p_value,
        groups=column.count,
    )
    clusters = [other for other in columns if other.name == spec.cluster]
    is_nested = clusters and len(np.unique(column.codes * clusters[0].count + clusters[0].codes)) == column.count
    return _allowed_for(replace(check, column=spec.cluster)) if is_nested else check


def _is_sorted_by_response(sample: Sample) -> bool:
    """Also when it is sorted within groups."""
    steps = np.diff(sample.fit.design.y)[np.diff(sample.positions) <= 2]
    rises, falls = np.count_nonzero(steps > 0), np.count_nonzero(steps < 0)
    return bool(min(rises, falls) <= 0.27 * (rises + falls))


def _is_smooth(means: Array) -> bool:
    """Means that follow the value show a measurement that the model lacks, such as age, rather than labels."""
    return bool(np.mean(np.diff(means) ** 2) < np.var(means))
