"""What Newton's method minimises: a loss that adds up over rows, with the step that it proposes at any point."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import reduce
from math import prod
from operator import add
from typing import ClassVar, NamedTuple, Protocol

import numpy as np

from regression.numerics.arrays import Array, scattered
from regression.numerics.cross_products import add_half
from regression.numerics.least_squares import MOST_LOSS, MOST_PENALISED_LOSS, Ridge, Span, least_squares
from regression.numerics.matrix import Chunk, ModelMatrix, Variable
from regression.numerics.whitening import inverse_root

# A row counts as unmoved by a direction if it moves by less than these shares of the largest, and of an ordinary, move.
TIE_BESIDE_LARGEST, TIE_BESIDE_ORDINARY = 1e-10, 1e-6
ROWS_FOR_ORDINARY_SIZES = 1_000


class RowTerms(NamedTuple):
    """Each row's part in the likelihood, at its linear predictor."""

    losses: Array  # Half the deviance.
    roots: Array  # The square roots of the working weights.
    residuals: Array  # Pearson's. Times `roots`, they are the slope of the log-likelihood.


class Likelihood(Protocol):
    def row_terms(self, y: Array, linear: Array) -> RowTerms: ...

    def linear_of(self, mean: float) -> float: ...

    def open_sides(self, y: Array) -> Array:
        """1 where a row fits ever better as its linear predictor rises, -1 where as it falls, and otherwise 0."""


@dataclass(frozen=True)
class NewtonStep:
    change: Array  # (p,)
    span: Span  # Of the weighted columns, so its root gives the covariance.
    gain: float  # The fall in the loss, if that were quadratic.
    total_weight: float

    @property
    def size(self) -> float:
        """The root mean square change in the linear predictor."""
        return float(np.sqrt(2 * self.gain / self.total_weight))


@dataclass(frozen=True)
class Point:
    coefficients: Array
    step: NewtonStep
    loss: float
    worst_loss: float  # Of any one row.
    penalty: float = 0.0


class RowSums(NamedTuple):
    """Over some rows, without any penalty."""

    gram: Array  # X'WX
    slope: Array  # (p,), of the log-likelihood
    total_weight: float
    loss: float
    worst_loss: float


