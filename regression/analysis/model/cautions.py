"""Warnings about the choice of predictors: IDs, copies of the response, thin levels and costly blanks."""

from dataclasses import replace

import numpy as np
import pandas as pd

from regression.design.choices import FEWEST_LEVELS_TO_SHRINK
from regression.design.columns import BLANK_LEVEL, Levels, column_in
from regression.design.design import Design
from regression.messages import Note, counted, quoted
from regression.numerics.arrays import Array
from regression.reading.hints import is_copy, is_identifier

COSTLY_BLANKS = "costly_blanks"  # The code of a warning about rows that filling would keep.
COSTLY_GAPS = "costly_gaps"  # The same where it would not.
MANY_ROWS = 0.1  # As a share of the rows that would otherwise be used.
UNLIKE = 0.3  # In standard deviations of the response.
BEYOND_CHANCE = 3  # In standard errors.
THIN_LEVELS = "thin_levels"  # The code of a warning whose columns are the keys of the categories to shrink.
# A level is thin if it has few rows, and either is dwarfed by another or is one of many. A small experiment is neither.
FEW_ROWS, DWARFED, MANY_LEVELS = 4, 10, 20


def predictor_cautions(data: pd.DataFrame, response: str, predictors: tuple[str, ...]) -> list[Note]:
    """Needs no fit, since such a predictor often prevents one."""
    notes = []
    for name in predictors:
        if is_copy(column_in(data, name), column_in(data, response)):
            text = f"“{name}” is a copy of the response “{response}”, so a perfect fit tells you nothing."
            notes.append(Note(text, warning=True, code="copy_of_response", columns=(name,)))
        elif is_identifier(column_in(data, name)):
            text = f"“{name}” looks like an ID: it names rows and measures nothing. Remove it as a predictor."
            notes.append(Note(text, warning=True, code="identifier", columns=(name,)))
    return notes


def thin_level_cautions(design: Design) -> list[Note]:
    """One note for all the categories, since one click shrinks them all."""
    dummies = [term for term in design.terms if len(term.factors) == 1 and not term.is_penalised]
    thin = {key: own for term in dummies for key in term.chosen if (own := _thin_levels(design.levels[key]))}
    if not thin:
        return []
    (key, names), *others = thin.items()
    if others:
        found = f"{quoted(thin)} have levels with {FEW_ROWS} rows or fewer"
    else:
        found = f"“{key}” has {counted(len(names), 'level')} with {FEW_ROWS} rows or fewer ({quoted(names, 3)})"
    text = f"{found}. Such a level's coefficient is mostly noise; shrinking pulls it towards the average."
    return [Note(text, warning=True, code=THIN_LEVELS, columns=tuple(thin))]


def _thin_levels(levels: Levels) -> list[str]:
    counts = levels.counts
    if len(counts) < FEWEST_LEVELS_TO_SHRINK:
        return []
    is_thin = (counts <= FEW_ROWS) & ((counts * DWARFED <= counts.max()) | (len(counts) >= MANY_LEVELS))
    return [levels.names[i] for i in np.flatnonzero(is_thin) if levels.names[i] != BLANK_LEVEL]


def blank_cautions(design: Design) -> list[Note]:
    """For each predictor whose blanks alone cost many rows, or rows with an unusual response; else for all together."""
    if not design.left_out:
        return []
    reasons = np.bincount(np.concatenate(list(design.left_out.values())))
    required = replace(design.spec, blanks="fill").required
    lacking = {name: design.left_out[name] for name in design.spec.predictors if name in design.left_out}
    notes = []
    for column, rows in lacking.items():
        code = COSTLY_GAPS if column in required else COSTLY_BLANKS
        notes += _if_costly(design, (column,), rows[reasons[rows] == 1], code)
    fillable = tuple(name for name in lacking if name not in required)
    if notes or len(fillable) < 2:
        return notes
    # Columns that are blank on the same rows cost nothing one at a time.
    is_lost = reasons > 0
    for name in design.left_out.keys() - set(fillable):
        is_lost[design.left_out[name]] = False
    return _if_costly(design, fillable, np.flatnonzero(is_lost), COSTLY_BLANKS)


def _if_costly(design: Design, columns: tuple[str, ...], lost: Array, code: str) -> list[Note]:
    share, difference = len(lost) / (len(lost) + design.n), _difference(design, lost)
    if share < MANY_ROWS and not difference:
        return []
    subject = "it" if len(columns) == 1 else "one of them"
    text = f"Using {quoted(columns)} drops {counted(len(lost), 'row')} ({share:.0%}) where {subject} is blank."
    return [Note(text + difference, warning=True, code=code, columns=columns, rows=design.data.index[lost])]


def _difference(design: Design, lost: Array) -> str:
    if not len(lost):
        return ""
    kept, dropped = design.response.raw.values[design.rows], design.response.raw.values[lost]
    gap = abs(dropped.mean() - kept.mean()) / kept.std()
    if gap < UNLIKE or gap < BEYOND_CHANCE * np.sqrt(1 / len(lost) + 1 / design.n):
        return ""
    what = f"“{design.spec.response.column}” averages" if design.event is None else f"the share of “{design.event}” is"
    return f" They are unlike the rest: {what} {dropped.mean():.4g} there and {kept.mean():.4g} in the rows used."
