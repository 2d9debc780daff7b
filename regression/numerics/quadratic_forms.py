"""Quadratic forms in a matrix's rows: leverages, the variance of predictions, and the meat of sandwich errors."""

from collections.abc import Iterator
from itertools import chain
from typing import Any

import numpy as np
from scipy import sparse

from regression.numerics.arrays import Array
from regression.numerics.matrix import CHUNK_CELLS, Chunk, ModelMatrix
from regression.numerics.threads import one_blas_thread

# Multiplying rows by the root first keeps twice the digits. It is given up only when many levels make it slow.
AFFORDABLE_CELLS, AFFORDABLE_COLUMNS = 2_000_000, 32


def squared_lengths(matrix: ModelMatrix, root: Array) -> Array:
    """|x root|² for each row x, as (n,). `root` is (p, k)."""
    root = matrix.extended(root)
    if _can_multiply_first(matrix, root):
        return matrix.map_rows(lambda chunk: np.einsum("km,km->m", rows := chunk.times(root), rows))
    inner = np.pad(root @ root.T, (0, 1))

    def by_code(chunk: Chunk) -> Array:
        columns = chunk.dense_columns
        dense, coded = np.split(chunk.values, [len(columns)])
        total = np.einsum("dm,dm->m", inner[np.ix_(columns, columns)] @ dense, dense)
        for spots, values in zip(chunk.sparse_columns, coded, strict=True):
            partners = sum(inner[spots, others] * v for others, v in zip(chunk.sparse_columns, coded, strict=True))
            total += values * (2 * np.einsum("dm,dm->m", inner[columns][:, spots], dense) + partners)
        return np.asarray(np.maximum(total, 0))

    return matrix.map_rows(by_code)


@one_blas_thread()
def pooled_cross_products(
    matrix: ModelMatrix, root: Array, factors: Array, groups: Array | None = None, window: int = 1
) -> Array:
    """S'S as (k, k). S has the rows of diag(factors) X root, summed by group and then over `window` groups running."""
    pooling = None if groups is None else sparse.csr_array((factors, (groups, np.arange(matrix.n))))
    if _can_multiply_first(matrix, root):
        if pooling is None:
            parts: Iterator[Array] = (chunk.times(root).T * factors[chunk.span, None] for chunk in matrix.chunks())
        else:
            parts = _group_sums(matrix, root, pooling)
        return np.asarray(sum(part.T @ part for part in (parts if window == 1 else _moving_sums(parts, window))))
    sums = (sparse.diags_array(factors) if pooling is None else pooling) @ _as_sparse(matrix)
    if window > 1:
        shape = (sums.shape[0] + window - 1, sums.shape[0])
        sums = sparse.diags_array([1.0] * window, offsets=range(1 - window, 1), shape=shape) @ sums
    return np.asarray(root.T @ ((sums.T @ sums) @ root))


def group_sums(matrix: ModelMatrix, root: Array, factors: Array, groups: Array) -> Array:
    """The rows of diag(factors) X root, summed by group, as (groups, k)."""
    pooling = sparse.csr_array((factors, (groups, np.arange(matrix.n))))
    if _can_multiply_first(matrix, root):
        return np.vstack(list(_group_sums(matrix, root, pooling)))
    return np.asarray((pooling @ _as_sparse(matrix)) @ root)


def _as_sparse(matrix: ModelMatrix) -> Any:
    return sparse.vstack([chunk.as_sparse(matrix.p) for chunk in matrix.chunks()])


def _group_sums(matrix: ModelMatrix, root: Array, pooling: Any) -> Iterator[Array]:
    """A batch of whole groups at a time, so that memory does not grow with their number."""
    batch = max(1, pooling.shape[0] * 8 * CHUNK_CELLS // (matrix.n * root.shape[1]))
    for start in range(0, pooling.shape[0], batch):
        own = pooling[start : start + batch]
        yield sparse.csr_array((own.data, np.arange(own.nnz), own.indptr)) @ matrix.subset(own.indices).times(root)


def _moving_sums(parts: Iterator[Array], window: int) -> Iterator[Array]:
    """Every sum of `window` consecutive rows, including those that hang over either end."""
    first = next(parts)
    recent = np.zeros((window, first.shape[1]))
    for part in chain([first], parts, [recent[1:]]):
        rows = np.vstack([recent, part])
        running, recent = rows.cumsum(axis=0), rows[-window:]
        yield running[window:] - running[:-window]


def _can_multiply_first(matrix: ModelMatrix, root: Array) -> bool:
    if root.shape[1] <= AFFORDABLE_COLUMNS or matrix.n * root.shape[1] <= AFFORDABLE_CELLS:
        return True
    return all(block.is_dense for block in matrix.blocks)
