"""What the model says about each predictor: which moves are worth telling, and their sizes."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import product
from math import isfinite

import numpy as np

from regression.analysis.model.differences import (
    Contrast,
    ContrastKind,
    Ends,
    depends_on_held_values,
    for_typical_case,
    over_rows,
)
from regression.analysis.model.grouping import active_partners
from regression.analysis.model.shapes import stretches
from regression.analysis.model.typical import (
    Case,
    Typical,
    Value,
    is_shrunk_away,
    linear_at,
    thin_levels,
    typical_values,
)
from regression.design.cases import encode_cases
from regression.design.slopes import slope_matrix, steps_in
from regression.design.spec import keys_of
from regression.design.terms.kind import Steps
from regression.messages import RegressionError
from regression.models.fitting import refit
from regression.models.hypotheses import joint_test
from regression.numerics.arrays import Array

MOST_LEVELS = 5
MOST_LEVELS_CROSSED = 3  # Where each is told again for every value of another predictor.
MOST_LEVELS_RANKED = 300
MOST_PARTNERS_VARIED = 2
LEAST_STEPS_ACROSS = 5  # Where the slope varies, a step must be small beside the range, or it would hide the bend.
TURN_GRID = 400
PERCENT_MORE = 10

_Move = tuple[ContrastKind, Value, Value]


@dataclass(frozen=True)
class Story:
    column: str
    contrasts: list[Contrast]
    is_averaged: bool  # Over the rows. Otherwise the other predictors are at typical values.
    interactions: dict[str, float]  # For each partner, the p-value of all the terms that they share.
    turns: list[tuple[Case, float, bool]]  # Context, value, and whether it is a peak.


def story_of(typical: Typical, column: str) -> Story:
    if is_shrunk_away(typical.fit, typical.terms_with(column)):
        return Story(column, [], False, {}, [])
    partners = active_partners(typical, column)
    ends_of = _number_ends if column in typical.spreads else _level_ends
    is_long = len(partners) > MOST_PARTNERS_VARIED or any(term.is_one_row for term in typical.terms_with(column))
    varied = partners[:1] if is_long else partners
    choices = [
        typical.contrasting_values(name, MOST_LEVELS if len(varied) == 1 else MOST_LEVELS_CROSSED) for name in varied
    ]
    contexts = [dict(zip(varied, values, strict=True)) for values in product(*choices)]
    moves = [Ends(*ends, context) for context in contexts for ends in ends_of(typical, column, context)]
    if typical.bends(column) and partners:  # The shape was found for a typical case, and may differ for others.
        is_averaged = False
    else:
        is_averaged = depends_on_held_values(typical.fit) or len(varied) < len(typical.partners(column))
    contrasts = determined((over_rows if is_averaged else for_typical_case)(typical, column, moves))
    turns: list[tuple[Case, float, bool]] = []
    if moves and moves[0].move == "local":
        turns = [(context, *turn) for context in contexts for turn in _turns(typical, column, context)]
    p_values = {name: joint_test(typical.fit, typical.terms_with(column, name)).p_value for name in varied}
    return Story(column, contrasts, is_averaged, p_values, turns)


def overall(typical: Typical, column: str, every_level: bool = False) -> list[Contrast]:
    """One figure for a number, or for each level, whatever it interacts with."""
    if is_shrunk_away(typical.fit, typical.terms_with(column)):
        return []
    if column in typical.spreads:
        moves = [_whole_move(typical, column)]
    else:
        moves = list(_level_ends(typical, column, {}, every_level))
    return _on_average(typical, column, [Ends(*move, {}) for move in moves])


def without_the_others(typical: Typical, column: str, contrasts: Sequence[Contrast]) -> list[Contrast]:
    """The same contrasts from a model of this predictor alone, on the same rows. Empty if there is no such model."""
    own = tuple(term for term in typical.fit.spec.terms if keys_of(term) == (column,))
    if not own:
        return []
    try:
        alone = typical_values(refit(typical.fit, terms=own, intercept=True, search=None))
    except RegressionError:
        return []
    return _on_average(alone, column, [contrast.ends for contrast in contrasts]) if column in alone.case else []


def determined(contrasts: Sequence[Contrast]) -> list[Contrast]:
    return [contrast for contrast in contrasts if isfinite(contrast.change)]


def varies_by_row(typical: Typical, column: str) -> bool:
    """Whether the predictor's overall figure is an average of figures that differ."""
    is_turning = column in typical.spreads and steps_in(typical.fit.design, column) is Steps.TURNING
    return depends_on_held_values(typical.fit) or bool(typical.partners(column)) or is_turning


