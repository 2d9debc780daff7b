"""log(x): the natural log."""

import numpy as np

from regression.design.terms.kind import Part, Scale, Steps, Undefined
from regression.numerics.arrays import Array

# A wild extrapolation should lose by a huge margin, not by an overflow.
MOST_ABOVE_DATA = 100


class Log(Scale):
    name = "log"
    steps = Steps.PERCENT
    needs_zero = True

    @property
    def undefined(self) -> Undefined:
        return Undefined(lambda values: values <= 0, "zero or negative")

    def learn(self, values: Array, rows: slice | Array) -> tuple[Part, ...]:
        # The log of 1.0001 is tiny, but has the rounding error of a number near one.
        return (Part(self.apply, self.slope, rounding_floor=1.0),)

    def apply(self, values: Array) -> Array:
        return np.asarray(np.log(values))

    def slope(self, values: Array) -> Array:
        return np.asarray(np.reciprocal(values))

    def inverse(self, scaled: Array) -> Array:
        return np.asarray(np.exp(scaled))

    def as_means(self, scaled: Array, fitted_mean: float, actual_mean: float, highest: float) -> Array:
        return self.inverse(np.minimum(scaled, highest + MOST_ABOVE_DATA)) * (actual_mean / fitted_mean)
