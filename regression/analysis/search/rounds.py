"""The search itself: rounds of offering inputs and pairs, moving to the best choice of them, and refitting."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from math import comb, log
from typing import cast

import numpy as np

from regression.analysis.search.ground import Ground
from regression.analysis.search.inputs import Input, Option, Pair
from regression.analysis.search.pairs import MOST_INPUTS, inputs_to_pair, promising_pairs
from regression.analysis.search.scales import best_scale, scales_to_try
from regression.analysis.search.working import Model, Problem, Trial, try_model
from regression.design.spec import Factor
from regression.numerics.arrays import Array
from regression.numerics.selection import Choice, Selection, Slot

MOST_TERMS = 30
ROWS_A_TERM, FEW_ROWS = 5, 60
PAIR_ROUNDS, PAIRS_A_ROUND = 3, 16
MOST_OFFERED, RUNNERS_UP = 80, 16  # Inputs in the first round, and from outside the model in later ones.
LEAST_SHARE = 1e-4  # Of the rows, as log likelihood: a term that lowers the error by less is not worth reading.
# In log likelihood: what the whole model must gain beyond the best of as many noise columns.
LUCK, LUCK_A_TERM = 1.5, 1.0

Progress = Callable[[float], object]


@dataclass(frozen=True, eq=False)
class Outcome:
    response: Factor
    trial: Trial
    selection: Selection  # Of the last round.


def search(ground: Ground, progress: Progress) -> Outcome:
    scales = scales_to_try(ground)
    response, actual = scales[len(scales) // 2], ground.problem.y
    problem = replace(ground.problem, y=response.scale.apply(actual))
    linear = np.full(len(actual), problem.y.mean()) if problem.family.is_linear else ground.start
    model = _first_model(ground)
    trusted = problem
    offered = likeliest(ground, problem, linear)
    tried: set[frozenset[str]] = set()
    # Under a link, or with related rows, the first round's weights are a guess, so it takes a second.
    plain_rounds = 1 if problem.family.is_linear and not problem.related else 2
    rounds = plain_rounds + PAIR_ROUNDS
    for number in range(rounds):
        progress(number / rounds)
        pairs: list[Pair] = []
        if number >= plain_rounds:
            held = {frozenset(option.keys) for option in model}
            pairs = promising_pairs(trusted, inputs_to_pair(ground.inputs, model), linear, tried | held, PAIRS_A_ROUND)
            tried = {frozenset(pair.keys) for pair in pairs}
        selection = selection_among(ground, trusted, model, [*offered, *pairs], linear)
        selection.improve(min(MOST_TERMS, max(len(actual) // ROWS_A_TERM, 1)))
        before, trial = _forms(model), try_model(problem, chosen_in(selection), linear)
        model, linear = trial.model, trial.linear
        offered = _runners_up(selection) if len(ground.inputs) <= MOST_OFFERED else likeliest(ground, problem, linear)
        is_settled = number >= plain_rounds and _forms(model) == before
        explained = selection.coefficients() @ trial.lines
        if number < rounds - 1 and (best := best_scale(scales, response, actual, trial)) != response:
            response, problem = best, replace(problem, y=best.scale.apply(actual))
            linear = trial.smooth(problem.y)
            explained *= linear.std() / (trial.linear.std() or 1.0)
        elif is_settled:
            break
        trusted = replace(trial.discounting_wild_rows(problem, linear), explained=explained)
    if _is_chance(ground, selection, trial):
        for option in reversed(_droppable(selection)):
            selection.apply(option, None)
        trial = try_model(problem, chosen_in(selection), linear)
    return Outcome(response, trial, selection)


def selection_among(ground: Ground, problem: Problem, model: Model, more: Sequence[Option], linear: Array) -> Selection:
    """Of the model's own slots and these others."""
    parents = [cast(Option, parent) for option in more for parent in option.parents]
    options = list(dict.fromkeys([*model, *parents, *more]))
    rivals = len(ground.inputs), comb(min(len(ground.inputs), MOST_INPUTS), 2)
    chosen: dict[Slot, Choice] = dict(model.items())
    gram = problem.cross_products(options, linear)
    return Selection(gram, options, chosen, problem.rows, rivals, LEAST_SHARE * len(linear))


def chosen_in(selection: Selection) -> Model:
    return cast(Model, dict(selection.chosen))


def _first_model(ground: Ground) -> Model:
    """In a small experiment each factor shows only once the others are allowed for, so the search starts with all."""
    rows = len(ground.positions)
    if rows > FEW_ROWS or len(ground.inputs) > rows // ROWS_A_TERM:
        return {}
    return {own: Choice(max(own.blocks, key=lambda block: len(block.columns)), 1.0) for own in ground.inputs}


def _runners_up(selection: Selection) -> Sequence[Input]:
    left = [slot for slot in selection.slots if isinstance(slot, Input) and slot not in selection.chosen]
    return sorted(left, key=selection.last_worths.__getitem__, reverse=True)[:RUNNERS_UP]


def likeliest(ground: Ground, problem: Problem, linear: Array) -> Sequence[Input]:
    """Of very many inputs, those that the residuals point to most."""
    inputs = ground.inputs
    if len(inputs) <= MOST_OFFERED:
        return inputs
    roots, residuals = problem.working(linear)
    weights = roots**2
    scores = weights * residuals / np.sqrt(np.mean(weights * residuals**2) or 1.0)

    def promise(own: Input) -> float:
        squares = (own.lines @ scores) ** 2 / np.maximum(own.lines**2 @ weights, np.finfo(float).tiny)
        return np.inf if own.is_kept else max(squares.max() - 2 * log(len(squares)), np.sum(squares - 2))

    return sorted(inputs, key=promise, reverse=True)[:MOST_OFFERED]


def _forms(model: Model) -> set[object]:
    return {choice.block for choice in model.values()}


def _droppable(selection: Selection) -> list[Slot]:
    """Inputs before the pairs that rest on them."""
    return sorted((slot for slot in selection.chosen if not slot.is_kept), key=lambda slot: len(slot.parents))


def _is_chance(ground: Ground, selection: Selection, trial: Trial) -> bool:
    """Whether what was found, beyond the kept inputs, is no more than noise would give."""
    found = _droppable(selection)
    bar = LUCK + log(max(len(ground.inputs), 1)) / 2 + LUCK_A_TERM * len(found)
    return bool(found) and selection.worth_of(found) < bar
