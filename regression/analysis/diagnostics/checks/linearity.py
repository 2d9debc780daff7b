"""Would a curve, an interaction, a season or a trend remove much of what the model misses?"""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from regression.analysis.diagnostics.checks.candidates import Candidate, Missing, screen, spline_columns
from regression.analysis.diagnostics.checks.check import CAUTION_P, SEVERITY, Check, Verdict
from regression.analysis.diagnostics.checks.drift import drift_along
from regression.analysis.diagnostics.checks.mimics import Gain, against_drift, against_groups, against_spread
from regression.analysis.diagnostics.checks.relations import Relations, find_relations
from regression.analysis.diagnostics.checks.sample import Sample, evened_scale, standardised, tamed
from regression.analysis.diagnostics.checks.settings import lack_of_fit
from regression.analysis.diagnostics.evidence import Evidence, once
from regression.analysis.diagnostics.rule import Reads, Rule, Urgency
from regression.analysis.diagnostics.shapes import additions, response_scales
from regression.design.edit import Edit
from regression.models.fit import Fit
from regression.numerics.arrays import Array

PROBLEM_P = 0.015  # Less strict than for other faults, since each candidate must also outdo every mimic.
MOST_CONFIRMED, MOST_REMEDIED = 5, 2
MOSTLY_MENDED = 0.4  # Of its share.
WORTH_CONFIRMING_P = 0.05
FAR_REACH = 0.15  # Of the fitted values' range: a shape that moves some rows this far matters even if they are few.
LEAST_SPREAD = 1e-6  # Of mended residuals: what a perfect curve leaves is rounding, whose patterns mean nothing.
LEAST_DIRECTION = 1e-4
ROWS_PER_FREE_KNOT, MOST_FREE_KNOTS = 8, 10
NEARLY_ALL = 0.97  # Of the misfit. No drift is so smooth that a curve takes this much.

# A simpler account wins unless another removes clearly more.
_PREFERENCE = {"intercept": 1.5, "season": 1.2, "trend": 1.2, "scale": 0.7}


@dataclass(frozen=True, eq=False, kw_only=True)
class Linearity(Check):
    missing: tuple[Missing, ...]  # Those behind the verdict, the largest first.
    tried: tuple[Missing, ...]

    @property
    def size(self) -> float:
        return self.missing[0].share if self.missing else 0.0

    def is_still_in(self, after: Check) -> bool:
        first, left = self.missing[0], after.missing if isinstance(after, Linearity) else ()
        return any(first.is_like(missing) and missing.share > MOSTLY_MENDED * first.share for missing in left)


@dataclass(frozen=True, eq=False)
class Shape:
    check: Linearity
    mended: Array  # The sample's residuals once what is missing is allowed for.


@once
def relations_as_fitted(evidence: Evidence) -> Relations:
    return find_relations(evidence.sample, evidence.sample.residuals)


@once
def shape_of(evidence: Evidence) -> Shape:
    """Each of the best candidates is judged on what the better ones leave, and against whatever could mimic it."""
    sample = evidence.sample
    tried, best = _shortlist(sample)
    bases = [_orthonormal(sample.fit.projection.new_directions(columns)) for _, columns in best]
    of_time = [basis for (missing, _), basis in zip(best, bases, strict=True) if missing.kind in ("season", "trend")]
    taken = np.empty((0, sample.fit.design.n))
    found: list[tuple[Verdict, Missing]] = []
    for (missing, _), whole in zip(best, bases, strict=True):
        if any(missing.is_like(other) for _, other in found):
            continue
        basis = _orthonormal(whole - (whole @ taken.T) @ taken)
        # A season and a trend each look like drift until the other is allowed for.
        beside = _orthonormal(np.vstack([taken, basis, *of_time]))
        if not len(basis) or (df_left := sample.fit.df_residual - len(beside)) < 1:
            continue
        left = _without(sample.residuals, beside)
        # One outcome that was thought all but impossible has a Pearson residual that would drown the rest.
        left = left if sample.fit.family.estimates_spread else tamed(left)
        gain = Gain(basis, (basis @ sample.residuals) @ basis, left, df_left)
        free = _free_curve(sample, missing, beside)
        p_value = _p_value(evidence, gain, free) * len(tried)
        if (verdict := _verdict(sample, gain, p_value)) != "ok":
            found.append((verdict, missing))
            taken = _orthonormal(np.vstack([taken, basis]))
    mended = _without(sample.residuals, taken)
    if found:
        mended = _without(sample.residuals, _free_curve(sample, found[0][1], taken))
    if settings := lack_of_fit(sample):
        tried.append(settings)
        is_large = settings.share >= sample.fit.family.misfit_shares[1]
        # Repeats within a group are too alike to measure the scatter.
        if is_large and settings.p_value < CAUTION_P and relations_as_fitted(evidence).grouping is None:
            found.append(("problem", settings))
    found.sort(key=lambda pair: -SEVERITY[pair[0]])
    check = Linearity(verdict=found[0][0] if found else "ok", missing=tuple(m for _, m in found), tried=tuple(tried))
    if not tried and sample.numbers:
        check = replace(check, not_checked="too few values")
    return Shape(check, mended if mended.std() > LEAST_SPREAD else np.zeros_like(mended))


