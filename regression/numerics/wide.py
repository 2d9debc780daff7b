"""Double-double arrays: about 30 digits from pairs of floats, the same on every platform."""

from collections.abc import Callable
from typing import Any

import numpy as np

from regression.numerics.arrays import Array, row_lengths

Slices = tuple[Array, Array, Array]


class Wide:
    """The unevaluated sum high + low, where low is below high's last digit."""

    __slots__ = ("high", "low")
    __array_ufunc__ = None  # NumPy must not round a Wide to fit its own operators.

    def __init__(self, high: Array, low: Array | None = None) -> None:
        self.high = high
        self.low = np.zeros(high.shape) if low is None else low

    def __getitem__(self, where: Any) -> "Wide":
        return Wide(self.high[where], self.low[where])

    def __setitem__(self, where: Any, value: "Wide | Array | float") -> None:
        self.high[where], self.low[where] = _parts(value)

    @property
    def T(self) -> "Wide":
        return Wide(self.high.T, self.low.T)

    def __neg__(self) -> "Wide":
        return Wide(-self.high, -self.low)

    def __add__(self, other: "Wide | Array | float") -> "Wide":
        high, low = _parts(other)
        total, error = _two_sum(self.high, high)
        return Wide(*_two_sum(total, error + (self.low + low)))

    def __sub__(self, other: "Wide | Array | float") -> "Wide":
        return self + -other

    def __mul__(self, other: "Wide | Array | float") -> "Wide":
        high, low = _parts(other)
        product = self.high * high
        (a, b), (c, d) = _halves(self.high), _halves(high)
        error = ((a * c - product) + a * d + b * c) + b * d
        return Wide(*_two_sum(product, error + (self.high * low + self.low * high)))

    def __matmul__(self, other: "Wide") -> "Wide":
        return exact_product(lambda left, right: left @ right.T, self.slices(), other.T.slices())

    def slices(self, lengths: Callable[[Array], Array] = lambda rows: row_lengths(rows)[:, None]) -> Slices:
        """Three matrices that sum to this one. Dot products between vectors of the first two do not round.

        `lengths` gives, for each entry, the length of the vector that it is part of: by default, its row.
        """
        first = _leading_bits(self.high, lengths(self.high))
        rest = self.high - first
        second = _leading_bits(rest, lengths(rest))
        rest -= second
        rest += self.low
        return first, second, rest


def rounded(value: Wide | Array) -> Array:
    return value.high if isinstance(value, Wide) else value


def times_exactly(value: Any, factor: Array) -> Any:
    """Multiply a Wide or an array by powers of two or by a mask, which needs no error term."""
    return Wide(value.high * factor, value.low * factor) if isinstance(value, Wide) else value * factor


def exact_product(product: Callable[[Array, Array], Array], left: Slices, right: Slices) -> Wide:
    """Apply a row-by-row dot product to sliced operands, so that BLAS delivers double-double (Ozaki's scheme)."""
    (a1, a2, a3), (b1, b2, b3) = left, right
    b12 = b1 + b2
    small = product(a2, b2) + product(a3, b12) + product(a1 + a2 + a3, b3)
    middle, middle_error = _two_sum(product(a1, b2), product(a2, b1))
    total, error = _two_sum(product(a1, b1), middle)
    return Wide(*_two_sum(total, error + middle_error + small))


def _leading_bits(rows: Array, lengths: Array) -> Array:
    """Round to multiples of 2^-25 of each vector's length. By Cauchy-Schwarz, dot products then fit in 53 bits."""
    pivot = np.ldexp(1.5 * 2**27, np.frexp(lengths)[1])
    leading: Array = rows + pivot
    leading -= pivot
    return leading


def _parts(value: Wide | Array | float) -> tuple[Any, Any]:
    return (value.high, value.low) if isinstance(value, Wide) else (value, 0.0)


def _two_sum(a: Array, b: Array) -> tuple[Array, Array]:
    total = a + b
    b_part = total - a
    return total, (a - (total - b_part)) + (b - b_part)


def _halves(value: Array) -> tuple[Array, Array]:
    spread = value * (2.0**27 + 1)
    upper = spread - (spread - value)
    return upper, value - upper
