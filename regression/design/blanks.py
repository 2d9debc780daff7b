"""blanks="fill": a blank is a level of its own in categories, and the median plus an indicator in numbers."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from regression.design.columns import BLANK_LEVEL
from regression.messages import Note, counted, quoted
from regression.numerics.arrays import Array

# A column with no value at all becomes a constant, and so gets no coefficient. This one has a log.
WITHOUT_MEDIAN = 1.0


def median_of(values: Array) -> float:
    """Of those that are not blank."""
    known = values[np.isfinite(values)]
    return float(np.median(known.astype(np.float64))) if len(known) else WITHOUT_MEDIAN


def fill_numbers(numbers: Mapping[str, Array], rows: slice | Array) -> tuple[dict[str, Array], dict[str, Array]]:
    """The filled columns, and a mask of the blanks for each that has some among the rows used."""
    filled, blanks = dict(numbers), {}
    for name, values in numbers.items():
        if (is_blank := ~np.isfinite(values))[rows].any():
            filled[name], blanks[name] = np.where(is_blank, median_of(values[rows]), values), is_blank
    return filled, blanks


def without_repeats(masks: Sequence[Array], earlier: Sequence[Array], rows: slice | Array) -> list[Array]:
    """A mask that repeats another is emptied. It is redundant either way, but the solver would find that out slowly."""
    seen, distinct = {np.packbits(mask[rows]).tobytes() for mask in earlier}, []
    for mask in masks:
        pattern = np.packbits(mask[rows]).tobytes()
        distinct.append(np.zeros_like(mask) if pattern in seen else mask)
        seen.add(pattern)
    return distinct


def with_blank_level(codes: Array, values: pd.Index) -> tuple[Array, pd.Index]:
    """A column that already spells some blanks as "(blank)" keeps one such level."""
    if not (codes < 0).any():
        return codes, values
    values = values.astype(object)
    if BLANK_LEVEL not in values:
        values = values.append(pd.Index([BLANK_LEVEL], dtype=object))
    return np.where(codes < 0, np.intp(values.get_indexer(pd.Index([BLANK_LEVEL]))[0]), codes), values


def filling_notes(
    numbers: Mapping[str, Array], categories: Mapping[str, Array], rows: slice | Array, index: pd.Index
) -> list[Note]:
    """Both mappings hold masks of the blanks, by column."""
    categories = {name: is_blank for name, is_blank in categories.items() if is_blank[rows].any()}
    masks = {**numbers, **categories}
    if not masks:
        return []
    labels = index[rows][np.logical_or.reduce([is_blank[rows] for is_blank in masks.values()])]
    sentences = [f"Kept {counted(len(labels), 'row')} by filling blanks."]
    if numbers:
        sentences.append(f"In {quoted(numbers)} a blank counts as the median, and is marked as having been blank.")
    if categories:
        sentences.append(f"In {quoted(categories)} a blank is a level of its own.")
    sentences.append("This suits prediction, but can bias an effect.")
    return [Note(" ".join(sentences), code="filled", columns=tuple(masks), rows=labels)]
