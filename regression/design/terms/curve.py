"""curve(x): a smooth curve as wiggly as the data support. curve(x, 4): a natural spline with four coefficients.

Like a power, it goes around a column on any scale, as in curve(log(x)).
"""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Self

from regression.design.terms.kind import Part, Reader, Scale, TermKind

if TYPE_CHECKING:
    from regression.design.spec import Factor
    from regression.numerics.arrays import Array

AUTOMATIC = 0
MOST_DF = 50


@dataclass(frozen=True)
class Curve(TermKind):
    df: int = AUTOMATIC

    name = "curve"

    @classmethod
    def read(cls, reader: Reader, column: str) -> Self:
        return cls(reader.whole_number(1, MOST_DF)) if reader.take(",") else cls()

    @property
    def arguments(self) -> tuple[float, ...]:
        return (self.df,) if self.df else ()

    def around(self, inner: Factor) -> Factor | None:
        return replace(inner, curve=self.df) if inner.can_be_squared and not inner.centred else None


def curved_parts(factor: Factor, values: Array, rows: slice | Array) -> tuple[Part, ...]:
    """A curve's columns. An automatic one also needs its straight line, unless it is gentle."""
    from regression.numerics.splines import Sorted  # SciPy's splines are slow to load.

    scale: Scale = factor.scale
    seen = scale.apply(values[rows].astype(float, copy=False))
    if seen.min() == seen.max():
        return ()
    ordered = Sorted(seen)
    if factor.is_gentle:
        splines = ordered.waves()
    elif len(ordered.distinct) == 2:
        return ()
    else:
        splines = ordered.natural(factor.curve) if factor.curve else ordered.bends()

    def build(values: Array) -> Array:
        return splines(scale.apply(values))

    def slope(values: Array) -> Array:
        return splines.slopes(scale.apply(values)) * scale.slope(values)

    shares = [None] * len(splines.shares) if factor.curve else splines.shares.tolist()
    return tuple(Part(build, slope, rounding_floor=1.0, line=line, share=share) for line, share in enumerate(shares))
