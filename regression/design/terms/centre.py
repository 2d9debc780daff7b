"""center(x): the distance from the mean, around any kind that builds one column."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from regression.design.terms.kind import TermKind

if TYPE_CHECKING:
    from regression.design.spec import Factor
    from regression.numerics.arrays import Array


class Centre(TermKind):
    name = "center"

    def around(self, inner: Factor) -> Factor | None:
        return replace(inner, centred=True) if inner.can_be_squared and not inner.centred else None

    def learn_origin(self, built: Array) -> float:
        return float(built.mean(dtype=float))
