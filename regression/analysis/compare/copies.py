"""Rows that are copies of one another. With one in training and one under test, KNN would look up the answer."""

from collections.abc import Iterable, Iterator

import numpy as np
import pandas as pd

from regression.design.columns import column_in, numbers_of
from regression.design.design import Design
from regression.numerics.arrays import Array
from regression.reading.table import kind_of

FEWEST_DISTINCT = 20  # With fewer kinds of row, the file is a table of counts written out.
MOST_MIXED = 0.1  # Of the rows whose other columns recur: the share that recur with another response.


def find_copies(design: Design, positions: Array) -> Array | None:
    """A code for each of these rows, shared by those that are equal in every column but an ID. None if none are copies.

    Replicates of an experiment, and the rows of a yes/no table, also recur with other responses. Their matches are
    chance, and holding out every row with one answer would teach both methods the opposite.
    """
    rows = design.matrix.input_rows(positions)
    response = pd.factorize(column_in(design.data, design.spec.response.column).take(rows))[0]
    if response.max() + 1 == len(rows):
        return None
    settings = _joined(_other_columns(design, rows, response), len(rows))
    codes = _joined([settings, response], len(rows))
    if not FEWEST_DISTINCT <= codes.max() + 1 < len(rows):
        return None
    alike, identical = np.bincount(settings)[settings], np.bincount(codes)[codes]
    return codes if np.sum(alike > identical) <= MOST_MIXED * np.sum(alike > 1) else None


def _other_columns(design: Design, rows: Array, response: Array) -> Iterator[Array]:
    """As codes, from 0. Predictors come first, as they mostly settle it."""
    spec = design.spec
    for name in spec.predictors:
        yield pd.factorize(column_in(design.data, name).take(rows), use_na_sentinel=False)[0]
    for label, column in design.data.items():
        if str(label) in (spec.response.column, *spec.predictors) or column.dtype.kind == "c":
            continue
        try:
            codes = pd.factorize(own := column.take(rows), use_na_sentinel=False)[0]
        except TypeError:  # Cells that hold lists, say.
            continue
        restates_response = response.max() < FEWEST_DISTINCT and np.array_equal(codes, response)
        if not restates_response and not (codes.max() + 1 == len(rows) and _could_be_id(own)):
            yield codes


def _could_be_id(column: pd.Series) -> bool:
    kind = kind_of(column)
    return kind == "text" or (kind == "number" and np.array_equal(values := numbers_of(column), np.round(values)))


def _joined(columns: Iterable[Array], count: int) -> Array:
    """A code for each combination. It reads no further once every row has its own."""
    codes = np.zeros(count, dtype=np.int64)
    for column in columns:
        codes = pd.factorize(codes * count + column)[0]
        if codes.max() + 1 == count:
            break
    return codes
