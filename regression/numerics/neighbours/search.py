"""Two exact searches for the k nearest points and all that tie with the last: a k-d tree, and a filtered scan."""

from collections.abc import Iterator
from dataclasses import dataclass
from math import ceil

import numpy as np
from scipy.spatial import cKDTree

from regression.numerics.arrays import Array
from regression.numerics.neighbours.space import Points, indicators

MOST_INDICATORS = 32  # A category with more levels is compared by its codes.
BATCH_CELLS, LEAST_BATCH = 1_000_000, 16
# Measured: the work that a category makes for a tree, in numeric columns, and the doublings that pay for one more.
CATEGORY_WIDTH, LEVELS_PER_COLUMN, DOUBLINGS_PER_COLUMN = 0.75, 8, 2.5
SINGLE_ROUNDING = 2.0**-22
LEAST_SINGLE, MOST_SINGLE = 1e-36, 1e37  # Near the ends of single precision. Padding lies at the far one.


@dataclass(frozen=True)
class Found:
    """For some queries, points from the nearest outwards. A short line ends in points that are infinitely far."""

    queries: Array  # (m,)
    distances: Array  # (m, l)
    totals: Array  # (t, m, l)


def width_of(numbers: int, levels: Array) -> float:
    """How many numeric columns would make as much work for a tree as these numbers and categories."""
    return float(numbers + np.sum(CATEGORY_WIDTH + levels / LEVELS_PER_COLUMN))


def suits_tree(points: Points, levels: Array) -> bool:
    """Measured: a tree wins up to about five columns on 16,000 points, and one more with each sixfold growth."""
    return bool(0 < width_of(points.numbers.shape[1], levels) <= np.log2(len(points)) / DOUBLINGS_PER_COLUMN)


