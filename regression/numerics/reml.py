"""How hard to pull groups of coefficients towards zero, chosen by restricted maximum likelihood from cross-products.

A penalised coefficient is a draw from a normal distribution, with its group's variance times its own share of it.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.linalg import lapack

from regression.numerics.arrays import Array

FREE = -1  # The group of a column that is not penalised.
JITTER = 1e-10  # As a share of a free column's squared length: lets redundant columns through the factorisation.
LEAST_MISFIT = 1e-14  # As a share of the response's squared length. Any less is rounding.
# A group's signal is its variance times the squared length of its columns. It uses no more degrees of freedom.
LEAST_SIGNAL, FIRST_SIGNAL, MOST_SIGNAL = 1e-7, 30.0, 1e11
MOST_RISE, MOST_FALL = 100.0, 0.01  # Of a variance, in one step.
FAR_TOO_SMALL = 1.5
MOST_STEPS, MOST_HALVINGS = 60, 8
# The fall in the criterion that a further step promises. Many variances take many steps, and matter less singly.
SETTLED, SETTLED_AMONG_MANY, MANY_GROUPS = 1e-9, 0.05, 7
LEAST_CURVATURE = 1e-9


@dataclass(frozen=True)
class Penalties:
    groups: Array  # (p,): 0, 1, 2, ... or FREE
    shares: Array  # (p,): each penalised column's part of its group's variance

    @cached_property
    def count(self) -> int:
        return int(self.groups.max(initial=FREE)) + 1

    @cached_property
    def members(self) -> Array:
        """(count, p) of zeros and ones."""
        return np.asarray(self.groups == np.arange(self.count)[:, None], dtype=float)

    def ridge(self, variances: Array) -> Array:
        """(p,): what to add to the diagonal of X'WX. Variances are multiples of that of the errors."""
        return np.asarray(np.append(1 / variances, 0.0)[self.groups] / self.shares)


@dataclass(frozen=True)
class Sums:
    """Of a weighted least-squares problem."""

    gram: Array  # X'WX
    moments: Array  # X'Wy
    total: float  # y'Wy, which is needed only with `rows`
    rows: int | None  # None if the errors' variance is known to be one.
    apart: Array | None = None  # Marks columns of one group that share no row, as a category's do.


