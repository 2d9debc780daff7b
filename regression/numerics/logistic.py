"""Logistic regression by Newton's method: each step is a weighted least-squares problem."""

from dataclasses import dataclass, replace
from math import fsum

import numpy as np

from regression.numerics.arrays import Array, scattered
from regression.numerics.least_squares import LeastSquares, Span, least_squares
from regression.numerics.matrix import Chunk, ModelMatrix, Variable
from regression.numerics.quadratic_forms import squared_lengths

# Steps are measured as the root mean square change in the log odds.
CONVERGED = 1e-9
WARM_START_ROWS = 40_000
STEPS_BEFORE_SUSPICION = 8


@dataclass(frozen=True)
class Logistic:
    coefficients: Array
    span: Span  # Of the weighted columns, so its root gives the covariance.
    log_likelihood: float
    converged: bool = False
    separating: Array | None = None  # A direction along which the likelihood rises for ever.


def warm_start(matrix: ModelMatrix, y: Array) -> Array:
    """The overall log odds; or, given many rows, the fit to a sample of them. `y` has every input row."""
    share = float(np.mean(y if matrix.rows is None else y[matrix.rows]))
    start = np.zeros(matrix.p) if matrix.constant is None else matrix.constant * np.log(share / (1 - share))
    if matrix.n < WARM_START_ROWS:
        return start
    trial = newton(matrix.subset(scattered(matrix.n, matrix.n // 16)), y, start, STEPS_BEFORE_SUSPICION, 0.02)
    return trial.coefficients if trial.converged else start


def newton(
    matrix: ModelMatrix, y: Array, start: Array, most_steps: int, tolerance: float = CONVERGED, firth: bool = False
) -> Logistic:
    """Stops when converged, when the outcomes prove to be separated, or after `most_steps`."""
    take_step = _firth_step if firth else _step
    coefficients, (solved, log_likelihood, objective) = start, take_step(matrix, y, start)
    for count in range(1, most_steps + 1):
        step = solved.coefficients.high
        # A small step that still moves some rows far is a level drifting off to infinity.
        if solved.explained <= tolerance**2 * solved.total_weight and (
            count < STEPS_BEFORE_SUSPICION or np.abs(matrix.times(step)).max() < 0.1
        ):
            gain = 0.0 if firth else solved.explained / 2
            return Logistic(coefficients + step, solved.span, log_likelihood + gain, converged=True)
        if count >= STEPS_BEFORE_SUSPICION and not firth:
            for direction in (coefficients, step):
                if _separates(matrix, y, direction):
                    return Logistic(coefficients, solved.span, log_likelihood, separating=direction)
        for _ in range(60):
            trial = take_step(matrix, y, coefficients + step)
            if trial[2] >= objective - 1e-11 * abs(objective) and trial[0].span.rank >= solved.span.rank:
                break
            step = step / 2
        coefficients, (solved, log_likelihood, objective) = coefficients + step, trial
    return Logistic(coefficients, solved.span, log_likelihood)


def _step(matrix: ModelMatrix, y: Array, coefficients: Array) -> tuple[LeastSquares, float, float]:
    """Newton's step from here, the log-likelihood here, and the objective here, in one pass over the rows."""
    padded, losses = np.append(coefficients, [0.0, 0.0]), {}

    def weigh(chunk: Chunk) -> Array:
        response = chunk.values[len(chunk.dense_columns) - 1]
        signs = 2 * response - 1
        # The odds against each observed outcome. Everything follows from them without a 1 - p that would cancel.
        odds = np.exp(np.clip(chunk.times(padded) * -signs, -600, 600))
        losses[chunk.span.start] = np.log1p(odds).sum()
        inverse = odds + 1
        np.multiply(signs, inverse, out=response)  # The working residual, (y - p) / (p (1 - p)).
        return np.asarray(np.sqrt(odds) / inverse)

    solved = least_squares(matrix, Variable(y), weigh, step_only=True)
    log_likelihood = -fsum(losses.values())
    return solved, log_likelihood, log_likelihood


def _firth_step(matrix: ModelMatrix, y: Array, coefficients: Array) -> tuple[LeastSquares, float, float]:
    """Firth's penalty is like adding half of each row's leverage to both of its outcomes."""
    plain, log_likelihood, _ = _step(matrix, y, coefficients)
    rows, span = slice(None) if matrix.rows is None else matrix.rows, plain.span
    odds = np.exp(np.clip(matrix.times(coefficients), -600, 600))
    share = odds / (1 + odds)
    weights = share / (1 + odds)
    leverage = weights * squared_lengths(matrix, span.root)
    working, roots = np.zeros(matrix.length), np.sqrt(weights * (1 + leverage))
    working[rows] = (y[rows] - share + leverage * (0.5 - share)) / roots**2
    solved = least_squares(matrix, Variable(working), lambda chunk: roots[chunk.span], step_only=True)
    penalty = -np.log(np.abs(span.root[span.kept].diagonal())).sum()
    return replace(solved, span=span), log_likelihood, log_likelihood + float(penalty)


def _separates(matrix: ModelMatrix, y: Array, direction: Array) -> bool:
    """Whether moving this way makes some outcomes likelier and none less likely."""
    margins = matrix.times(direction) * (2.0 * (y if matrix.rows is None else y[matrix.rows]) - 1)
    gains = margins[margins > 1e-10 * margins.max()]
    # Judged against a typical gain, so that one huge value cannot make every other row look like a tie.
    return len(gains) > 0 and bool(margins.min() >= -1e-10 * np.median(gains))
