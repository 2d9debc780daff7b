"""The size of one move in one predictor: for a typical case, or averaged over the rows."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np

from regression.analysis.model.averages import Rows, rows_for
from regression.analysis.model.curves import rows_at
from regression.analysis.model.effects import average_slope
from regression.analysis.model.shapes import Course
from regression.analysis.model.typical import Case, Typical, Value
from regression.design.terms.kind import Steps
from regression.models.fit import Fit
from regression.numerics.arrays import Array
from regression.numerics.matrix import ModelMatrix

# step: the slope times a round step. percent: any 10% more. local: a step from a stated value.
# range: from a low to a high value. level: against the baseline.
# A Course: along one stretch of a curve.
ContrastKind = Literal["step", "percent", "local", "range", "level"] | Course


class Ends(NamedTuple):
    """A contrast that is yet to be worked out."""

    move: ContrastKind
    start: Value
    end: Value
    context: Case


@dataclass(frozen=True)
class Contrast:
    """Moving one predictor from `start` to `end`, with those in `context` at its values.

    The change is in the response's own units; in percent under a log response; in percentage points for yes/no.
    It is NaN where the data do not determine it.
    """

    move: ContrastKind
    start: Value
    end: Value
    context: Case
    before: float
    after: float
    change: float
    low: float
    high: float
    std_error: float
    p_value: float

    @property
    def ends(self) -> Ends:
        return Ends(self.move, self.start, self.end, self.context)


def depends_on_held_values(fit: Fit) -> bool:
    """Whether a change depends on where the other predictors stand, even with no interaction."""
    return not fit.family.is_linear or fit.spec.response.steps is Steps.UNEVEN or fit.spec.ceiling is not None


def for_typical_case(typical: Typical, column: str, pairs: Sequence[Ends]) -> list[Contrast]:
    if not pairs:
        return []
    fit, count = typical.fit, len(pairs)
    changes = {name: [pair.context[name] for pair in pairs] * 2 for name in pairs[0].context}
    changes[column] = [pair.start for pair in pairs] + [pair.end for pair in pairs]
    rows, linear = rows_at(fit, typical.frame(changes, 2 * count))
    means, slopes = _means_and_slopes(fit, linear)
    gradients = rows * slopes[:, None]
    # Without the constant, a large response cancels no digits.
    compared = means if depends_on_held_values(fit) else fit.linear_change(rows)
    differences = np.column_stack([compared[count:] - compared[:count], gradients[count:] - gradients[:count]])
    return _contrasts(fit, pairs, np.column_stack([means[:count], means[count:]]), differences)


def over_rows(typical: Typical, column: str, pairs: Sequence[Ends]) -> list[Contrast]:
    """Each row keeps its own values of the other predictors."""
    if not pairs:
        return []
    rows = rows_for(typical, column, list(pairs[0].context))
    lines = np.array([_averaged(typical.fit, rows.at(pair.context), column, pair) for pair in pairs])
    return _contrasts(typical.fit, pairs, lines[:, :2], lines[:, 2:])


def _averaged(fit: Fit, rows: Rows, column: str, pair: Ends) -> Array:
    """The mean at each end, the difference, and its gradient: (3 + p,)."""
    if pair.move == "step":
        ends = [rows.matrix]
    elif pair.move == "percent":
        ends = [rows.matrix, rows.multiplied(column, float(pair.end) / float(pair.start)).matrix]
    else:
        ends = [rows.at({column: value}).matrix for value in (pair.start, pair.end)]
    if not fit.estimated.all():
        # A customer with "No internet service" cannot be given fibre. The others still tell what fibre goes with.
        possible = np.flatnonzero(np.logical_and.reduce([fit.determines(matrix) for matrix in ends]))
        if not len(possible):
            return np.full(3 + fit.design.matrix.p, np.nan)
        ends = [matrix.subset(possible) for matrix in ends]
    if pair.move == "step":
        return np.append([np.nan, np.nan], average_slope(fit, ends[0], column) * (float(pair.end) - float(pair.start)))
    before, after = (_mean_and_gradient(fit, matrix) for matrix in ends)
    difference = after - before
    if not depends_on_held_values(fit):
        difference[0] = fit.linear_change(difference[1:])
    return np.append([before[0], after[0]], difference)


def _mean_and_gradient(fit: Fit, matrix: ModelMatrix) -> Array:
    linear, ceiling = fit.linear(matrix), fit.spec.ceiling
    highest = np.inf if ceiling is None else fit.spec.response.scale.apply(np.array(float(ceiling)))
    means, slopes = _means_and_slopes(fit, np.minimum(linear, highest))
    gradient = matrix.transposed_times(np.where(linear > highest, 0.0, slopes))
    return np.append(means.mean(), gradient / matrix.n)


def _means_and_slopes(fit: Fit, linear: Array) -> tuple[Array, Array]:
    """On the scale where they are compared: a log response stays logged, so that a difference is a ratio."""
    means, slopes, scale = fit.family.mean(linear), fit.family.slopes(linear)[0], fit.spec.response.scale
    if scale.steps is Steps.UNEVEN:
        return scale.inverse(means), slopes * scale.inverse_slope(means)
    return means, slopes


def _contrasts(fit: Fit, pairs: Sequence[Ends], means: Array, differences: Array) -> list[Contrast]:
    """`means` is (k, 2), and `differences` (k, 1 + p): each followed by its gradient."""
    differences[~np.isfinite(differences).all(axis=1)] = np.nan
    table, scale = fit.infer(differences[:, 0], differences[:, 1:]), fit.spec.response.scale
    numbers, errors = table[["estimate", "conf_low", "conf_high"]].to_numpy(), table.std_error.to_numpy()
    if scale.steps is Steps.PERCENT:
        with np.errstate(over="ignore", invalid="ignore"):
            means, errors, numbers = scale.inverse(means), 100 * np.exp(numbers[:, 0]) * errors, 100 * np.expm1(numbers)
    elif fit.family.predicts_chances:
        means, errors, numbers = 100 * means, 100 * errors, np.clip(100 * numbers, -100, 100)
    values = np.column_stack([means, numbers, errors, table.p_value]).tolist()
    return [Contrast(*pair, *own) for pair, own in zip(pairs, values, strict=True)]
