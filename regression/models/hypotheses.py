"""Joint Wald tests, which follow whichever errors a fit uses."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from scipy.linalg import null_space, solve_triangular

from regression.design.coding import CodedTerm
from regression.models.inference import joint_p_value
from regression.numerics.arrays import Array, row_lengths

if TYPE_CHECKING:
    from regression.models.fit import Fit

# Constraints cannot be tested together below these pivots. A sandwich is built from squares, so it has half the digits.
SINGULAR, SINGULAR_SANDWICH = 1e-15, 1e-7
NEGLIGIBLE_OVERLAP = 1e-9
LEAST_DF = 1e-11  # Any less is rounding: the other terms hold all that the penalised ones could.


class JointTest(NamedTuple):
    df: float  # Under a penalty, the degrees of freedom used.
    chi_squared: float  # NaN if there is no test.
    p_value: float


def wald_test(fit: Fit, rows: Array, given: int = 0, penalised: Array | None = None) -> JointTest:
    """Of rows @ coefficients = 0, beyond what the first `given` rows account for.

    `rows` is (k, p), in the fitted columns. A non-zero offset counts as part of the constant's coefficients.
    `penalised` lists the penalised columns that are zero if the rows are.
    """
    uncertainty, span, pull = fit.uncertainty, fit._span, fit.uncertainty.pull
    pulled = np.arange(0) if pull is None or penalised is None else penalised
    no_test = JointTest(len(rows) - given, np.nan, np.nan)
    if len(rows) == given or len(rows) > uncertainty.root.shape[1] or len(rows) - len(pulled) > _most_constraints(fit):
        return no_test
    estimates = rows @ fit._solution.high
    if fit._offset and span.constant is not None:
        estimates += fit._offset * (rows @ span.constant)
    loadings = rows @ uncertainty.root
    if uncertainty.blind is not None:
        blind_lengths, plain_lengths = row_lengths(rows @ uncertainty.blind), row_lengths(rows @ span.root)
        if uncertainty.is_blind(blind_lengths, plain_lengths).any():
            return no_test
    errors = row_lengths(loadings)
    if not errors.all():
        return no_test
    triangle = np.asarray(np.linalg.qr((loadings / errors[:, None]).T, mode="r"))
    if np.abs(triangle.diagonal()).min() < (SINGULAR_SANDWICH if uncertainty.blind_reason else SINGULAR):
        return no_test

    def whitened(columns: Array) -> Array:
        return np.asarray(solve_triangular(triangle, columns / errors[:, None], trans="T", check_finite=False)[given:])

    chi_squared = float(np.sum(whitened(estimates[:, None]) ** 2))
    df_residual = uncertainty.df
    if uncertainty.groups is not None:
        scale, df_residual = uncertainty.groups.hotelling(whitened(rows @ span.root), given)
        if df_residual <= 0:
            return no_test
        chi_squared *= scale
    if pull is None or not len(pulled):
        return JointTest(no_test.df, chi_squared, joint_p_value(chi_squared, no_test.df, df_residual))
    return _penalised_test(chi_squared, whitened(rows @ pull.bias(pulled)), df_residual)


def _penalised_test(chi_squared: float, bias: Array, df_residual: float) -> JointTest:
    """Where the truth is zero there is no bias, so the statistic is a weighted χ². Match its two moments."""
    covariance = np.eye(len(bias)) - bias @ bias.T
    mean, half_variance = float(np.trace(covariance)), float(np.sum(covariance**2))
    if mean < LEAST_DF:
        return JointTest(0.0, np.nan, np.nan)
    has_free_part = len(bias) > bias.shape[1]
    if has_free_part:
        # A curve bends most where the noise does. Wood's larger reference df allows for that.
        return JointTest(mean, chi_squared, joint_p_value(chi_squared, 2 * mean - half_variance, df_residual))
    scale = half_variance / mean
    return JointTest(mean, chi_squared, joint_p_value(chi_squared / scale, mean / scale, df_residual))


def overall_wald(fit: Fit) -> JointTest:
    """Of: the linear predictor is a constant (or zero, if the terms span no constant)."""
    span = fit._span
    rows = np.eye(len(span.kept))
    tested = span.kept.copy()
    if span.constant is not None:
        pivot = np.abs(span.constant * span.lengths).argmax()
        rows[:, pivot] -= span.constant / span.constant[pivot]
        tested[pivot] = False
    return wald_test(fit, rows[tested], penalised=np.flatnonzero(fit.penalised))


def joint_test(fit: Fit, terms: list[CodedTerm], wider: Sequence[CodedTerm] = ()) -> JointTest:
    """Wald's test for leaving out these terms, once the `wider` ones are out.

    A penalised wider term stays in: it is itself a departure from these, as a random effect is.
    """
    wider = [term for term in wider if not term.is_penalised]
    given, both = _constraints(fit, list(wider)), _constraints(fit, [*wider, *live_terms(fit, terms)])
    if len(given):
        # Of the joint constraints, keep those that add to the wider terms' own.
        lengths = np.where(fit._span.kept, fit._span.lengths, 1.0)
        both = np.vstack([given, _beyond(both / lengths, given / lengths) * lengths])
    penalised = np.array([j for term in terms for j in term.columns if fit.penalised[j]], dtype=int)
    return wald_test(fit, both, len(given), penalised)


def bend_test(fit: Fit, curves: list[CodedTerm], terms: list[CodedTerm]) -> JointTest:
    """Wald's test for making these automatic curves straight, and leaving out these other terms."""
    bends = [j for term in curves for j in term.columns if fit.penalised[j]]
    rows = np.vstack([_constraints(fit, live_terms(fit, terms)), np.eye(len(fit.penalised))[bends]])
    penalised = [j for term in terms for j in term.columns if fit.penalised[j]]
    return wald_test(fit, rows, penalised=np.array(penalised + bends, dtype=int))


