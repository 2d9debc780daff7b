"""Separation: predictors that settle some outcomes perfectly, so that no finite odds ratio fits best."""

import numpy as np

from regression.design.choices import FEWEST_LEVELS_TO_SHRINK
from regression.design.coding import CodedTerm
from regression.design.design import Design
from regression.design.spec import keys_of
from regression.design.terms.kind import Steps
from regression.messages import RegressionError, listing, quoted
from regression.numerics.arrays import Array

LEAST_PART = 0.1  # A term is named if it carries this share of what the main one does.


class SeparationError(RegressionError):
    def __init__(self, terms: list[str], evidence: str, shrinkable: list[str]) -> None:
        self.shrinkable = shrinkable  # The keys of the categories at fault that could be shrunk instead.
        shrink = f"shrink the levels of {quoted(shrinkable)}, " if shrinkable else ""
        super().__init__(
            f"Separation by {listing([f'“{term}”' for term in terms])}: {evidence}, so the odds ratio would be "
            f"infinite. Use Firth's fit, which stays finite, {shrink}or remove or regroup that predictor."
        )
        self.add_note("In Python, ask for Firth's fit with firth=True.")


def refuse_single_term_separation(design: Design) -> None:
    for term in design.terms:
        if (
            len(term.factors) == 1
            and not term.is_penalised
            and (evidence := _pure_levels(design, term) or _threshold(design, term))
        ):
            pure = [own for own in design.terms if len(own.factors) == 1 and _pure_levels(design, own)]
            raise SeparationError([term.label], evidence, _shrinkable(design, pure) if term.chosen else [])


def joint_separation(design: Design, direction: Array) -> SeparationError:
    """Names the terms that carry the separating direction."""
    spreads = {}
    for term in (term for term in design.terms if term.factors):
        part = np.zeros_like(direction)
        part[term.columns] = direction[term.columns]
        spreads[term.label] = design.matrix.times(part).std()
    named = [label for label, spread in spreads.items() if spread >= LEAST_PART * max(spreads.values())]
    shrinkable = _shrinkable(design, [term for term in design.terms if term.label in named])
    return SeparationError(named, "some outcomes are predicted perfectly", shrinkable)


def _shrinkable(design: Design, terms: list[CodedTerm]) -> list[str]:
    keys = keys_of(factor for term in terms for factor in term.factors if factor.categorical and not factor.shrunk)
    return [key for key in keys if len(design.levels[key].names) >= FEWEST_LEVELS_TO_SHRINK]


def _pure_levels(design: Design, term: CodedTerm) -> str:
    column = term.factors[0].key
    if not term.chosen:
        return ""
    levels = design.levels[column]
    events = np.bincount(design.codes(column), design.y)
    pure = [f"“{levels.names[i]}”" for i in np.flatnonzero((events == 0) | (events == levels.counts))]
    return f"every row in {listing(pure)} has the same outcome" if pure else ""


def _threshold(design: Design, term: CodedTerm) -> str:
    factor = term.factors[0]
    if factor.steps is Steps.TURNING or factor.marks_blanks or design.basis.constant is None:
        return ""
    values = design.numbers[factor.column][design.rows]
    events, others = values[design.y == 1], values[design.y == 0]
    if values.min() < values.max() and (events.min() >= others.max() or others.min() >= events.max()):
        return "its values for the two outcomes do not overlap"
    return ""
