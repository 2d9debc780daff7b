"""How far each row's response lies from the fit, and which rows lie further than chance would put them."""

from dataclasses import dataclass, replace

import numpy as np
from scipy import special

from regression.analysis.diagnostics.checks.check import NO_ROWS, RowCheck, Verdict
from regression.analysis.diagnostics.checks.normality import LOPSIDED, shape
from regression.analysis.diagnostics.checks.sample import SAMPLE_ROWS, robust_spread
from regression.analysis.diagnostics.checks.strays import MOST_APART, count_apart
from regression.analysis.diagnostics.evidence import Evidence, once
from regression.models.fit import Fit
from regression.models.influence import room_beside
from regression.numerics.arrays import Array, scattered

# The chance that any row of a normal sample passes the limit for each verdict.
CAUTION_CHANCE, PROBLEM_CHANCE = 0.02, 0.002

SMALL_FIT = 30  # Residual degrees of freedom.
TRIMMED_IN_SMALL_FIT = 2  # The largest misses, left out of its spread.

# A tail is long when its kurtosis is both large and unlikely to be chance.
LONG_TAIL_KURTOSIS, LONG_TAIL_STANDARD_ERRORS = 0.2, 2.5
KURTOSIS_VARIANCE, SKEWNESS_VARIANCE = 24, 6  # Over the number of rows, in a normal sample.
MOST_WILD_SHARE = 0.1  # With more rows than this past the limit, they are a tail and not mistakes.
TAIL_GAPS = 1.5, 2.5  # In a long tail, a wild row is this many times as far out as the next, by the tail's weight.
ROWS_PER_WILD_IN_TAIL = 40

GROSS_ERROR, CLEARLY_PAST = 20, 1.5  # Times the limit.

# Below these, only rounding is left.
LEAST_SPREAD, LEAST_ROOM_AFTER_DELETION, LEAST_SHARE_LEFT = 1e-7, 1e-8, 1e-12


@dataclass(frozen=True, eq=False, kw_only=True)
class Outliers(RowCheck):
    distance: float  # Of the worst row, in standard deviations of the others.
    long_tail: bool
    is_for_its_place: bool = False  # The worst row is wild only beside rows like it, whose misses are small.

    @property
    def size(self) -> float:
        return self.distance


@dataclass(frozen=True, eq=False)
class Misses:
    """A value for every row used."""

    residuals: Array  # Pearson's.
    leverages: Array
    room: Array  # One less the leverage; infinite for a row that cannot be judged.
    squares: Array  # Of the standardised residuals.


@dataclass(frozen=True)
class _Body:
    """The ordinary misses, against which the largest are measured."""

    spread: float
    reach: float  # Of the largest of them, in spreads.
    kurtosis: float  # Zero for a bell curve.
    has_long_tail: bool


@once
def row_misses(evidence: Evidence) -> Misses:
    residuals, leverages = evidence.fit.pearson_residuals, evidence.fit.leverage
    room = room_beside(leverages, unjudged=np.inf)
    return Misses(residuals, leverages, room, residuals**2 / room)


@once
def far_responses(evidence: Evidence) -> Outliers:
    """As the model stands, whatever their cause: a mistyped predictor or a missing curve leaves a large miss too."""
    fit, misses = evidence.fit, row_misses(evidence)
    nothing = Outliers(verdict="ok", positions=NO_ROWS, distance=0.0, long_tail=False)
    if not judges_misses(fit) or not misses.squares.any():
        return nothing
    if _is_two_valued(fit.design.y, scattered(fit.design.n, SAMPLE_ROWS)):
        return replace(nothing, not_checked="two outcomes")

    worst = int(misses.squares.argmax())
    distance = float(studentized(fit, misses.squares[worst]))
    drags_the_fit = distance**2 * (1 - misses.room[worst]) > 1
    if distance > outlier_limit(fit) and drags_the_fit:
        standardised = _standardised_without(fit, worst, misses)
    else:
        standardised = misses.residuals / np.sqrt(misses.room)
    far, sizes, wild, body = _far_among(fit, standardised)
    if not len(far):
        return replace(nothing, distance=distance, long_tail=body.has_long_tail)
    verdict: Verdict = "problem" if wild else "caution"
    positions = far[:wild] if wild else far
    return Outliers(verdict=verdict, positions=positions, distance=float(sizes[0]), long_tail=body.has_long_tail)


def wild_among(fit: Fit, standardised: Array, trusted: int | None = None) -> Array:
    """The places of the misses that are a problem, for a model of this size. The first `trusted` set the spread."""
    far, _, wild, _ = _far_among(fit, standardised, trusted)
    return far[:wild]


