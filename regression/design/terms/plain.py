"""A column of numbers as it is."""

import numpy as np

from regression.design.terms.kind import Part, Scale, Steps
from regression.numerics.arrays import Array


class Plain(Scale):
    name = ""
    steps = Steps.EQUAL
    keeps_sign = True

    def write(self, inner: str) -> str:
        return inner

    def learn(self, values: Array, rows: slice | Array) -> tuple[Part, ...]:
        return (Part(None, self.slope),)

    def apply(self, values: Array) -> Array:
        return values

    def slope(self, values: Array) -> Array:
        return np.ones_like(values)

    def inverse(self, scaled: Array) -> Array:
        return scaled
