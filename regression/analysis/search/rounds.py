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
    state = _Search(ground)
    # Under a link, or with related rows, the first round's weights are a guess, so it takes a second.
    plain_rounds = 1 if ground.problem.family.is_linear and not ground.problem.related else 2
    rounds = plain_rounds + PAIR_ROUNDS
    for number in range(rounds):
        progress(number / rounds)
        pairs = state.new_pairs() if number >= plain_rounds else []
        outcome = state.choose(pairs)
        if number < rounds - 1:
            state.prepare_after(outcome)
        is_fruitless = number >= plain_rounds and not any(pair in state.model for pair in pairs)
        if is_fruitless and state.response == outcome.response:
            break
    return _unless_chance(ground, outcome)


class _Search:
    """What one round hands to the next."""

    def __init__(self, ground: Ground) -> None:
        self.ground, self.scales = ground, scales_to_try(ground)
        self.response = self.scales[len(self.scales) // 2]  # The middle one is never far wrong.
        self.problem = self.trusted = self._on_scale(self.response)
        y = self.problem.y
        self.linear = np.full(len(y), y.mean()) if self.problem.family.is_linear else ground.start
        self.model, self.offered = _first_model(ground), likeliest(ground, self.problem, self.linear)
        self.just_tried: set[frozenset[str]] = set()

    def new_pairs(self) -> list[Pair]:
        skipped = self.just_tried | {frozenset(option.keys) for option in self.model}
        sides = inputs_to_pair(self.ground.inputs, self.model)
        pairs = promising_pairs(self.trusted, sides, self.linear, skipped, PAIRS_A_ROUND)
        self.just_tried = {frozenset(pair.keys) for pair in pairs}
        return pairs

    def choose(self, pairs: Sequence[Pair]) -> Outcome:
        selection = selection_among(self.ground, self.trusted, self.model, [*self.offered, *pairs], self.linear)
        selection.improve(min(MOST_TERMS, max(len(self.linear) // ROWS_A_TERM, 1)))
        trial = try_model(self.problem, chosen_in(selection), self.linear)
        self.model, self.linear = trial.model, trial.linear
        return Outcome(self.response, trial, selection)

    def prepare_after(self, outcome: Outcome) -> None:
        """The next round's inputs, its scale, and how far it trusts each row."""
        ground, trial = self.ground, outcome.trial
        is_wide = len(ground.inputs) > MOST_OFFERED
        self.offered = likeliest(ground, self.problem, self.linear) if is_wide else _runners_up(outcome.selection)
        explained = outcome.selection.coefficients() @ trial.lines
        self.response = best_scale(self.scales, self.response, ground.problem.y, trial)
        if self.response != outcome.response:
            self.problem = self._on_scale(self.response)
            self.linear = trial.smooth(self.problem.y)
            explained *= self.linear.std() / (trial.linear.std() or 1.0)
        self.trusted = replace(trial.discounting_wild_rows(self.problem, self.linear), explained=explained)

    def _on_scale(self, response: Factor) -> Problem:
        return replace(self.ground.problem, y=response.scale.apply(self.ground.problem.y))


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


def _unless_chance(ground: Ground, outcome: Outcome) -> Outcome:
    """Only the kept inputs remain if the rest is no more than noise would give."""
    selection, trial = outcome.selection, outcome.trial
    found = sorted((slot for slot in selection.chosen if not slot.is_kept), key=lambda slot: len(slot.parents))
    bar = LUCK + log(max(len(ground.inputs), 1)) / 2 + LUCK_A_TERM * len(found)
    if not found or selection.worth_of(found) >= bar:
        return outcome
    for slot in reversed(found):
        selection.apply(slot, None)
    return replace(outcome, trial=try_model(trial.problem, chosen_in(selection), trial.linear))
