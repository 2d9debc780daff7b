"""Warnings about the choice of predictors: IDs, copies of the response, and blanks that change who is studied."""

from dataclasses import replace

import numpy as np
import pandas as pd

from regression.design.columns import column_in
from regression.design.design import Design
from regression.messages import Note, counted, quoted
from regression.numerics.arrays import Array
from regression.reading.hints import is_copy, is_identifier

COSTLY_BLANKS = "costly_blanks"  # The code of a warning about rows that filling would keep.
MANY_ROWS = 0.1  # As a share of the rows that would otherwise be used.
UNLIKE = 0.3  # In standard deviations of the response.
BEYOND_CHANCE = 3  # In standard errors.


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


def blank_cautions(design: Design) -> list[Note]:
    """For each predictor whose blanks alone cost many rows, or rows with an unusual response; else for all together."""
    if not design.left_out:
        return []
    reasons = np.bincount(np.concatenate(list(design.left_out.values())))
    required = replace(design.spec, blanks="fill").required
    lacking = {name: design.left_out[name] for name in design.spec.predictors if name in design.left_out}
    notes = []
    for column, rows in lacking.items():
        code = "costly_gaps" if column in required else COSTLY_BLANKS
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