def shows_extremes_only(typical: Typical, column: str) -> bool:
    """Whether a category has too many levels to tell each."""
    levels = typical.fit.design.levels.get(column)
    return levels is not None and len(levels.names) > (
        MOST_LEVELS_CROSSED if typical.partners(column) else MOST_LEVELS + 1
    )


def _on_average(typical: Typical, column: str, pairs: Sequence[Ends]) -> list[Contrast]:
    return (over_rows if varies_by_row(typical, column) else for_typical_case)(typical, column, pairs)


def _level_ends(typical: Typical, column: str, context: Case, every_level: bool = False) -> Iterator[_Move]:
    design, baseline = typical.fit.design, _reference(typical, column)
    levels, thin = design.levels[column], thin_levels(design.levels[column])
    most = len(levels.names) if column in design.shrunk else MOST_LEVELS_RANKED
    others = [name for name in typical.levels(column, most) if name != baseline]
    if shows_extremes_only(typical, column) and not every_level:
        others = [name for name in others if name not in thin] or others
        heights = linear_at(typical.fit, typical.frame({**context, column: others}, len(others)))
        ranked = [others[i] for i in np.argsort(-heights) if not np.isnan(heights[i])]
        others = list(dict.fromkeys(ranked[:1] + ranked[-1:]))
    yield from (("level", baseline, name) for name in others)


def _reference(typical: Typical, column: str) -> str:
    """The baseline, unless nobody chose it and it has few rows: every comparison with it would be noise."""
    design = typical.fit.design
    levels = design.levels[column]
    if column in design.shrunk:
        return levels.names[levels.commonest]
    baseline = levels.names[levels.baseline]
    is_poor = baseline in thin_levels(levels) and column not in dict(design.spec.baselines)
    return typical.levels(column, 1)[0] if is_poor else baseline


def _number_ends(typical: Typical, column: str, context: Case) -> Iterator[_Move]:
    spread = typical.spreads[column]
    if typical.bends(column):
        yield from stretches(typical, column, context)
    elif steps_in(typical.fit.design, column) is Steps.TURNING:
        step = _small_step(typical, column)
        yield from (("local", start, start + step) for start in dict.fromkeys((spread.low, spread.high - step)))
    else:
        yield _whole_move(typical, column)


def _whole_move(typical: Typical, column: str) -> _Move:
    fit, spread, steps = typical.fit, typical.spreads[column], steps_in(typical.fit.design, column)
    has_no_rate = Steps.UNEVEN in (steps, fit.spec.response.steps) or fit.spec.ceiling is not None
    is_yes_or_no = spread.step == 1 and typical.extent(column) == (0, 1)
    # On a chance, 10% more is too small a move to show how much a predictor matters.
    if has_no_rate or is_yes_or_no or typical.bends(column) or (steps is Steps.PERCENT and not fit.family.is_linear):
        return "range", spread.low, spread.high
    if steps is Steps.PERCENT:
        return "percent", spread.middle, spread.middle * (1 + PERCENT_MORE / 100)
    is_straight = fit.family.is_linear and steps is not Steps.TURNING
    return "step", spread.middle, spread.middle + (spread.step if is_straight else _small_step(typical, column))


def _small_step(typical: Typical, column: str) -> float:
    spread = typical.spreads[column]
    return spread.step if spread.step <= max((spread.high - spread.low) / LEAST_STEPS_ACROSS, 1) else spread.step / 10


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
