"""A smooth line through a cloud of points."""

import numpy as np

from regression.numerics.arrays import Array, scattered

MOST_POINTS = 10_000
LEAST_NEIGHBOURS = 3
ROUNDING = 1e-10  # 0.29 * 100 must count as 29, and a variance this small gives no slope.
TIE_MARGIN = 1 + 1e-9


def lowess(x: Array, y: Array, at: Array, span: float = 0.5) -> Array:
    """Cleveland's local lines at each of `at`, each through the nearest `span` of the points, with tricube weights.

    Beyond MOST_POINTS it uses an even sample of them.
    """
    seen = scattered(len(x), MOST_POINTS)
    offsets, y = x[seen] - at[:, None], y[seen]
    distances = np.abs(offsets)
    last = min(max(int(span * len(y) + ROUNDING), LEAST_NEIGHBOURS), len(y)) - 1
    reach = np.partition(distances, last, axis=1)[:, last, None]
    # Where many points share an x, all the nearest may lie at the very edge, which has no weight.
    is_tied = reach <= distances.min(axis=1, keepdims=True) * TIE_MARGIN
    offsets = offsets / np.where(reach > 0, reach, np.inf)
    weights = np.where(is_tied, distances <= reach, np.maximum(1 - np.abs(offsets) ** 3, 0) ** 3)
    weights /= weights.sum(axis=1, keepdims=True)
    middle = np.vecdot(weights, offsets)
    offsets -= middle[:, None]
    variance = np.vecdot(weights, offsets**2)
    slope = (weights * offsets) @ y / np.where(variance > ROUNDING, variance, np.inf)
    return np.asarray(weights @ y - slope * middle)
