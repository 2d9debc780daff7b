"""Are the misses much larger in some rows than in others?"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from regression.analysis.diagnostics.checks.check import SEVERITY, Check, judge
from regression.analysis.diagnostics.checks.groups import compare_groups
from regression.analysis.diagnostics.checks.sample import Sample, standardised
from regression.numerics.arrays import Array

CAUTION, PROBLEM = 0.12, 0.22
SMALLEST_GROUP = 8


@dataclass(frozen=True, eq=False, kw_only=True)
class Variance(Check):
    along: str | None = None  # The column along which the spread changes most; None is the fitted values.
    unevenness: float = 0.0  # The standard deviation of the groups' spreads, as a share of their mean.
    ratio: float = 1.0  # The widest group's spread over the narrowest's.
    p_value: float = 1.0  # Of Levene's test, after allowing for the number of columns tried.

    @property
    def size(self) -> float:
        return self.unevenness


def check_variance(sample: Sample, residuals: Array, judged: Array) -> tuple[Variance, Array]:
    """`residuals` are standardised, on the `judged` rows. Also gives them with any uneven spread evened out."""
    sizes = np.abs(residuals)
    found = [(compare_groups(sizes, groups), along) for along, groups in _groupings(sample, judged)]
    if not found or not sizes.any():
        return Variance(verdict="ok"), residuals
    checks = []
    for compared, along in found:
        unevenness, p_value = compared.between**0.5 / sizes.mean(), min(compared.p_value * len(found), 1.0)
        spreads = compared.means[compared.counts >= min(SMALLEST_GROUP, compared.counts.max())]
        ratio = float(spreads.max() / max(spreads.min(), spreads.max() / 1e6, 1e-300))
        verdict = judge(unevenness, p_value, CAUTION, PROBLEM)
        checks.append(Variance(verdict=verdict, along=along, unevenness=unevenness, ratio=ratio, p_value=p_value))
    # The fitted values only stand in for predictors, so a predictor that does as well is the one to name.
    worst = max(checks, key=lambda c: (SEVERITY[c.verdict], c.unevenness * (0.9 if c.along is None else 1)))
    if worst.verdict != "ok" or (sample.whole.spec.is_robust and worst.unevenness >= CAUTION):
        groups = next(groups for along, groups in _groupings(sample, judged, fine=True) if along == worst.along)
        residuals = residuals / np.maximum(compare_groups(sizes, groups).means, 1e-6 * sizes.mean())[groups]
    return worst, residuals


def _groupings(sample: Sample, judged: Array, fine: bool = False) -> Iterator[tuple[str | None, Array]]:
    design, count = sample.fit.design, np.count_nonzero(judged)
    bands = int(np.clip(count // 25, 2, 100) if fine else np.clip(count // 40, 3, 8))
    numbers: dict[str | None, Array] = {None: standardised(sample.linear), **sample.numbers}  # type: ignore[dict-item]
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
    ordered = np.sort(values[:: 1 + len(values) // 2_000])
    edges = ordered[len(ordered) * np.arange(1, count) // count]
    edges = np.where(edges < ordered[-1] - 1e-9, edges + 1e-9, edges - 1e-9)
    return np.asarray((values > edges[:, None]).sum(axis=0, dtype=np.uint8))
