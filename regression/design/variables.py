"""A numeric factor measured on the rows used: where it sits, how far it spreads and how finely it is stored."""

from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from math import frexp, ldexp

import numpy as np

from regression.design.spec import Factor
from regression.numerics.arrays import Array, root_mean_square
from regression.numerics.matrix import Variable


@dataclass(frozen=True)
class Function:
    apply: Callable[[Array], Array]
    inverse: Callable[[Array], Array]
    slope: Callable[[Array], Array]
    is_undefined: Callable[[Array], Array]
    undefined_for: str


FUNCTIONS = {
    "log": Function(np.log, np.exp, np.reciprocal, lambda x: x <= 0, "zero or negative"),
    "sqrt": Function(np.sqrt, lambda y: np.maximum(y, 0) ** 2, lambda x: 0.5 / np.sqrt(x), lambda x: x < 0, "negative"),
}


@dataclass(frozen=True)
class Measured:
    raw: Variable
    origin: float  # What the user's own factor subtracts: the mean under center(), else zero.
    middle: float
    spread: float
    last_digit: float  # The rounding error of a value.

    @cached_property
    def shift(self) -> Fraction:
        return Fraction(self.middle) - Fraction(self.origin) if self.origin else Fraction(self.middle)

    def scale(self, shifted: bool) -> float:
        """A power of two that keeps high powers from overflowing. It is 1, and costs nothing, for everyday sizes."""
        return ldexp(1.0, min(-32 * round(frexp(self._size(shifted))[1] / 32), 992))

    def variable(self, shifted: bool) -> Variable:
        size = self._size(shifted)
        centre, rounding = self.middle if shifted else self.origin, self.last_digit / size if size else 0.0
        return Variable(self.raw.values, self.raw.transform, centre, self.scale(shifted), rounding)

    def _size(self, shifted: bool) -> float:
        return self.spread if shifted else max(self.spread, abs(self.middle - self.origin))


def measure(factor: Factor, values: Array, rows: slice | Array, sample: Array) -> Measured:
    """`rows` are the rows used, and `sample` a few of them."""
    raw = Variable(values, FUNCTIONS[factor.transform].apply if factor.transform else None)
    seen = np.sort(raw.uncentred(sample)).astype(np.float64, copy=False)
    origin = float(np.mean(raw.uncentred(rows), dtype=np.float64)) if factor.centred else 0.0
    # A median is near the mean in units of the spread, and an actual value: constants centre to exact zeros.
    middle = float(seen[len(seen) // 2])
    spread = root_mean_square(seen - middle)
    if spread <= 1e-4 * abs(middle):
        spread = root_mean_square(raw.uncentred(rows).astype(np.float64, copy=False) - middle)
    digit = 2.0**-24 if values.dtype == np.float32 else 2.0**-51
    size = abs(middle) + spread + (factor.transform == "log")
    return Measured(raw, origin, middle, spread, digit * size)
