"""What the model says about each predictor, as differences between pairs of made-up cases."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import product
from typing import Literal, NamedTuple

import numpy as np

from regression.analysis.model.curves import MOST_LEVELS_ALONG, rows_at
from regression.analysis.model.grouping import active_partners
from regression.analysis.model.shapes import Course, stretches
from regression.analysis.model.typical import Case, Typical, Value, is_shrunk_away, linear_at
from regression.design.cases import encode_cases
from regression.design.slopes import slope_matrix, steps_in
from regression.design.terms.kind import Steps
from regression.models.hypotheses import joint_test
from regression.numerics.arrays import Array

MOST_LEVELS = 5
MOST_LEVELS_CROSSED = 3  # Where each is told again for every value of another predictor.
MOST_PARTNERS_VARIED = 2
LEAST_STEPS_ACROSS = 5  # A local step must be small beside the range, or it would average the bend away.
TURN_GRID = 400
PERCENT_MORE = 10

# step: the same anywhere. percent: the same for any 10% more. local: a step from a stated value.
# range: from a low to a high value. level: against the baseline. shrunk: against the levels' average.
# A Course: along one stretch of a curve.
ContrastKind = Literal["step", "percent", "local", "range", "level", "shrunk"] | Course


class _Ends(NamedTuple):
    """A contrast that is yet to be worked out."""

    move: ContrastKind
    start: Value
    end: Value
    context: Case


@dataclass(frozen=True)
class Contrast:
    """Moving one predictor from `start` to `end`, at typical values of the others but for `context`.

    The change is in the response's own units; in percent under a log response; in percentage points for yes/no.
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


@dataclass(frozen=True)
class Story:
    column: str
    contrasts: list[Contrast]
    interactions: dict[str, float]  # For each partner, the p-value of all the terms that they share.
    turns: list[tuple[Case, float, bool]]  # Context, value, and whether it is a peak.


def story_of(typical: Typical, column: str) -> Story:
    if is_shrunk_away(typical.fit, typical.terms_with(column)):
        return Story(column, [], {}, [])
    partners = active_partners(typical, column)
    ends_of = _number_ends if column in typical.spreads else _level_ends
    is_long = len(partners) > MOST_PARTNERS_VARIED or any(term.is_one_row for term in typical.terms_with(column))
    varied = partners[:1] if is_long else partners
    choices = [
        typical.contrasting_values(name, MOST_LEVELS if len(varied) == 1 else MOST_LEVELS_CROSSED) for name in varied
    ]
    contexts = [dict(zip(varied, values, strict=True)) for values in product(*choices)]
    moves = [_Ends(*ends, context) for context in contexts for ends in ends_of(typical, column, context)]
    contrasts = _contrasts(typical, column, moves)
    shared = {name: typical.terms_with(column, name) for name in varied}
    turns: list[tuple[Case, float, bool]] = []
    if moves and moves[0].move == "local":
        turns = [(context, *turn) for context in contexts for turn in _turns(typical, column, context)]
    return Story(column, contrasts, {name: joint_test(typical.fit, terms)[2] for name, terms in shared.items()}, turns)


def depends_on_held_values(typical: Typical) -> bool:
    """Whether a change depends on where the other predictors stand, even with no interaction."""
    spec = typical.fit.spec
    return not typical.fit.family.is_linear or spec.response.steps is Steps.UNEVEN or spec.ceiling is not None


def shows_extremes_only(typical: Typical, column: str) -> bool:
    """Whether a category has too many levels to give each a sentence."""
    levels = typical.fit.design.levels.get(column)
    return levels is not None and len(levels.names) > (
        MOST_LEVELS_CROSSED if typical.partners(column) else MOST_LEVELS + 1
    )


