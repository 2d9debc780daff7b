"""shrink(g): categories whose levels are pulled towards their mean, the thinnest most."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from regression.design.terms.kind import TermKind

if TYPE_CHECKING:
    from regression.design.spec import Factor


class Shrink(TermKind):
    name = "shrink"

    def around(self, inner: Factor) -> Factor | None:
        is_levels = inner.is_plain or (inner.categorical and not inner.shrunk)
        return replace(inner, categorical=True, shrunk=True) if is_levels else None
