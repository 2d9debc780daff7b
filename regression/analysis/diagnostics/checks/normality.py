"""Are the misses far enough from a bell curve to spoil the ranges given for single cases?"""

from dataclasses import dataclass

import numpy as np
from scipy import special

from regression.analysis.diagnostics.checks.check import Check, judge
from regression.numerics.arrays import Array

CAUTION, PROBLEM = 0.015, 0.045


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
    if n < 5 or not centred.any():
        return Normality(verdict="ok", misfit=0.0, p_value=1.0, skewness=0.0, kurtosis=0.0)
    expected = normal_scores(np.arange(n), n)
    misfit = max(float(1 - (centred @ expected) ** 2 / (centred @ centred) / (expected @ expected)), 1e-12)
    # Royston's approximation: log(1 - W') is close to normal.
    u = np.log(min(n, 5_000))
    mean, deviation = 1.0521 * (np.log(u) - u) - 1.2725, 1.0308 - 0.26758 * (np.log(u) + 2 / u)
    p_value = float(special.ndtr((mean - np.log(misfit)) / deviation))
    skewness, kurtosis = shape(residuals)
    # Short, even tails only make the ranges a little generous.
    is_benign = kurtosis < 0 and abs(skewness) < 0.5
    verdict = judge(misfit / (2.5 if is_benign else 1), p_value, CAUTION, PROBLEM)
    return Normality(verdict=verdict, misfit=misfit, p_value=p_value, skewness=skewness, kurtosis=kurtosis)


def normal_scores(ranks: Array, count: int) -> Array:
    """Where the value of each rank, from 0, is expected in a normal sample (Blom)."""
    return np.asarray(special.ndtri((ranks + 0.625) / (count + 0.25)))


def shape(values: Array) -> tuple[float, float]:
    """Skewness and excess kurtosis."""
    centred = values - values.mean()
    squares = centred**2
    variance = squares.mean()
    return float(squares @ centred / len(values) / variance**1.5), float(
        squares @ squares / len(values) / variance**2 - 3
    )
