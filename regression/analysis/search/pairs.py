"""Which pairs of inputs are worth a proper trial, judged all at once from the residuals."""

from collections.abc import Collection, Sequence

import numpy as np

from regression.analysis.search.inputs import Input, Pair, Side, pair_of
from regression.analysis.search.working import Model, Problem
from regression.numerics.arrays import Array, root_mean_square, scattered

MOST_INPUTS = 20
MOST_ROWS = 10_000
SIGNALS = (1, 5, 30)  # Variances tried for a pair's coefficients, times the total weight.


def inputs_to_pair(inputs: Sequence[Input], model: Model, most: int = MOST_INPUTS) -> dict[Input, Side]:
    """Those in the model, in the order in which they came in, and then others."""
    ordered = dict.fromkeys([*(option for option in model if isinstance(option, Input)), *inputs])
    sides: dict[Input, Side] = {}
    for own in ordered:
        is_levels = own.values is None or (own in model and model[own].block is own.blocks[-1] and own.levels)
        if len(sides) < most and (side := own.levels if is_levels else own.waves):
            sides[own] = side
    return sides


def promising_pairs(
    problem: Problem, sides: dict[Input, Side], linear: Array, skipped: Collection[frozenset[str]], count: int
) -> list[Pair]:
    """Best first. Each product of two columns is judged as if it had nothing in common with the model or the others."""
    if len(sides) < 2:
        return []
    rows, (roots, residuals) = scattered(len(linear), MOST_ROWS), problem.working(linear)
    scores, weights = (roots**2 * residuals)[rows], roots[rows] ** 2
    if problem.family.estimates_spread:
        scores = scores / (root_mean_square(roots * residuals) or 1.0)
        weights = (weights + scores**2) / 2  # Where the scatter is wide, a pattern means less.
    # Single precision is twice as quick, and this only ranks.
    lines = np.concatenate([side.lines[:, rows] * np.sqrt(side.shares)[:, None] for side in sides.values()], dtype="f")
    evidence = ((lines * scores.astype("f")) @ lines.T) ** 2
    squares = lines**2 * np.sqrt(weights).astype("f")
    information, starts = squares @ squares.T, np.cumsum([0, *(len(side.lines) for side in sides.values())])[:-1]

    def gains(variance: float) -> Array:
        each = variance * evidence / (1 + variance * information) - np.log1p(variance * information)
        return np.add.reduceat(np.add.reduceat(each, starts, axis=0), starts, axis=1)

    best = np.max([gains(signal / weights.sum()) for signal in SIGNALS], axis=0)
    inputs, (firsts, seconds), found = list(sides), np.triu_indices(len(sides), 1), list[Pair]()
    for place in np.argsort(-best[firsts, seconds], kind="stable"):
        first, second = inputs[firsts[place]], inputs[seconds[place]]
        is_new = frozenset(first.keys + second.keys) not in skipped
        if is_new and (pair := pair_of(first, second, sides)):
            found.append(pair)
        if len(found) == count:
            break
    return found
