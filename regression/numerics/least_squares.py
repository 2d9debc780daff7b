"""Weighted least squares on a ModelMatrix: one plain pass, and a double-double one where that would lose digits."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple, TypeVar

import numpy as np

from regression.messages import RegressionError
from regression.numerics.arrays import Array
from regression.numerics.cross_products import Weigher, cross_products, precise_cross_products, sums_of_squares
from regression.numerics.matrix import ModelMatrix, Variable
from regression.numerics.threads import one_blas_thread
from regression.numerics.whitening import SUSPECT_WEIGHT, inverse_root, precise_inverse_root
from regression.numerics.wide import Wide, rounded, times_exactly

PlainOrWide = TypeVar("PlainOrWide", Array, Wide)

# Extra precision costs about a millisecond up to these sizes, so it is always used there.
SMALL_CELLS, SMALL_COLUMNS = 5_000, 40
# A plain pass is kept if it loses at most five of its 16 digits.
MOST_LOSS = 1e5
# A penalty is itself an estimate, known to a few digits, so a penalised pass may lose more.
MOST_PENALISED_LOSS = 1e9
# The resolution of the double-double sums, as a share of a column's length. It also covers 15-digit text.
ROUNDING_FLOOR = 3e-14
# A column that adds less than this share of a target's length is no part of their relation.
SMALLEST_PART = 1e-9
# A residual sum of squares is taken from the rows if the cross-products miss it by more than this share.
MOST_DISAGREEMENT = 0.01

# The matrix is augmented to [X, 1, y]. The same two come last among the targets that are regressed on X.
CONSTANT, RESPONSE = -2, -1
BOTH = slice(CONSTANT, None)


class Ridge(NamedTuple):
    """A penalty on each coefficient's squared distance from a target. It acts as one more row for each."""

    strengths: Array  # (p,)
    targets: Array  # (p,)

    @property
    def on_response(self) -> Array:
        return np.asarray(self.strengths * self.targets)

    def add_to(self, gram: Array) -> Array:
        """The cross-products of [X, 1, y], in place."""
        own = np.arange(len(self.strengths))
        gram[own, own] += self.strengths
        gram[own, RESPONSE] += self.on_response
        gram[RESPONSE, own] += self.on_response
        gram[RESPONSE, RESPONSE] += self.on_response @ self.targets
        return gram

    def sums_of_squares(self, combinations: Array) -> Array:
        """What its rows add to the squared lengths of (p + 2, k) combinations of [X, 1, y]."""
        rows = combinations[:CONSTANT] + self.targets[:, None] * combinations[RESPONSE]
        return np.asarray(self.strengths @ rows**2)


@dataclass(frozen=True)
class Span:
    """What the columns of a matrix X span, with r of its p columns kept."""

    kept: Array  # (p,) bool
    root: Array  # (p, r): root root' inverts X'WX, plus any ridge, on the kept columns
    precise_root: Wide | None  # The same, if it was found in double-double
    null: Array  # (p, p - r): for each redundant column, the combination that is zero on every row
    lengths: Array  # (p,)
    rounding: Array  # (p,): the length of each column's rounding error
    constant: Array | None  # (p,): the combination that is one on every row, if any
    ridge: Array | None = None  # (p,)

    @property
    def rank(self) -> int:
        return int(self.root.shape[1])

    @property
    def free_rank(self) -> int:
        """Of the columns that are not penalised."""
        return self.rank - (0 if self.ridge is None else int(np.count_nonzero(self.ridge)))

    @cached_property
    def df(self) -> float:
        """The degrees of freedom used: the sum of the leverages. With no ridge it is the rank."""
        if self.ridge is None:
            return self.rank
        return max(self.rank - float(self.ridge @ np.vecdot(self.root, self.root)), self.free_rank)


@dataclass(frozen=True)
class LeastSquares:
    span: Span
    coefficients: Wide  # (p,), zero for redundant columns
    explained: float  # The fitted values' sum of squares, about zero.
    rss: float  # Without any penalty. Zero for a fit that is exact to within the inputs' rounding.
    centred_tss: float
    total_weight: float
    penalty: float = 0.0


@dataclass(frozen=True)
class _Sizes:
    """Of the p + 2 columns of [X, 1, y]."""

    lengths: Array
    rounding: Array  # The length of each column's rounding error.
    scale: Array  # The powers of two by which the columns were multiplied in the cross-products.


