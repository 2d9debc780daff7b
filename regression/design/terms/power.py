"""x^2: a whole power, of any kind that builds one column.

It builds no column itself. basis.py repeats the inner one in a product, so that it can centre it first and undo that
exactly.
"""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Self

from regression.design.terms.kind import Reader, TermKind

if TYPE_CHECKING:
    from regression.design.spec import Factor

MOST_POWER = 10
POWER_RULE = f"a power must be a whole number from 1 to {MOST_POWER}, on a numeric column"


@dataclass(frozen=True)
class Power(TermKind):
    exponent: int

    name = "^"

    @classmethod
    def read(cls, reader: Reader, column: str) -> Self:
        return cls(reader.whole_number(1, MOST_POWER, POWER_RULE))

    def around(self, inner: Factor) -> Factor | None:
        return replace(inner, power=self.exponent) if inner.can_be_squared else None

    def write(self, inner: str) -> str:
        return f"{inner}^{self.exponent}"
