"""A numeric factor measured on the rows used: where it sits, how far it spreads and how finely it is stored."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from math import frexp, ldexp

import numpy as np

from regression.design.spec import Factor
from regression.design.terms.centre import Centre
from regression.design.terms.curve import curved_parts
from regression.design.terms.kind import NumericKind, Part
from regression.numerics.arrays import Array, root_mean_square
from regression.numerics.matrix import Variable

SCALE_STEP = 32  # Scales are whole powers of 2^32.
MOST_SCALE_EXPONENT = 992  # The last such power that a float holds.
# A sample that spreads less than this share of its size may have missed the few rows that differ.
NEARLY_CONSTANT = 1e-4
SINGLE_ROUNDING, DOUBLE_ROUNDING = 2.0**-24, 2.0**-51  # As shares of a value.


@dataclass(frozen=True, eq=False)
class Measured:
    """One of the columns that a factor builds. Each is made once for a design, and is known by its identity."""

    column: str
    slope: Callable[[Array], Array]
    raw: Variable
    origin: float  # What the user's own factor subtracts: the mean under center(), else zero.
    middle: float
    spread: float
    last_digit: float  # The rounding error of a value.
    marks_blanks: bool = False  # It is made from the column's blanks, not from its values.
    share: float | None = None  # If it is penalised.

    @cached_property
    def shift(self) -> Fraction:
        return Fraction(self.middle) - Fraction(self.origin) if self.origin else Fraction(self.middle)

    def scale(self, shifted: bool) -> float:
        """A power of two that keeps high powers from overflowing. It is 1, and costs nothing, for everyday sizes."""
        exponent = frexp(self._size(shifted))[1]
        return ldexp(1.0, min(-SCALE_STEP * round(exponent / SCALE_STEP), MOST_SCALE_EXPONENT))

    def variable(self, shifted: bool) -> Variable:
        size = self._size(shifted)
        centre = self.middle if shifted else self.origin
        rounding = self.last_digit / size if size else 0.0
        return replace(self.raw, centre=centre, scale=self.scale(shifted), rounding=rounding)

    def _size(self, shifted: bool) -> float:
        return self.spread if shifted else max(self.spread, abs(self.middle - self.origin))


def measure_factor(factor: Factor, values: Array, rows: slice | Array, sample: slice | Array) -> tuple[Measured, ...]:
    """Each column that the factor's kind learns to build. `rows` are the rows used, and `sample` a few of them."""
    kind = factor.kind
    assert isinstance(kind, NumericKind)
    parts = curved_parts(factor, values, rows) if factor.is_curve else kind.learn(values, rows)
    return tuple(_measure_part(factor, part, values, rows, sample) for part in parts)


def curve_columns(factor: Factor, values: Array) -> tuple[Array, Array]:
    """An automatic curve's penalised columns on the values that it learns from, as (k, n), and their shares."""
    parts = curved_parts(factor, values, slice(None))
    build = parts[0].build if parts else None
    return np.empty((0, len(values))) if build is None else build(values), np.array([part.share for part in parts])


def _measure_part(factor: Factor, part: Part, values: Array, rows: slice | Array, sample: slice | Array) -> Measured:
    raw = Variable(values, part.build, line=part.line)
    if part.share is not None:
        return Measured(factor.column, part.slope, raw, 0.0, 0.0, 1.0, DOUBLE_ROUNDING, share=part.share)
    seen = np.sort(raw.uncentred(sample)).astype(np.float64, copy=False)
    origin = Centre().learn_origin(raw.uncentred(rows)) if factor.centred else 0.0
    # A median is near the mean in units of the spread, and an actual value: constants centre to exact zeros.
    middle = float(seen[len(seen) // 2])
    spread = root_mean_square(seen - middle)
    if spread <= NEARLY_CONSTANT * abs(middle):
        spread = root_mean_square(raw.uncentred(rows).astype(np.float64, copy=False) - middle)
    rounding = SINGLE_ROUNDING if values.dtype == np.float32 else DOUBLE_ROUNDING
    size = abs(middle) + spread + part.rounding_floor
    return Measured(factor.column, part.slope, raw, origin, middle, spread, rounding * size, factor.marks_blanks)
