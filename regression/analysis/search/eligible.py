"""Columns that would give the response away, or that name rows, judged from their names and values."""

import re
from collections.abc import Mapping

import numpy as np
import pandas as pd

from regression.design.columns import codes_of, numbers_of
from regression.messages import Note, quoted
from regression.numerics.arrays import Array, scattered
from regression.reading.hints import is_copy, is_identifier
from regression.reading.table import kind_of

COMPARED_ROWS, FEWEST_COMPARED_ROWS = 400, 8
MOST_LEVELS = 2_000
MOST_NAMED = 20
FEWEST_LETTERS = 4  # A shorter name must stand as a word of its own: "y" is in "day".
COPY_TOLERANCE = 1e-6  # Of a correlation.
ARITHMETIC_TOLERANCE = 1e-3  # The same, for a column that its name already accuses. It may have been rounded.
NEAR_TOLERANCE = 1e-2

IDENTIFIER = "looks like an ID"
COPY = "is a copy of the response"
DERIVED = "is worked out from the response"
TOO_MANY_LEVELS = f"has more than {MOST_LEVELS:,} levels"


def objections(data: pd.DataFrame, response: str, y: Array, names: list[str]) -> dict[str, str]:
    """Why each of these columns must stay out, for those that must. `y` is the response as numbers."""
    rows = scattered(len(data), COMPARED_ROWS)
    columns = {name: data[name] for name in names}
    numbers = {name: numbers_of(own)[rows].astype(float) for name, own in columns.items() if kind_of(own) == "number"}
    with np.errstate(all="ignore"):
        disguises = [y[rows], np.log(y[rows]), np.log1p(y[rows]), np.sqrt(y[rows]), y[rows] ** 2]
    has_few_values = len(np.unique(y[rows])) < len(rows) / 2
    found = {}
    for name, column in columns.items():
        if name in numbers:
            is_copied = _matches(numbers[name], disguises, COPY_TOLERANCE)
        else:
            is_copied = has_few_values and _is_relabelled(column, data[response], rows, y)
        if is_copied:
            found[name] = COPY
        elif _mentions(name, response) and _is_derived(name, codes_of(column)[0][rows], y[rows], numbers):
            found[name] = DERIVED
        elif is_identifier(column):
            found[name] = IDENTIFIER
        elif name not in numbers and kind_of(column) == "text" and len(column) > MOST_LEVELS < column.nunique():
            found[name] = TOO_MANY_LEVELS
    return found


def left_out_notes(objections: Mapping[str, str]) -> list[Note]:
    notes = []
    for reason in dict.fromkeys(objections.values()):
        names = tuple(name for name, own in objections.items() if own == reason)
        subject = "it" if len(names) == 1 else "each"
        notes.append(Note(f"Left out {quoted(names, MOST_NAMED)}: {subject} {reason}.", code="left_out", columns=names))
    return notes


def _is_relabelled(column: pd.Series, response: pd.Series, rows: Array, y: Array) -> bool:
    codes = pd.factorize(column.array[rows])[0]
    return _is_constant_within(codes, y[rows]) and is_copy(column, response)


def _is_constant_within(codes: Array, y: Array) -> bool:
    """Whether all the rows of each level share one response."""
    codes, y = codes[codes >= 0], y[codes >= 0]
    last = np.zeros(codes.max(initial=0) + 1)
    last[codes] = y
    return bool((last[codes] == y).all())


def _mentions(name: str, response: str) -> bool:
    words, own = _words(name), _words(response)
    letters = "".join(own)
    return bool(own) and (set(own) <= set(words) or (len(letters) >= FEWEST_LETTERS and letters in "".join(words)))


def _words(name: str) -> list[str]:
    return re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).casefold())


def _is_derived(name: str, codes: Array, y: Array, numbers: Mapping[str, Array]) -> bool:
    """As a rank or a band of the response is, or its ratio to another column."""
    along = codes[np.lexsort((codes, y))]
    along = along[along >= 0]
    changes, levels = np.count_nonzero(np.diff(along)), len(np.unique(along))
    if len(along) >= FEWEST_COMPARED_ROWS and changes == levels - 1 > 0 and _is_run_of(along, name in numbers):
        return True
    if name not in numbers:
        return False
    own = numbers[name]
    others = [z for other, z in numbers.items() if other != name and not _matches(y, [z], NEAR_TOLERANCE)]
    with np.errstate(all="ignore"):
        undone = [result for z in others for result in (own * z, own / z, z / own, own + z, own - z)]
    # Both columns must be needed: last year's price is close to this year's, whatever is added to it.
    return _matches(y, undone, ARITHMETIC_TOLERANCE) and not _matches(y, [own], NEAR_TOLERANCE)


def _is_run_of(along: Array, is_number: bool) -> bool:
    """Bands of text may come in any order, but numbers must only rise, or only fall."""
    steps = np.diff(along.astype(int))
    return not is_number or bool((steps >= 0).all() or (steps <= 0).all())


def _matches(values: Array, others: list[Array], tolerance: float) -> bool:
    """Whether the values are one of the others in other units, on the rows where both are known."""
    if not others:
        return False
    pairs = np.array(np.broadcast_arrays(values, np.array(others)))
    is_known = np.isfinite(pairs).all(axis=0)
    counts = is_known.sum(axis=1)
    with np.errstate(all="ignore"):
        pairs = np.where(is_known, pairs, 0.0)
        pairs /= np.abs(pairs).max(axis=2, keepdims=True)
        left, right = (pairs - pairs.sum(axis=2, keepdims=True) / counts[:, None]) * is_known
        correlations = np.vecdot(left, right) / np.sqrt(np.vecdot(left, left) * np.vecdot(right, right))
    return bool(((1 - np.abs(correlations) < tolerance) & (counts >= min(FEWEST_COMPARED_ROWS, len(values)))).any())