def _level_ends(typical: Typical, column: str, context: Case) -> Iterator[tuple[ContrastKind, Value, Value]]:
    levels = typical.fit.design.levels[column]
    move: ContrastKind = "shrunk" if column in typical.fit.design.shrunk else "level"
    if move == "shrunk":  # A level that the data lacks gets the average.
        baseline, others = f"not {max(levels.names, key=len)}", list(levels.names)
    else:
        baseline = levels.names[levels.baseline]
        others = [name for name in typical.levels(column, MOST_LEVELS_ALONG) if name != baseline]
    if shows_extremes_only(typical, column):
        heights = linear_at(typical.fit, typical.frame({**context, column: others}, len(others)))
        ranked = [others[i] for i in np.argsort(-heights) if not np.isnan(heights[i])]
        others = list(dict.fromkeys(ranked[:1] + ranked[-1:]))
    yield from ((move, baseline, name) for name in others)


def _number_ends(typical: Typical, column: str, context: Case) -> Iterator[tuple[ContrastKind, Value, Value]]:
    spread, steps = typical.spreads[column], steps_in(typical.fit.design, column)
    if typical.bends(column):
        yield from stretches(typical, column, context)
    elif steps is Steps.TURNING:
        is_small = spread.step <= max((spread.high - spread.low) / LEAST_STEPS_ACROSS, 1)
        step = spread.step if is_small else spread.step / 10
        yield from (("local", start, start + step) for start in dict.fromkeys((spread.low, spread.high - step)))
    elif depends_on_held_values(typical) or steps is Steps.UNEVEN:
        yield "range", spread.low, spread.high
    elif steps is Steps.PERCENT:
        yield "percent", spread.middle, spread.middle * (1 + PERCENT_MORE / 100)
    else:
        yield "step", spread.middle, spread.middle + spread.step


def _rows_at(typical: Typical, column: str, pairs: Sequence[_Ends]) -> tuple[Array, Array]:
    """The matrix rows and linear predictors of every start, then of every end. NaN for a case that has none."""
    changes = {name: [pair.context[name] for pair in pairs] * 2 for name in pairs[0].context}
    changes[column] = [pair.start for pair in pairs] + [pair.end for pair in pairs]
    return rows_at(typical.fit, typical.frame(changes, 2 * len(pairs)))


def _contrasts(typical: Typical, column: str, pairs: Sequence[_Ends]) -> list[Contrast]:
    if not pairs:
        return []
    fit, count = typical.fit, len(pairs)
    rows, linear = _rows_at(typical, column, pairs)
    means, slopes = fit.family.mean(linear), fit.family.slopes(linear)[0]
    scale = fit.spec.response.scale
    if scale.steps is Steps.UNEVEN:
        means, slopes = scale.inverse(means), slopes * scale.inverse_slope(means)
    gradients = rows * slopes[:, None]
    # Without the constant, a large response cancels no digits.
    compared = means if depends_on_held_values(typical) else fit.linear_change(rows)
    table = fit.infer(compared[count:] - compared[:count], gradients[count:] - gradients[:count])
    numbers = table[["estimate", "conf_low", "conf_high"]].to_numpy()
    if scale.steps is Steps.PERCENT:
        with np.errstate(over="ignore"):
            means, numbers = scale.inverse(means), 100 * np.expm1(numbers)
    elif fit.family.predicts_chances:
        means, numbers = 100 * means, np.clip(100 * numbers, -100, 100)
    values = np.column_stack([means[:count], means[count:], numbers]).tolist()
    contrasts = (Contrast(*pair, *own) for pair, own in zip(pairs, values, strict=True))
    return [contrast for contrast in contrasts if np.isfinite(contrast.change)]


def _turns(typical: Typical, column: str, context: Case) -> list[tuple[float, bool]]:
    """Where the slope changes sign inside the data."""
    design = typical.fit.design

    def slopes(grid: Array) -> Array:
        cases = encode_cases(design, typical.frame({**context, column: grid}, len(grid)))
        with np.errstate(divide="ignore", invalid="ignore"):
            return typical.fit.linear_change(slope_matrix(design, cases.matrix, column))

    coarse, turns = np.linspace(*typical.extent(column), TURN_GRID), []
    rising = slopes(coarse) > 0
    for i in np.flatnonzero(rising[1:] != rising[:-1]):
        fine = np.linspace(coarse[i], coarse[i + 1], TURN_GRID)
        turns.append((float(fine[np.abs(slopes(fine)).argmin()]), bool(rising[i])))
    return turns
