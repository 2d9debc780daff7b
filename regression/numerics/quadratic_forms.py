"""Quadratic forms in a matrix's rows: leverages, the variance of predictions, and the meat of sandwich errors."""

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
def pooled_cross_products(matrix: ModelMatrix, root: Array, factors: Array, pooling: Any = None) -> Array:
    """S'S as (k, k), for S = pooling diag(factors) X root. `pooling` is sparse with n columns; None is the identity."""
    if not _can_multiply_first(matrix, root):
        rows = sparse.vstack([sparse.diags_array(factors[c.span]) @ c.as_sparse(matrix.p) for c in matrix.chunks()])
        sums = rows if pooling is None else pooling @ rows
        total: Array = root.T @ ((sums.T @ sums) @ root)
        return total
    if pooling is None:
        scores = (chunk.times(root) * factors[chunk.span] for chunk in matrix.chunks())
        return np.asarray(sum(rows @ rows.T for rows in scores))
    total = np.zeros((root.shape[1],) * 2)
    # Take whole groups, a batch at a time, so that memory does not grow with the number of groups.
    batch = max(1, pooling.shape[0] * 8 * CHUNK_CELLS // (matrix.n * root.shape[1]))
    for start in range(0, pooling.shape[0], batch):
        groups = pooling[start : start + batch]
        members, places = np.unique(groups.indices, return_inverse=True)
        local = sparse.csr_array((groups.data * factors[groups.indices], places, groups.indptr))
        sums = local @ matrix.subset(members).times(root)
        total += sums.T @ sums
    return total


def _can_multiply_first(matrix: ModelMatrix, root: Array) -> bool:
    if root.shape[1] <= AFFORDABLE_COLUMNS or matrix.n * root.shape[1] <= AFFORDABLE_CELLS:
        return True
    return all(block.is_dense for block in matrix.blocks)
