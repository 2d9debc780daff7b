"""Each predictor's overall figure: in one table, and before and after allowing for the others."""

from math import isnan

import pandas as pd

from regression.analysis.model.averages import sample_size
from regression.analysis.model.contrasts import (
    MOST_LEVELS_RANKED,
    determined,
    overall,
    varies_by_row,
    without_the_others,
)
from regression.analysis.model.typical import Typical
from regression.design.terms.kind import Steps
from regression.messages import listing
from regression.present import names, words
from regression.present.blocks import Block, Text
from regression.present.model.phrases import MOST_HELD_BY_NAME, Phrases
from regression.present.model.term_rows import has_many_levels
from regression.present.tables import ResultTable


def effects_table(typical: Typical) -> ResultTable:
    """The sentences take their figures from the same place."""
    design, level = typical.fit.design, words.level_text(typical.fit.spec.level)
    many = [term.factors[0].key for term in design.terms if has_many_levels(term)]
    rows, alike = [], []
    for column in typical.case:
        say, contrasts = Phrases(typical, column), overall(typical, column, every_level=column not in many)
        if not contrasts and column in design.shrunk:
            alike.append(column)
        name = names.heading(design, column)
        rows += [(name, say.change(c), c.change, c.low, c.high, c.std_error, c.p_value) for c in contrasts]
    titles = ["Predictor", "Change", "Effect", f"{level} low", f"{level} high", "Standard error", "p-value"]
    table = pd.DataFrame(rows, columns=titles)
    crowded = [key for key, own in design.levels.items() if len(own.names) > MOST_LEVELS_RANKED]
    told = [_measure(typical)]
    for columns, sentence in (
        (many, "Only the highest and lowest levels of {} are shown."),
        ([key for key in crowded if key not in design.shrunk], "Only the commonest levels of {} are shown."),
        (list(typical.dropped), "Not held fixed, and part of the others' effects for being redundant: {}."),
        (alike, "The levels of {} do not differ."),
    ):
        if columns:
            told.append(sentence.format(listing([names.label(design, column) for column in columns])))
    if not typical.fit.estimated.all():
        told.append("Rows that could not have both values are left out of an average.")
    if table.Effect.isna().any():
        told.append("A dash marks a change that the data cannot tell apart from another predictor's.")
    return ResultTable("Average effects", table, {"p-value": words.p_value}, " ".join(told))


def before_and_after(typical: Typical, column: str, lead: str) -> list[Block]:
    """What follows `lead`, the finding on the predictor that the user cares about. Empty if it is the only one."""
    others = [names.label(typical.fit, name) for name in typical.case if name != column]
    after = determined(overall(typical, column)) if others else []
    before = without_the_others(typical, column, after) if after else []
    if not before or all(isnan(own.change) for own in before):
        return []
    say, allowed = Phrases(typical, column), listing(others) if len(others) <= MOST_HELD_BY_NAME else "the others"
    if len(after) == 1 and say.size(after[0]) in lead and not typical.partners(column):
        return [Text(f"Before allowing for {allowed}, it is {say.size(before[0])}{say.bracket(before[0])}.")]
    introduction = Text(f"{say.heading}, before and after allowing for {allowed}:")
    return [introduction, say.table(after, {"Before": before, "After": after})]


def _measure(typical: Typical) -> str:
    fit, design = typical.fit, typical.fit.design
    outcome, unit = words.outcome_name(design), names.unit(design, fit.spec.response.column)
    if fit.family.predicts_chances:
        outcome, unit = f"the {outcome}", words.POINTS
    elif fit.spec.response.steps is Steps.PERCENT:
        unit = "percent"
    elif unit == "%":
        unit = words.POINTS
    sizes = [sample_size(design, column) for column in typical.case if varies_by_row(typical, column)]
    rows = f"a sample of at least {min(sizes):,} rows" if sizes and min(sizes) < design.n else "the rows"
    measured = f"{outcome}, in {unit}" if unit else outcome
    return f"The difference in {measured}, with the other predictors held fixed, averaged over {rows}."
