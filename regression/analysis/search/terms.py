"""From what the search chose to the terms of a formula, written as simply as they can be."""

from dataclasses import replace

import numpy as np

from regression.analysis.search.ground import Ground
from regression.analysis.search.inputs import FEWEST_ROWS, Input, Option, has_pure_level
from regression.design.spec import Factor, Term
from regression.numerics.arrays import Array
from regression.numerics.selection import Choice
from regression.reading.table import kind_of

MOST_DUMMIES = 8
LEAST_OWN_WEIGHT = 10  # Of a level's own rows, against the pull of the others. Above it, shrinking changes little.


def term_of(option: Option, choice: Choice, ground: Ground, roots: Array) -> Term:
    """`roots` are those of the rows' working weights."""
    term = option.terms[choice.block]
    if isinstance(option, Input) and term[0].shrunk and _needs_no_shrinking(option, choice, ground, roots):
        term = (replace(term[0], shrunk=False),)
    return tuple(_as_written(factor, ground) for factor in term)


def _needs_no_shrinking(own: Input, choice: Choice, ground: Ground, roots: Array) -> bool:
    """Shrinking would hardly move the levels, or would bias the very effect that the user cares about."""
    assert own.codes is not None
    weights = np.bincount(own.codes, roots**2)
    is_firm = own.is_kept or weights.min() * choice.variance > LEAST_OWN_WEIGHT
    is_few_and_thick = len(weights) <= MOST_DUMMIES and np.bincount(own.codes).min() >= FEWEST_ROWS
    return is_firm and is_few_and_thick and not has_pure_level(own.codes, ground.rules)


def _as_written(factor: Factor, ground: Ground) -> Factor:
    """Text needs no C()."""
    is_bare_text = factor.categorical and not factor.shrunk and kind_of(ground.frame[factor.column]) == "text"
    return Factor(factor.column) if is_bare_text else factor
