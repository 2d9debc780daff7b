"""Every check of a fit, with each fault named once: a wild value or a curve also upsets the checks after it."""

from contextlib import suppress
from dataclasses import replace
from typing import Literal, TypeVar

import numpy as np

from regression.analysis.checks.check import SEVERITY, Check, Unchecked
from regression.analysis.checks.independence import check_independence
from regression.analysis.checks.linearity import Linearity, Missing, check_linearity
from regression.analysis.checks.logistic import check_binned_residuals, check_events
from regression.analysis.checks.normality import Normality, check_normality
from regression.analysis.checks.sample import Sample, sample_of
from regression.analysis.checks.unusual import NO_ROWS, Outliers, RowCheck, outlier_limit, unusual_rows
from regression.analysis.checks.variance import Variance, check_variance
from regression.analysis.collinearity import check_collinearity
from regression.design import edits
from regression.design.spec import MOST_POWER, ModelSpec
from regression.messages import RegressionError
from regression.models.fit import Fit
from regression.models.fitting import refit
from regression.numerics.arrays import Array
from regression.numerics.quadratic_forms import squared_lengths

WORRIES = {
    "ols": ("linearity", "variance", "independence", "normality", "outliers", "leverage", "collinearity"),
    "logit": ("linearity", "binned_residuals", "leverage", "collinearity", "events"),
}
# Mending an earlier fault often mends the later ones.
ROOTS_FIRST = (
    *("leverage", "outliers", "linearity", "events", "binned_residuals"),
    *("collinearity", "independence", "variance", "normality"),
)
FEWEST_SPARE_ROWS = 6
TAIL_REACH = 4  # A long tail may reach this many times the limit for outliers.

Checks = dict[str, Check]
Kind = TypeVar("Kind", bound=Check)


def diagnose(fit: Fit) -> Checks:
    """A check for each worry, with a `verdict` of "ok", "caution" or "problem"."""
    checks: Checks = {"collinearity": check_collinearity(fit)}
    if fit.spec.model == "logit":
        checks["events"] = check_events(fit)
    reason = _obstacle(fit, 3)
    if not reason:
        rows: dict[str, RowCheck] = dict(zip(("outliers", "leverage"), unusual_rows(fit), strict=True))
        sample = sample_of(fit, wild_positions(dict(rows)))
        checks |= rows
        if not (reason := _obstacle(sample.fit, FEWEST_SPARE_ROWS)):
            checks |= _patterns(sample)
            checks |= _blamed_on_curve(sample, rows, checks["linearity"])
            checks |= _among_wide_misses(fit, checks)
    unchecked = Unchecked(verdict="ok" if reason == "exact fit" else "caution", reason=reason or "too few rows")
    return {name: checks.get(name, unchecked) for name in WORRIES[fit.spec.model]}


def by_urgency(checks: Checks) -> list[str]:
    """The worries that are not ok: problems before cautions, and causes before their effects."""
    names = [name for name in ROOTS_FIRST if name in checks and checks[name].verdict != "ok"]
    return sorted(names, key=lambda name: (-SEVERITY[checks[name].verdict], checks[name].cause is not None))


def wild_positions(checks: Checks) -> Array:
    """The rows that are a problem in themselves, and are set aside while patterns are judged."""
    found = [c.positions for c in checks.values() if isinstance(c, RowCheck) and c.verdict == "problem"]
    return np.unique(np.concatenate([NO_ROWS, *found]))


def with_missing(spec: ModelSpec, missing: Missing, more_powers: int = 1) -> ModelSpec:
    """The model with a curve, an interaction or an intercept added. Other kinds leave it as it is."""
    if missing.kind in ("curve", "categories"):
        form = edits.forms(spec)[missing.columns[0]]
        return edits.with_form(spec, replace(form, power=min(form.power + more_powers, MOST_POWER)))
    if missing.kind == "interaction":
        return edits.with_interaction(spec, missing.columns)
    return replace(spec, intercept=spec.intercept or missing.kind == "intercept")


