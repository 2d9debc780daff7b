"""Does any row steer the fit, because its predictors are far from the others' or it has coefficients to itself?"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from regression.analysis.diagnostics.checks.check import NO_ROWS, RowCheck, Verdict
from regression.analysis.diagnostics.checks.strays import Stray, find_strays
from regression.analysis.diagnostics.checks.unusual import judges_misses, row_misses, studentized
from regression.analysis.diagnostics.checks.wild import wild_rows
from regression.analysis.diagnostics.evidence import Evidence, once
from regression.analysis.diagnostics.rule import Reads, Rule, Urgency
from regression.analysis.diagnostics.shapes import log_of_predictor
from regression.analysis.model.curves import row_numbers
from regression.design import edit
from regression.design.edit import Edit
from regression.models.fit import Fit
from regression.models.influence import cooks_distances

STRONG_PULL, STEERING_PULL = 0.5, 1  # Cook's distances.
DISAGREES = 3.5  # The studentized residual of a row that the others contradict.
# Coefficients as a share of the rows, which is also the average leverage. Pairs of rows take just over half.
CROWDED, TOO_CROWDED, FEWEST_CROWDING = 0.5, 0.55, 10


@dataclass(frozen=True, eq=False, kw_only=True)
class Leverage(RowCheck):
    cooks_distance: float = 0.0  # The largest.
    column: str | None  # Where the worst row's value is far from all the others.
    # Most rows are spent on coefficients. `column` is then the category that takes most of those, if one does.
    is_crowded: bool = False

    @property
    def size(self) -> float:
        return self.cooks_distance


def crowding(fit: Fit) -> Leverage | None:
    """It needs no misses, so it can be judged however few rows are left."""
    spent = fit.df_used / fit.design.n
    if spent <= CROWDED or fit.df_used < FEWEST_CROWDING:
        return None
    widest = max(fit.design.terms, key=fit.df_of)
    is_category = len(widest.factors) == 1 and widest.factors[0].categorical and fit.df_of(widest) > fit.df_used / 2
    verdict: Verdict = "problem" if spent > TOO_CROWDED else "caution"
    column = widest.factors[0].key if is_category else None
    return Leverage(verdict=verdict, positions=NO_ROWS, column=column, is_crowded=True)


@once
def check_leverage(evidence: Evidence) -> Leverage:
    fit, misses, strays = evidence.fit, row_misses(evidence), find_strays(evidence)
    cooks, wild = cooks_distances(misses.squares, misses.leverages, misses.room, fit.df_used), wild_rows(evidence)
    strong = np.flatnonzero(cooks >= STRONG_PULL)

    def is_faulty(stray: Stray) -> bool:
        if stray.position in wild.positions or judges_misses(fit):
            return stray.position in wild.positions
        # Where no miss is a fault in itself, the row's pull must show it.
        is_contradicted = studentized(fit, misses.squares[stray.position]) > DISAGREES
        return not stray.is_in_tail and bool(is_contradicted or cooks[stray.position] >= STEERING_PULL)

    faulty = np.unique([stray.position for stray in strays if is_faulty(stray)]).astype(np.intp)
    if not len(faulty) and (crowded := crowding(fit)):
        return crowded
    positions = faulty if len(faulty) else np.setdiff1d(strong, wild.positions)
    verdict: Verdict = "problem" if len(faulty) else "caution" if len(positions) else "ok"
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
    return edit.exclude_rows(fit.spec, row_numbers(fit, check.positions).tolist())


def _stray_column(strays: list[Stray], position: int) -> str | None:
    own = [stray for stray in strays if stray.position == position]
    return max(own, key=lambda stray: stray.is_wild).column if own else None


def _remedies(fit: Fit, check: Leverage) -> Iterator[Edit]:
    if check.column is None:
        return
    if check.is_crowded:
        if fit.design.kinds[check.column] != "text":
            yield edit.treat_as_number(fit.spec, check.column)
        elif check.column not in fit.design.shrunk:
            yield edit.shrink_levels(fit.spec, check.column)
            yield edit.remove(fit.spec, [check.column])
    elif check.verdict == "problem":
        yield exclusion(fit, check)
    else:
        yield from log_of_predictor(fit, check.column)


RULE = Rule(reads=Reads.EVERY_ROW, measure=check_leverage, urgency=Urgency.WILD_PREDICTOR, remedies=_remedies)
