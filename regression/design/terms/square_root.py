"""sqrt(x): the square root."""

import numpy as np

from regression.design.terms.kind import Scale, Undefined
from regression.numerics.arrays import Array


class SquareRoot(Scale):
    name = "sqrt"
    needs_zero = True
    keeps_sign = True

    @property
    def undefined(self) -> Undefined:
        return Undefined(lambda values: values < 0, "negative")

    def apply(self, values: Array) -> Array:
        return np.asarray(np.sqrt(values))

    def slope(self, values: Array) -> Array:
        return np.asarray(0.5 / np.sqrt(values))

    def inverse(self, scaled: Array) -> Array:
        # Squaring a negative prediction would make it rise again.
        return np.asarray(np.maximum(scaled, 0) ** 2)

    def inverse_slope(self, scaled: Array) -> Array:
        return np.asarray(2 * np.maximum(scaled, 0))
