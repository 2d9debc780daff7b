"""Joint Wald tests, which follow whichever errors a fit uses."""

import numpy as np
from scipy.linalg import solve_triangular

from regression.models.fit import Fit
from regression.numerics.arrays import Array, row_lengths


def wald_statistic(fit: Fit, rows: Array, given: int = 0) -> float:
    """Chi-squared for rows @ coefficients = 0, beyond what the first `given` rows account for. NaN if untestable.

    `rows` is (k, p), in the fitted columns. A non-zero offset counts as part of the constant's coefficients.
    """
    uncertainty, span = fit.uncertainty, fit.span
    if len(rows) == given or len(rows) > min(uncertainty.root.shape[1], _most_constraints(fit)):
        return np.nan
    estimates = rows @ fit.solution.high
    if fit.offset and span.constant is not None:
        estimates += fit.offset * (rows @ span.constant)
    loadings = rows @ uncertainty.root
    if uncertainty.blind is not None:
        blind_lengths, plain_lengths = row_lengths(rows @ uncertainty.blind), row_lengths(rows @ span.root)
        if uncertainty.is_blind(blind_lengths, plain_lengths).any():
            return np.nan
    errors = row_lengths(loadings)
    if not errors.all():
        return np.nan
    triangle = np.asarray(np.linalg.qr((loadings / errors[:, None]).T, mode="r"))
    if np.abs(triangle.diagonal()).min() < (1e-7 if uncertainty.blind_reason else 1e-15):
        return np.nan
    scores = solve_triangular(triangle, estimates / errors, trans="T", check_finite=False)[given:]
    return float(scores @ scores)


def overall_wald(fit: Fit) -> float:
    """Chi-squared for: the linear predictor is a constant (or zero, if the terms span no constant)."""
    span = fit.span
    rows = np.eye(len(span.kept))
    tested = span.kept.copy()
    if span.constant is not None:
        pivot = np.abs(span.constant * span.lengths).argmax()
        rows[:, pivot] -= span.constant / span.constant[pivot]
        tested[pivot] = False
    return wald_statistic(fit, rows[tested])


def _most_constraints(fit: Fit) -> float:
    """G clusters' scores sum to zero, so they can test at most G - 1 things at once."""
    return fit.uncertainty.df if fit.spec.cluster is not None else np.inf
