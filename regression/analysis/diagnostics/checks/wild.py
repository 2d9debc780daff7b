"""Which rows are still wild under the best shape and spread? The rest may be the end of a curve, or of a funnel."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from regression.analysis.diagnostics.checks.candidates import screen
from regression.analysis.diagnostics.checks.check import NO_ROWS
from regression.analysis.diagnostics.checks.sample import Sample, is_wide, robust_spread
from regression.analysis.diagnostics.checks.spread import Spread, fit_spread
from regression.analysis.diagnostics.checks.strays import find_strays
from regression.analysis.diagnostics.checks.unusual import (
    CLEARLY_PAST,
    SMALL_FIT,
    far_responses,
    judges_misses,
    outlier_limit,
    row_misses,
    studentized,
    wild_among,
)
from regression.analysis.diagnostics.evidence import Evidence, once
from regression.analysis.diagnostics.shapes import additions, effect_along, log_of, misfit
from regression.design import edits
from regression.design.cases import encode_cases
from regression.design.spec import ModelSpec
from regression.messages import RegressionError
from regression.models.fit import Fit
from regression.models.fitting import fit_model, refit
from regression.models.influence import room_beside
from regression.numerics.arrays import Array, scattered

MOST_ROWS = 2_000  # To which the rivals are fitted.
MOST_MISSING = 2
NEARLY_AS_GOOD = 3.0  # In twice the log-likelihood.
CLEARLY_BETTER = 6.0
# A response follows its predictor if it passes all the others, or this share of the way and this share of them.
FOLLOWS, UNUSUAL = 0.5, 0.75
DOUBTFUL_GAP, CONTRADICTED = 2.0, 2.7  # Times as far as the next value; a studentized residual.
WORTH_A_SECOND_ROUND = 0.3  # A spread's gain for each row.
SLIPPED = 6, 16  # About ten times.
FAR = 1e100  # For a row that a rival cannot score.
WEIGHT = "(weight for the spread)"


@dataclass(frozen=True, eq=False)
class Wild:
    positions: Array  # The worst first.
    cause: str | None = None  # The worry that accounts for any rows that were cleared.


@dataclass(frozen=True, eq=False)
class _Rival:
    """One account of the other rows, and what it makes of the suspects."""

    misfit: float
    is_wild: Array  # For each suspect.
    cause: str | None
    is_reshaped: bool


@once
def wild_rows(evidence: Evidence) -> Wild:
    fit, far = evidence.fit, far_responses(evidence)
    as_fitted = far.positions if far.verdict == "problem" else NO_ROWS
    if not (judges_misses(fit) and fit.spec.takes("weights")) or far.not_checked:
        return Wild(_distinct([stray.position for stray in find_strays(evidence) if stray.is_wild], as_fitted))
    certain, doubted, ends = _far_predictors(evidence)
    found = _judged(evidence, as_fitted, certain, doubted)
    return Wild(found.positions[~np.isin(found.positions, ends)], found.cause)


def _judged(evidence: Evidence, as_fitted: Array, certain: Array, doubted: Array) -> Wild:
    fit, evened = evidence.fit, _wild_for_their_spread(evidence)
    if is_wide(fit):  # Refits would be slow, and a wide model has most of its shape already.
        return Wild(_distinct(certain, as_fitted)) if evened is None else Wild(_distinct(certain, evened), "variance")
    suspects = _distinct(certain, doubted, as_fitted, NO_ROWS if evened is None else evened)
    rivals = sorted(_rivals(fit, suspects), key=lambda rival: rival.misfit) if len(suspects) > len(certain) else []
    if not rivals:
        return Wild(_distinct(certain, as_fitted))
    best, plain = rivals[0], next((rival for rival in rivals if rival.cause is None), rivals[-1])
    line = min((rival.misfit for rival in rivals if not rival.is_reshaped), default=np.inf)
    supported = [rival for rival in rivals if rival.misfit <= best.misfit + NEARLY_AS_GOOD]
    supported = [rival for rival in supported if not rival.is_reshaped or rival.misfit <= line]
    if plain.misfit <= best.misfit + CLEARLY_BETTER:
        supported.append(plain)
    is_wild = np.all([rival.is_wild for rival in supported], axis=0)
    # Almost any curve can reach a lone far value, so only one that the other rows demand may vouch for it.
    if best.misfit > line - CLEARLY_BETTER:
        is_wild |= np.isin(suspects, doubted)
    return Wild(_distinct(certain, suspects[is_wild]), best.cause)


def _far_predictors(evidence: Evidence) -> tuple[Array, Array, Array]:
    """The rows with a predictor that is surely mistyped, those that may have one, and those at the end of a curve.

    A real far value takes its response along; a typo does not.
    """
    fit, misses, strays = evidence.fit, row_misses(evidence), find_strays(evidence)
    others = fit.design.y[np.setdiff1d(scattered(fit.design.n, MOST_ROWS), [stray.position for stray in strays])]
    certain, doubted, ends, middle = [], [], [], np.median(others)
    usual, furthest = np.quantile(np.abs(others - middle), [UNUSUAL, 1])
    for stray in strays:
        row, moved = stray.position, fit.design.y[stray.position] - middle
        expected = moved - fit.residuals[row] / misses.room[row]  # By the other rows.
        onwards = moved * np.sign(expected)
        goes_beyond = abs(moved) > furthest and (onwards > 0 or abs(expected) < furthest)
        if stray.is_in_tail and goes_beyond and not _has_a_slipped_point(middle + moved, middle + expected):
            ends.append(row)  # A typo is unlikely to fall in just this row.
            continue
        if abs(expected) > furthest and onwards > max(usual, min(furthest, FOLLOWS * abs(expected))):
            continue
        is_contradicted = studentized(fit, misses.squares[row]) > CONTRADICTED
        if stray.is_wild:
            certain.append(row)
        elif stray.gap >= DOUBTFUL_GAP and is_contradicted and edits.forms(fit.spec)[stray.column].is_plain:
            doubted.append(row)
    return _distinct(certain), _distinct(doubted), _distinct(ends)


def _has_a_slipped_point(actual: float, expected: float) -> bool:
    return bool(expected and SLIPPED[0] < actual / expected < SLIPPED[1])


def _distinct(*positions: Array | list[int]) -> Array:
    return np.asarray(pd.unique(np.concatenate([NO_ROWS, *positions]).astype(np.intp)))


def _wild_for_their_spread(evidence: Evidence) -> Array | None:
    """A typo can hide at the narrow end of a funnel. None if the spread is even."""
    fit, misses = evidence.fit, row_misses(evidence)
    if fit.df_residual < SMALL_FIT:
        return None
    standardised = misses.residuals / np.sqrt(misses.room)
    spread = fit_spread(fit.design, np.arange(fit.design.n), fit.fitted, standardised)
    if spread is None:
        return None
    evened = standardised / spread.relative
    wild = wild_among(fit, evened)
    # The spread is only roughly known.
    return wild[np.abs(evened[wild]) > CLEARLY_PAST * outlier_limit(fit) * robust_spread(evened)]


def _rivals(fit: Fit, suspects: Array) -> Iterator[_Rival]:
    others = np.setdiff1d(scattered(fit.design.n, MOST_ROWS), suspects)
    rows = np.concatenate([others, suspects])
    try:
        without = refit(fit, others, errors="classical", cluster=None, time=None, ceiling=None)
    except RegressionError:
        return
    for spec, cause in _specs(Sample(fit, without, others)):
        with suppress(RegressionError):
            frame = fit.design.frame(rows, spec.columns)
            rival = without if spec == without.spec else fit_model(spec, frame[: len(others)])
            if rival.design.n == len(others):
                yield from _under_each_spread(fit, rival, rows, frame, cause)


def _specs(sample: Sample) -> Iterator[tuple[ModelSpec, str | None]]:
    """The model, and the shapes that the other rows hint at, with and without a log of the response."""
    fit = sample.fit
    hints = [] if fit.is_exact else sorted((missing for missing, _ in screen(sample)), key=lambda m: -m.share)
    hints = [missing for missing in hints if missing.kind not in ("scale", "season", "trend")]
    shapes = [change.spec for missing in hints[:MOST_MISSING] for change in additions(fit, missing)]
    for spec in dict.fromkeys([fit.spec, *shapes]):
        yield spec, None if spec == fit.spec else "linearity"
        if spec.response.is_transformed:
            yield edits.with_response_scale(spec, ""), "variance"
        else:
            yield log_of(fit, spec.response.column, spec).spec, "variance"


def _under_each_spread(whole: Fit, rival: Fit, rows: Array, frame: pd.DataFrame, cause: str | None) -> Iterator[_Rival]:
    known = rival.design.n
    weights = np.ones(len(rows)) if whole.design.weights is None else whole.design.weights[rows]
    even = Spread(np.ones(len(rows)), np.zeros(len(rows)), 0.0)
    is_wild, means = _verdicts(whole, rival, frame, weights, even)
    is_reshaped = rival.spec.terms != whole.spec.terms
    yield _Rival(misfit(rival), is_wild, cause, is_reshaped)
    if rival.spec.response.is_transformed and cause:
        return  # A log is an account of the spread already.
    # Under a funnel the widest rows drag the fit, which hides how narrow the others are. So it takes two rounds.
    for _ in range(2):
        spread = fit_spread(whole.design, rows, means, rival.residuals * np.sqrt(weights[:known]))
        if spread is None:
            return
        weighted = frame[:known].assign(**{WEIGHT: (weights / spread.relative**2)[:known]})
        rival = fit_model(replace(rival.spec, weights=WEIGHT), weighted)
        is_wild, means = _verdicts(whole, rival, frame, weights, spread)
        if spread.gain < known * WORTH_A_SECOND_ROUND:
            break
    yield _Rival(misfit(rival, more_df=1), is_wild, cause or "variance", is_reshaped)


def _verdicts(whole: Fit, rival: Fit, frame: pd.DataFrame, weights: Array, spread: Spread) -> tuple[Array, Array]:
    """Whether each suspect is wild under this rival, and the rival's means for all the rows."""
    known, suspects = rival.design.n, frame[rival.design.n :]
    cases = encode_cases(rival.design, suspects)
    means, errors = np.full(len(suspects), np.median(rival.fitted)), np.full(len(suspects), np.nan)
    means[cases.rows], errors[cases.rows] = rival.linear(cases.matrix), rival.linear_errors(cases.matrix)[0]
    scatter = np.sqrt(rival.residuals**2 @ rival.working_weights / rival.df_residual / weights[known:])
    scatter = scatter * (spread.relative * np.exp(spread.doubt))[known:]
    with np.errstate(all="ignore"):
        misses = rival.spec.response.scale.apply(suspects[rival.spec.response.column].to_numpy(float)) - means
        misses = np.sign(misses) * np.maximum(np.abs(misses) - _doubt_at_the_ends(rival, suspects), 0)
        sizes = np.nan_to_num(misses / np.hypot(scatter, errors), nan=FAR, posinf=FAR, neginf=-FAR)
    own = rival.pearson_residuals / np.sqrt(room_beside(rival.leverage, unjudged=np.inf))
    wild = wild_among(whole, np.concatenate([own, sizes]), known)
    return np.isin(np.arange(known, len(frame)), wild), np.concatenate([rival.fitted, means])


def _doubt_at_the_ends(rival: Fit, suspects: pd.DataFrame) -> Array:
    """Beyond the other rows, a relation that has bent so far may bend as far again."""
    design, doubt = rival.design, np.zeros(len(suspects))
    for name, form in edits.forms(rival.spec).items():
        if form.is_plain or name not in design.numbers or design.kinds[name] != "number":
            continue
        seen, own = design.numbers[name][design.rows].astype(float), suspects[name].to_numpy(float, na_value=np.nan)
        if (is_beyond := (own < seen.min()) | (own > seen.max())).any():
            values = (np.concatenate([seen, own[is_beyond]]) - seen.mean()) / seen.std()
            effect = effect_along(rival, name, np.concatenate([seen, own[is_beyond]]))
            line = effect[: len(seen)].mean() + np.mean((effect * values)[: len(seen)]) * values
            doubt[is_beyond] += np.nan_to_num(np.abs(effect - line)[len(seen) :])
    return doubt