@dataclass(frozen=True)
class _Regressions:
    """Of t targets on the kept columns: the redundant columns, then the constant, then the response."""

    coefficients: Wide  # (p, t)
    parts: Array  # (p, t): the length that each column adds to each fit
    noise: Array  # (t,): the length of each residual that rounding alone would explain
    relations: Array  # (p, t): the coefficients, with zero for those that add no more than rounding does
    rss: Array  # (2,): of the constant and the response
    explained: float  # Of the response.


@one_blas_thread()
def least_squares(
    matrix: ModelMatrix,
    response: Variable,
    weigh: Weigher | None = None,
    *,
    step_only: bool = False,
    ridge: Ridge | None = None,
    gram: Array | None = None,
) -> LeastSquares:
    """A Newton step (`step_only`) needs neither last digits nor the RSS. `gram` is that of [X, 1, y], if known."""
    augmented = matrix.beside(response)
    is_small = matrix.n * matrix.p <= SMALL_CELLS and matrix.p <= SMALL_COLUMNS
    with np.errstate(over="ignore", invalid="ignore"):
        solution = None
        if step_only or not is_small:
            gram = cross_products(augmented, weigh) if gram is None else gram
            most_loss = MOST_PENALISED_LOSS if ridge else MOST_LOSS
            solution = _solve_plainly(augmented, ridge.add_to(gram) if ridge else gram, step_only, most_loss)
        solution = solution or _solve_precisely(augmented, weigh, ridge)
    if not ridge:
        return solution
    pulled = ridge.strengths > 0  # A step in a free column can be too long to square, as it heads for separation.
    penalty = float(ridge.strengths[pulled] @ (solution.coefficients.high - ridge.targets)[pulled] ** 2)
    span = replace(solution.span, ridge=ridge.strengths)
    return replace(solution, span=span, rss=max(solution.rss - penalty, 0.0), penalty=penalty)


def _solve_plainly(augmented: ModelMatrix, gram: Array, step_only: bool, most_loss: float) -> LeastSquares | None:
    """None if plain cross-products hold too few digits."""
    p = augmented.p - 2
    lengths = _lengths_in(gram)
    sizes = _Sizes(lengths, lengths * _relative_rounding(augmented), np.ones(p + 2))
    kept = gram.diagonal()[:p] > 0
    apart = augmented.widest_category[:p][kept]
    inner = inverse_root(_among(gram, kept), sizes.rounding[:p][kept], most_loss, apart=apart if apart.any() else None)
    if inner is None:
        return None
    root = _with_zero_rows(inner, kept)
    found = _regress(gram, root, kept, sizes)

    rss, parts = found.rss[RESPONSE], found.parts[:, RESPONSE]
    loses_rss = not step_only and rss * most_loss <= lengths[RESPONSE] ** 2 + parts @ parts
    may_span_constant = augmented.constant is None and found.rss[CONSTANT] * MOST_LOSS < lengths[CONSTANT] ** 2
    if loses_rss or may_span_constant:
        return None
    span = Span(kept, root, None, _null(found, kept), lengths[:p], sizes.rounding[:p], augmented.constant)
    return _solution(span, found, gram, sizes)


def _solve_precisely(augmented: ModelMatrix, weigh: Weigher | None, ridge: Ridge | None) -> LeastSquares:
    gram, p = precise_cross_products(augmented, weigh), augmented.p - 2
    if ridge:
        gram = gram + ridge.add_to(np.zeros((p + 2, p + 2)))
    lengths = _lengths_in(gram.high)
    # Double-double products are accurate relative to their largest entry, so give all columns one size.
    scale = np.ldexp(1.0, -np.frexp(lengths)[1])
    sizes = _Sizes(lengths, lengths * _relative_rounding(augmented), scale)
    gram = times_exactly(gram, np.outer(scale, scale))
    live = gram.high.diagonal()[:p] > 0

    def from_rows(combinations: Array) -> Array:
        return sums_of_squares(augmented, weigh, combinations) + (ridge.sums_of_squares(combinations) if ridge else 0)

    def measure(combinations: Array) -> Array:
        of_all_columns = _with_zero_rows(combinations, live) * scale[:p, None]
        return from_rows(np.pad(of_all_columns, ((0, 2), (0, 0))))

    kept = live.copy()
    inner, kept[live] = precise_inverse_root(_among(gram, live), (sizes.rounding * scale)[:p][live], measure)
    root = Wide(_with_zero_rows(inner.high, live), _with_zero_rows(inner.low, live))
    found = _regress(gram, root, kept, sizes)
    found = replace(found, rss=_checked_rss(found, lengths, from_rows))

    spans_constant = found.rss[CONSTANT] <= found.noise[CONSTANT] ** 2
    constant = found.relations[:, CONSTANT] if spans_constant else augmented.constant
    root = times_exactly(root, scale[:p, None])
    span = Span(kept, root.high, root, _null(found, kept), lengths[:p], sizes.rounding[:p], constant)
    return _solution(span, found, gram, sizes)


