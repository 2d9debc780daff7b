"""Least squares found by walking down the error surface: gradient descent and Newton's method.

One pass over the rows gives the surface. After that, a step costs the same for any number of rows.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Literal

import numpy as np
from scipy import linalg

from regression.messages import RegressionError
from regression.numerics.arrays import Array
from regression.numerics.cross_products import cross_products
from regression.numerics.least_squares import RESPONSE
from regression.numerics.matrix import ModelMatrix, Variable

MOST_STEPS = 10_000
# Plain cross-products lose about log10 of the ratio of the steepest to the flattest curvature, out of 16 digits.
MOST_CURVATURE_RATIO = 1e10
TOLERANCE, SLOPE_ROUNDING = 1e-11, 1e-15
RUNAWAY = 1e6

Outcome = Literal["converged", "diverged", "unfinished"]


@dataclass(frozen=True, eq=False)
class ErrorSurface:
    """The mean squared error at each point, where a point is the coefficients times `scales`.

    That gives every column a mean square of one, so that a step size means the same in any units.
    """

    gram: Array  # (p, p): X'X / n
    moments: Array  # (p,): X'y / n
    total: float  # y'y / n
    scales: Array  # (p,)

    def errors(self, points: Array) -> Array:
        """At (..., p) points. Rounding must not take an exact fit below zero."""
        return np.asarray(np.maximum(self.total + np.vecdot(points, points @ self.gram - 2 * self.moments), 0))

    def gradient(self, point: Array) -> Array:
        return np.asarray(2 * (self.gram @ point - self.moments))

    @property
    def hessian(self) -> Array:
        return 2 * self.gram

    @cached_property
    def curvatures(self) -> tuple[float, float]:
        """In the flattest direction and in the steepest."""
        values = np.linalg.eigvalsh(self.hessian)
        return float(values[0]), float(values[-1])

    @property
    def critical_step(self) -> float:
        """Above this, each step overshoots by more than it gained."""
        return 2 / self.curvatures[1]


@dataclass(frozen=True, eq=False)
class Path:
    coefficients: Array  # (steps + 1, p), from the start
    errors: Array  # (steps + 1,): the mean squared error
    outcome: Outcome


def error_surface(matrix: ModelMatrix, response: Variable) -> ErrorSurface:
    with np.errstate(over="ignore", invalid="ignore"):
        products, p = cross_products(matrix.beside(response), None) / matrix.n, matrix.p
    if not np.isfinite(products).all():
        raise RegressionError("Some values are too large to be squared. Change their units, or look for a typing slip.")
    scales = np.sqrt(products.diagonal()[:p])
    scales[scales == 0] = 1
    gram, moments = products[:p, :p] / np.outer(scales, scales), products[:p, RESPONSE] / scales
    surface = ErrorSurface(gram, moments, float(products[RESPONSE, RESPONSE]), scales)
    flattest, steepest = surface.curvatures
    if flattest * MOST_CURVATURE_RATIO <= steepest:
        raise RegressionError(
            "The error surface has no clear lowest point, because some terms repeat the others, or nearly do. "
            "Remove them, or use ols, which names them."
        )
    return surface


def descent_path(
    surface: ErrorSurface, step: float | None = None, start: Array | None = None, most_steps: int = MOST_STEPS
) -> Path:
    """Each move is `step` times the gradient. The default is the fixed step that converges fastest."""
    size = 2 / sum(surface.curvatures) if step is None else step
    if not 0 < size <= RUNAWAY:
        raise RegressionError(
            f"The step size must be above 0 and at most {RUNAWAY:,.0f}, and it is {step}. "
            f"Descent converges for steps below {surface.critical_step:.3g}."
        )
    return _walk(surface, lambda gradient: size * gradient, start, most_steps)


def newton_path(surface: ErrorSurface, start: Array | None = None, most_steps: int = 10) -> Path:
    """Each move is the gradient divided by the curvature. The surface is quadratic, so the first move arrives."""
    return _walk(surface, partial(linalg.cho_solve, linalg.cho_factor(surface.hessian)), start, most_steps)


def _walk(surface: ErrorSurface, move: Callable[[Array], Array], start: Array | None, most_steps: int) -> Path:
    points = [np.zeros(len(surface.scales)) if start is None else start * surface.scales]
    first_slope = float(np.linalg.norm(surface.gradient(points[0])))
    while True:
        gradient = surface.gradient(points[-1])
        outcome = _outcome_of(surface, points[-1], float(np.linalg.norm(gradient)), first_slope)
        if outcome != "unfinished" or len(points) > most_steps:
            walked = np.array(points)
            return Path(walked / surface.scales, surface.errors(walked), outcome)
        points.append(points[-1] - move(gradient))


def _outcome_of(surface: ErrorSurface, point: Array, slope: float, first_slope: float) -> Outcome:
    flattest, steepest = surface.curvatures
    size = surface.total**0.5 + float(np.linalg.norm(point))
    # The bottom is at most slope / flattest away. A short step would prove nothing, in a long, flat valley.
    if slope <= max(TOLERANCE * flattest, SLOPE_ROUNDING * steepest) * size:
        return "converged"
    return "diverged" if slope > RUNAWAY * first_slope else "unfinished"
