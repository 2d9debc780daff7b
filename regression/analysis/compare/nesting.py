"""Whether one model is a special case of another, judged by what their columns span, and the test between them."""

from dataclasses import dataclass

import numpy as np

from regression.analysis.compare.held_out import weights_at
from regression.design.coding import CodedTerm
from regression.design.spec import Factor
from regression.models.fit import Fit
from regression.models.hypotheses import JointTest, bend_test, wald_test
from regression.models.inference import joint_p_value
from regression.numerics.arrays import Array

OUTSIDE_SPAN = 1e-8  # As a share of a vector's length.


@dataclass(frozen=True)
class NestedTest:
    test: str
    df: float
    statistic: float
    p_value: float


def nested_test(smaller: Fit, larger: Fit, order: Array) -> NestedTest | None:
    """None unless `larger` can give every fit that `smaller` can, and more.

    Both use the same rows; `order` has the position in `smaller` of each of `larger`'s.
    """
    if smaller.is_penalised or larger.is_penalised:
        return _test_of_added_terms(smaller, larger, order)
    df = larger.rank - smaller.rank
    if df <= 0 or not _is_within(smaller, larger, order):
        return None
    df_residual = larger.uncertainty.df
    if larger.uses_wald_tests or smaller.spec.firth:
        return _nested("Wald", wald_test(larger, _nesting_constraints(smaller, larger, order, df)), df_residual)
    gain = larger.gain_over(smaller)
    return _nested(larger.test_name, JointTest(df, gain, joint_p_value(gain, df, df_residual)), df_residual)


def _nested(name: str, test: JointTest, df_residual: float) -> NestedTest:
    statistic = test.chi_squared if np.isinf(df_residual) else test.chi_squared / test.df
    return NestedTest(name, test.df, statistic, test.p_value)


def _test_of_added_terms(smaller: Fit, larger: Fit, order: Array) -> NestedTest | None:
    """A penalised model spans more than it uses, so it is nested only where its terms are among the other's.

    A straight line counts as being among them if the other has its curve.
    """
    own = {frozenset(term.factors) for term in smaller.design.terms}
    added = [term for term in larger.design.terms if frozenset(term.factors) not in own]
    lacking = own - {frozenset(term.factors) for term in larger.design.terms}
    curves = [term for term in added if term.is_penalised and _straightened(term) in lacking]
    if not added or lacking != set(map(_straightened, curves)) or not _is_alike(smaller, larger, order):
        return None
    test = bend_test(larger, curves, [term for term in added if term not in curves])
    return _nested("Wald", test, larger.uncertainty.df) if test.df else None


def _straightened(term: CodedTerm) -> frozenset[Factor] | None:
    """None where penalised factors multiply, as such a term holds no straight line."""
    if sum(factor.is_penalised for factor in term.factors) > 1:
        return None
    return frozenset(factor.straightened if factor.is_penalised else factor for factor in term.factors)


def _is_alike(smaller: Fit, larger: Fit, order: Array) -> bool:
    """In the response's scale and the rows' weights."""
    weights = weights_at(smaller.design, order), weights_at(larger.design, np.arange(len(order)))
    return smaller.spec.response.scale == larger.spec.response.scale and np.allclose(*weights)


def _is_within(smaller: Fit, larger: Fit, order: Array) -> bool:
    """A random mix of the smaller model's columns lies in the larger's span only if all of them do."""
    if not _is_alike(smaller, larger, order):
        return False
    mix = smaller.projection.random_mix(np.random.default_rng(0))[order]
    return bool(np.linalg.norm(larger.projection.outside(mix)) <= OUTSIDE_SPAN * np.linalg.norm(mix))


def _nesting_constraints(smaller: Fit, larger: Fit, order: Array, count: int) -> Array:
    """Rows that are zero, times the larger model's coefficients, just when its fit is one the smaller could give."""
    generator, weights, back = np.random.default_rng(0), smaller.working_weights, order.argsort()
    mixes = (larger.projection.random_mix(generator)[back] for _ in range(count))
    extras = (weights * smaller.projection.outside(mix) for mix in mixes)
    return np.array([larger.design.matrix.transposed_times(extra[order]) for extra in extras])
