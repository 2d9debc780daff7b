"""Newton's method with shortened steps, for every model that is fitted by maximum likelihood."""

from dataclasses import dataclass, replace

import numpy as np

from regression.numerics.arrays import Array, scattered
from regression.numerics.least_squares import Span
from regression.numerics.objective import Objective, Point, ordinary_move
from regression.numerics.threads import one_blas_thread

# Steps are measured as the root mean square change in the linear predictor.
CONVERGED = 1e-9
CONVERGED_WHEN_CHEAP = 1e-12
CONVERGED_FOR_A_START = 0.02
# Under a ridge, which is itself an estimate. The last step is still taken, and it squares these.
CONVERGED_UNDER_A_RIDGE, CONVERGED_ON_MANY_ROWS = 1e-4, 1e-2
NEAR_ROUNDING = 1e-5  # Below this, a step that has stopped shrinking is rounding error.
DRIFT = 0.1  # A small step that still moves some row this far is a level drifting off to infinity.

MANY_ROWS, MANY_ROWS_A_COLUMN = 40_000, 1_600
ROWS_PER_SAMPLED_ROW = 16
STEPS_BEFORE_SUSPICION = 8
MOST_HALVINGS = 40
LOSS_ROUNDING = 1e-9  # As a share of the loss.
LEEWAY = 3.0  # On the scale of the linear predictor.


@dataclass(frozen=True)
class Minimum:
    coefficients: Array
    span: Span  # Of the weighted columns, so its root gives the covariance.
    loss: float  # Without any penalty.
    converged: bool = False
    endless: Array | None = None  # A direction along which the loss falls for ever.


@dataclass(frozen=True)
class Start:
    coefficients: Array
    span: Span | None = None  # Of some of the rows, if it is sure to hold for all.


def mean_start(objective: Objective) -> Array:
    """The coefficients that give every row the overall mean."""
    matrix, mean = objective.matrix, float(objective.y.mean())
    return np.zeros(matrix.p) if matrix.constant is None else matrix.constant * objective.likelihood.linear_of(mean)


def warm_start(objective: Objective) -> Start:
    """The overall mean; or, given many rows, the unpenalised fit to a sample of them."""
    matrix, y, likelihood = objective.matrix, objective.y, objective.likelihood
    start = mean_start(objective)
    if matrix.n < max(MANY_ROWS, MANY_ROWS_A_COLUMN * matrix.p):
        return Start(start)
    rows = scattered(matrix.n, matrix.n // ROWS_PER_SAMPLED_ROW)
    sample = Objective(matrix.subset(rows), y[rows], likelihood)
    trial = minimise(sample, Start(start), STEPS_BEFORE_SUSPICION, CONVERGED_FOR_A_START)
    if not trial.converged:
        return Start(start)
    # More rows cannot make a column redundant, but they can break a relation that the sample obeys by chance.
    has_relations = trial.span.null.size or (matrix.constant is None and trial.span.constant is not None)
    return Start(trial.coefficients, None if has_relations else trial.span)


@one_blas_thread()
def minimise(objective: Objective, start: Start, most_steps: int, tolerance: float | None = None) -> Minimum:
    """Stops when converged, when the loss proves to have no minimum, or after `most_steps`."""
    tolerance = tolerance or _tolerance(objective)
    here, last_size = objective.at(start.coefficients, start.span), np.inf
    first = here.step.span
    if objective.ridge is not None:
        # The choice of the ridge shares a coefficient out among columns that are redundant.
        here = replace(here, coefficients=here.coefficients - first.null @ here.coefficients[~first.kept])
    # Finding redundant columns takes extra precision, so do it once and go on without them, if the start does.
    known = None if here.coefficients[~first.kept].any() else first
    if known is not None and known.null.size:
        objective = replace(objective, matrix=objective.matrix.without(~known.kept))

    for count in range(1, most_steps + 1):
        step, is_suspect = here.step, count >= STEPS_BEFORE_SUSPICION
        is_small = step.size <= tolerance or last_size <= step.size <= NEAR_ROUNDING
        may_drift = is_suspect or objective.ridge is not None  # The choice of a ridge has taken many steps already.
        if is_small and not (may_drift and _drifts(objective, step.change)):
            loss = here.loss if objective.is_penalised else here.loss - step.gain
            return Minimum(here.coefficients + step.change, _span_at(here, first), loss, converged=True)
        if is_suspect and not objective.is_always_finite:
            for direction in map(objective.free_part, (here.coefficients, step.change)):
                if objective.falls_for_ever(direction):
                    return Minimum(here.coefficients, _span_at(here, first), here.loss, endless=direction)
        here, last_size = _next_point(objective, here, known), step.size
    return Minimum(here.coefficients, _span_at(here, first), here.loss)


def _tolerance(objective: Objective) -> float:
    has_many_rows = objective.matrix.n >= MANY_ROWS
    if objective.ridge is None:
        return CONVERGED if has_many_rows else CONVERGED_WHEN_CHEAP
    return CONVERGED_ON_MANY_ROWS if has_many_rows and not objective.is_always_finite else CONVERGED_UNDER_A_RIDGE


def _next_point(objective: Objective, here: Point, known: Span | None) -> Point:
    change = here.step.change
    for attempt in range(MOST_HALVINGS):
        there = objective.at(here.coefficients + change, known)
        if _is_better(there, here):
            break
        change = change * (0.5 if attempt else _safe_share(objective, here.coefficients, change))
    return there


def _is_better(there: Point, here: Point) -> bool:
    before = here.loss + here.penalty
    is_no_higher = there.loss + there.penalty <= before + LOSS_ROUNDING * abs(before)
    is_near = keeps_every_row_near(there.worst_loss, here.worst_loss)
    return is_no_higher and is_near and there.step.span.rank >= here.step.span.rank


def keeps_every_row_near(worst_loss: float, worst_before: float) -> bool:
    """Gains elsewhere can hide a small level thrown so far that its weights vanish and it never comes back."""
    return worst_loss <= 2 * (worst_before + LEEWAY)


def _safe_share(objective: Objective, coefficients: Array, change: Array) -> float:
    """How much of an overshooting step can be taken before some row's outcome becomes far less likely."""
    allowed = np.abs(objective.matrix.times(coefficients)) + LEEWAY
    return 1 / max(2.0, float((-objective.margins(change) / allowed).max()))


def _drifts(objective: Objective, change: Array) -> bool:
    if objective.ridge is None:
        return bool(np.abs(objective.matrix.times(change)).max() >= DRIFT)
    # A curve's farthest rows settle last, and are no sign of separation.
    return ordinary_move(objective.matrix.only_columns(objective.ridge == 0), change) >= DRIFT


def _span_at(point: Point, first: Span) -> Span:
    """The first span knows the relations among the redundant columns, which later points go without."""
    span = point.step.span
    return replace(first, root=span.root, precise_root=None) if span.rank == first.rank else span
