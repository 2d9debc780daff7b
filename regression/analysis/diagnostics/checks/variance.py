"""Are the misses much larger in some rows than in others?"""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from regression.analysis.diagnostics.checks.check import SEVERITY, Check, judge
from regression.analysis.diagnostics.checks.groups import compare_groups
from regression.analysis.diagnostics.checks.independence import net_of_patterns
from regression.analysis.diagnostics.checks.sample import Sample, sorted_few, standardised
from regression.analysis.diagnostics.evidence import Evidence
from regression.analysis.diagnostics.rule import Reads, Rule, Urgency
from regression.analysis.diagnostics.shapes import response_scales
from regression.design import edit
from regression.design.edit import Edit
from regression.models.fit import Fit
from regression.numerics.arrays import Array

CAUTION, PROBLEM = 0.12, 0.22
SMALLEST_GROUP = 8
FITTED_PREFERENCE = 0.9  # The fitted values only stand in for predictors, so one that does as well is named instead.
MOST_RATIO = 1e6  # Of two spreads, since a group may be fitted exactly.
SAME_VALUE = 1e-9  # In standard deviations.
WIDTH_DECIMALS = 6  # Gaps that agree to these differ only by rounding.


@dataclass(frozen=True)
class _Banding:
    rows_each: int
    fewest: int
    most: int

    def count(self, rows: int) -> int:
        return min(max(rows // self.rows_each, self.fewest), self.most)


_FOR_TESTING = _Banding(rows_each=40, fewest=3, most=8)
_FOR_EVENING = _Banding(rows_each=25, fewest=2, most=100)


@dataclass(frozen=True, eq=False, kw_only=True)
class Variance(Check):
    along: str | None = None  # The column along which the spread changes most; None is the fitted values.
    unevenness: float = 0.0  # The standard deviation of the groups' spreads, as a share of their mean.
    ratio: float = 1.0  # The widest group's spread over the narrowest's.
    p_value: float = 1.0  # Of Levene's test, after allowing for the number of columns tried.

    @property
    def size(self) -> float:
        return self.unevenness


def evened_out(sample: Sample, residuals: Array) -> Array | None:
    """Standardised, and divided by the spread of their own band. None if the spread is even already."""
    residuals = sample.standardise(residuals)
    sizes = np.abs(residuals)
    worst = _most_uneven(sample, sizes)
    is_declared = sample.whole.spec.is_robust and worst.unevenness >= CAUTION
    if worst.verdict == "ok" and not is_declared:
        return None
    groups = next(groups for along, groups in _groupings(sample, _FOR_EVENING) if along == worst.along)
    spreads = np.maximum(compare_groups(sizes, groups).means, sizes.mean() / MOST_RATIO)
    return np.asarray(residuals / spreads[groups])


def _check_variance(sample: Sample, residuals: Array) -> Variance:
    check = _most_uneven(sample, np.abs(sample.standardise(residuals)))
    if check.verdict != "ok" and sample.whole.spec.is_robust:
        return replace(check, verdict="ok", handled=True)
    return check


def _most_uneven(sample: Sample, sizes: Array) -> Variance:
    found = [(compare_groups(sizes, groups), along) for along, groups in _groupings(sample, _FOR_TESTING)]
    if not found or not sizes.any():
        return Variance(verdict="ok")
    checks = []
    for compared, along in found:
        unevenness, p_value = compared.between**0.5 / sizes.mean(), min(compared.p_value * len(found), 1.0)
        spreads = compared.means[compared.counts >= min(SMALLEST_GROUP, np.sort(compared.counts)[-2:].min() or 1)]
        widest = spreads.max()
        ratio = float(widest / max(spreads.min(), widest / MOST_RATIO)) if widest else 0.0
        verdict = judge(unevenness, p_value, CAUTION, PROBLEM)
        checks.append(Variance(verdict=verdict, along=along, unevenness=unevenness, ratio=ratio, p_value=p_value))
    return max(checks, key=_merit)


def _merit(check: Variance) -> tuple[int, float]:
    preference = FITTED_PREFERENCE if check.along is None else 1
    return SEVERITY[check.verdict], check.unevenness * preference


def _groupings(sample: Sample, banding: _Banding) -> Iterator[tuple[str | None, Array]]:
    """Each way to group the judged rows, under its column. None is the fitted values."""
    design, judged = sample.fit.design, sample.is_judged
    bands = banding.count(int(np.count_nonzero(judged)))
    numbers: dict[str | None, Array] = {None: standardised(sample.linear)}
    numbers.update(sample.numbers.items())
    if design.weights is not None:
        numbers.setdefault(design.spec.weights, standardised(design.weights))
    for name, values in numbers.items():
        if values.any():
            yield name, _bands(values[judged], bands)
    for name in design.levels:
        codes = design.codes(name)[judged]
        # The residuals of a tiny level mirror each other, which would look like a spread of its own.
        yield name, np.where(np.bincount(codes)[codes] < SMALLEST_GROUP, 0, codes.astype(np.intp) + 1)


def _bands(values: Array, count: int) -> Array:
    """Groups of about equal size, in order. Equal values stay together, even if rounding has parted them."""
    ordered = sorted_few(values)
    gaps = np.flatnonzero(np.diff(ordered) > SAME_VALUE) + 1
    cuts = np.unique([cut for k in range(1, count) for cut in _best_cuts(ordered, gaps, k, count)]).astype(np.intp)
    return np.searchsorted((ordered[cuts - 1] + ordered[cuts]) / 2, values)


def _best_cuts(ordered: Array, gaps: Array, k: int, count: int) -> list[int]:
    """The gap that best ends band k of `count`, or both if nothing tells two apart. A gap is the rows below it.

    No rule here may prefer the lower or the upper side, or x and -x would get different verdicts.
    """
    n = len(ordered)

    def cost(gap: int) -> tuple[int, int, float]:
        from_target, from_middle = abs(gap * count - n * k), abs(2 * gap - n)
        return from_target, from_middle, -round(ordered[gap] - ordered[gap - 1], WIDTH_DECIMALS)

    above = int(np.searchsorted(gaps, n * k / count))
    costs = {gap: cost(gap) for gap in gaps[max(above - 1, 0) : above + 1].tolist()}
    return [gap for gap in costs if costs[gap] == min(costs.values())]


def _measure(evidence: Evidence) -> Variance:
    return net_of_patterns(evidence, _check_variance)


def _remedies(fit: Fit, check: Variance) -> Iterator[Edit]:
    yield edit.allow_for_spread(fit.spec)
    yield from response_scales(fit)


RULE = Rule(reads=Reads.SAMPLE, measure=_measure, urgency=Urgency.SPREAD, remedies=_remedies, fewest_rows=30)
