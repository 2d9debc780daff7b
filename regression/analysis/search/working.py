"""The least-squares problem that the search works on, whatever the family, and quick fits of the chosen columns."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial, reduce
from math import ceil
from operator import iadd

import numpy as np

from regression.analysis.search.inputs import Option
from regression.models.family import Family
from regression.numerics.arrays import Array, root_mean_square
from regression.numerics.related_rows import RelatedRows
from regression.numerics.reml import FREE, Penalties, Posterior, Sums, choose_variances
from regression.numerics.selection import Choice
from regression.numerics.threads import CORES, in_parallel, stretches

CHUNK_ROWS = 2048
LEAST_WORK_TO_SHARE = 3e7  # Multiplications. Less is not worth a second thread.
LONGEST_LINEAR = 15.0  # Beyond this a link leaves a row no weight to speak of.
WEAK_RIDGE = 0.5  # On free columns under a link, so that separation cannot stop the search.
MOST_NEWTON_STEPS, MOST_HALVINGS = 6, 12
LEEWAY = 1.1  # Times the deviance.
SETTLED = 0.05  # The root mean square change in the linear predictor.
TUNING_STEPS = 1
WILD = 3.0  # In standard deviations.
LEAST_ROOM = 0.02  # One less a leverage.

Model = Mapping[Option, Choice]


@dataclass(frozen=True, eq=False)
class Problem:
    family: Family
    y: Array  # On the modelled scale.
    weights: Array  # The user's, averaging one.
    related: RelatedRows
    explained: Array | None = None  # The part of the linear predictor that holds once related rows are allowed for.

    @property
    def rows(self) -> int | None:
        """As numerics wants it: None where the errors' variance is known."""
        return len(self.y) - 1 if self.family.estimates_spread else None

    def working(self, linear: Array) -> tuple[Array, Array]:
        """The square roots of the weights, and the residuals on the scale of the linear predictor."""
        if self.family.is_linear:
            return np.sqrt(self.weights), self.y - linear
        linear = np.clip(linear, -LONGEST_LINEAR, LONGEST_LINEAR)
        mean, slope = self.family.mean(linear), self.family.slopes(linear)[0]
        return slope * np.sqrt(self.weights / self.family.variance(mean)), (self.y - mean) / slope

    def deviance(self, linear: Array) -> float:
        mean = self.family.mean(np.clip(linear, -LONGEST_LINEAR, LONGEST_LINEAR))
        return float(self.weights @ self.family.deviances(self.y, mean))

    def cross_products(self, options: Sequence[Option], linear: Array) -> Array:
        """Of the constant, every option's columns and the working response."""
        roots, residuals = self.working(linear)
        response, count = linear + residuals, len(self.y)
        response = response - np.average(response, weights=roots**2)
        misses = response - (0.0 if self.explained is None else self.explained)
        misses -= np.average(misses, weights=roots**2)
        edges = np.cumsum([1, *(option.width for option in options)])

        def lines_on(rows: slice, lines: Array) -> Array:
            lines[0], lines[edges[-1]], lines[edges[-1] + 1 :] = 1.0, response[rows], misses[rows]
            for option, start in zip(options, edges, strict=False):
                option.write(rows, lines[start : start + option.width])
            lines *= roots[rows]
            return lines

        if self.related:
            lines = lines_on(slice(None), np.empty((edges[-1] + 2, count)))
            lines = self.related.whiten(lines, roots, is_known=self.explained is not None)[:-1]
            return np.asarray(lines @ lines.T)
        return _gram(lines_on, edges[-1] + 1, count)


def _gram(lines_on: Callable[[slice, Array], Array], width: int, count: int) -> Array:
    """The cross-products of lines that are written a chunk of rows at a time, into memory that is used again."""

    def add_up(stretch: range) -> Array:
        size = ceil(len(stretch) / ceil(len(stretch) / CHUNK_ROWS))
        scratch = np.empty(width * size)
        chunks = (slice(start, min(start + size, stretch.stop)) for start in stretch[::size])
        parts = (lines_on(rows, scratch[: width * (rows.stop - rows.start)].reshape(width, -1)) for rows in chunks)
        return np.asarray(reduce(iadd, (np.dot(lines, lines.T) for lines in parts)))

    return np.asarray(reduce(iadd, in_parallel(add_up, _shared_out(count, width))))


def _shared_out(count: int, width: int) -> list[range]:
    return stretches(count, min(CORES, 1 + int(count * width**2 / LEAST_WORK_TO_SHARE), count))