def _far_among(fit: Fit, standardised: Array, trusted: int | None = None) -> tuple[Array, Array, int, _Body]:
    """The misses that are worth a caution, the largest first; their sizes; how many are wild; and the others."""
    limit, seen = outlier_limit(fit), standardised[scattered(trusted or len(standardised), SAMPLE_ROWS)]
    body = _body(fit, seen[seen != 0] if seen.any() else seen, limit)
    if fit.design.n >= SAMPLE_ROWS and not body.has_long_tail:
        # Among so many rows, even a slightly heavy tail passes a bell curve's limit.
        limit *= 1 + max(body.kurtosis, 0)
    sizes = np.abs(standardised) / body.spread
    far = np.flatnonzero(sizes > min(limit, outlier_limit(fit, CAUTION_CHANCE)))
    far = far[np.argsort(-sizes[far])]
    return far, sizes[far], _count_wild(sizes[far], limit, body, fit.design.n) if len(far) else 0, body


def judges_misses(fit: Fit) -> bool:
    """Whether a large miss is a fault in itself. It is not for an unlikely yes or no."""
    return "outliers" in fit.family.checks


def outlier_limit(fit: Fit, chance: float = PROBLEM_CHANCE) -> float:
    """Bonferroni's bound on the largest studentized residual."""
    return float(-special.stdtrit(max(fit.df_residual - 1, 1), chance / 2 / fit.design.n))


def studentized(fit: Fit, squares: Array) -> Array:
    """The sizes of the studentized residuals, from the squares of the standardised ones."""
    if not fit.family.estimates_spread:
        return np.sqrt(squares)
    df = fit.df_residual
    return np.asarray(np.sqrt(squares * (df - 1) / np.maximum(df - squares, LEAST_SHARE_LEFT * df)))


def _is_two_valued(y: Array, seen: Array) -> bool:
    """The rows `seen` settle most cases, without a pass over them all."""
    return len(np.unique(y[seen])) <= 2 and bool(((y == y.min()) | (y == y.max())).all())


def _standardised_without(fit: Fit, row: int, misses: Misses) -> Array:
    """Standardised residuals once one row is deleted. A wild row drags its neighbours' fitted values."""
    residuals, room, hat = misses.residuals, misses.room, fit.projection.hat_column(row)
    residuals_after = residuals + hat * (residuals[row] / room[row])
    room_after = room - hat**2 / room[row]
    after: Array = residuals_after / np.sqrt(np.where(room_after > LEAST_ROOM_AFTER_DELETION, room_after, np.inf))
    after[row] = residuals[row] / np.sqrt(room[row])
    return after


def _body(fit: Fit, standardised: Array, limit: float) -> _Body:
    sizes = np.abs(standardised)
    spread = max(robust_spread(sizes), LEAST_SPREAD)
    if fit.df_residual < SMALL_FIT:
        # So few residuals are too alike for their median to measure the spread.
        trimmed = np.sort(sizes)[:-TRIMMED_IN_SMALL_FIT]
        spread = max(spread, float(np.sqrt(np.mean(trimmed**2))) if len(trimmed) else 1.0)
    usual = standardised[sizes <= limit * spread] / spread
    if not len(usual) or np.ptp(usual) < LEAST_SPREAD:
        return _Body(spread, 1.0, 0.0, has_long_tail=False)
    skewness, kurtosis = shape(usual)
    is_heavy = kurtosis > max(LONG_TAIL_KURTOSIS, LONG_TAIL_STANDARD_ERRORS * np.sqrt(KURTOSIS_VARIANCE / len(usual)))
    is_lopsided = abs(skewness) > max(LOPSIDED, LONG_TAIL_STANDARD_ERRORS * np.sqrt(SKEWNESS_VARIANCE / len(usual)))
    return _Body(spread, max(float(np.abs(usual).max()), 1.0), kurtosis, bool(is_heavy or is_lopsided))


def _count_wild(sizes: Array, limit: float, body: _Body, n: int) -> int:
    """How many of these misses are a problem. They are in spreads, the largest first."""
    past_limit = int(np.count_nonzero(sizes > limit))
    if body.has_long_tail or past_limit > max(MOST_WILD_SHARE * n, MOST_APART):
        # A long tail passes the limit by nature, so only rows beyond a gap in it are wild.
        gaps = sizes / np.append(sizes[1:], body.reach)
        most = min(past_limit, max(MOST_APART, n // ROWS_PER_WILD_IN_TAIL))
        return count_apart(gaps[:most], np.clip(1 + body.kurtosis, *TAIL_GAPS))
    if sizes[0] > GROSS_ERROR * limit:
        # Beside a gross error, a row that barely passes the limit can wait until that one is dealt with.
        return int(np.count_nonzero(sizes > CLEARLY_PAST * limit))
    return past_limit
