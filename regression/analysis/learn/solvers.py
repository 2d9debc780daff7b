"""Gradient descent and Newton's method for any formula, with every step in the user's own coefficients."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np
import pandas as pd

from regression.design.design import build_design
from regression.design.formula import parse_formula
from regression.messages import RegressionError, quoted
from regression.models.prediction import as_frame
from regression.models.requirements import require_enough_rows
from regression.numerics.descent import (
    MOST_STEPS,
    ErrorSurface,
    Outcome,
    Path,
    descent_path,
    error_surface,
    newton_path,
)


@dataclass(frozen=True, eq=False)
class Walk:
    path: pd.DataFrame  # A row a step, from the start; a column a coefficient.
    mse: pd.Series  # At each step.
    outcome: Outcome
    critical_step: float  # Gradient descent diverges above this.

    @property
    def coefficients(self) -> pd.Series:
        """Where the walk ended: the least-squares answer, if it converged."""
        return self.path.iloc[-1].rename("estimate")


def gradient_descent(
    formula: str, data: pd.DataFrame, *, step: float | None = None, max_steps: int = MOST_STEPS
) -> Walk:
    """`step` applies to centred and scaled columns. The default is the fixed step that converges fastest."""
    return _solve(formula, data, partial(descent_path, step=step, most_steps=max_steps))


def newton(formula: str, data: pd.DataFrame) -> Walk:
    return _solve(formula, data, newton_path)


def _solve(formula: str, data: pd.DataFrame, solver: Callable[[ErrorSurface], Path]) -> Walk:
    design = build_design(parse_formula(formula, as_frame(data).columns), data)
    if penalised := [term.label for term in design.terms if term.is_penalised]:
        raise RegressionError(f"This solves plain least squares, so it cannot fit {quoted(penalised)}. Use ols.")
    require_enough_rows(design, design.matrix.p)
    constant = design.basis.constant
    response = design.response.variable(shifted=constant is not None)
    surface = error_surface(design.matrix, response)
    path = solver(surface)
    fitted = path.coefficients / response.scale + (0 if constant is None else response.centre * constant)
    steps = pd.DataFrame(design.basis.to_user(fitted.T).T, columns=design.labels).rename_axis("step")
    with np.errstate(over="ignore"):
        mse = pd.Series(path.errors / response.scale / response.scale, steps.index, name="mse")
    return Walk(steps, mse, path.outcome, surface.critical_step)
