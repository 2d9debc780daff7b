"""A funnel, groups and drift can each mimic a curve. This tests a shape against all of them."""

from dataclasses import dataclass

import numpy as np
from scipy.linalg import solve_banded

from regression.analysis.diagnostics.checks.columns import SampledColumn
from regression.analysis.diagnostics.checks.drift import by_moment, neighbour_correlation
from regression.analysis.diagnostics.checks.grouping import fitted_differences
from regression.analysis.diagnostics.checks.sample import Sample
from regression.analysis.diagnostics.checks.spread import fit_spread
from regression.models.inference import joint_p_value
from regression.numerics.arrays import Array

LEAST_VARIANCE = 1e-100
MOST_DRIFT = 0.995


@dataclass(frozen=True, eq=False)
class Gain:
    """What a candidate takes from the residuals."""

    basis: Array  # (df, n), orthonormal
    values: Array  # (n,)
    left: Array  # The residuals once it, and whatever else was found, is allowed for.
    df_left: float

    @property
    def direction(self) -> Array:
        return np.asarray(self.values / max(float(np.linalg.norm(self.values)), LEAST_VARIANCE))

    @property
    def variance(self) -> float:
        return max(float(self.left @ self.left) / self.df_left, LEAST_VARIANCE)

    def p_value(self, variance: float, df: float) -> float:
        """Scheffé's test, given the variance of the noise along the gain."""
        return joint_p_value(float(self.values @ self.values) / max(variance, LEAST_VARIANCE), len(self.basis), df)


def against_spread(sample: Sample, gain: Gain) -> float:
    """The misses may be widest just where the curve would bend."""
    squares, left, n = gain.direction**2, gain.left, len(gain.left)
    variance = float(squares @ left**2) * n / gain.df_left
    if not sample.fit.family.estimates_spread:
        return gain.p_value(max(variance, 1.0), np.inf)
    if spread := fit_spread(sample.fit.design, np.arange(n), sample.linear, left):
        usual = float(np.sum((left / spread.relative) ** 2)) / gain.df_left
        variance = max(variance, usual * float(squares @ spread.relative**2))
    return gain.p_value(max(variance, gain.variance), gain.df_left)


def against_groups(sample: Sample, gain: Gain, column: SampledColumn) -> float:
    """A curve through the means of groups has only as many points as there are groups."""
    fitted = fitted_differences(sample, column) + sum(np.sum(by_moment(b, column.codes) ** 2) for b in gain.basis)
    means, df = by_moment(gain.left, column.codes), max(column.count - fitted, 1.0)
    share = float(np.sum(by_moment(gain.direction, column.codes) ** 2))
    return _pooled(gain, share, share * float(means @ means) / df, df)


def against_drift(gain: Gain, clock: SampledColumn | None) -> float:
    """Misses that drift trace slow curves of their own. None is the order of the file."""
    moments = np.arange(len(gain.left)) if clock is None else clock.codes
    series, along = by_moment(gain.left, moments), by_moment(gain.direction, moments)
    correlation = neighbour_correlation(series[:-1], series[1:])[0]
    carried = _carried(along, correlation)
    df = float(len(series) - 1)
    if carried > along @ along:
        # Fitting a slow shape hides part of the drift, and what is left is itself hard to measure.
        correlation += (1 + correlation) * (2 + min(len(gain.basis), 2)) / len(series)
        correlation = min(correlation, MOST_DRIFT)
        carried, df = _carried(along, correlation), df * (1 - correlation) / (1 + correlation)
    variance = float(series @ series) / max(len(series) * gain.df_left / len(gain.left), 1.0)
    return _pooled(gain, float(along @ along), carried * variance, max(df, 1.0))


def _carried(along: Array, correlation: float) -> float:
    """The variance of along @ noise, if each moment's noise carries this share over to the next."""
    bands = np.array([np.ones(len(along)), np.full(len(along), -correlation)])
    return float(2 * along @ solve_banded((1, 0), bands, along) - along @ along)


def _pooled(gain: Gain, share: float, between: float, df_between: float) -> float:
    """`share` of the gain lies between units, where it meets the variance `between`. The df are Satterthwaite's."""
    within = max(1 - share, 0.0) * gain.variance
    variance = max(between + within, LEAST_VARIANCE)
    inverse_df = (between / variance) ** 2 / df_between + (within / variance) ** 2 / gain.df_left
    return gain.p_value(variance, 1 / max(inverse_df, LEAST_VARIANCE))