def live_terms(fit: Fit, terms: Sequence[CodedTerm]) -> list[CodedTerm]:
    """A wholly redundant term counts as absent, as it does in the coefficient table."""
    return [term for term in terms if fit._span.kept[term.columns].any()]


def _constraints(fit: Fit, terms: list[CodedTerm]) -> Array:
    """Independent rows that are all zero, times the fitted coefficients, when these terms can be left out."""
    span = fit._span
    own = np.array([j for term in terms for j in term.columns if span.kept[j]], dtype=int)
    if not len(own):
        return np.zeros((0, len(span.kept)))
    # Solving for the terms' own columns cancels the offsets that centring brought in.
    rows: Array = np.linalg.solve(fit._user_map[np.ix_(own, own)], fit._user_map[own])
    if span.kept.all():
        return rows
    # A redundant column of a term that stays can stand in for one that leaves, as states do for their region.
    staying = [j for term in live_terms(fit, fit.design.terms) if term not in terms for j in term.columns]
    stand_ins = span.null[:, np.isin(np.flatnonzero(~span.kept), staying)]
    overlap = rows @ stand_ins
    if not overlap.any():
        return rows
    sizes = span.lengths @ np.abs(stand_ins)
    scaled = overlap * span.lengths[own, None] / np.where(sizes > 0, sizes, 1.0)
    free = null_space(np.where(np.abs(scaled) > NEGLIGIBLE_OVERLAP, scaled, 0.0).T, rcond=NEGLIGIBLE_OVERLAP)
    return np.asarray((free.T * span.lengths[own]) @ rows)


def _beyond(rows: Array, within: Array) -> Array:
    """Rows that, with `within`, span what `rows` span."""
    rows, within = (part / np.linalg.norm(part, axis=1, keepdims=True) for part in (rows, within))
    return np.asarray(np.linalg.svd(rows @ within.T)[0][:, len(within) :].T @ rows)


def _most_constraints(fit: Fit) -> float:
    """G clusters' scores sum to zero, so they can test at most G - 1 things at once."""
    return fit.uncertainty.df if fit.spec.cluster is not None else np.inf
