"""The weighted projection onto a fitted matrix's columns: leverage, and what further columns would add."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from regression.numerics.arrays import Array
from regression.numerics.matrix import ModelMatrix
from regression.numerics.quadratic_forms import squared_lengths

# With less than this share of its squared length outside the model, a column is inside it.
LEAST_OUTSIDE = 1e-8
REPEATED_PROJECTIONS = 3  # Each clears the rounding of the one before.


@dataclass(frozen=True, eq=False)
class Projection:
    """Further columns are (k, n). A weighted column has been multiplied by `weight_roots`."""

    matrix: ModelMatrix
    root: Array  # (p, rank): makes the weighted columns orthonormal
    weights: Array  # (n,)

    @cached_property
    def weight_roots(self) -> Array:
        return np.asarray(np.sqrt(self.weights))

    def leverages(self) -> Array:
        """The hat matrix's diagonal."""
        return np.asarray(np.minimum(self.weights * squared_lengths(self.matrix, self.root), 1))

    def hat_column(self, row: int) -> Array:
        """How one row's weighted response bears on each weighted fitted value."""
        own = self.matrix.subset(np.array([row])).times(self.root)[0]
        return np.asarray(self.matrix.times(self.root @ own) * self.weight_roots * self.weight_roots[row])

    def random_mix(self, generator: np.random.Generator) -> Array:
        """A random combination of the model's columns, as (n,)."""
        return self.matrix.times(self.root @ generator.normal(size=self.root.shape[1]))

    def outside(self, values: Array) -> Array:
        """What the model's columns leave of (n,) unweighted values."""
        matrix, root = self.matrix, self.root
        for _ in range(REPEATED_PROJECTIONS):
            values = values - matrix.times(root @ (matrix.transposed_times(self.weights * values) @ root))
        return values

    def overlaps(self, weighted: Array) -> Array:
        """The coordinates of weighted columns within the model, as (rank, k)."""
        total = np.zeros((self.matrix.p, len(weighted)))
        for chunk in self.matrix.chunks():
            np.multiply(chunk.values, self.weight_roots[chunk.span], out=chunk.values)
            part = weighted[:, chunk.span].T
            if chunk.sparse_columns:
                total += chunk.as_sparse(self.matrix.p).T @ part
            else:
                total[chunk.dense_columns] += chunk.values @ part
        return np.asarray(self.root.T @ total)

    def new_directions(self, columns: Array) -> Array:
        """An orthonormal basis for what unweighted columns add to the model, as (df, n)."""
        weighted = columns * self.weight_roots
        overlaps = self.overlaps(weighted)
        whitener = outside_whitener(weighted @ weighted.T, overlaps)
        inside = self.matrix.times(self.root @ (overlaps @ whitener)).T * self.weight_roots
        return np.asarray(whitener.T @ weighted - inside)


def outside_whitener(gram: Array, overlaps: Array) -> Array:
    """Combinations of the columns whose parts outside the model are orthonormal, as (k, df)."""
    lengths = np.sqrt(gram.diagonal())
    scales = 1 / np.where(lengths > 0, lengths, np.inf)
    sizes, directions = np.linalg.eigh((gram - overlaps.T @ overlaps) * scales * scales[:, None])
    is_outside = sizes > LEAST_OUTSIDE
    return np.asarray(scales[:, None] * directions[:, is_outside] / np.sqrt(sizes[is_outside]))
