"""Does any row steer the fit, because its predictors are far from the others'?"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from regression.analysis.diagnostics.checks.check import NO_ROWS, RowCheck, Verdict
from regression.analysis.diagnostics.checks.strays import Stray, find_strays
from regression.analysis.diagnostics.checks.unusual import (
    Misses,
    judges_misses,
    row_misses,
    studentized,
    wild_responses,
)
from regression.analysis.diagnostics.evidence import Evidence, once
from regression.analysis.diagnostics.rule import Reads, Rule, Urgency
from regression.analysis.diagnostics.scales import log_of_predictor
from regression.analysis.model.curves import row_numbers
from regression.design.edit import Edit, exclude_rows
from regression.models.fit import Fit
from regression.models.influence import cooks_distances
from regression.numerics.arrays import Array

STRONG_PULL, STEERING_PULL = 0.5, 1  # Cook's distances.
HIGH_LEVERAGE = 5  # Times the usual.
DISAGREES = 3.5  # The studentized residual of a row that the others contradict.


@dataclass(frozen=True, eq=False, kw_only=True)
class Leverage(RowCheck):
    cooks_distance: float  # The largest.
    column: str | None  # Where the worst row's value is far from all the others.

    @property
    def size(self) -> float:
        return self.cooks_distance


@once
def check_leverage(evidence: Evidence) -> Leverage:
    fit, misses, strays = evidence.fit, row_misses(evidence), find_strays(evidence)
    cooks = cooks_distances(misses.squares, misses.leverages, misses.room, fit.rank)
    strong, outliers = np.flatnonzero(cooks >= STRONG_PULL), wild_responses(evidence)
    wild = outliers.positions if outliers.verdict == "problem" else NO_ROWS

    faulty = [stray.position for stray in strays if _is_faulty(fit, stray, misses, cooks)]
    if judges_misses(fit):
        steers = (cooks[strong] >= STEERING_PULL) & (studentized(fit, misses.squares[strong]) > DISAGREES)
        faulty += _with_high_leverage(fit, misses, np.union1d(wild, strong[steers])).tolist()

    verdict: Verdict
    if faulty:
        verdict, positions = "problem", np.unique(faulty)
    else:
        positions = np.setdiff1d(strong, wild)
        verdict = "caution" if len(positions) else "ok"
    # A row that is fitted exactly has no Cook's distance, and the most pull of all.
    pulls = np.where(np.isfinite(misses.room[positions]), cooks[positions], np.inf)
    positions = positions[np.argsort(-pulls)]
    return Leverage(
        verdict=verdict,
        cause="outliers" if verdict == "ok" and len(strong) else None,
        positions=positions,
        cooks_distance=float(cooks.max()),
        column=_stray_column(strays, positions[0]) if len(positions) else None,
    )


def exclusion(fit: Fit, check: RowCheck) -> Edit:
    return exclude_rows(fit.spec, row_numbers(fit, check.positions).tolist())


def _is_faulty(fit: Fit, stray: Stray, misses: Misses, cooks: Array) -> bool:
    if stray.is_wild or studentized(fit, misses.squares[stray.position]) > DISAGREES:
        return True
    # Where no miss can be very large, the row's pull must show the fault.
    return not judges_misses(fit) and bool(cooks[stray.position] >= STEERING_PULL)


def _with_high_leverage(fit: Fit, misses: Misses, suspects: Array) -> Array:
    """None of them unless half have it: among many wild responses, a few have unusual predictors by chance."""
    is_high = misses.leverages[suspects] / misses.room[suspects] > HIGH_LEVERAGE * _usual_leverage(fit, suspects)
    return suspects[is_high] if is_high.sum() >= len(suspects) / 2 else NO_ROWS


def _usual_leverage(fit: Fit, positions: Array) -> Array:
    """The average, or what being in a small category, or among a few blanks, gives any row."""
    design = fit.design
    usual = np.full(len(positions), fit.rank / design.n)
    if len(positions):
        for name, levels in design.levels.items():
            usual = np.maximum(usual, 1 / levels.counts[design.codes(name)[positions]])
        for is_blank in (marked[design.rows] for marked in design.blanks.values()):
            usual = np.maximum(usual, is_blank[positions] / is_blank.sum())
    return usual


def _stray_column(strays: list[Stray], position: int) -> str | None:
    own = [stray for stray in strays if stray.position == position]
    return max(own, key=lambda stray: stray.is_wild).column if own else None


def _remedies(fit: Fit, check: Leverage) -> Iterator[Edit]:
    yield exclusion(fit, check)
    if check.column is not None and check.verdict != "problem":
        yield from log_of_predictor(fit, check.column)


RULE = Rule(reads=Reads.EVERY_ROW, measure=check_leverage, urgency=Urgency.WILD_PREDICTOR, remedies=_remedies)