def _shortlist(sample: Sample) -> tuple[list[Missing], list[Candidate]]:
    """All that were tried, and the few that are worth a closer look, the best first."""
    tried: list[Missing] = []
    best: list[Candidate] = []
    for missing, columns in screen(sample):
        tried.append(missing)
        is_promising = missing.p_value < WORTH_CONFIRMING_P or missing.kind == "season"
        if is_promising and missing.share >= sample.fit.family.misfit_shares[0]:
            best = sorted([*best, (missing, columns)], key=lambda pair: -_merit(pair[0]))[:MOST_CONFIRMED]
    return tried, best


def _merit(missing: Missing) -> float:
    return missing.share * _PREFERENCE.get(missing.kind, 1.0)


def _p_value(evidence: Evidence, gain: Gain, free: Array) -> float:
    """The largest of those against each mimic."""
    sample, related = evidence.sample, relations_as_fitted(evidence)
    p_values = [against_spread(sample, gain)]
    groups = [column for column in sample.columns if column.name == sample.whole.spec.cluster]
    groups += [related.grouping.column] if related.grouping else []
    p_values += [against_groups(sample, gain, column) for column in groups]
    # A curve along the rows' order looks like drift too, but then none is left once the curve is followed closely.
    left = _without(sample.residuals, free)
    if left @ left > (1 - NEARLY_ALL) * (gain.values @ gain.values + gain.left @ gain.left):
        drift = drift_along(sample, left, related.drift.clock)
        if drift.verdict != "ok" and drift.correlation > 0:
            p_values.append(against_drift(gain, drift.clock))
    return max(p_values)


def _verdict(sample: Sample, gain: Gain, p_value: float) -> Verdict:
    fit, (caution, problem) = sample.fit, sample.fit.family.misfit_shares
    share = (gain.values @ gain.values - len(gain.basis) * gain.variance) / fit.scaled_deviance
    if share < caution or not p_value < CAUTION_P:
        return "ok"
    # In the response's own units.
    moves = gain.values * np.abs(fit.residuals).sum() / np.abs(sample.residuals).sum()
    reaches_far = fit.family.is_linear and np.abs(moves).max() > FAR_REACH * np.ptp(fit.fitted)
    return "problem" if p_value < PROBLEM_P and (share >= problem or reaches_far) else "caution"


def _free_curve(sample: Sample, missing: Missing, basis: Array) -> Array:
    """The basis, widened so as to follow a missing curve closely."""
    knots = min(int(sample.fit.df_residual - len(basis)) // ROWS_PER_FREE_KNOT, MOST_FREE_KNOTS)
    if missing.kind != "curve" or not knots:
        return basis
    columns = spline_columns(standardised(evened_scale(sample.numbers[missing.columns[0]])), knots)
    return _orthonormal(np.vstack([basis, sample.fit.projection.new_directions(columns)]))


def _orthonormal(rows: Array) -> Array:
    """Of rows that are no longer than one."""
    sizes, mixes = np.linalg.eigh(rows @ rows.T)
    is_real = sizes > LEAST_DIRECTION
    return np.asarray((mixes[:, is_real] / np.sqrt(sizes[is_real])).T @ rows)


def _without(residuals: Array, basis: Array) -> Array:
    return np.asarray(residuals - (basis @ residuals) @ basis)


def _remedies(fit: Fit, check: Linearity) -> Iterator[Edit]:
    # Lack of fit names no shape, so whatever came closest is tried too.
    closest = sorted(check.tried, key=lambda missing: -missing.share) if check.missing[0].kind == "settings" else []
    settings = [missing for missing in check.missing if missing.kind == "settings"]
    terms = [missing for missing in check.missing if missing.kind != "scale"]
    for missing in [*terms[:MOST_REMEDIED], *settings, *closest[: MOST_REMEDIED + 1]]:
        yield from additions(fit, missing)
    yield from response_scales(fit, [missing.columns[0] for missing in check.missing if missing.kind == "curve"])


RULE = Rule(
    reads=Reads.SAMPLE,
    measure=lambda evidence: shape_of(evidence).check,
    urgency=Urgency.SHAPE,
    remedies=_remedies,
    judged_by_fit=True,
    fewest_rows=12,
)
