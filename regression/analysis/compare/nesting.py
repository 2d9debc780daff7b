"""Whether one model is a special case of another, judged by what their columns span, and the test between them."""

from dataclasses import dataclass

import numpy as np

from regression.analysis.compare.held_out import weights_at
from regression.models.fit import Fit
from regression.models.hypotheses import wald_statistic
from regression.models.inference import joint_p_value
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
    df = larger.rank - smaller.rank
    if df <= 0 or not _is_within(smaller, larger, order):
        return None
    df_residual = larger.uncertainty.df
    if larger.uses_wald_tests or smaller.spec.firth:
        name, chi_squared = "Wald", wald_statistic(larger, _nesting_constraints(smaller, larger, order, df))
    else:
        name, chi_squared = larger.test_name, larger.gain_over(smaller)
    statistic = chi_squared if np.isinf(df_residual) else chi_squared / df
    return NestedTest(name, df, statistic, joint_p_value(chi_squared, df, df_residual))


def _is_within(smaller: Fit, larger: Fit, order: Array) -> bool:
    """A random mix of the smaller model's columns lies in the larger's span only if all of them do."""
    if smaller.spec.response.scale != larger.spec.response.scale:
        return False
    if not np.allclose(weights_at(smaller.design, order), weights_at(larger.design, np.arange(len(order)))):
        return False
    mix = smaller.projection.random_mix(np.random.default_rng(0))[order]
    return bool(np.linalg.norm(larger.projection.outside(mix)) <= OUTSIDE_SPAN * np.linalg.norm(mix))


def _nesting_constraints(smaller: Fit, larger: Fit, order: Array, count: int) -> Array:
    """Rows that are zero, times the larger model's coefficients, just when its fit is one the smaller could give."""
    generator, weights, back = np.random.default_rng(0), smaller.working_weights, order.argsort()
    mixes = (larger.projection.random_mix(generator)[back] for _ in range(count))
    extras = (weights * smaller.projection.outside(mix) for mix in mixes)
    return np.array([larger.design.matrix.transposed_times(extra[order]) for extra in extras])
