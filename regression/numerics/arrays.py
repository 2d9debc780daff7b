"""The array type of this package, and small helpers on it."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]

MOST_FOR_HYPOT = 500  # Cells. Beyond them, summing squares is faster.
LEAST_SAFE, MOST_SAFE = 1e-140, 1e140  # Lengths whose squares keep all their digits.


def scattered(count: int, most: int, seed: int = 0) -> Array:
    """At most `most` ascending positions spread over range(count), the same on every call.

    Each is drawn from its own stretch: a fixed stride would see one weekday only in daily data.
    """
    if count <= most:
        return np.arange(count)
    edges = np.arange(most + 1) * count // most
    return edges[:-1] + (np.random.default_rng(seed).random(most) * np.diff(edges)).astype(np.intp)


def row_lengths(rows: Array) -> Array:
    """Safe from overflow and underflow, whatever a column's units."""
    if rows.size <= MOST_FOR_HYPOT:
        return np.asarray(np.hypot.reduce(rows, axis=1, initial=0.0))
    with np.errstate(over="ignore"):
        lengths: Array = np.sqrt(np.vecdot(rows, rows))
    if len(lengths) and not LEAST_SAFE < lengths.min() <= lengths.max() < MOST_SAFE:
        extreme = ((lengths < LEAST_SAFE) | (lengths > MOST_SAFE)) & rows.any(axis=1)
        lengths[extreme] = np.hypot.reduce(rows[extreme], axis=1, initial=0.0)
    return lengths


def root_mean_square(values: Array) -> float:
    """Safe from overflow. It avoids BLAS, whose threads would go on spinning while a search needs the cores."""
    largest = float(np.abs(values).max()) or 1.0
    return largest * float(np.sqrt(np.mean(np.square(values / largest))))
