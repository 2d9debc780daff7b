"""Whether one model is a special case of another, judged by what their columns span, and the test between them."""

from dataclasses import dataclass

import numpy as np

from regression.analysis.compare.held_out import weights_at
from regression.models.fit import Fit
from regression.models.hypotheses import wald_statistic
from regression.models.inference import joint_p_value
from regression.models.logit import LogitFit
from regression.models.ols import OlsFit
from regression.numerics.arrays import Array

OUTSIDE_SPAN = 1e-8  # As a share of a vector's length.


@dataclass(frozen=True)
class NestedTest:
    test: str
    df: int
    statistic: float
    p_value: float


def nested_test(smaller: Fit, larger: Fit, order: Array) -> NestedTest | None:
    """None unless `larger` can give every fit that `smaller` can, and more.

    Both use the same rows; `order` has the position in `smaller` of each of `larger`'s.
    """
    df = larger.span.rank - smaller.span.rank
    if df <= 0 or not _is_within(smaller, larger, order):
        return None
    df_residual = larger.uncertainty.df
    if larger.spec.is_robust or larger.spec.firth or smaller.spec.firth:
        name, chi_squared = "Wald", wald_statistic(larger, _constraints(smaller, larger, order, df))
    elif isinstance(larger, OlsFit) and isinstance(smaller, OlsFit):
        name, ratio = "F", smaller.rse / (larger.rse or np.nan)
        chi_squared = max(ratio**2 * smaller.df_residual - larger.df_residual, 0.0)
    else:
        name = "likelihood ratio"
        chi_squared = max(2 * (larger.statistics.log_likelihood - smaller.statistics.log_likelihood), 0.0)
    statistic = chi_squared if np.isinf(df_residual) else chi_squared / df
    return NestedTest(name, df, statistic, joint_p_value(chi_squared, df, df_residual))


def _is_within(smaller: Fit, larger: Fit, order: Array) -> bool:
    """A random mix of the smaller model's columns lies in the larger's span only if all of them do."""
    if smaller.spec.response.transform != larger.spec.response.transform:
        return False
    if not np.allclose(weights_at(smaller.design, order), weights_at(larger.design, np.arange(len(order)))):
        return False
    mix = _random_mix(smaller, np.random.default_rng(0))[order]
    return bool(np.linalg.norm(_outside(larger, mix)) <= OUTSIDE_SPAN * np.linalg.norm(mix))


def _constraints(smaller: Fit, larger: Fit, order: Array, count: int) -> Array:
    """Rows that are zero, times the larger model's coefficients, just when its fit is one the smaller could give."""
    generator, weights, back = np.random.default_rng(0), _working_weights(smaller), order.argsort()
    extras = (weights * _outside(smaller, _random_mix(larger, generator)[back]) for _ in range(count))
    return np.array([larger.design.matrix.transposed_times(extra[order]) for extra in extras])


def _random_mix(fit: Fit, generator: np.random.Generator) -> Array:
    return fit.design.matrix.times(fit.span.root @ generator.normal(size=fit.span.rank))


def _outside(fit: Fit, values: Array) -> Array:
    """What the fit's columns leave of `values`. Repeating the projection clears the first one's rounding."""
    matrix, root, weights = fit.design.matrix, fit.span.root, _working_weights(fit)
    for _ in range(3):
        values = values - matrix.times(root @ (matrix.transposed_times(weights * values) @ root))
    return values


def _working_weights(fit: Fit) -> Array | float:
    """The W of the X'WX that fit.span inverts."""
    if isinstance(fit, LogitFit):
        return np.asarray(fit.probabilities * (1 - fit.probabilities))
    return 1.0 if fit.design.weights is None else fit.design.weights
