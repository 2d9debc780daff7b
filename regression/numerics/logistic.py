"""Logistic regression by Newton's method: each step is a weighted least-squares problem."""

from dataclasses import dataclass, replace
from math import fsum, log, prod, sqrt
from typing import Any

import numpy as np

from regression.numerics.arrays import Array, scattered
from regression.numerics.least_squares import LeastSquares, Span, least_squares
from regression.numerics.matrix import Chunk, ModelMatrix, Variable
from regression.numerics.quadratic_forms import squared_lengths
from regression.numerics.threads import one_blas_thread

# Steps are measured as the root mean square change in the log odds.
CONVERGED = 1e-9
CONVERGED_WHEN_CHEAP = 1e-12
NEAR_ROUNDING = 1e-5  # Below this, a step that has stopped shrinking is rounding error.
WARM_START_ROWS, WARM_START_ROWS_A_COLUMN = 40_000, 1_600
STEPS_BEFORE_SUSPICION = 8
MOST_HALVINGS = 40
LEEWAY = 3.0  # In log odds.


@dataclass(frozen=True)
class Logistic:
    coefficients: Array
    span: Span  # Of the weighted columns, so its root gives the covariance.
    log_likelihood: float
    converged: bool = False
    separating: Array | None = None  # A direction along which the likelihood rises for ever.


@dataclass(frozen=True)
class _Point:
    coefficients: Array
    solved: LeastSquares  # Newton's step from here.
    log_likelihood: float
    objective: float
    worst: float  # The largest log odds against any row's outcome.

    def improves_on(self, other: "_Point") -> bool:
        # Gains elsewhere can hide a small level thrown so far that its weights vanish and it never comes back.
        return (
            self.objective >= other.objective - 1e-9 * abs(other.objective)
            and self.worst <= 2 * other.worst + 2 * LEEWAY
            and self.solved.span.rank >= other.solved.span.rank
        )


