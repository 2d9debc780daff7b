"""Weighted rows that share a group or follow each other in time, made independent, so that none counts twice."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.linalg import solve_toeplitz

from regression.numerics.arrays import Array

MOST_LAGS, ROWS_A_LAG = 3, 15
TREND_DEGREE = 2
LEAST_LEFT = 0.01  # Of the variance.


@dataclass(frozen=True, eq=False)
class RelatedRows:
    order: Array | None  # The rows in time order, a group at a time.
    groupings: tuple[Array, ...]  # Each has a code for every row.
    moments: Array | None = None  # Each row's place in time, from -1 to 1.

    def __bool__(self) -> bool:
        return self.order is not None or bool(self.groupings)

    def whiten(self, lines: Array, roots: Array, is_known: bool) -> Array:
        """(k, n) weighted columns. The last is the residuals, which show how strong each relation is.

        Until that `is_known`, each is taken to be very strong.
        """
        for codes in self.groupings:
            lines = _without_shared_part(lines, roots, codes, is_known)
        if self.order is None or self.moments is None:
            return lines
        # A trend that the model lacks would pass for carry-over, which would then hide the trend.
        trends = np.vander(self.moments, TREND_DEGREE + 1) * roots[:, None]
        lines[-1] -= trends @ np.linalg.lstsq(trends, lines[-1])[0]
        return _without_carry_over(lines[:, self.order], is_known)


def _without_shared_part(lines: Array, roots: Array, codes: Array, is_known: bool) -> Array:
    """Takes from each group as much of its mean as a random intercept would."""
    members = sparse.csr_array((roots, (codes, np.arange(len(codes)))))
    sums, weights = members @ lines.T, np.maximum(members @ roots, np.finfo(float).tiny)
    groups, residuals = len(weights), lines[-1]
    between = float(sums[:, -1] @ (sums[:, -1] / weights))
    within = (residuals @ residuals - between) / max(len(codes) - groups, 1)
    if groups < 2 or within <= 0:
        return lines
    shared = max(between / within - (groups - 1), 0.0) / (weights.sum() - weights @ weights / weights.sum())
    shared = shared if is_known else 1 / (LEAST_LEFT * np.mean(roots**2))
    taken = (1 - 1 / np.sqrt(1 + shared * weights)) / weights
    return np.asarray(lines - (members.T @ (sums * taken[:, None])).T)


def _without_carry_over(lines: Array, is_known: bool) -> Array:
    """What the rows just before each row leave unexplained, by Yule and Walker's autoregression. In place."""
    residuals, lags = lines[-1], min(MOST_LAGS, lines.shape[1] // ROWS_A_LAG)
    products = np.array([residuals[lag:] @ residuals[: len(residuals) - lag] for lag in range(lags + 1)])
    if not is_known:
        lines[:, 1:] = np.diff(lines) / np.sqrt(2)
        lines[:, 0] *= np.sqrt(LEAST_LEFT)
        return lines
    if not lags or products[1] <= 0:
        return lines
    carried = solve_toeplitz(products[:-1], products[1:])
    left = max(1 - carried @ products[1:] / products[0], LEAST_LEFT)
    earlier = sum(share * lines[:, lags - lag : -lag] for lag, share in enumerate(carried, start=1))
    lines[:, lags:] = (lines[:, lags:] - earlier) / np.sqrt(left)
    lines[:, :lags] /= np.sqrt(lags)  # The first few are much the same row.
    return lines