@dataclass(frozen=True)
class Objective:
    """Half the deviance, and half of any ridge's penalty. A subclass adds another penalty by overriding `at`."""

    matrix: ModelMatrix
    y: Array  # (n,)
    likelihood: Likelihood
    ridge: Array | None = field(default=None, kw_only=True)  # (p,)

    is_always_finite: ClassVar[bool] = False  # Its penalty holds every coefficient.

    @property
    def is_penalised(self) -> bool:
        return self.is_always_finite or self.ridge is not None

    def at(self, coefficients: Array, known: Span | None = None) -> Point:
        """`known` is the span at an earlier point. While it still holds, one pass over the rows is enough."""
        if known is not None and (point := self._in_one_pass(coefficients, known)):
            return point
        terms = self.row_terms(coefficients)
        step = self.solve(terms.residuals / terms.roots, terms.roots, coefficients)
        loss, worst_loss = float(terms.losses.sum()), float(terms.losses.max())
        return Point(coefficients, step, loss, worst_loss, self._penalty(coefficients))

    def sums_at(self, coefficients: Array) -> RowSums:
        """In one pass over the rows."""
        parts = self.matrix.in_parts(lambda chunks: self._add_up(chunks, coefficients))
        *totals, worst_losses = zip(*parts, strict=True)
        return RowSums._make([*(reduce(add, own) for own in totals), max(worst_losses)])

    def row_terms(self, coefficients: Array) -> RowTerms:
        def of_chunk(chunk: Chunk) -> RowTerms:
            return self.likelihood.row_terms(self.y[chunk.span], chunk.times(coefficients))

        return RowTerms(*self.matrix.map_lines(of_chunk, len(RowTerms._fields)))

    def solve(self, working_residuals: Array, roots: Array, coefficients: Array) -> NewtonStep:
        """Newton's step as weighted least squares, which finds redundant columns and adds precision if need be."""
        response = Variable(self.matrix.on_input_rows(working_residuals))
        ridge = None if self.ridge is None else Ridge(self.ridge, -coefficients)
        solved = least_squares(self.matrix, response, lambda chunk: roots[chunk.span], step_only=True, ridge=ridge)
        return NewtonStep(solved.coefficients.high, solved.span, solved.explained / 2, solved.total_weight)

    def margins(self, direction: Array) -> Array:
        """How far this direction moves each row towards its open side. A row that has none can only lose."""
        moves, sides = self.matrix.times(direction), self.likelihood.open_sides(self.y)
        return np.where(sides == 0, -np.abs(moves), sides * moves)

    def free_part(self, direction: Array) -> Array:
        """A ridge lets no other part go on for ever."""
        return direction if self.ridge is None else np.where(self.ridge > 0, 0.0, direction)

    def falls_for_ever(self, direction: Array) -> bool:
        """Whether moving this way fits some rows better and none worse, so that no finite fit is best."""
        margins = self.margins(direction)
        if margins.max() <= 0 or margins.min() < -TIE_BESIDE_LARGEST * margins.max():
            return False
        # Beside one huge value every other row looks like a tie, so judge ties by ordinary values too.
        return bool(margins.min() >= -TIE_BESIDE_ORDINARY * ordinary_move(self.matrix, direction))

    def _in_one_pass(self, coefficients: Array, known: Span) -> Point | None:
        """None if plain precision holds too few digits here."""
        sums = self.sums_at(coefficients)
        gram, slope = sums.gram, sums.slope
        if self.ridge is not None:
            gram, slope = gram + np.diag(self.ridge), slope - self.ridge * coefficients
        span = _span_like(known, gram, self.matrix.widest_category)
        if span is None:
            return None
        whitened = span.root.T @ slope
        step = NewtonStep(span.root @ whitened, span, float(whitened @ whitened) / 2, sums.total_weight)
        return Point(coefficients, step, sums.loss, sums.worst_loss, self._penalty(coefficients))

    def _penalty(self, coefficients: Array) -> float:
        return 0.0 if self.ridge is None else float(self.ridge @ coefficients**2) / 2

    def _add_up(self, chunks: Iterator[Chunk], coefficients: Array) -> RowSums:
        p = self.matrix.p
        half_gram, slope = np.zeros((p + 1, p + 1)), np.zeros(p + 1)
        total_weight = loss = worst_loss = 0.0
        with np.errstate(over="ignore", invalid="ignore"):
            for chunk in chunks:
                terms = self.likelihood.row_terms(self.y[chunk.span], chunk.times(coefficients))
                np.multiply(chunk.values, terms.roots, out=chunk.values)
                add_half(chunk, chunk.values, chunk.values, half_gram)
                chunk.add_transposed_times(terms.residuals, slope)
                total_weight += float(terms.roots @ terms.roots)
                loss += float(terms.losses.sum())
                worst_loss = max(worst_loss, float(terms.losses.max()))
        return RowSums((half_gram + half_gram.T)[:-1, :-1], slope[:-1], total_weight, loss, worst_loss)


def _span_like(known: Span, gram: Array, apart: Array) -> Span | None:
    """The span under new weights, from their X'WX, keeping the columns that `known` keeps."""
    kept, lengths = known.kept, np.sqrt(gram.diagonal())
    if not (np.isfinite(lengths).all() and lengths[kept].all()):
        return None
    rounding = known.rounding * (lengths / np.where(kept, known.lengths, 1.0))
    live = gram[np.ix_(kept, kept)] if known.null.size else gram
    most_loss = MOST_LOSS if known.ridge is None else MOST_PENALISED_LOSS
    inner = inverse_root(live, rounding[kept], most_loss, apart=apart[kept] if apart.any() else None)
    if inner is None:
        return None
    root = np.zeros((len(kept), known.rank))
    root[kept] = inner
    return replace(known, root=root, precise_root=None, lengths=lengths, rounding=rounding)


def ordinary_move(matrix: ModelMatrix, direction: Array) -> float:
    """How far this direction could move a row whose values are all of median size."""
    rows, ordinary = matrix.input_rows(scattered(matrix.n, ROWS_FOR_ORDINARY_SIZES)), []
    for variable in matrix.variables:
        sizes = np.abs(variable.uncentred(rows) - np.float64(variable.centre)) * variable.scale
        ordinary.append(np.median(sizes[sizes > 0]) if sizes.any() else 1.0)
    moves = (np.abs(direction[b.filled]).sum() * prod(ordinary[i] for i in b.variables) for b in matrix.blocks)
    return float(sum(moves))