def warm_start(matrix: ModelMatrix, y: Array) -> Array:
    """The overall log odds; or, given many rows, the fit to a sample of them. `y` has every input row."""
    share = float(np.mean(y if matrix.rows is None else y[matrix.rows]))
    start = np.zeros(matrix.p) if matrix.constant is None else matrix.constant * np.log(share / (1 - share))
    if matrix.n < max(WARM_START_ROWS, WARM_START_ROWS_A_COLUMN * matrix.p):
        return start
    trial = newton(matrix.subset(scattered(matrix.n, matrix.n // 16)), y, start, STEPS_BEFORE_SUSPICION, 0.02)
    return trial.coefficients if trial.converged else start


@one_blas_thread()
def newton(
    matrix: ModelMatrix, y: Array, start: Array, most_steps: int, tolerance: float | None = None, firth: bool = False
) -> Logistic:
    """Stops when converged, when the outcomes prove to be separated, or after `most_steps`."""
    take_step = _firth_step if firth else _step
    tolerance = tolerance or (CONVERGED if matrix.n >= WARM_START_ROWS else CONVERGED_WHEN_CHEAP)
    here, last_size = take_step(matrix, y, start), np.inf
    first = here.solved.span
    if first.null.size and not start[~first.kept].any():
        # Finding redundant columns takes extra precision, so do it once and go on without them.
        matrix = matrix.without(~first.kept)

    def result(coefficients: Array, gain: float = 0.0, **outcome: Any) -> Logistic:
        span = here.solved.span
        if span.rank == first.rank:
            span = replace(first, root=span.root, precise_root=None)
        return Logistic(coefficients, span, here.log_likelihood + gain, **outcome)

    for count in range(1, most_steps + 1):
        solved, step = here.solved, here.solved.coefficients.high
        size, is_suspect = sqrt(solved.explained / solved.total_weight), count >= STEPS_BEFORE_SUSPICION
        is_small, last_size = size <= tolerance or last_size <= size <= NEAR_ROUNDING, size
        # A small step that still moves some rows far is a level drifting off to infinity.
        if is_small and (not is_suspect or np.abs(matrix.times(step)).max() < 0.1):
            return result(here.coefficients + step, 0.0 if firth else solved.explained / 2, converged=True)
        for direction in (here.coefficients, step) if is_suspect and not firth else ():
            if _separates(matrix, y, direction):
                return result(here.coefficients, separating=direction)
        for attempt in range(MOST_HALVINGS):
            there = take_step(matrix, y, here.coefficients + step)
            if there.improves_on(here):
                break
            step = step * (0.5 if attempt else _safe_share(matrix, y, here.coefficients, step))
        here = there
    return result(here.coefficients)


def _safe_share(matrix: ModelMatrix, y: Array, coefficients: Array, step: Array) -> float:
    """How much of an overshooting step can be taken before some row's outcome becomes far less likely."""
    margins, moves = _margins(matrix, y, coefficients), _margins(matrix, y, step)
    return 1 / max(2.0, float((-moves / (np.abs(margins) + LEEWAY)).max()))


def _step(matrix: ModelMatrix, y: Array, coefficients: Array) -> _Point:
    """Everything about one point, in one pass over the rows."""
    padded, longest_odds = np.append(coefficients, [0.0, 0.0]), [1.0]
    losses: dict[int, float] = {}

    def weigh(chunk: Chunk) -> Array:
        response = chunk.values[len(chunk.dense_columns) - 1]
        signs = 2 * response - 1
        # The odds against each observed outcome. Everything follows from them without a 1 - p that would cancel.
        odds = np.exp(np.clip(chunk.times(padded) * -signs, -600, 600))
        if chunk.low is None:  # Rows may be visited again, and in other chunks when precise.
            losses[chunk.span.start] = np.log1p(odds).sum()
            longest_odds.append(odds.max())
        inverse = odds + 1
        np.multiply(signs, inverse, out=response)  # The working residual, (y - p) / (p (1 - p)).
        return np.asarray(np.sqrt(odds) / inverse)

    solved = least_squares(matrix, Variable(y), weigh, step_only=True)
    log_likelihood = -fsum(losses.values())
    return _Point(coefficients, solved, log_likelihood, log_likelihood, log(max(longest_odds)))


def _firth_step(matrix: ModelMatrix, y: Array, coefficients: Array) -> _Point:
    """Firth's penalty is like adding half of each row's leverage to both of its outcomes."""
    plain = _step(matrix, y, coefficients)
    rows, span = slice(None) if matrix.rows is None else matrix.rows, plain.solved.span
    odds = np.exp(np.clip(matrix.times(coefficients), -600, 600))
    share = odds / (1 + odds)
    weights = share / (1 + odds)
    leverage = weights * squared_lengths(matrix, span.root)
    working, roots = np.zeros(matrix.length), np.sqrt(weights * (1 + leverage))
    working[rows] = (y[rows] - share + leverage * (0.5 - share)) / roots**2
    solved = least_squares(matrix, Variable(working), lambda chunk: roots[chunk.span], step_only=True)
    penalty = -np.log(np.abs(span.root[span.kept].diagonal())).sum()
    return replace(plain, solved=replace(solved, span=span), objective=plain.log_likelihood + float(penalty))


def _margins(matrix: ModelMatrix, y: Array, coefficients: Array) -> Array:
    """The log odds in favour of each row's own outcome."""
    return np.asarray(matrix.times(coefficients) * (2.0 * (y if matrix.rows is None else y[matrix.rows]) - 1))


def _separates(matrix: ModelMatrix, y: Array, direction: Array) -> bool:
    """Whether moving this way makes some outcomes likelier and none less likely."""
    margins = _margins(matrix, y, direction)
    if margins.max() <= 0 or margins.min() < -1e-10 * margins.max():
        return False
    # Beside one huge value every other row looks like a tie, so judge ties by ordinary values too.
    rows, ordinary = matrix.input_rows(scattered(matrix.n, 1_000)), []
    for variable in matrix.variables:
        sizes = np.abs(variable.uncentred(rows) - np.float64(variable.centre)) * variable.scale
        ordinary.append(np.median(sizes[sizes > 0]) if sizes.any() else 1.0)
    moves = (np.abs(direction[b.filled]).sum() * prod(ordinary[i] for i in b.variables) for b in matrix.blocks)
    return bool(margins.min() >= -1e-6 * sum(moves))
