"""Rows that stand apart: wild responses, stray predictor values, and rows that steer the fit. Sees every row."""

from dataclasses import dataclass, replace

import numpy as np
from scipy import special

from regression.analysis.diagnostics.checks.check import Check, Verdict
from regression.analysis.diagnostics.checks.sample import SAMPLE_ROWS, robust_spread
from regression.analysis.diagnostics.checks.strays import MOST_APART, Stray, count_apart, find_strays
from regression.models.fit import Fit
from regression.models.influence import cooks_distances, room_beside
from regression.numerics.arrays import Array, scattered

FALSE_ALARMS = 0.002  # The chance that any row of a normal sample passes the limit.
MOST_WILD_SHARE = 0.1
TAIL_GAPS = 1.5, 2.5  # In a long tail, a wild row is this many times as far out as the next, by the tail's weight.
HIGH_LEVERAGE = 5  # Times the usual.
DISAGREES = 3.5
NO_ROWS = np.arange(0)


@dataclass(frozen=True, eq=False, kw_only=True)
class RowCheck(Check):
    positions: Array  # Among the rows used, the worst first.


@dataclass(frozen=True, eq=False, kw_only=True)
class Outliers(RowCheck):
    distance: float  # Of the worst row, in standard deviations of the others.
    long_tail: bool

    @property
    def size(self) -> float:
        return self.distance


@dataclass(frozen=True, eq=False, kw_only=True)
class Leverage(RowCheck):
    cooks_distance: float  # The largest.
    column: str | None  # Where the worst row's value is far from all the others.

    @property
    def size(self) -> float:
        return self.cooks_distance


def unusual_rows(fit: Fit) -> tuple[Outliers, Leverage]:
    residuals, leverages = fit.pearson_residuals, fit.leverage
    room = room_beside(leverages, unjudged=np.inf)
    squares = residuals**2 / room
    strays = find_strays(fit)
    outliers = _outliers(fit, residuals, room, squares)
    leverage = _leverage(fit, leverages, room, squares, strays, outliers)
    if leverage.verdict == "problem" and len(outliers.positions):
        # A mistyped predictor leaves a large residual too, but it is one fault.
        others = outliers.positions[~np.isin(outliers.positions, [stray.position for stray in strays])]
        outliers = replace(outliers, positions=others)
        if not len(others):
            outliers = replace(outliers, verdict="ok", cause="leverage", distance=0.0)
    return outliers, leverage


def outlier_limit(fit: Fit, chance: float = FALSE_ALARMS) -> float:
    """Bonferroni's bound on the largest studentized residual."""
    return float(-special.stdtrit(max(fit.df_residual - 1, 1), chance / 2 / fit.design.n))


def _studentized(fit: Fit, squares: Array) -> Array:
    if not fit.family.estimates_spread:
        return np.sqrt(squares)
    df = fit.df_residual
    return np.asarray(np.sqrt(squares * (df - 1) / np.maximum(df - squares, 1e-12 * df)))