@dataclass(frozen=True, eq=False)
class Trial:
    """A model fitted to the search's rows."""

    problem: Problem
    model: Model
    lines: Array  # (p, n)
    roots: Array
    posterior: Posterior
    linear: Array

    def smooth(self, y: Array) -> Array:
        """The fitted values of another response, by the same least squares."""
        mean = y.mean()
        moments = self.lines @ (self.roots**2 * (y - mean))
        return np.asarray(self.posterior.solve(moments[:, None])[:, 0] @ self.lines + mean)

    @cached_property
    def room(self) -> Array:
        """One less each row's leverage."""
        # Single precision is twice as quick, and a leverage needs few digits.
        whitener = self.posterior.whitener().astype("f")

        def lengths(rows: range) -> Array:
            whitened = whitener @ self.lines[:, rows.start : rows.stop].astype("f")
            return np.asarray(np.einsum("ij,ij->j", whitened, whitened))

        squares = np.concatenate(in_parallel(lengths, _shared_out(*self.lines.shape[::-1])))
        return np.asarray(np.maximum(1 - self.roots**2 * squares, LEAST_ROOM))

    @property
    def left_out(self) -> Array:
        """Each row's linear predictor had it been left out of the fit."""
        residuals = self.problem.working(self.linear)[1]
        return np.asarray(self.linear - residuals * (1 / self.room - 1))

    def discounting_wild_rows(self, problem: Problem, linear: Array) -> Problem:
        """No row may count for more than one that is WILD off, or two odd rows would earn a term of their own."""
        if not problem.family.estimates_spread:
            return problem
        roots, residuals = problem.working(linear)
        misses = np.abs(roots * residuals) / self.room
        limit = WILD * root_mean_square(np.minimum(misses, WILD * root_mean_square(misses)))
        return (
            replace(problem, weights=problem.weights * (limit / np.maximum(misses, limit)) ** 2) if limit else problem
        )


def try_model(problem: Problem, model: Model, linear: Array, retune: bool = True) -> Trial:
    """Starts from `linear`. With `retune`, the model comes back with the variances that suit it as a whole."""
    lines, penalties, variances = _stacked(model, len(linear))
    is_linear = problem.family.is_linear
    for _ in range(MOST_NEWTON_STEPS):
        roots, residuals = problem.working(linear)
        offset = float(linear.mean())
        response = roots * (linear + residuals - offset)
        gram = _gram(partial(_weighted, lines, roots), *lines.shape)
        if not is_linear:
            gram.flat[:: len(gram) + 1] += WEAK_RIDGE
        sums = Sums(gram, lines @ (roots * response), float(response @ response), problem.rows and problem.rows + 1)
        posterior = choose_variances(sums, penalties, variances, TUNING_STEPS if retune else 0)
        variances, change = posterior.variances, posterior.coefficients @ lines + offset - linear
        linear = linear + (change if is_linear else _safe_step(problem, linear, change))
        if is_linear or np.average(change**2, weights=roots**2) < SETTLED**2:
            break
    own = iter(variances.tolist())
    tuned = {o: Choice(c.block, next(own) if c.block.penalised else c.variance) for o, c in model.items()}
    return Trial(problem, tuned, lines, roots, posterior, linear)


def _weighted(lines: Array, roots: Array, rows: slice, out: Array) -> Array:
    return np.asarray(np.multiply(lines[:, rows], roots[rows], out=out))


def _stacked(model: Model, count: int) -> tuple[Array, Penalties, Array]:
    lines, groups, shares, variances = [np.ones((1, count))], [FREE], [1.0], list[float]()
    for option, (block, variance) in model.items():
        option.write(slice(None), own := np.empty((option.width, count)))
        lines.append(own[block.columns])
        groups += [FREE] * len(block.free) + [len(variances)] * len(block.penalised)
        shares += [1.0] * len(block.free) + block.all_shares.tolist()
        if block.penalised:
            variances.append(variance)
    return np.concatenate(lines), Penalties(np.array(groups), np.array(shares)), np.array(variances)


def _safe_step(problem: Problem, linear: Array, change: Array) -> Array:
    """A smaller model fits a little worse than the last one did, but an overshoot fits far worse."""
    allowed = problem.deviance(linear) * LEEWAY
    for _ in range(MOST_HALVINGS):
        if problem.deviance(linear + change) <= allowed:
            break
        change = change / 2
    return change
