"""The mean of the k nearest rows, for many k from one search. Rows tied for a place share it equally."""

from math import ceil

import numpy as np

from regression.numerics.arrays import Array
from regression.numerics.neighbours.search import Found, Scan, Tree, suits_tree
from regression.numerics.neighbours.space import Points
from regression.numerics.threads import CORES, in_parallel

TASK_CELLS = 100_000
LEAST_TASK, LEAST_CELLS_A_QUERY = 16, 25


def neighbour_means(train: Points, y: Array, weights: Array | None, queries: Points, ks: Array) -> Array:
    """(queries, ks). `ks` ascend, and none exceeds the number of training rows."""
    if not len(queries):
        return np.empty((0, len(ks)))
    # Copies of a point are searched once, or data with few distinct values would be nothing but ties.
    (points, homes), (asked, places) = train.distinct(), queries.distinct()
    summed = [None, y] if weights is None else [None, weights * y, weights]
    totals = np.array([np.bincount(homes, values) for values in summed], dtype=np.float64)
    levels = np.maximum(points.codes.max(axis=0), asked.codes.max(axis=0)) + 1
    engine = Tree if suits_tree(points, levels) else Scan
    searcher, means = engine(points, totals, levels, min(ks[-1], len(points))), np.empty((len(asked), len(ks)))
    size = max(LEAST_TASK, min(TASK_CELLS // max(ks[-1], LEAST_CELLS_A_QUERY), ceil(len(asked) / CORES)))

    def fill(start: int) -> None:
        part = asked[start : start + size]
        for found in searcher.search(part):
            if len(found.queries):
                means[start + found.queries] = _means(found, part[found.queries], ks)

    in_parallel(fill, range(0, len(asked), size))
    return means.take(places, axis=0)


def neighbour_shares(train: Points, query: Points, k: int) -> tuple[Array, Array, Array]:
    """One query's neighbours from the nearest outwards: positions, distances, and shares of a place, adding to k."""
    distances = query.distances(train)
    order = distances[0].argsort(kind="stable")
    ends = np.flatnonzero(_ends_of_ties(distances[:, order], query)) + 1
    last = np.searchsorted(ends, k)
    sure, count = ends[last - 1] if last else 0, ends[last]
    shares = np.where(np.arange(count) < sure, 1.0, (k - sure) / (count - sure))
    return order[:count], distances[0, order[:count]], shares


def _ends_of_ties(distances: Array, queries: Points) -> Array:
    """Whether each of the ascending distances is the last of its kind."""
    is_end = np.isfinite(distances)
    is_end[:, :-1] = distances[:, 1:] > (distances + queries.tolerance(distances))[:, :-1]
    return np.asarray(is_end)


def _means(found: Found, queries: Points, ks: Array) -> Array:
    """Within a tie a running sum grows evenly, so sums between the ends of ties are found by interpolation."""
    is_end, most = _ends_of_ties(found.distances, queries), ks[-1]
    if is_end.shape[1] >= most and is_end[:, :most].all() and (found.totals[0, :, :most] == 1).all():
        sums = found.totals[1:, :, :most].cumsum(axis=2).take(ks - 1, axis=2)
    else:
        running = np.zeros((len(found.totals), len(queries), is_end.shape[1] + 1))
        np.cumsum(found.totals, axis=2, out=running[:, :, 1:])
        # Each query gets its own stretch of one long axis of counts.
        offsets = np.arange(len(queries))[:, None] * (running[0, :, -1].max() + 1)
        running[0] += offsets
        knots = np.flatnonzero(np.hstack([np.ones((len(queries), 1), dtype=bool), is_end]))
        counts, *lines = running.reshape(len(running), -1).take(knots, axis=1)
        sums = np.array([np.interp(offsets + ks, counts, line) for line in lines])
    return np.asarray(sums[0] / (sums[1] if len(sums) > 1 else ks))