def _lengths_in(gram: Array) -> Array:
    lengths = np.sqrt(gram.diagonal())
    if not np.isfinite(lengths).all():
        raise RegressionError("Some values are too large to be multiplied together. Look for a mistyped number.")
    return np.asarray(lengths)


def _among(gram: PlainOrWide, live: Array) -> PlainOrWide:
    """The cross-products of X without its columns of zeros (empty cells), which are set aside at no cost."""
    if live.all():
        return gram[: len(live), : len(live)]
    return gram[np.ix_(np.flatnonzero(live), np.flatnonzero(live))]


def _with_zero_rows(part: Array, live: Array) -> Array:
    """Puts back a row for each column that `_among` set aside."""
    if live.all():
        return part
    whole = np.zeros((len(live), part.shape[1]))
    whole[live] = part
    return whole


def _regress(gram: PlainOrWide, root: PlainOrWide, kept: Array, sizes: _Sizes) -> _Regressions:
    """All targets at once, in the precision of the arguments and the units of the unscaled columns."""
    p, scale = len(kept), sizes.scale
    targets = np.append(np.flatnonzero(~kept), [p, p + 1])
    projections = root.T @ gram[:p, targets]
    coefficients = times_exactly(root @ projections, scale[:p, None] / scale[targets])
    explained = projections[:, BOTH].T @ projections[:, BOTH]
    weights = rounded(coefficients)
    noise = sizes.rounding[targets] + sizes.rounding[:p] @ np.abs(weights)
    parts = np.abs(weights) * sizes.lengths[:p, None]
    return _Regressions(
        coefficients if isinstance(coefficients, Wide) else Wide(coefficients),
        parts,
        noise,
        relations=np.where(parts > np.maximum(noise, SMALLEST_PART * sizes.lengths[targets]), weights, 0.0),
        rss=rounded(gram[BOTH, BOTH] - explained).diagonal() / scale[BOTH] ** 2,
        explained=float(rounded(explained)[RESPONSE, RESPONSE] / scale[RESPONSE] ** 2),
    )


def _checked_rss(found: _Regressions, lengths: Array, from_rows: Callable[[Array], Array]) -> Array:
    """What is left of the constant and of the response, if tiny, may be only the rounding of long sums."""
    is_tiny = found.rss * SUSPECT_WEIGHT**2 < lengths[BOTH] ** 2 + (found.parts[:, BOTH] ** 2).sum(axis=0)
    suspect = is_tiny & (found.rss > found.noise[BOTH] ** 2)
    if not suspect.any():
        return found.rss
    seen = from_rows(np.vstack([-found.coefficients.high[:, BOTH], np.eye(2)]))
    return np.where(suspect & (np.abs(found.rss - seen) > MOST_DISAGREEMENT * seen), seen, found.rss)


def _null(found: _Regressions, kept: Array) -> Array:
    null = -found.relations[:, :CONSTANT]
    null[~kept] = np.eye(null.shape[1])
    return null


def _solution(span: Span, found: _Regressions, gram: PlainOrWide, sizes: _Sizes) -> LeastSquares:
    total_weight, total = gram[CONSTANT, CONSTANT], gram[CONSTANT, RESPONSE]
    spread = rounded(total_weight * gram[RESPONSE, RESPONSE] - total * total)
    rss = float(found.rss[RESPONSE])
    return LeastSquares(
        span,
        found.coefficients[:, RESPONSE],
        found.explained,
        rss=0.0 if rss <= found.noise[RESPONSE] ** 2 else rss,
        centred_tss=float(spread / rounded(total_weight) / sizes.scale[RESPONSE] ** 2),
        total_weight=float(sizes.lengths[CONSTANT] ** 2),
    )


def _relative_rounding(matrix: ModelMatrix) -> Array:
    rounding = np.zeros(matrix.p)
    for block in matrix.blocks:
        rounding[block.filled] = ROUNDING_FLOOR + sum(matrix.variables[i].rounding for i in block.variables)
    return rounding
