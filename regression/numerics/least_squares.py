"""Weighted least squares on a ModelMatrix: one plain pass, and a double-double one where that would lose digits."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from regression.messages import RegressionError
from regression.numerics.arrays import Array
from regression.numerics.cross_products import Weigher, cross_products, precise_cross_products, sums_of_squares
from regression.numerics.matrix import ModelMatrix, Variable
from regression.numerics.threads import one_blas_thread
from regression.numerics.whitening import SUSPECT_WEIGHT, Measure, inverse_root, precise_inverse_root
from regression.numerics.wide import Wide, rounded, times_exactly

# Extra precision costs about a millisecond up to these sizes, so it is always used there.
SMALL_CELLS, SMALL_COLUMNS = 5_000, 40
# A plain pass is kept if it loses at most five of its 16 digits.
MOST_LOSS = 1e5
# The resolution of the double-double sums, as a share of a column's length. It also covers 15-digit text.
ROUNDING_FLOOR = 3e-14


@dataclass(frozen=True)
class Span:
    """What the columns of a matrix X span, with r of its p columns kept."""

    kept: Array  # (p,) bool
    root: Array  # (p, r): root root' inverts X'WX on the kept columns
    precise_root: Wide | None  # The same, if it was found in double-double
    null: Array  # (p, p - r): for each redundant column, the combination that is zero on every row
    lengths: Array  # (p,)
    rounding: Array  # (p,): the length of each column's rounding error
    constant: Array | None  # (p,): the combination that is one on every row, if any

    @property
    def rank(self) -> int:
        return int(self.root.shape[1])


@dataclass(frozen=True)
class LeastSquares:
    span: Span
    coefficients: Wide  # (p,), zero for redundant columns
    explained: float  # The fitted values' sum of squares, about zero.
    rss: float  # Zero for a fit that is exact to within the inputs' rounding.
    centred_tss: float
    total_weight: float


@one_blas_thread()
def least_squares(
    matrix: ModelMatrix, response: Variable, weigh: Weigher | None = None, *, step_only: bool = False
) -> LeastSquares:
    """A Newton step (`step_only`) needs neither last digits nor the RSS."""
    augmented = matrix.beside(response)
    is_small = matrix.n * matrix.p <= SMALL_CELLS and matrix.p <= SMALL_COLUMNS
    with np.errstate(over="ignore", invalid="ignore"):
        if step_only or not is_small:
            solution = _solve(cross_products(augmented, weigh), augmented, weigh, step_only)
            if solution:
                return solution
        solution = _solve(precise_cross_products(augmented, weigh), augmented, weigh, step_only)
    assert solution is not None
    return solution


def _solve(gram: Any, augmented: ModelMatrix, weigh: Weigher | None, step_only: bool) -> LeastSquares | None:
    """Solve from the cross-products of [X, 1, y]. None means that plain ones hold too few digits."""
    p, precise = augmented.p - 2, isinstance(gram, Wide)
    lengths = np.sqrt(rounded(gram).diagonal())
    if not np.isfinite(lengths).all():
        raise RegressionError("Some values are too large to be multiplied together. Look for a mistyped number.")
    rounding = lengths * _relative_rounding(augmented)
    # Double-double products are accurate relative to their largest entry, so give all columns one size.
    scale = np.ldexp(1.0, -np.frexp(lengths)[1]) if precise else np.ones(p + 2)
    if precise:
        gram = times_exactly(gram, np.outer(scale, scale))

    def measure(combinations: Array) -> Array:
        return sums_of_squares(augmented, weigh, np.pad(combinations * scale[:p, None], ((0, 2), (0, 0))))

    root, kept = _whiten(gram[:p, :p], (rounding * scale)[:p], _largest_category(augmented)[:p], measure)
    if root is None:
        return None

    # Regress the redundant columns, the constant and the response on the kept columns, all at once.
    targets = np.append(np.flatnonzero(~kept), [p, p + 1])
    projections = root.T @ gram[:p, targets]
    fits = times_exactly(root @ projections, scale[:p, None] / scale[targets])
    explained = projections[:, -2:].T @ projections[:, -2:]
    constant_rss, rss = rounded(gram[p:, p:] - explained).diagonal() / scale[p:] ** 2
    weights = rounded(fits)
    noise = rounding[targets] + rounding[:p] @ np.abs(weights)
    sizes = np.abs(weights) * lengths[:p, None]
    # A weight is noise when its column adds no more than rounding does.
    relations = np.where(sizes > np.maximum(noise, 1e-9 * lengths[targets]), weights, 0.0)

    constant = augmented.constant
    if not precise:
        loses_rss = not step_only and rss * MOST_LOSS <= lengths[-1] ** 2 + sizes[:, -1] @ sizes[:, -1]
        if loses_rss or (constant is None and constant_rss * MOST_LOSS < lengths[p] ** 2):
            return None
    else:
        # What is left of the constant and of the response, if tiny, may be only the rounding of long sums.
        left = np.array([constant_rss, rss])
        suspect = (left * SUSPECT_WEIGHT**2 < lengths[p:] ** 2 + (sizes[:, -2:] ** 2).sum(axis=0)) & (
            left > noise[-2:] ** 2
        )
        if suspect.any():
            seen = sums_of_squares(augmented, weigh, np.vstack([-weights[:, -2:], np.eye(2)]))
            constant_rss, rss = np.where(suspect & (np.abs(left - seen) > 0.01 * seen), seen, left)
        if constant_rss <= noise[-2] ** 2:
            constant = relations[:, -2]

    null = -relations[:, :-2]
    null[~kept] = np.eye(null.shape[1])
    root = times_exactly(root, scale[:p, None]) if precise else root
    span = Span(kept, rounded(root), root if precise else None, null, lengths[:p], rounding[:p], constant)
    spread = rounded(gram[p, p] * gram[-1, -1] - gram[p, -1] * gram[p, -1])
    return LeastSquares(
        span,
        fits[:, -1] if precise else Wide(fits[:, -1]),
        explained=float(rounded(explained)[1, 1] / scale[-1] ** 2),
        rss=0.0 if rss <= noise[-1] ** 2 else float(rss),
        centred_tss=float(spread / rounded(gram)[p, p] / scale[-1] ** 2),
        total_weight=float(lengths[p] ** 2),
    )


def _whiten(gram: Any, rounding: Array, apart: Array, measure: Measure) -> tuple[Any, Array]:
    """The inverse root and the columns kept. Columns of zeros (empty cells) are set aside first, at no cost."""
    kept = rounded(gram).diagonal() > 0
    live = np.flatnonzero(kept)
    if len(live) < len(kept):
        spread = np.eye(len(kept), dtype=bool)[:, live]
        part, kept[live] = _whiten(
            gram[live[:, None], live], rounding[live], apart[live], lambda c: measure(spread @ c)
        )
        if part is None:
            return None, kept
        zeros = np.zeros((len(kept), kept.sum()))
        root = Wide(zeros) if isinstance(part, Wide) else zeros
        root[live] = part
        return root, kept
    if isinstance(gram, Wide):
        return precise_inverse_root(gram, rounding, measure)
    return inverse_root(gram, rounding, MOST_LOSS, apart=apart if apart.any() else None), kept


def _largest_category(matrix: ModelMatrix) -> Array:
    """Marks the columns of the widest block that is kept as codes, if there is one."""
    marked, widest = np.zeros(matrix.p, dtype=bool), max(matrix.blocks, key=lambda block: len(block.filled))
    marked[widest.filled] = not widest.is_dense
    return marked


def _relative_rounding(matrix: ModelMatrix) -> Array:
    rounding = np.zeros(matrix.p)
    for block in matrix.blocks:
        rounding[block.filled] = ROUNDING_FLOOR + sum(matrix.variables[i].rounding for i in block.variables)
    return rounding
