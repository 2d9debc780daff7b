"""Are the misses far enough from a bell curve to spoil the ranges given for single cases?"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from scipy import special

from regression.analysis.diagnostics.checks.check import Check, blamed, judge
from regression.analysis.diagnostics.checks.independence import net_of_patterns
from regression.analysis.diagnostics.checks.sample import Sample
from regression.analysis.diagnostics.checks.variance import evened_out
from regression.analysis.diagnostics.evidence import Evidence
from regression.analysis.diagnostics.rule import Reads, Rule, Urgency
from regression.analysis.diagnostics.shapes import response_scales
from regression.design.edit import Edit
from regression.models.fit import Fit
from regression.numerics.arrays import Array

CAUTION, PROBLEM = 0.015, 0.045
FEWEST_ROWS, MOST_ROWS = 5, 5_000  # Where Royston's approximation holds.
LOPSIDED = 0.5  # Skewness.
BENIGN_DISCOUNT = 2.5
NORMAL_KURTOSIS = 3
LEAST_MISFIT = 1e-12  # Its log is taken.
BLOM = 0.375


@dataclass(frozen=True, eq=False, kw_only=True)
class Normality(Check):
    misfit: float  # One less Shapiro and Francia's W': how far the Q-Q plot is from a line.
    p_value: float
    skewness: float
    kurtosis: float  # Zero for a bell curve.

    @property
    def size(self) -> float:
        return self.misfit


def check_normality(residuals: Array) -> Normality:
    n, centred = len(residuals), np.sort(residuals) - residuals.mean()
    if n < FEWEST_ROWS or not centred.any():
        return Normality(verdict="ok", misfit=0.0, p_value=1.0, skewness=0.0, kurtosis=0.0)
    expected = normal_scores(np.arange(n), n)
    misfit = max(float(1 - (centred @ expected) ** 2 / (centred @ centred) / (expected @ expected)), LEAST_MISFIT)
    p_value = _royston_p_value(misfit, n)
    skewness, kurtosis = shape(residuals)
    # Short, even tails only make the ranges a little generous.
    is_benign = kurtosis < 0 and abs(skewness) < LOPSIDED
    verdict = judge(misfit / BENIGN_DISCOUNT if is_benign else misfit, p_value, CAUTION, PROBLEM)
    return Normality(verdict=verdict, misfit=misfit, p_value=p_value, skewness=skewness, kurtosis=kurtosis)


def normal_scores(ranks: Array, count: int) -> Array:
    """Where the value of each rank, from 0, is expected in a normal sample (Blom)."""
    return np.asarray(special.ndtri((ranks + (1 - BLOM)) / (count + (1 - 2 * BLOM))))


def ranks_at(scores: Array, count: int) -> Array:
    """The inverse of normal_scores, to the nearest rank."""
    return np.asarray(np.round(special.ndtr(scores) * (count + (1 - 2 * BLOM)) - (1 - BLOM)))


def shape(values: Array) -> tuple[float, float]:
    """Skewness and excess kurtosis."""
    centred = values - values.mean()
    squares = centred**2
    variance = squares.mean()
    skewness = squares @ centred / len(values) / variance**1.5
    kurtosis = squares @ squares / len(values) / variance**2 - NORMAL_KURTOSIS
    return float(skewness), float(kurtosis)


def _royston_p_value(misfit: float, n: int) -> float:
    """log(1 - W') is close to normal, with the mean and deviation that Royston fitted."""
    u = np.log(min(n, MOST_ROWS))
    mean = 1.0521 * (np.log(u) - u) - 1.2725
    deviation = 1.0308 - 0.26758 * (np.log(u) + 2 / u)
    return float(special.ndtr((mean - np.log(misfit)) / deviation))


def _net_of_spread(sample: Sample, residuals: Array) -> Normality:
    """Mixing narrow and wide spreads makes long tails."""
    check = check_normality(sample.standardise(residuals))
    if check.verdict != "ok" and (evened := evened_out(sample, residuals)) is not None:
        return blamed(check, check_normality(evened), "variance")
    return check


def _measure(evidence: Evidence) -> Normality:
    return net_of_patterns(evidence, _net_of_spread)


def _remedies(fit: Fit, check: Normality) -> Iterator[Edit]:
    return response_scales(fit)


RULE = Rule(reads=Reads.SAMPLE, measure=_measure, urgency=Urgency.TAILS, remedies=_remedies, fewest_rows=20)
