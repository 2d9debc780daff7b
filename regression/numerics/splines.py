"""Sets of smooth functions of one number, learned from its values. All of them run straight beyond those values."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from scipy.interpolate import PchipInterpolator, PPoly

from regression.numerics.arrays import Array
from regression.numerics.threads import one_blas_thread

MOST_KNOTS, ROWS_PER_KNOT, FEWEST_KNOTS = 16, 2, 3
# A gap's curvature is penalised by its width to this power. At 0, as in mgcv, thin tails swing; at 3 they are stiff.
STIFFENING = 2.5
MOST_TAIL_KNOTS, WIDEST_GAP, FEWEST_IN_A_GAP = 4, 0.2, 3  # The width is a share of the range.
WILD_GAP, BRIDGE = 30, np.array([1, 2, 4, 8])  # In units of the gap beside an outermost one.
MOST_POINTS = 400  # Of the sorted values, on which the functions are made orthonormal.
LEAST_SIZE = 1e-9  # Of a direction, beside the largest. Any less is rounding.
CHUNK_ROWS = 2_048
WAVES, WAVE_KNOTS = 5, 21
MOST_TIED_SHARE = 1 / 8  # Of the rows: no one value takes up more of the ranks.


@dataclass(frozen=True, eq=False)
class Splines:
    """k functions. Values are first mapped onto 0 to 1, so their units do not matter."""

    low: float
    width: float
    pieces: Any  # A PPoly with k outputs.
    shares: Array  # (k,): how large each is expected to be, as a variance.

    def __call__(self, values: Array) -> Array:
        """(k, m)"""
        return _evaluate(self.pieces, (values - self.low) / self.width)

    def slopes(self, values: Array) -> Array:
        return _evaluate(self._derivative, (values - self.low) / self.width) / self.width

    @cached_property
    def _derivative(self) -> Any:
        return self.pieces.derivative()


def _evaluate(pieces: Any, values: Array) -> Array:
    """As one product with each row's powers, set in its piece's place. PPoly itself would hold up other threads."""
    order, count, outputs = pieces.c.shape
    coefficients, result = pieces.c[::-1].reshape(order * count, outputs).T, np.empty((outputs, len(values)))
    for start in range(0, len(values), CHUNK_ROWS):
        own = values[start : start + CHUNK_ROWS]
        places = (own >= pieces.x[1:-1, None]).sum(axis=0, dtype=np.uint8).astype(np.intp)
        offsets, cells = own - pieces.x[places], places * len(own) + np.arange(len(own))
        # The outer pieces are straight, and a far value's cube could overflow.
        inner = np.where((places == 0) | (places == count - 1), 0.0, offsets)
        powers = np.zeros((order, count * len(own)))
        for line, power in zip(powers, (1.0, offsets, inner * inner, inner * inner * inner), strict=False):
            line[cells] = power
        np.matmul(coefficients, powers.reshape(-1, len(own)), out=result[:, start : start + CHUNK_ROWS])
    return result


class Sorted:
    """A column's values, in order and on the scale from 0 to 1. There must be at least two different ones."""

    def __init__(self, values: Array) -> None:
        ordered = np.sort(values)
        self.low, self.width = float(ordered[0]), float(ordered[-1] - ordered[0])
        self.values = (ordered - self.low) / self.width
        starts = np.flatnonzero(np.diff(self.values, prepend=-1.0))
        self.distinct, self.counts = self.values[starts], np.diff(starts, append=len(ordered))

    @one_blas_thread()
    def natural(self, df: int) -> Splines:
        """The span of R's ns(x, df): cubic between quantiles, and zero at the lowest value."""
        knots = _quantiles(self.values, df + 1)
        if df >= len(self.distinct) or not np.diff(knots).all():
            knots = _quantiles(self.distinct, min(df + 1, len(self.distinct)))
        pieces = _natural_splines(knots)[1:]
        mixes, _ = _orthonormal(_piecewise(pieces, knots)(self._points))
        return self._mixed(pieces, knots, mixes, np.ones(mixes.shape[1]))

    @one_blas_thread()
    def bends(self) -> Splines:
        """What a natural spline adds to a straight line, smoothest first, with the shares of a penalty on curvature.

        Curvature is judged against the spacing of the knots, so a log costs much the same between any doubling doses.
        """
        count = min(len(self.distinct), MOST_KNOTS, max(len(self.values) // ROWS_PER_KNOT, FEWEST_KNOTS))
        knots = _bridged(self._with_knots_in_tails(_quantiles(self.distinct, count)))
        pieces = _natural_splines(knots)
        straight, curved = np.split(_piecewise(pieces, knots)(self._points), [2], axis=1)
        draws = _curvature_draws(knots)
        lines = np.linalg.lstsq(straight, curved @ draws)[0]
        mixes, sizes = _orthonormal(curved @ draws - straight @ lines)
        return self._mixed(pieces, knots, np.vstack([-lines, draws]) @ mixes, (sizes / sizes[0]) ** 2)

    def waves(self) -> Splines:
        """Cosines of the values' ranks. They are bounded and level off at the ends, so their products stay tame."""
        room = np.minimum(self.counts, MOST_TIED_SHARE * len(self.values))
        ranks = np.cumsum(room) - room / 2
        ranks = (ranks - ranks[0]) / (ranks[-1] - ranks[0])
        knots = self.distinct
        if len(knots) > WAVE_KNOTS:
            knots = np.unique(np.interp(np.linspace(0, 1, WAVE_KNOTS), ranks, self.distinct))
        orders = np.arange(1, min(WAVES, len(self.distinct) - 1) + 1)
        padded = _padded(knots)
        heights = np.sqrt(2) * np.cos(np.pi * np.interp(padded, self.distinct, ranks)[:, None] * orders)
        return Splines(self.low, self.width, PchipInterpolator(padded, heights), 1.0 / orders**2)

    def _with_knots_in_tails(self, knots: Array) -> Array:
        """Quantiles leave a long, thin tail as one stiff piece, though much of a curve's rise may lie there."""
        for _ in range(MOST_TAIL_KNOTS):
            starts, stops = (
                np.searchsorted(self.distinct, knots[:-1], "right"),
                np.searchsorted(self.distinct, knots[1:]),
            )
            widths = np.diff(knots) * (stops - starts >= FEWEST_IN_A_GAP)
            if widths.max() <= WIDEST_GAP:
                break
            gap = widths.argmax()
            inside = self.distinct[starts[gap] : stops[gap]]
            # Halfway along, or sooner if no value lies beyond that.
            knots = np.insert(knots, gap + 1, np.clip(knots[gap] + widths[gap] / 2, inside[0], inside[-1]))
        return knots

    @property
    def _points(self) -> Array:
        """Values that stand for all. A column of nearly all zeros keeps its few others."""
        return np.concatenate([_thinned(self.values, MOST_POINTS), _thinned(self.distinct, 2 * MOST_KNOTS)])

    def _mixed(self, pieces: Array, knots: Array, mixes: Array, shares: Array) -> Splines:
        return Splines(self.low, self.width, _piecewise(np.tensordot(mixes.T, pieces, 1), knots), shares)


def _thinned(ordered: Array, most: int) -> Array:
    return ordered if len(ordered) <= most else ordered[np.linspace(0, len(ordered) - 1, most).round().astype(int)]


def _quantiles(ordered: Array, count: int) -> Array:
    """From the lowest value to the highest, by R's default rule."""
    places = np.linspace(0, len(ordered) - 1, count)
    below = np.minimum(places.astype(int), len(ordered) - 2)
    return np.asarray(ordered[below] + (places - below) * (ordered[below + 1] - ordered[below]))


def _bridged(knots: Array) -> Array:
    """With more on the way to a wild value, which would otherwise force the curve flat before the other values end."""
    gaps = np.diff(knots)
    below = knots[1] - gaps[1] * BRIDGE if gaps[0] > WILD_GAP * gaps[1] else []
    above = knots[-2] + gaps[-2] * BRIDGE if gaps[-1] > WILD_GAP * gaps[-2] else []
    return np.sort(np.concatenate([below, knots, above]))


def _padded(knots: Array) -> Array:
    """With one more piece at each end, which goes on for ever."""
    return np.concatenate([[-1.0], knots, [2.0]])


def _piecewise(pieces: Array, knots: Array) -> Any:
    return PPoly.construct_fast(np.ascontiguousarray(np.moveaxis(pieces, 0, -1)), _padded(knots))


def _natural_splines(knots: Array) -> Array:
    """(functions, 4, pieces): 1, x, and for each inner knot the function with a peak of curvature there."""
    edges = _padded(knots)
    peaks = np.eye(len(edges))[:, 2:-2]
    curvature = np.array([np.diff(peaks, axis=0) / np.diff(edges)[:, None], peaks[:-1]])
    curved = np.moveaxis(PPoly.construct_fast(curvature, edges).antiderivative(2).c, -1, 0)
    straight = np.zeros((2, *curved.shape[1:]))
    straight[0, -1], straight[1, -1], straight[1, -2] = 1.0, edges[:-1], 1.0
    return np.concatenate([straight, curved])


def _curvature_draws(knots: Array) -> Array:
    """Curvatures at the inner knots, in uncorrelated combinations that each have a penalty of one.

    The penalty is the sum over the gaps of a power of the gap times the integral of the squared curvature.
    """
    weights = np.diff(knots) ** (STIFFENING + 1)
    beside = np.diag(weights[1:-1] / 6, 1)
    penalty = np.diag((weights[:-1] + weights[1:]) / 3) + beside + beside.T
    scales = 1 / np.sqrt(penalty.diagonal())
    return np.asarray(scales[:, None] * np.linalg.inv(np.linalg.cholesky(penalty * scales * scales[:, None])).T)


def _orthonormal(columns: Array) -> tuple[Array, Array]:
    """Mixes of the columns with a mean square of one, largest first, and their sizes."""
    _, sizes, directions = np.linalg.svd(np.linalg.qr(columns / np.sqrt(len(columns)), mode="r"), full_matrices=False)
    is_real = sizes > LEAST_SIZE * sizes[0]
    return directions[is_real].T / sizes[is_real], sizes[is_real]
