"""Clustered errors that hold with few groups: CR2, with the degrees of freedom of each estimate and joint test.

See Bell and McCaffrey (2002), and Pustejovsky and Tipton (2018). Everything is in the coordinates of the span's root,
where the weighted columns Z are orthonormal. A group enters only through Z'Z on its own rows, whose eigenvalues are
its leverages, so a large group costs no matrix of its rows by its rows.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from regression.numerics.arrays import Array
from regression.numerics.least_squares import Span
from regression.numerics.matrix import CHUNK_CELLS, ModelMatrix
from regression.numerics.projection import Projection
from regression.numerics.threads import one_blas_thread

# Among more groups than this, those with little leverage are left to CR1, which then agrees.
MANY_GROUPS, LITTLE_LEVERAGE = 200, 0.02
MOST_CELLS = 10_000_000
MOST_PAIRED_CELLS = 4_000_000
LEAST_ROOM = 1e-7  # With less, a group is fitted exactly in that direction, as by its own dummy.
LEAST_SHARE = 1e-12  # Of an estimate's variance. Any less is rounding.


class Hotelling(NamedTuple):
    """A Wald statistic times `scale`, over its own df, is F with `df_residual`."""

    scale: float
    df_residual: float


@dataclass(frozen=True, eq=False)
class GroupLeverage:
    """Of the g groups that are adjusted, in up to m directions each, among r coordinates."""

    span: Span
    count: int  # Of all the groups.
    adjusted: Array  # (g,): their codes
    axes: Array  # (g, m, r): orthogonal, with the leverages as their squared lengths
    is_cut_short: bool  # Whether some groups that matter were too costly to adjust.

    @classmethod
    @one_blas_thread()
    def of(cls, matrix: ModelMatrix, span: Span, weights: Array, groups: Array) -> "GroupLeverage":
        sizes = np.bincount(groups)
        wanted = np.arange(len(sizes))
        if len(sizes) > MANY_GROUPS or len(sizes) * span.rank**2 > MOST_CELLS:
            totals = np.bincount(groups, Projection(matrix, span.root, weights).leverages())
            wanted = np.flatnonzero(totals > LITTLE_LEVERAGE)
            wanted = wanted[np.argsort(-totals[wanted])]
        depth = min(int(sizes[wanted].max(initial=1)), span.rank)
        adjusted = np.sort(wanted[: MOST_CELLS // (depth * span.rank)])
        rows = np.flatnonzero(np.isin(groups, adjusted))
        rows = rows[np.argsort(groups[rows], kind="stable")]
        axes = np.zeros((len(adjusted), depth, span.rank))
        for own, positions in zip(axes, np.split(rows, np.cumsum(sizes[adjusted])), strict=False):
            found = _axes_of(matrix.subset(positions), span.root, np.sqrt(weights[positions]))
            own[: len(found)] = found
        return cls(span, len(sizes), adjusted, axes, len(adjusted) < len(wanted))

    def inflated(self, sums: Array) -> Array:
        """The groups' (g, r) summed scores, as if their residuals had not been shrunk by the fit."""
        room = np.sqrt(self._room)
        # (1 / room - 1) / leverage, in a form that is safe at no leverage. With no room, the direction is dropped.
        gains = np.where(self._has_room, 1 / (room * (1 + room)), -1.0)
        along = np.einsum("gmr,gr->gm", self.axes, sums)
        return np.asarray(sums + np.einsum("gmr,gm->gr", self.axes, gains * along))

    @one_blas_thread()
    def df_of(self, estimates: Array) -> Array:
        """Satterthwaite's, for (k, r) estimates, as (k,)."""
        df = np.full(len(estimates), self.count - 1.0)
        sizes = np.abs(estimates).max(axis=1)
        usable = np.flatnonzero(np.isfinite(sizes) & (sizes > 0))
        batch = max(CHUNK_CELLS // max(self.axes[:, 0].size, 1), self.span.rank // 4, 1)
        for start in range(0, len(usable), batch):
            own = usable[start : start + batch]
            means, variances = self._moments(estimates[own] / sizes[own, None])
            is_known = means > LEAST_SHARE
            df[own[is_known]] = np.maximum(means[is_known] ** 2 / variances[is_known], 1)
        return df

    def df_of_rows(self, matrix: ModelMatrix, wanted: Array) -> Array | float:
        """For the linear predictor in each row. Only those marked as `wanted` are worked out."""
        if not len(self.adjusted) or not wanted.any():
            return self.count - 1
        root, df = matrix.extended(self.span.root), np.full(matrix.n, self.count - 1.0)
        df[wanted] = matrix.subset(np.flatnonzero(wanted)).map_rows(lambda chunk: self.df_of(chunk.times(root).T))
        return df

    def hotelling(self, constraints: Array, given: int) -> Hotelling:
        """The HTZ test of (q, r) constraints: match a Wishart distribution to the total variance of their covariance.

        Each of the `given` constraints, which were allowed for first, has used up a degree of freedom.
        """
        units = np.linalg.qr(constraints.T)[0].T
        along, spills = self._parts(units)
        shares = (along * self._has_room[:, None]) @ along.mT
        rest = np.eye(len(units)) - (held := units @ self._held.T) @ held.T - np.sum(along @ along.mT, axis=0)
        mean = shares.sum(axis=0) + rest
        if np.trace(mean) < LEAST_SHARE:
            return Hotelling(1.0, self.count - 1)
        variance = _wishart_spread(shares) + _spread_between(spills) + _wishart_spread(rest) * self._rest_weight
        df = _wishart_spread(mean) / variance
        df_residual = df - given - max(float(np.trace(mean)) - 1, 0)
        return Hotelling(df_residual / df, df_residual)

    def _moments(self, estimates: Array) -> tuple[Array, Array]:
        """The mean of each estimate's squared error, and half its variance, were the rows independent."""
        along, spills = self._parts(estimates)
        squares = along**2
        shares = np.einsum("gkm,gm->kg", squares, self._has_room.astype(float))
        held = estimates @ self._held.T
        rest = np.vecdot(estimates, estimates) - np.vecdot(held, held) - np.einsum("gkm->k", squares)
        between = _products_between(spills.transpose(1, 0, 2))
        return shares.sum(axis=1) + rest, np.vecdot(shares, shares) + between + rest**2 * self._rest_weight

    def _parts(self, estimates: Array) -> tuple[Array, Array]:
        """(g, k, m) along each group's axes, and (g, k, r) through which each group's residuals bear on the others'."""
        along = estimates @ self.axes.mT
        return along, along @ self._inflated_axes

    @cached_property
    def _inflated_axes(self) -> Array:
        return np.asarray(self.axes * (self._has_room / np.sqrt(self._room))[:, :, None])

    @cached_property
    def _room(self) -> Array:
        return np.asarray(np.maximum(1 - np.vecdot(self.axes, self.axes), LEAST_ROOM))

    @cached_property
    def _has_room(self) -> Array:
        return self._room > LEAST_ROOM

    @cached_property
    def _held(self) -> Array:
        """The rows that a penalty adds to Z."""
        ridge = np.zeros(len(self.span.root)) if self.span.ridge is None else self.span.ridge
        return np.asarray(self.span.root[ridge > 0] * np.sqrt(ridge[ridge > 0, None]))

    @property
    def _rest_weight(self) -> float:
        """The groups that are not adjusted count as alike."""
        return 1 / max(self.count - len(self.adjusted) - 1, 1)


def _axes_of(matrix: ModelMatrix, root: Array, weight_roots: Array) -> Array:
    """From whichever is smaller: the group's rows by its rows, or the coordinates by the coordinates."""
    if matrix.n <= root.shape[1]:
        rows = matrix.times(root) * weight_roots[:, None]
        return np.asarray(np.linalg.eigh(rows @ rows.T)[1].T @ rows)
    parts = (chunk.times(root) * weight_roots[chunk.span] for chunk in matrix.chunks())
    leverages, directions = np.linalg.eigh(sum(part @ part.T for part in parts))
    return np.asarray((directions * np.sqrt(np.maximum(leverages, 0))).T)


def _products_between(vectors: Array) -> Array:
    """For (..., g, r) vectors, the sum of the squared products of each with each other one."""
    count, length = vectors.shape[-2:]
    if count <= length:
        return np.asarray(np.sum((vectors @ vectors.mT) ** 2 * (1 - np.eye(count)), axis=(-2, -1)))
    own = np.einsum("...gr,...gr->...g", vectors, vectors)
    return np.asarray(np.maximum(np.sum((vectors.mT @ vectors) ** 2, axis=(-2, -1)) - np.vecdot(own, own), 0))


def _wishart_spread(means: Array) -> float:
    """The total variance of the entries of a Wishart matrix on one df, summed over any stack of (q, q) means."""
    return float(np.sum(means**2) + np.sum(np.trace(means, axis1=-2, axis2=-1) ** 2))


def _spread_between(spills: Array) -> float:
    """What pairs of groups add to it, from (g, q, r)."""
    count, constraints, length = spills.shape
    traces = float(_products_between(spills.reshape(count, constraints * length)))
    if (count * constraints) ** 2 > MOST_PAIRED_CELLS:
        return 2 * traces  # Exact for predictors that are constant within groups, and otherwise slightly cautious.
    pairs = np.einsum("gsr,htr->ghst", spills, spills, optimize=True)
    return traces + float(np.sum(np.einsum("ghst,ghts->gh", pairs, pairs) * (1 - np.eye(count))))