class Tree:
    def __init__(self, points: Points, totals: Array, levels: Array, k: int) -> None:
        """`totals` is (t, n): whatever is to be summed over each query's neighbours."""
        self.points, self.totals, self.levels, self.k = points, totals, levels, k
        self.tree = cKDTree(self._coordinates(points), leafsize=32, balanced_tree=False, compact_nodes=False)

    def search(self, queries: Points) -> Iterator[Found]:
        return self._widening(queries, np.arange(len(queries)), self.k + 1)

    def _widening(self, queries: Points, waiting: Array, count: int) -> Iterator[Found]:
        """Where the last point found still ties with the k-th, ask again for twice as many."""
        count = min(count, len(self.points))
        batch = max(1, BATCH_CELLS // count)
        for places in (waiting[start : start + batch] for start in range(0, len(waiting), batch)):
            asked = queries[places]
            distances, chosen = (np.reshape(a, (-1, count)) for a in self.tree.query(self._coordinates(asked), count))
            kth, farthest = distances[:, self.k - 1 : self.k], distances[:, -1:]
            is_open = (farthest - kth <= asked.tolerance(kth))[:, 0] & (count < len(self.points))
            done = np.flatnonzero(~is_open) if is_open.any() else slice(None)
            yield Found(places[done], distances[done], self.totals.take(chosen[done], axis=1))
            yield from self._widening(queries, places[is_open], 2 * count)

    def _coordinates(self, points: Points) -> Array:
        return np.hstack([points.numbers, indicators(points.codes, self.levels) * np.sqrt(points.mismatch / 2)])


class Scan:
    """Single-precision products rule out nearly every point. Exact distances decide among the rest.

    Points are dealt into groups. The k-th least of the groups' minima is at least the k-th least distance, and is
    far cheaper to find.
    """

    def __init__(self, points: Points, totals: Array, levels: Array, k: int) -> None:
        self.points, self.totals, self.levels, self.k = points, totals, levels, k
        self.is_few = levels <= MOST_INDICATORS
        self.coded = np.ascontiguousarray(points.codes[:, ~self.is_few].T)
        self.depth = max(1, min(int((len(points) / (2 * k)) ** 0.5), len(points) // (4 * k)))
        self.groups = ceil(len(points) / self.depth)
        columns = np.vstack([-2 * points.numbers.T, -points.mismatch * self._indicators(points).T, points.lengths**2])
        self.batch = max(LEAST_BATCH, BATCH_CELLS // len(points))
        self.columns = np.zeros((len(columns), self.depth * self.groups), dtype=np.float32)
        self.columns[:, : len(points)] = columns
        squared_lengths = self.columns[-1]
        squared_lengths[len(points) :] = MOST_SINGLE

    def search(self, queries: Points) -> Iterator[Found]:
        for start in range(0, len(queries), self.batch):
            places = np.arange(start, min(start + self.batch, len(queries)))
            asked = queries[places]
            survivors = self._survivors(asked)
            found = self._crowded(asked) if survivors is None else self._ranked(asked, *survivors)
            yield Found(places, *found)

    def _indicators(self, points: Points) -> Array:
        return indicators(points.codes[:, self.is_few], self.levels[self.is_few])

    def _rough(self, queries: Points) -> Array:
        """(m, points and padding): squared distances, less a constant for each query."""
        rows = np.hstack([queries.numbers, self._indicators(queries), np.ones((len(queries), 1))], dtype=np.float32)
        rough: Array = rows @ self.columns
        for own, theirs in zip(queries.codes[:, ~self.is_few].T, self.coded, strict=True):
            rough[np.divmod(np.flatnonzero(own[:, None] == theirs), len(theirs))] -= queries.mismatch
        return rough

    def _survivors(self, queries: Points) -> tuple[Array, Array] | None:
        """Pairs of a query and a point that may be among its nearest, by query. None if too many are."""
        rough = self._rough(queries)
        minima = rough.reshape(len(queries), self.depth, -1).min(axis=1)
        bound = np.partition(minima, self.k - 1, axis=1)[:, self.k - 1].astype(np.float64)
        # A point within `reach` is no longer than the query plus that, which caps the rounding of its product.
        lengths, categories = queries.lengths, queries.mismatch * len(self.levels)
        reach = np.sqrt(np.abs(bound + lengths**2 + categories))
        error = SINGLE_ROUNDING * (len(self.columns) + len(self.levels) + 4) * ((2 * lengths + reach) ** 2 + categories)
        margin = queries.tolerance(reach[:, None])[:, 0]
        bound = (bound + error + 4 * margin * (reach + margin) + LEAST_SINGLE).astype(np.float32)

        cells = np.flatnonzero(minima <= bound[:, None])
        if len(cells) > len(queries) * max(2 * self.k, self.groups // 2):
            return None
        query, group = np.divmod(cells, self.groups)
        layers = np.arange(self.depth) * self.groups
        members = rough.take((query * rough.shape[1] + group) + layers[:, None])
        cell, layer = np.divmod(np.flatnonzero((members <= bound[query]).T), self.depth)
        return query[cell], layers[layer] + group[cell]

    def _ranked(self, queries: Points, query: Array, point: Array) -> tuple[Array, Array]:
        counts = np.bincount(query, minlength=len(queries))
        is_filled = np.arange(max(counts.max(), 1)) < counts[:, None]
        chosen = np.zeros(is_filled.shape, dtype=np.intp)
        chosen[is_filled] = point
        distances = np.where(is_filled, queries.distances(self.points, chosen), np.inf)
        order = distances.argsort(axis=1) + np.arange(0, distances.size, distances.shape[1])[:, None]
        return distances.take(order), self.totals.take(chosen.take(order), axis=1)

    def _crowded(self, queries: Points) -> tuple[Array, Array]:
        """Thousands may tie for the last place, as with two large categories. They are summed into one entry."""
        distances = queries.distances(self.points)
        kth = np.partition(distances, self.k - 1, axis=1)[:, self.k - 1 : self.k]
        margin = queries.tolerance(kth)
        is_nearer = distances < kth - margin
        tied = ((distances <= kth + margin) ^ is_nearer).astype(np.float64)
        nearer, totals = self._ranked(queries, *np.divmod(np.flatnonzero(is_nearer), len(self.points)))
        nearer, totals = (
            np.pad(nearer, ((0, 0), (0, 1)), constant_values=np.inf),
            np.pad(totals, ((0, 0), (0, 0), (0, 1))),
        )
        lines, ends = np.arange(len(queries)), np.isfinite(nearer).sum(axis=1)
        nearer[lines, ends], totals[:, lines, ends] = kth[:, 0], np.einsum("tn,mn->tm", self.totals, tied)
        return nearer, totals