def _obstacle(fit: Fit, fewest_spare_rows: int) -> Literal["exact fit", "too few rows"] | None:
    if fit.df_residual < fewest_spare_rows:
        return "too few rows"
    return None if fit.spec.model == "logit" or fit.residuals.any() else "exact fit"


def _patterns(sample: Sample) -> Checks:
    linearity, mended = check_linearity(sample)
    if sample.fit.spec.model == "logit":
        binned = check_binned_residuals(sample)
        if binned.verdict != "ok" and linearity.verdict == "problem":
            binned = replace(binned, verdict="caution", cause="linearity")
        return {"linearity": linearity, "binned_residuals": binned}

    residuals, roots = sample.scaled
    room = 1 - roots**2 * squared_lengths(sample.fit.design.matrix, sample.fit.span.root)
    judged = room > 1e-6

    def check(residuals: Array) -> Checks:
        standardised = residuals[judged] / np.sqrt(room[judged])
        variance, evened = check_variance(sample, standardised, judged)
        normality = check_normality(standardised)
        if variance.verdict != "ok" and normality.verdict != "ok":
            # Mixing narrow and wide spreads makes long tails.
            normality = _blamed(normality, check_normality(evened), "variance")
        if variance.verdict != "ok" and sample.whole.spec.is_robust:
            variance = replace(variance, verdict="ok", handled=True)
        return {"variance": variance, "normality": normality, "independence": check_independence(sample, residuals)}

    checks = check(residuals)
    if linearity.missing and any(found.verdict != "ok" for found in checks.values()):
        # What a perfect curve leaves is rounding, whose patterns mean nothing.
        after = check(mended if mended.std() > 1e-6 else np.zeros_like(mended))
        checks = {name: _blamed(found, after[name], "linearity") for name, found in checks.items()}
        if checks["independence"].cause and after["independence"].verdict != "ok":
            checks["independence"] = after["independence"]  # What is left may have quite another source.
    return {"linearity": linearity, **checks}


def _blamed(check: Kind, mended: Check, cause: str) -> Kind:
    """A fault that shrinks once another is mended is at most a caution."""
    is_lessened = SEVERITY[mended.verdict] < SEVERITY[check.verdict]
    return replace(check, verdict="caution", cause=cause) if is_lessened and not check.handled else check


def _blamed_on_curve(sample: Sample, rows: dict[str, RowCheck], linearity: Check) -> Checks:
    """The far end of a curve looks wild to a straight line."""
    wild = wild_positions(dict(rows))
    if len(wild) and isinstance(linearity, Linearity) and linearity.verdict == "problem":
        with suppress(RegressionError):
            positions = np.union1d(sample.positions, wild)
            curved = with_missing(sample.fit.spec, linearity.missing[0])
            fit = refit(sample.whole, positions, **{**vars(curved), "baselines": ()})
            still = positions[wild_positions(dict(zip(rows, unusual_rows(fit), strict=True)))]
            return {
                name: replace(check, verdict="caution", cause="linearity")
                for name, check in rows.items()
                if check.verdict == "problem" and not np.isin(check.positions, still).any()
            }
    return {}


def _among_wide_misses(fit: Fit, checks: Checks) -> Checks:
    """A row not far past the limit may only be the end of a funnel, or of a long tail."""
    outliers, variance, normality = (checks.get(name) for name in ("outliers", "variance", "normality"))
    if not (isinstance(outliers, Outliers) and isinstance(variance, Variance) and isinstance(normality, Normality)):
        return {}
    excess = outliers.distance / outlier_limit(fit) if outliers.verdict == "problem" else np.inf
    is_uneven = variance.verdict != "ok" or variance.handled
    if excess < max(min(variance.ratio**0.5, 2) if is_uneven else 0, 1.5 if fit.spec.is_robust else 0):
        return {"outliers": replace(outliers, verdict="caution", cause="variance" if is_uneven else None)}
    if excess < TAIL_REACH and normality.p_value < 0.05 and normality.kurtosis > 0.5 and not normality.cause:
        return {"normality": replace(normality, verdict="problem")}
    return {}
