"""TermKind: every answer that differs between the ways a column can enter. No code above design/ asks which it has.

A kind is a frozen dataclass whose fields are the numbers written after its column, such as the 4 of curve(x, 4).
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import astuple, dataclass, replace
from decimal import Decimal
from enum import Enum, auto
from typing import TYPE_CHECKING, ClassVar, Protocol, Self

if TYPE_CHECKING:
    from regression.design.spec import Factor
    from regression.numerics.arrays import Array


class Steps(Enum):
    """Which changes in a column move what is built from it by the same amount."""

    EQUAL = auto()  # Any two of the same size.
    PERCENT = auto()  # Any two of the same percentage.
    UNEVEN = auto()  # None, though it never turns back.
    TURNING = auto()  # None, and it may rise and then fall.


@dataclass(frozen=True)
class Part:
    """One column that a kind builds. Each row's value must depend on that row alone, as rows come a chunk at a time."""

    build: Callable[[Array], Array] | None  # None leaves the values as they are stored, with no digit lost.
    slope: Callable[[Array], Array]
    rounding_floor: float = 0.0  # Where the part is near zero, it is still rounded as a number of this size is.
    line: int | None = None  # Its own, where `build` and `slope` give the (k, m) values of several parts at once.
    share: float | None = None  # If it is penalised: its part of the term's variance. Its values must be of size one.


@dataclass(frozen=True)
class Undefined:
    at: Callable[[Array], Array]  # Marks the values for which a kind has no columns.
    description: str  # "“x” is …"


class Reader(Protocol):
    """The formula, just after a function's column. Each method raises an error that points at a fault."""

    def take(self, *symbols: str) -> str: ...

    def expect(self, symbol: str) -> None: ...

    def number(self) -> float: ...

    def whole_number(self, least: int, most: int, problem: str = "") -> int: ...

    def baseline(self, column: str) -> None: ...


@dataclass(frozen=True)
class TermKind:
    """How a kind is read and written."""

    name: ClassVar[str]  # Its key in the registry.
    takes_powers: ClassVar[bool] = False  # It builds one column of numbers, which can be centred and raised.
    needs_zero: ClassVar[bool] = False  # It depends on where the numbers start, so it means nothing for dates.

    @classmethod
    def read(cls, reader: Reader, column: str) -> Self:
        """From whatever stands between the column and the closing parenthesis."""
        return cls()

    @property
    def arguments(self) -> tuple[float, ...]:
        return astuple(self)

    @property
    def steps(self) -> Steps:
        return Steps.TURNING

    def around(self, inner: Factor) -> Factor | None:
        """The factor that this makes of another. None if it cannot be applied to that."""
        return replace(inner, transform=self.name, arguments=self.arguments) if inner.is_plain else None

    def write(self, inner: str) -> str:
        """As formula text, which `read` must give back."""
        return f"{self.name}({', '.join([inner, *map(number_text, self.arguments)])})"

    def label(self, inner: str) -> str:
        return self.write(inner)

    @property
    def undefined(self) -> Undefined | None:
        return None

    def stand_in(self, values: Array) -> TermKind | None:
        """A kind to suggest for values on which this one is undefined."""
        return None


class NumericKind(TermKind, ABC):
    """Builds columns from numbers, or from dates as days."""

    @abstractmethod
    def learn(self, values: Array, rows: slice | Array) -> tuple[Part, ...]:
        """Its columns, settled by values[rows] alone. New cases go through the same ones."""


class Scale(NumericKind):
    """One rising function that learns nothing and can be undone, so the response can take it too."""

    takes_powers = True

    @property
    def log_shift(self) -> float | None:
        """The c of log(x + c), for a scale that is even along a log axis."""
        return None

    @property
    def steps(self) -> Steps:
        return Steps.UNEVEN

    @property
    def keeps_sign(self) -> bool:
        """Whether what is never negative stays so on this scale."""
        return False

    @abstractmethod
    def apply(self, values: Array) -> Array: ...

    @abstractmethod
    def slope(self, values: Array) -> Array: ...

    @abstractmethod
    def inverse(self, scaled: Array) -> Array: ...

    def inverse_slope(self, scaled: Array) -> Array:
        return 1 / self.slope(self.inverse(scaled))

    def learn(self, values: Array, rows: slice | Array) -> tuple[Part, ...]:
        return (Part(self.apply, self.slope),)

    def as_means(self, scaled: Array, fitted_mean: float, actual_mean: float, highest: float) -> Array:
        """Predictions in own units. The inverse alone gives medians, so they are moved to average right.

        The two means are in own units, and `highest` is the largest scaled value, all on the training rows.
        """
        return self.inverse(scaled) + (actual_mean - fitted_mean)


def number_text(value: float) -> str:
    """With no exponent, which a formula cannot hold."""
    return f"{Decimal(repr(float(value))):f}".removesuffix(".0")
