"""Rows as points: how far apart they are, and when two distances count as the same."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy.spatial.distance import cdist

from regression.numerics.arrays import Array

# What rounding can add to a distance, as shares of that distance and of the point's own length.
DISTANCE_ROUNDING, LENGTH_ROUNDING = 1e-12, 1e-13


@dataclass(frozen=True)
class Points:
    """A squared distance adds up the squared differences in `numbers`, and `mismatch` for each code that differs."""

    numbers: Array  # (n, d), centred, of moderate size
    codes: Array  # (n, c), never negative
    mismatch: float
    rounding: float  # How far the inputs' last digits can move a point near the centre.

    def __len__(self) -> int:
        return len(self.numbers)

    def __getitem__(self, rows: slice | Array) -> "Points":
        return replace(self, numbers=self.numbers[rows], codes=self.codes[rows])

    @cached_property
    def lengths(self) -> Array:
        return np.asarray(np.sqrt(np.einsum("ij,ij->i", self.numbers, self.numbers)))

    def tolerance(self, distances: Array) -> Array:
        """For (n, k) distances from these points: 0.3 - 0.2 must tie with 0.2 - 0.1."""
        return np.asarray(DISTANCE_ROUNDING * distances + (self.rounding + LENGTH_ROUNDING * self.lengths)[:, None])

    def distances(self, others: "Points", chosen: Array | None = None) -> Array:
        """From each point to all the others, or to those on its line of the (n, k) positions `chosen`."""
        if chosen is None:
            squares = cdist(self.numbers, others.numbers, "sqeuclidean")
        else:
            gaps = others.numbers.take(chosen, axis=0)
            gaps -= self.numbers[:, None]
            squares = np.einsum("ijk,ijk->ij", gaps, gaps)
        for own, theirs in zip(self.codes.T, others.codes.T, strict=True):
            squares += self.mismatch * (own[:, None] != (theirs if chosen is None else theirs[chosen]))
        return np.asarray(np.sqrt(squares, out=squares))

    def distinct(self) -> tuple["Points", Array]:
        """Each point once, and every row's place among them. Sorting by one random mix brings copies together."""
        columns = np.hstack([self.numbers, self.codes])
        order = np.einsum("ij,j->i", columns, np.random.default_rng(0).uniform(1, 2, columns.shape[1])).argsort()
        ranked = columns.take(order, axis=0)
        is_new = np.append(True, (ranked[1:] != ranked[:-1]).any(axis=1))
        places = np.empty(len(self), dtype=np.intp)
        places[order] = is_new.cumsum() - 1
        return self[order[is_new]], places


def indicators(codes: Array, levels: Array) -> Array:
    """(n, sum of levels): a 0/1 column for each level of each category."""
    columns = [own[:, None] == np.arange(count) for own, count in zip(codes.T, levels, strict=True)]
    return np.hstack([np.zeros((len(codes), 0), dtype=bool), *columns])
