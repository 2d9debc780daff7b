"""Penalised fits whose penalties are chosen from the data: by least squares, or by reweighted least squares."""

from dataclasses import replace

import numpy as np

from regression.numerics.arrays import Array, scattered
from regression.numerics.cross_products import Weigher, cross_products
from regression.numerics.least_squares import RESPONSE, LeastSquares, Ridge, least_squares
from regression.numerics.matrix import ModelMatrix, Variable
from regression.numerics.newton import (
    LOSS_ROUNDING,
    MANY_ROWS,
    ROWS_PER_SAMPLED_ROW,
    Start,
    keeps_every_row_near,
    mean_start,
)
from regression.numerics.objective import Objective, RowSums
from regression.numerics.reml import MOST_STEPS, Penalties, Sums, choose_variances, group_lengths
from regression.numerics.threads import one_blas_thread

MOST_ROUNDS, MOST_HALVINGS = 30, 10
MOST_SPREAD = 15  # Of a term, on the link's scale. Where outcomes are nearly separated, REML would go on for ever.
MOST_UNCORRECTED_ROUNDS = 8  # These rounds lack Firth's correction, so separated outcomes would run off in them.
# The root mean square change in the linear predictor. The fit's own steps then finish the work.
SETTLED, SETTLED_ON_MANY_ROWS = 1e-3, 0.02
STEPS_A_ROUND = 2  # Each round starts from the last one's variances, and so refines them.
TAIL_ROWS = 500
STILL_RISING = 10  # A variance on its way up from nothing has yet to move the fit.


@one_blas_thread()
def smoothed_least_squares(
    matrix: ModelMatrix, response: Variable, weigh: Weigher | None, penalties: Penalties
) -> LeastSquares:
    gram, p = cross_products(matrix.beside(response), weigh), matrix.p
    sums = Sums(gram[:p, :p], gram[:p, RESPONSE], gram[RESPONSE, RESPONSE], matrix.n, matrix.widest_category)
    ridge = choose_variances(sums, penalties).ridge
    return least_squares(matrix, response, weigh, ridge=Ridge(ridge, np.zeros(p)), gram=gram)


@one_blas_thread()
def smoothed_objective(objective: Objective, penalties: Penalties) -> tuple[Objective, Start]:
    """The objective with its penalty, and a start close to its minimum."""
    coefficients, variances = _settle(objective, penalties)
    start = mean_start(objective) if objective.is_always_finite else coefficients
    return replace(objective, ridge=penalties.ridge(variances)), Start(start)


def _settle(objective: Objective, penalties: Penalties, may_sample: bool = True) -> tuple[Array, Array]:
    """Each Newton step is a least-squares problem, so the variances are chosen on it before it is taken."""
    matrix = objective.matrix
    coefficients, variances = mean_start(objective), None
    if may_sample and matrix.n >= 2 * MANY_ROWS:
        rows = np.union1d(scattered(matrix.n, matrix.n // ROWS_PER_SAMPLED_ROW), _rows_in_tails(matrix))
        sample = Objective(matrix.subset(rows), objective.y[rows], objective.likelihood)
        if np.ptp(sample.y):
            coefficients, variances = _settle(sample, penalties, may_sample=False)
    here, ceilings = objective.sums_at(coefficients), None
    for _ in range(MOST_UNCORRECTED_ROUNDS if objective.is_always_finite else MOST_ROUNDS):
        sums = Sums(here.gram, here.gram @ coefficients + here.slope, 0.0, None, matrix.widest_category)
        if ceilings is None:
            ceilings = MOST_SPREAD**2 * here.total_weight / group_lengths(sums, penalties)
        # With many rows a pass costs more than all of REML's steps.
        steps = MOST_STEPS if matrix.n >= MANY_ROWS else STEPS_A_ROUND
        fit = choose_variances(sums, penalties, variances, steps, ceilings)
        is_rising = steps < MOST_STEPS and variances is not None and (fit.variances > STILL_RISING * variances).any()
        variances = fit.variances
        if not fit.is_usable:
            break
        change = fit.coefficients - coefficients
        if (
            not is_rising
            and change @ here.gram @ change
            <= (SETTLED_ON_MANY_ROWS if matrix.n >= MANY_ROWS else SETTLED) ** 2 * here.total_weight
        ):
            return fit.coefficients, variances
        if (moved := _safe_step(objective, fit.ridge, here, coefficients, change)) is None:
            break
        coefficients, here = moved
    assert variances is not None
    return coefficients, variances


def _rows_in_tails(matrix: ModelMatrix) -> Array:
    """A curve from a sample that lacks them can be far off there, and each step to mend that takes a whole pass."""
    columns = {id(own.values): own.values for own in matrix.variables if own.line is not None}.values()
    found = [np.arange(0)]
    for values in columns:
        ranked = np.argpartition(values if matrix.rows is None else values[matrix.rows], [TAIL_ROWS, -TAIL_ROWS])
        found += [ranked[:TAIL_ROWS], ranked[-TAIL_ROWS:]]
    return np.concatenate(found)


def _safe_step(
    objective: Objective, ridge: Array, here: RowSums, start: Array, change: Array
) -> tuple[Array, RowSums] | None:
    """A row thrown far to the wrong side has a slope but no weight, which REML would take for boundless evidence."""
    before = here.loss + ridge @ start**2 / 2
    for halving in range(MOST_HALVINGS):
        coefficients = start + change / 2**halving
        there = objective.sums_at(coefficients)
        is_no_higher = there.loss + ridge @ coefficients**2 / 2 <= before * (1 + LOSS_ROUNDING)
        if is_no_higher and keeps_every_row_near(there.worst_loss, here.worst_loss):
            return coefficients, there
    return None
