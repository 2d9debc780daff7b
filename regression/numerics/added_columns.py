"""What further columns would add to a fitted matrix X, without a refit.

`roots` are the square roots of the weights, and `root` makes diag(roots) X root orthonormal. Columns are (k, n).
"""

import numpy as np

from regression.numerics.arrays import Array
from regression.numerics.matrix import ModelMatrix

# With less than this share of its squared length outside the model, a column is inside it.
LEAST_OUTSIDE = 1e-8


def overlaps_with(matrix: ModelMatrix, root: Array, roots: Array, weighted: Array) -> Array:
    """The coordinates of weighted columns within the model, as (rank, k)."""
    total = np.zeros((matrix.p, len(weighted)))
    for chunk in matrix.chunks():
        np.multiply(chunk.values, roots[chunk.span], out=chunk.values)
        part = weighted[:, chunk.span].T
        if chunk.sparse_columns:
            total += chunk.as_sparse(matrix.p).T @ part
        else:
            total[chunk.dense_columns] += chunk.values @ part
    return np.asarray(root.T @ total)


def outside_whitener(gram: Array, overlaps: Array) -> Array:
    """Combinations of the columns whose parts outside the model are orthonormal, as (k, df)."""
    lengths = np.sqrt(gram.diagonal())
    scales = 1 / np.where(lengths > 0, lengths, np.inf)
    sizes, directions = np.linalg.eigh((gram - overlaps.T @ overlaps) * scales * scales[:, None])
    is_outside = sizes > LEAST_OUTSIDE
    return np.asarray(scales[:, None] * directions[:, is_outside] / np.sqrt(sizes[is_outside]))


def new_directions(matrix: ModelMatrix, root: Array, roots: Array, columns: Array) -> Array:
    """An orthonormal basis for what the columns add to the model, as (df, n)."""
    weighted = columns * roots
    overlaps = overlaps_with(matrix, root, roots, weighted)
    whitener = outside_whitener(weighted @ weighted.T, overlaps)
    return np.asarray(whitener.T @ weighted - matrix.times(root @ (overlaps @ whitener)).T * roots)
