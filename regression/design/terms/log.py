"""log(x) and log(x + 1): the natural log, after adding any constant."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from regression.design.terms.kind import Part, Reader, Scale, Steps, Undefined, number_text
from regression.numerics.arrays import Array

# A wild extrapolation should lose by a huge margin, not by an overflow.
MOST_ABOVE_DATA = 100


@dataclass(frozen=True)
class Log(Scale):
    shift: float = 0.0

    name = "log"
    needs_zero = True

    @classmethod
    def read(cls, reader: Reader, column: str) -> Self:
        if not (sign := reader.take("+", "-")):
            return cls()
        return cls(reader.number() if sign == "+" else -reader.number())

    @property
    def arguments(self) -> tuple[float, ...]:
        return (self.shift,) if self.shift else ()

    def write(self, inner: str) -> str:
        if not self.shift:
            return f"log({inner})"
        return f"log({inner} {'+' if self.shift > 0 else '-'} {number_text(abs(self.shift))})"

    @property
    def log_shift(self) -> float:
        return self.shift

    @property
    def steps(self) -> Steps:
        # From 1 to 2 doubles x, but not x + 1.
        return Steps.UNEVEN if self.shift else Steps.PERCENT

    @property
    def keeps_sign(self) -> bool:
        return self.shift == 1

    @property
    def undefined(self) -> Undefined:
        description = f"{number_text(-self.shift)} or less" if self.shift else "zero or negative"
        return Undefined(lambda values: values <= -self.shift, description)

    def stand_in(self, values: Array) -> "Log | None":
        return None if self.shift else log_for(values)

    def learn(self, values: Array, rows: slice | Array) -> tuple[Part, ...]:
        # The log of 1.0001 is tiny, but has the rounding error of a number near one.
        return (Part(self.apply, self.slope, rounding_floor=1.0),)

    def apply(self, values: Array) -> Array:
        return np.asarray(np.log(self._shifted(values)))

    def slope(self, values: Array) -> Array:
        return np.asarray(np.reciprocal(self._shifted(values)))

    def inverse(self, scaled: Array) -> Array:
        return np.asarray(np.exp(scaled) - self.shift)

    def inverse_slope(self, scaled: Array) -> Array:
        return np.asarray(np.exp(scaled))

    def as_means(self, scaled: Array, fitted_mean: float, actual_mean: float, highest: float) -> Array:
        ratio = (actual_mean + self.shift) / (fitted_mean + self.shift)
        return np.asarray(np.exp(np.minimum(scaled, highest + MOST_ABOVE_DATA)) * ratio - self.shift)

    def _shifted(self, values: Array) -> Array:
        return values + self.shift if self.shift else values


def log_for(values: Array) -> Log | None:
    finite = values[np.isfinite(values)]
    if not len(finite) or (lowest := finite.min()) < 0:
        return None
    return Log() if lowest > 0 else Log(1.0)
