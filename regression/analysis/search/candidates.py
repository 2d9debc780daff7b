"""One step of the search from the user's own model: the single changes that the data support best."""

from collections.abc import Collection
from dataclasses import replace

import pandas as pd

from regression.analysis.search.ground import Ground, columns_to_try, prepare_ground
from regression.analysis.search.inputs import Input, Option, pair_of
from regression.analysis.search.pairs import inputs_to_pair, promising_pairs
from regression.analysis.search.rounds import PAIRS_A_ROUND, likeliest, selection_among
from regression.analysis.search.terms import term_of
from regression.analysis.search.working import Model, try_model
from regression.design import edit, edits
from regression.design.edit import Edit
from regression.design.spec import Factor, ModelSpec, Search, keys_of
from regression.models.fit import Fit
from regression.numerics.evidence import Block
from regression.numerics.selection import Choice
from regression.numerics.threads import one_blas_thread

LEAST_GAIN = -1.0  # In log likelihood. Held-out rows have the last word, so a near miss is worth a trial.
FIRST_VARIANCE = 0.1


@one_blas_thread()
def candidates(spec: ModelSpec, fit: Fit, data: pd.DataFrame, ruled_out: Collection[str]) -> list[Edit]:
    """Best first. `fit` is `spec` fitted to all the rows of `data`."""
    among = columns_to_try(spec, data, (), [name for name in ruled_out if name not in spec.predictors])
    ground = prepare_ground(fit.spec, data, Search(among), trusted=spec.predictors)
    problem = replace(ground.problem, y=fit.design.y[ground.positions])
    trial = try_model(problem, _nearest_model(fit, ground), fit.linear(fit.design.matrix.subset(ground.positions)))
    model, trusted = trial.model, replace(trial.discounting_wild_rows(problem, trial.linear), explained=trial.linear)
    sides = {own: side for own, side in inputs_to_pair((), model).items() if own.factor.column not in ruled_out}
    present = {frozenset(group) for group in edits.interactions(spec)}
    pairs = promising_pairs(trusted, sides, trial.linear, present, PAIRS_A_ROUND)
    offered = [*likeliest(ground, trusted, trial.linear), *pairs]
    selection = selection_among(ground, trusted, model, offered, trial.linear)

    found = []
    for option in dict.fromkeys([*model, *offered]):
        gain, choice = selection.best_move(option)
        is_new_form = choice is not None and (option not in model or choice.block is not model[option].block)
        is_barred = isinstance(option, Input) and option.factor.column in ruled_out
        if option not in model and not spec.fills_blanks and _has_blanks(option, ground):
            # The search fills the blanks, which can hide what the column would do on the other rows.
            gain, choice, is_new_form = max(gain, 0.0), choice or Choice(option.blocks[0], FIRST_VARIANCE), True
        if choice is None and option in model and _can_be_removed(spec, option):
            found.append((gain, edit.remove(spec, option.keys)))
        elif choice is not None and is_new_form and gain > LEAST_GAIN and not is_barred:
            found.append((gain, edit.add_term(spec, term_of(option, choice, ground, trial.roots), data)))
    return [change for _, change in sorted(found, key=lambda pair: -pair[0])]


def _nearest_model(fit: Fit, ground: Ground) -> Model:
    """The search's forms that are most like the model's. A power counts as a curve."""
    inputs, model = {own.factor.key: own for own in ground.inputs}, dict[Option, Choice]()
    terms = [term.factors for term in fit.design.terms if term.factors and not term.marks_blanks]
    for factor in (factor for term in terms for factor in term if factor.key in inputs):
        if (own := inputs[factor.key]) not in model or (factor.is_power and (factor,) in terms):
            model[own] = Choice(_nearest_block(own, factor), FIRST_VARIANCE)
    sides = inputs_to_pair((), model, len(model))
    for keys, term in {frozenset(keys_of(term)): term for term in terms}.items():
        parents = [own for own in sides if own.factor.key in keys]
        if len(keys) == len(parents) == 2 and (pair := pair_of(parents[0], parents[1], sides)):
            is_curved = any(factor.is_curve for factor in term)
            model[pair] = Choice(pair.blocks[-1 if is_curved else 0], FIRST_VARIANCE)
    return model


def _nearest_block(own: Input, factor: Factor) -> Block:
    def likeness(block: Block) -> tuple[bool, ...]:
        [form] = own.terms[block]
        bends = factor.is_curve or factor.is_power or factor.categorical
        return form.categorical == factor.categorical, form.is_curve == bends, form.scale == factor.scale

    return max(own.blocks, key=likeness)


def _has_blanks(option: Option, ground: Ground) -> bool:
    return isinstance(option, Input) and bool(ground.frame[option.factor.column].isna().any())


def _can_be_removed(spec: ModelSpec, option: Option) -> bool:
    is_rested_on = any(set(option.keys) < set(group) for group in edits.interactions(spec))
    return not is_rested_on and (spec.intercept or len(spec.inputs) > 1)
