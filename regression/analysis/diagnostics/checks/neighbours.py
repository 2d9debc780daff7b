"""The correlation of neighbouring rows, for the checks that ask whether misses drift."""

import numpy as np
from scipy import special

from regression.numerics.arrays import Array


def neighbour_correlation(first: Array, second: Array) -> tuple[float, float]:
    """The correlation about zero, and a p-value that holds under unequal spread."""
    products = first * second
    if not products.any():
        return 0.0, 1.0
    correlation = products.sum() / (np.sqrt(first @ first) * np.sqrt(second @ second))
    return float(correlation), float(2 * special.ndtr(-abs(products.sum()) / np.sqrt(products @ products)))
