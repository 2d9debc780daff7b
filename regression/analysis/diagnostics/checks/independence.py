"""Do rows that are next to each other, close in time or in one group miss alike?"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from regression.analysis.diagnostics.checks.check import SEVERITY, Check, Verdict, judge
from regression.analysis.diagnostics.checks.groups import compare_groups
from regression.analysis.diagnostics.checks.linearity import net_of_shape, shape_of
from regression.analysis.diagnostics.checks.neighbours import neighbour_correlation
from regression.analysis.diagnostics.checks.sample import SAMPLE_ROWS, Sample, robust_spread
from regression.analysis.diagnostics.checks.structure import FEWEST_GROUPS, SampledColumn, columns_of_interest
from regression.analysis.diagnostics.evidence import Evidence
from regression.analysis.diagnostics.rule import Reads, Rule, Urgency
from regression.design import edit
from regression.design.columns import codes_of, column_in, numbers_of
from regression.design.edit import Edit
from regression.models.fit import Fit
from regression.models.robust import FEW_CLUSTERS
from regression.numerics.arrays import Array

CAUTION, PROBLEM = 0.1, 0.3
# Large groups make even a small correlation matter: errors are too small by the root of 1 + (size - 1) x correlation.
SMALLEST_HARMFUL, HARMFUL_INFLATION = 0.08, 2.0
BEYOND_NEWEY_WEST = 0.85
MOST_DATES = 2
GROUP_CAUTION = SMALLEST_HARMFUL / 2
ENOUGH_REPEATS = 500  # Rows that repeat a group, or half of all the rows if that is fewer.
TAMED_SPREADS, TAMED_QUANTILE = 4, 0.995  # Misses are cut back to whichever is larger.
CANCELLING = 1.5  # Times the coefficients for each row: the negative correlation that fitting alone can leave.
NEIGHBOUR_REACH = 2  # Rows are still neighbours with one left out between them.
SORTED_BANDS = 20
LEFT_BY_SORTING = 0.75  # Of the correlation: with less left inside its bands, a column explains the pattern.
MOST_STEPS_BACK = 0.27  # The share of steps against the trend, in a response that is sorted within groups.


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


def _check_independence(sample: Sample, residuals: Array) -> Independence:
    residuals, columns = _tamed(residuals), columns_of_interest(sample)
    dates = [c for c in columns if (c.kind == "date" or c.name == sample.whole.spec.time) and not c.is_sorted]
    labels = [c for c in columns if c.is_label and c.name not in sample.fit.spec.predictors and not c.is_timely]
    found = [
        *(check for column in labels if (check := _in_groups(sample, residuals, column, columns, len(labels)))),
        *(_in_time(sample, residuals, column) for column in dates[:MOST_DATES]),
        _in_file_order(sample, residuals, columns),
    ]
    allowed = [check for check in found if check.handled]
    worst = max(found, key=lambda check: (SEVERITY[check.verdict], check.pattern == "groups", abs(check.correlation)))
    if worst.verdict == "ok":
        return allowed[0] if allowed else found[-1]
    # Errors allow for one pattern at a time, and the stronger one is already chosen.
    is_lesser = any(abs(check.correlation) >= abs(worst.correlation) for check in allowed)
    return replace(worst, verdict="caution") if is_lesser else worst


def _tamed(residuals: Array) -> Array:
    """One huge miss would drown any pattern in the rest."""
    limit = max(TAMED_SPREADS * robust_spread(residuals), float(np.quantile(np.abs(residuals), TAMED_QUANTILE)))
    tamed = np.clip(residuals, -limit, limit)
    return np.asarray(tamed - tamed.mean())


def _serial(sample: Sample, residuals: Array, pairs: Array | slice) -> Independence:
    correlation, p_value = neighbour_correlation(residuals[:-1][pairs], residuals[1:][pairs])
    # Fitting makes residuals cancel: two rows with a level to themselves always miss in opposite ways.
    size = max(correlation, -correlation - CANCELLING * sample.fit.rank / sample.fit.design.n)
    verdict = judge(size, p_value, CAUTION, PROBLEM)
    return Independence(verdict=verdict, pattern="order", correlation=correlation, p_value=p_value)


def _allowed_for(check: Independence) -> Independence:
    return check if check.verdict == "ok" else replace(check, verdict="ok", handled=True)


def _under_newey_west(check: Independence) -> Independence:
    allowed = _allowed_for(check)
    return replace(allowed, verdict="caution") if allowed.handled and check.correlation > BEYOND_NEWEY_WEST else allowed


def _in_file_order(sample: Sample, residuals: Array, columns: list[SampledColumn]) -> Independence:
    spec, pairs = sample.whole.spec, _are_neighbours(sample)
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
    sample: Sample, residuals: Array, pairs: Array, check: Independence, columns: list[SampledColumn]
) -> Independence:
    """Neighbours may be alike because they share a group, or a value of a column that the model lacks."""
    for column in columns:
        if column.name in sample.fit.design.numbers or (column.is_clock and not column.is_in_blocks):
            continue
        if column.is_in_blocks and column.count >= FEWEST_GROUPS and not (column.is_sorted and column.is_timely):
            return replace(check, pattern="groups", column=column.name, groups=column.count)
        if column.name not in sample.fit.spec.predictors and (column.is_in_blocks or column.is_sorted):
            bands = column.codes * min(column.count, SORTED_BANDS) // column.count
            within = _serial(sample, residuals - compare_groups(residuals, bands).means[bands], pairs)
            if within.verdict != "problem" and within.correlation < LEFT_BY_SORTING * check.correlation:
                return replace(check, verdict="caution", pattern="sorted", column=column.name)
    return check


def _in_time(sample: Sample, residuals: Array, time: SampledColumn) -> Independence:
    """For a file that is not in the order of this column."""
    fit, times = sample.whole, time.values
    if _is_thin(sample) and time.count > len(times) / 2:
        # Neighbours in time are lost in a sample of rows, so take a stretch of time instead.
        times = numbers_of(column_in(fit.design.data, time.name))[fit.design.rows]
        low, high = np.nanquantile(time.values, 0.5 + np.array([-0.5, 0.5]) * SAMPLE_ROWS / fit.design.n)
        stretch = np.flatnonzero((times >= low) & (times <= high))
        times, residuals = times[stretch], _tamed(fit.pearson_residuals[stretch])
    # Ties are shuffled, since the file's own order may be that of the response.
    shuffled = np.random.default_rng(0).permutation(len(times))
    order = shuffled[np.argsort(times[shuffled], kind="stable")]
    pairs: Array | slice = slice(None)
    if fit.spec.cluster == time.name and times is time.values:
        pairs = np.diff(time.codes[order]) != 0  # Clustered errors already allow for rows at one time.
    check = _serial(sample, residuals[order], pairs)
    check = replace(check, column=time.name)
    return _under_newey_west(check) if fit.spec.errors == "newey-west" and fit.spec.time == time.name else check


def _in_groups(
    sample: Sample, residuals: Array, column: SampledColumn, columns: list[SampledColumn], tried: int
) -> Independence | None:
    n, spec = len(residuals), sample.whole.spec
    if column.count < FEWEST_GROUPS or n - column.count < min(n / 2, ENOUGH_REPEATS):
        return None
    codes, design = column.codes, sample.whole.design
    if _is_thin(sample) and column.is_in_blocks and _is_sorted_by_response(sample):
        # A run of sampled rows would hold only the low or the high end of its group.
        residuals = _tamed(sample.whole.pearson_residuals)
        codes = codes_of(column_in(design.data, column.name))[0][design.rows].astype(np.intp) + 1
    groups = compare_groups(residuals, codes)
    correlation, p_value = groups.correlation, min(groups.p_value * tried, 1.0)
    inflation = 1 + (design.n / np.count_nonzero(groups.counts) - 1) * correlation
    problem = SMALLEST_HARMFUL if inflation >= HARMFUL_INFLATION else PROBLEM
    verdict: Verdict = judge(correlation, p_value, GROUP_CAUTION, problem)
    could_be_measured = column.kind == "number" and column.name != spec.cluster
    if verdict == "ok" or (could_be_measured and _is_smooth(groups.means[groups.counts > 0])):
        return None
    check = Independence(
        verdict=verdict,
        pattern="groups",
        column=column.name,
        correlation=correlation,
        p_value=p_value,
        groups=column.count,
    )
    if any(other.name == spec.cluster and _is_nested(column, other) for other in columns):
        return _allowed_for(replace(check, column=spec.cluster))
    return check


def _is_nested(inner: SampledColumn, outer: SampledColumn) -> bool:
    return len(np.unique(inner.codes * outer.count + outer.codes)) == inner.count


def _is_thin(sample: Sample) -> bool:
    """Whether it holds under half of the rows."""
    return len(sample.positions) < sample.whole.design.n / 2


def _are_neighbours(sample: Sample) -> Array:
    """For each row but the last, whether the next one is near it in the file."""
    return np.diff(sample.positions) <= NEIGHBOUR_REACH


def _is_sorted_by_response(sample: Sample) -> bool:
    """Also when it is sorted within groups."""
    steps = np.diff(sample.fit.design.y)[_are_neighbours(sample)]
    rises, falls = np.count_nonzero(steps > 0), np.count_nonzero(steps < 0)
    return bool(min(rises, falls) <= MOST_STEPS_BACK * (rises + falls))


def _is_smooth(means: Array) -> bool:
    """Means that follow the value show a measurement that the model lacks, such as age, rather than labels."""
    return bool(np.mean(np.diff(means) ** 2) < np.var(means))


def _measure(evidence: Evidence) -> Independence:
    check = net_of_shape(evidence, _check_independence)
    if check.cause:
        # What is left once the shape is mended may have quite another source.
        left = _check_independence(evidence.sample, shape_of(evidence).mended)
        if left.verdict != "ok":
            return left
    return check


def _remedies(fit: Fit, check: Independence) -> Iterator[Edit]:
    spec, name = fit.spec, check.column
    if check.pattern == "order":
        if not check.handled:
            yield edit.allow_for_order(spec, name)
    elif name is not None:
        if check.pattern == "groups":
            yield edit.allow_for_groups(spec, name)
        if name not in spec.predictors and (check.pattern == "sorted" or check.groups < FEW_CLUSTERS):
            yield edit.add_predictor(spec, name, fit.design.data, as_categories=check.groups > 0)


RULE = Rule(reads=Reads.SAMPLE, measure=_measure, urgency=Urgency.DEPENDENCE, remedies=_remedies)
