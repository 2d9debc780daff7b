"""Firth's penalty, half the log determinant of X'WX, which keeps every coefficient finite."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import ClassVar

import numpy as np

from regression.numerics.arrays import Array
from regression.numerics.least_squares import Span
from regression.numerics.objective import Objective, Point
from regression.numerics.projection import Projection


@dataclass(frozen=True)
class FirthObjective(Objective):
    """For a canonical link. The penalty acts like extra data at each row, as much as the row's leverage."""

    pull: Callable[[Array], Array]  # At a linear predictor, half the slope of the log of the working weight.

    is_always_finite: ClassVar[bool] = True

    def at(self, coefficients: Array, known: Span | None = None) -> Point:
        plain, linear = super().at(coefficients, known), self.matrix.times(coefficients)
        span, terms = plain.step.span, self.likelihood.row_terms(self.y, linear)
        leverages = Projection(self.matrix, span.root, terms.roots**2).leverages()
        slopes = terms.residuals * terms.roots + leverages * self.pull(linear)
        roots = terms.roots * np.sqrt(1 + leverages)
        step = replace(self.solve(slopes / roots**2, roots, coefficients), span=span)
        # The root is triangular and inverts X'WX, so its diagonal gives the determinant.
        penalty = np.log(np.abs(span.root[span.kept].diagonal())).sum()
        return replace(plain, step=step, penalty=plain.penalty + float(penalty))
