"""X'WX of a ModelMatrix, summed chunk by chunk, in plain or double-double precision."""

from collections.abc import Callable
from functools import partial

import numpy as np

from regression.numerics.arrays import Array
from regression.numerics.matrix import Chunk, ModelMatrix
from regression.numerics.wide import Wide, exact_product

# Gives the square roots of a chunk's weights.
Weigher = Callable[[Chunk], Array]


def cross_products(matrix: ModelMatrix, weigh: Weigher | None) -> Array:
    half = np.zeros((matrix.p + 1, matrix.p + 1))
    for chunk in matrix.chunks():
        if weigh:
            np.multiply(chunk.values, weigh(chunk), out=chunk.values)
        _add_half(chunk, chunk.values, chunk.values, half)
    total: Array = half[:-1, :-1] + half[:-1, :-1].T
    return total


def precise_cross_products(matrix: ModelMatrix, weigh: Weigher | None) -> Wide:
    def half_of(chunk: Chunk, left: Array, right: Array) -> Array:
        return _add_half(chunk, left, right, np.zeros((matrix.p + 1, matrix.p + 1)))

    half = None
    # Each chunk costs several p x p sums, so many levels call for long chunks.
    coded = sum(len(block.filled) for block in matrix.blocks if not block.is_dense)
    for chunk in matrix.chunks(precise=True, at_least=min(max(2048, coded**2 // 4), 8_000_000 // len(matrix.blocks))):
        values = Wide(chunk.values, chunk.low)
        slices = (values * weigh(chunk) if weigh else values).slices()
        part = exact_product(partial(half_of, chunk), slices, slices)
        half = part if half is None else half + part
    assert half is not None
    return (half + half.T)[:-1, :-1]


def _add_half(chunk: Chunk, left: Array, right: Array, half: Array) -> Array:
    """Add to `half` so that half + half' gains the cross-products. Its last line collects the rows in no column."""
    dense, d = chunk.dense_columns, len(chunk.dense_columns)
    half[dense[:, None], dense] += 0.5 * (left[:d] @ right[:d].T)
    cells, width = half.reshape(-1), len(half)
    spots = [columns % width for columns in chunk.sparse_columns]
    for line, columns in enumerate(spots, start=d):
        for column, values in zip(dense, left, strict=False):
            np.add.at(half[column], columns, values * right[line])
        for others, values in zip(spots[: line - d], left[d:], strict=False):
            np.add.at(cells, others * width + columns, values * right[line])
        np.add.at(cells[:: width + 1], columns, 0.5 * left[line] * right[line])
    return half