def _outliers(fit: Fit, residuals: Array, room: Array, squares: Array) -> Outliers:
    seen = scattered(fit.design.n, SAMPLE_ROWS)
    y = fit.design.y
    is_two_valued = len(np.unique(y[seen])) <= 2 and ((y == y.min()) | (y == y.max())).all()
    if "outliers" not in fit.family.checks or is_two_valued or not squares.any():
        return Outliers(verdict="ok", positions=NO_ROWS, distance=0.0, long_tail=False)
    limit, worst = outlier_limit(fit), int(squares.argmax())
    seen = seen[np.isfinite(room[seen])]
    distance = float(_studentized(fit, squares[worst]))
    if distance > limit and distance**2 * (1 - room[worst]) > 1:
        squares = _squares_without(fit, worst, residuals, room)
        seen = seen[seen != worst]
    usual = np.sqrt(squares[seen])
    spread = max(robust_spread(usual), 1e-7)
    # The residuals of a small fit are too few, and too alike, to measure their spread without some of them.
    if fit.df_residual < 30:
        spread = max(spread, float(np.sqrt(np.mean(np.sort(usual)[:-2] ** 2))) if len(usual) > 2 else 1.0)
    body = (usual[usual <= limit * spread] / spread) ** 2
    kurtosis = float(np.mean(body**2) / np.mean(body) ** 2 - 3) if body.any() else 0.0
    long_tail = kurtosis > max(0.2, 2.5 * np.sqrt(24 / max(len(body), 1)))
    limit *= 1 + (0 if long_tail or fit.design.n < SAMPLE_ROWS else max(kurtosis, 0))

    far = np.flatnonzero(squares > (min(limit, outlier_limit(fit, 0.02)) * spread) ** 2)
    far = far[np.argsort(-squares[far])]
    sizes = np.sqrt(squares[far]) / spread
    count = int(np.count_nonzero(sizes > limit))
    if long_tail or count > max(MOST_WILD_SHARE * fit.design.n, MOST_APART):
        gaps = sizes / np.append(sizes[1:], body.max(initial=1.0) ** 0.5)
        most = max(MOST_APART, fit.design.n // 40)
        count = count_apart(gaps[: min(count, most)], np.clip(1 + kurtosis, *TAIL_GAPS))
    elif count and sizes[0] > 20 * limit:
        # Beside a gross error, a row that barely passes the limit can wait until that one is dealt with.
        count = int(np.count_nonzero(sizes > 1.5 * limit))
    verdict: Verdict = "problem" if count else "caution" if len(far) else "ok"
    distance = float(sizes[0]) if len(far) else distance
    return Outliers(verdict=verdict, positions=far[:count] if count else far, distance=distance, long_tail=long_tail)


def _squares_without(fit: Fit, row: int, residuals: Array, room: Array) -> Array:
    """Squared standardised residuals once one row is deleted. A wild row drags its neighbours' fitted values."""
    hat = fit.projection.hat_column(row)
    left = room - hat**2 / room[row]
    squares: Array = (residuals + hat * (residuals[row] / room[row])) ** 2 / np.where(left > 1e-8, left, np.inf)
    squares[row] = residuals[row] ** 2 / room[row]
    return squares


def _leverage(
    fit: Fit, leverages: Array, room: Array, squares: Array, strays: list[Stray], outliers: Outliers
) -> Leverage:
    cooks = cooks_distances(squares, leverages, room, fit.rank)
    # Where a large miss is no fault in itself, only a stray predictor can make a row one.
    judges_misses = "outliers" in fit.family.checks
    wild = outliers.positions if outliers.verdict == "problem" else NO_ROWS
    strong = np.flatnonzero(cooks >= 0.5)
    steering = strong[(cooks[strong] >= 1) & (_studentized(fit, squares[strong]) > DISAGREES)]
    suspects = np.union1d(wild, steering if judges_misses else NO_ROWS)
    is_high = leverages[suspects] / room[suspects] > HIGH_LEVERAGE * _usual_leverage(fit, suspects)
    # Among many wild responses, a few have unusual predictors by chance.
    faulty = suspects[is_high].tolist() if 2 * is_high.sum() >= len(suspects) else []
    for stray in strays:
        row = stray.position
        if stray.is_wild or _studentized(fit, squares[row]) > DISAGREES or (not judges_misses and cooks[row] >= 1):
            faulty.append(row)
    positions = np.unique(faulty) if faulty else np.setdiff1d(strong, wild)
    positions = positions[np.argsort(-np.where(np.isfinite(room[positions]), cooks[positions], np.inf))]
    worst = positions[:1].tolist()
    columns = (stray.column for stray in sorted(strays, key=lambda s: not s.is_wild) if stray.position in worst)
    verdict: Verdict = "problem" if faulty else "caution" if len(positions) else "ok"
    cause = "outliers" if verdict == "ok" and len(strong) else None
    largest = float(cooks.max())
    return Leverage(
        verdict=verdict, cause=cause, positions=positions, cooks_distance=largest, column=next(columns, None)
    )


def _usual_leverage(fit: Fit, positions: Array) -> Array:
    """The average, or what being in a small category gives any row."""
    design = fit.design
    usual = np.full(len(positions), fit.rank / design.n)
    for name, levels in design.levels.items() if len(positions) else ():
        usual = np.maximum(usual, 1 / levels.counts[design.codes(name)[positions]])
    return usual
