"""X'WX of a ModelMatrix, summed chunk by chunk, in plain or double-double precision."""

from collections.abc import Callable, Iterator
from functools import partial, reduce
from operator import add
from typing import Any

import numpy as np
from scipy import sparse

from regression.numerics.arrays import Array, row_lengths
from regression.numerics.matrix import Chunk, ModelMatrix
from regression.numerics.wide import Wide, exact_product

MOST_SUMS_BY_CODE = 40  # A chunk. Beyond them, one sparse product is quicker.

# Gives the square roots of a chunk's weights. It may be called from several threads.
Weigher = Callable[[Chunk], Array]


def cross_products(matrix: ModelMatrix, weigh: Weigher | None) -> Array:
    def add_up(chunks: Iterator[Chunk]) -> Array:
        half = np.zeros((matrix.p + 1, matrix.p + 1))
        for chunk in chunks:
            if weigh:
                np.multiply(chunk.values, weigh(chunk), out=chunk.values)
            add_half(chunk, chunk.values, chunk.values, half)
        return half[:-1, :-1]

    half = reduce(add, matrix.in_parts(add_up))
    return np.asarray(half + half.T)


def precise_cross_products(matrix: ModelMatrix, weigh: Weigher | None) -> Wide:
    def half_of(chunk: Chunk) -> Wide:
        values, shape = Wide(chunk.values, chunk.low), (matrix.p + 1, matrix.p + 1)
        slices = (values * weigh(chunk) if weigh else values).slices(partial(_column_lengths, chunk))
        return exact_product(lambda left, right: add_half(chunk, left, right, np.zeros(shape)), slices, slices)

    half = reduce(add, matrix.in_parts(lambda chunks: reduce(add, map(half_of, chunks)), precise=True))
    return (half + half.T)[:-1, :-1]


def sums_of_squares(matrix: ModelMatrix, weigh: Weigher | None, combinations: Array) -> Array:
    """|X c|² for each column c of a (p, k) matrix. From the rows, it resolves lengths that cross-products cannot."""

    def of_chunk(chunk: Chunk) -> Array:
        roots = weigh(chunk) if weigh else 1.0
        rows = chunk.times(combinations) * roots
        return np.asarray(np.vecdot(rows, rows))

    return reduce(add, matrix.in_parts(lambda chunks: reduce(add, map(of_chunk, chunks))))


def _column_lengths(chunk: Chunk, values: Array) -> Array:
    """A coded line holds many columns, and a level of small values must keep its digits beside one of large values."""
    lengths = row_lengths(values)[:, None]
    if chunk.sparse_columns:
        lengths = np.repeat(lengths, values.shape[1], axis=1)
    for line, columns in enumerate(chunk.sparse_columns, start=len(chunk.dense_columns)):
        lengths[line] = np.sqrt(np.bincount(columns + 1, values[line] ** 2))[columns + 1]
    return lengths


def add_half(chunk: Chunk, left: Array, right: Array, half: Array) -> Array:
    """Add to `half` so that half + half' gains the cross-products. Its last line collects the rows in no column."""
    dense, d = chunk.dense_columns, len(chunk.dense_columns)
    # Unlike @, dot lets other threads run while it makes a small result.
    half[dense[:, None], dense] += 0.5 * np.dot(left[:d], right[:d].T)
    cells, width = half.reshape(-1), len(half)
    spots = chunk.sparse_columns
    is_wide = d * len(spots) > MOST_SUMS_BY_CODE
    if is_wide:
        half[dense] += (_coded_part(spots, right[d:], width) @ left[:d].T).T
    for line, columns in enumerate(spots, start=d):
        for column, values in zip(() if is_wide else dense, left, strict=False):
            np.add.at(half[column], columns, values * right[line])
        for others, values in zip(spots[: line - d], left[d:], strict=False):
            np.add.at(cells, others * width + np.where(columns < 0, width - 1, columns), values * right[line])
        np.add.at(cells[:: width + 1], columns, 0.5 * left[line] * right[line])
    return half


def _coded_part(spots: list[Array], values: Array, width: int) -> Any:
    """The coded lines as a sparse (width, m) matrix."""
    columns = np.stack(spots, axis=1).ravel() % width
    starts = np.arange(0, len(columns) + 1, len(spots))
    return sparse.csc_array((values.T.ravel(), columns, starts), shape=(width, len(spots[0])))