class Posterior:
    """The penalised fit at given variances. Columns that share no row need no factorising, so they are kept apart."""

    def __init__(self, sums: Sums, penalties: Penalties, variances: Array) -> None:
        self.sums, self.penalties, self.variances = sums, penalties, variances
        self.ridge = penalties.ridge(variances)
        diagonal, is_free = sums.gram.diagonal(), penalties.groups == FREE
        self._jitter = np.where(is_free, np.where(diagonal > 0, JITTER * diagonal, 1.0), 0.0)
        added = self.ridge + self._jitter
        apart = np.zeros(len(added), dtype=bool) if sums.apart is None else sums.apart
        own, rest = self._own, self._rest = np.flatnonzero(apart), np.flatnonzero(~apart)

        self._alone = 1 / (diagonal[own] + added[own])
        overlap = sums.gram[own][:, rest]
        self._explained = overlap * self._alone[:, None]
        inner = sums.gram[np.ix_(rest, rest)] - overlap.T @ self._explained if len(own) else sums.gram.copy()
        inner.flat[:: len(rest) + 1] += added[rest]
        self._factor, failed = lapack.dpotrf(inner.T, lower=True, overwrite_a=True)
        self.is_usable = not failed

    def solve(self, right: Array) -> Array:
        """(X'WX + ridge)⁻¹ times a (p, k) matrix."""
        own, rest, result = self._own, self._rest, np.empty_like(right)
        result[rest] = self._solve_rest(right[rest] - self._explained.T @ right[own])
        result[own] = right[own] * self._alone[:, None] - self._explained @ result[rest]
        return result

    def whitener(self) -> Array:
        """Its transpose times itself inverts X'WX + ridge, if no column is kept apart."""
        return np.asarray(lapack.dtrtri(self._factor, lower=True)[0])

    @cached_property
    def coefficients(self) -> Array:
        return self.solve(self.sums.moments[:, None])[:, 0]

    @cached_property
    def misfit(self) -> float:
        """The residual sum of squares plus the penalty."""
        sums = self.sums
        misfit = sums.total - float(self.coefficients @ sums.moments)
        return misfit if sums.rows is None else max(misfit, LEAST_MISFIT * sums.total)

    @cached_property
    def inverse(self) -> Array:
        """Of X'WX + ridge, among the columns that are not kept apart."""
        if not len(self._rest):
            return np.zeros((0, 0))
        lower = lapack.dpotri(self._factor, lower=True)[0]
        whole: Array = lower + lower.T
        np.fill_diagonal(whole, lower.diagonal())
        return whole

    @cached_property
    def inverse_diagonal(self) -> Array:
        diagonal = np.empty(len(self.ridge))
        diagonal[self._rest] = self.inverse.diagonal()
        diagonal[self._own] = self._alone + np.vecdot(self._across, self._explained)
        return diagonal

    @cached_property
    def free_rank(self) -> int:
        """Each redundant column leaves one direction that the jitter alone holds."""
        return round(np.count_nonzero(self._jitter) - float(self._jitter @ self.inverse_diagonal))

    def criterion(self, df: int | None) -> float:
        """Minus twice the restricted log-likelihood, up to a constant."""
        if not self.is_usable:
            return np.inf
        determinant = 2 * np.log(self._factor.diagonal()).sum() - np.log(self._alone).sum()
        misfit = self.misfit if df is None else df * np.log(self.misfit)
        return float(misfit + determinant - np.log(self.ridge[self.ridge > 0]).sum())

    def step(self, df: int | None, lowest: Array, highest: Array) -> tuple[Array, float]:
        """Newton's change in each variance as a share of itself, and the fall in the criterion that it promises."""
        members, scale = self.penalties.members, 1.0 if df is None else self.misfit / df
        pulls = members * (self.ridge * self.coefficients)
        sizes = pulls @ self.coefficients / scale
        held = members @ (self.ridge * self.inverse_diagonal)
        used = members.sum(axis=1) - held  # Each group's degrees of freedom.
        slope = used - sizes
        expected = np.diag(used - held) + self._held_overlaps()
        observed = 2 * (np.diag(sizes) - pulls @ self.solve(pulls.T) / scale) - expected
        if df is not None:
            observed -= np.outer(sizes, sizes) / df

        is_stuck = np.where(slope > 0, self.variances <= 2 * lowest, self.variances >= highest)
        moving, change = np.flatnonzero(~is_stuck & (used > 0)), np.zeros(len(slope))
        among = np.ix_(moving, moving)
        change[moving] = _newton_change(slope[moving], observed[among], expected[among], used[moving])
        # Newton's step adds only half to a variance that is far too small. MacKay's ratio goes most of the way.
        ratios = sizes[moving] / used[moving]
        change[moving] = np.where(ratios > FAR_TOO_SMALL, np.maximum(change[moving], ratios - 1), change[moving])
        return change, float(-slope @ np.maximum(change, -1))

    def _solve_rest(self, right: Array) -> Array:
        return np.asarray(lapack.dpotrs(self._factor, right, lower=True)[0]) if len(right) else right

    @cached_property
    def _across(self) -> Array:
        return np.asarray(self._explained @ self.inverse)

    def _held_overlaps(self) -> Array:
        """(count, count): the trace of V Sj V Sk, for the inverse V and two groups' ridges."""
        ridges = self.penalties.members * self.ridge
        own, rest = ridges[:, self._own], ridges[:, self._rest]
        overlaps = rest @ np.square(self.inverse) @ rest.T
        if own.any():
            mixed = own @ np.square(self._across) @ rest.T
            group, ridge = self.penalties.groups[self._own[0]], self.ridge[self._own]
            through = self._across.T @ (self._explained * ridge[:, None])
            alone, whole = self._alone * ridge, self.inverse_diagonal[self._own] * ridge
            overlaps += mixed + mixed.T
            overlaps[group, group] += np.sum(through * through.T) + alone @ (2 * whole - alone)
        return np.asarray(overlaps)


def choose_variances(
    sums: Sums,
    penalties: Penalties,
    start: Array | None = None,
    most_steps: int = MOST_STEPS,
    ceilings: Array | None = None,
) -> Posterior:
    """The fit at the variances that make the data likeliest."""
    lengths = group_lengths(sums, penalties)
    lowest, highest = LEAST_SIGNAL / lengths, MOST_SIGNAL / lengths if ceilings is None else ceilings
    here = Posterior(sums, penalties, np.clip(FIRST_SIGNAL / lengths if start is None else start, lowest, highest))
    if not here.is_usable or not penalties.count or not most_steps:
        return here
    df = None if sums.rows is None else max(sums.rows - here.free_rank, 1)
    settled = SETTLED if penalties.count < MANY_GROUPS else SETTLED_AMONG_MANY
    for _ in range(most_steps):
        change, promised = here.step(df, lowest, highest)
        if promised <= settled:
            break
        factors = np.clip(1 + change, MOST_FALL, MOST_RISE)
        for halving in range(MOST_HALVINGS):
            there = Posterior(sums, penalties, np.clip(here.variances * factors ** (0.5**halving), lowest, highest))
            if there.criterion(df) < here.criterion(df):
                break
        else:
            break
        here = there
    return here


def group_lengths(sums: Sums, penalties: Penalties) -> Array:
    """Each group's squared length, with its columns in the units of their shares."""
    lengths = penalties.members @ (sums.gram.diagonal() * penalties.shares)
    return np.where(lengths > 0, lengths, 1.0)


def _newton_change(slope: Array, observed: Array, expected: Array, sizes: Array) -> Array:
    """Far from the best variances the observed curvature can point uphill. The expected one never does."""
    for curvature in (observed, expected):
        values, vectors = np.linalg.eigh(curvature / np.outer(sizes, sizes))
        if values.min(initial=1) > LEAST_CURVATURE:
            break
    return np.asarray(-vectors @ (vectors.T @ (slope / sizes) / np.maximum(values, LEAST_CURVATURE)) / sizes)
