"""Every check of a fit, with each fault named once: a wild value or a curve also upsets the checks after it."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Literal

import numpy as np

from regression.analysis.diagnostics.checks.check import SEVERITY, Check, Unchecked
from regression.analysis.diagnostics.checks.independence import check_independence
from regression.analysis.diagnostics.checks.linearity import Linearity, Missing, check_linearity
from regression.analysis.diagnostics.checks.logistic import check_binned_residuals, check_events
from regression.analysis.diagnostics.checks.normality import Normality, check_normality
from regression.analysis.diagnostics.checks.sample import Sample, sample_of
from regression.analysis.diagnostics.checks.unusual import NO_ROWS, Outliers, RowCheck, outlier_limit, unusual_rows
from regression.analysis.diagnostics.checks.variance import Variance, check_variance
from regression.analysis.diagnostics.collinearity import check_collinearity
from regression.design import edits
from regression.design.spec import MOST_POWER, ModelSpec
from regression.messages import RegressionError, listing
from regression.models.fit import Fit, require_regression
from regression.models.fitting import refit
from regression.numerics.arrays import Array

# Mending an earlier fault often mends the later ones.
ROOTS_FIRST = (
    *("leverage", "outliers", "linearity", "events", "binned_residuals"),
    *("collinearity", "independence", "variance", "normality"),
)
FEWEST_SPARE_ROWS, FEWEST_SPARE_ROWS_FOR_OUTLIERS = 6, 3
LEAST_ROOM = 1e-6  # With a leverage nearer to 1, a row's residual is mostly rounding.
FUNNEL_REACH, TAIL_REACH = 2, 4  # How many times the limit for outliers each may reach.
ROWS_TO_SHOW_FUNNEL = 100

Checks = dict[str, Check]


def diagnose(fit: Fit) -> Checks:
    """A check for each worry, with a `verdict` of "ok", "caution" or "problem"."""
    require_regression(fit)
    if unknown := set(fit.family.checks) - set(ROOTS_FIRST):
        raise NotImplementedError(f"There is no check called {listing(sorted(unknown))}.")
    checks: Checks = {"collinearity": check_collinearity(fit)}
    if "events" in fit.family.checks:
        checks["events"] = check_events(fit)
    reason = _obstacle(fit, FEWEST_SPARE_ROWS_FOR_OUTLIERS)
    if not reason:
        checks["outliers"], checks["leverage"] = unusual_rows(fit)
        sample = sample_of(fit, wild_positions(checks))
        if not (reason := _obstacle(sample.fit, FEWEST_SPARE_ROWS)):
            checks |= _patterns(sample)
            checks |= _blamed_on_shape(sample, checks)
            checks |= _among_wide_misses(fit, checks)
    unchecked = Unchecked(verdict="ok" if reason == "exact fit" else "caution", reason=reason or "too few rows")
    return {name: checks.get(name, unchecked) for name in fit.family.checks}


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
    return "exact fit" if fit.is_exact else None


def _patterns(sample: Sample) -> Checks:
    linearity, mended = check_linearity(sample)
    checks: Checks = {"linearity": linearity}
    wanted = sample.fit.family.checks
    if "binned_residuals" in wanted:
        binned = check_binned_residuals(sample)
        if binned.verdict != "ok" and linearity.verdict == "problem":
            binned = replace(binned, verdict="caution", cause="linearity")
        checks["binned_residuals"] = binned
    if any(name in wanted for name in ("variance", "normality", "independence")):
        checks |= {name: check for name, check in _in_misses(sample, linearity, mended).items() if name in wanted}
    return checks


def _in_misses(sample: Sample, linearity: Linearity, mended: Array) -> Checks:
    """`mended` are the residuals once what the shape lacks is allowed for."""
    residuals, room = sample.residuals, 1 - sample.fit.leverage
    judged = room > LEAST_ROOM

    def check(residuals: Array) -> Checks:
        standardised = residuals[judged] / np.sqrt(room[judged])
        variance, evened = check_variance(sample, standardised, judged)
        normality: Check = check_normality(standardised)
        if evened is not standardised and normality.verdict != "ok":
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
    return checks


def _blamed(check: Check, mended: Check, cause: str) -> Check:
    """A fault that shrinks once another is mended is at most a caution."""
    is_lessened = SEVERITY[mended.verdict] < SEVERITY[check.verdict]
    return replace(check, verdict="caution", cause=cause) if is_lessened and not check.handled else check


def _blamed_on_shape(sample: Sample, checks: Checks) -> Checks:
    """The far end of a curve looks wild to a straight line, and so does the top of a response that multiplies."""
    wild = wild_positions(checks)
    for cause, spec in _reshaped(sample.fit.spec, checks) if len(wild) else ():
        with suppress(RegressionError):
            positions = np.union1d(sample.positions, wild)
            outliers, leverage = unusual_rows(refit(sample.whole, positions, **{**vars(spec), "baselines": ()}))
            if not np.isin(wild, positions[wild_positions({"outliers": outliers, "leverage": leverage})]).any():
                faulty = [name for name, c in checks.items() if isinstance(c, RowCheck) and c.verdict == "problem"]
                return {name: replace(checks[name], verdict="caution", cause=cause) for name in faulty}
    return {}


def _reshaped(spec: ModelSpec, checks: Checks) -> Iterator[tuple[str, ModelSpec]]:
    """Models that might mend a problem with the residuals' pattern, each with that worry."""
    linearity = checks["linearity"]
    if isinstance(linearity, Linearity) and linearity.verdict == "problem":
        missing = linearity.missing[0]
        yield "linearity", with_missing(spec, missing)
        if missing.kind == "curve":
            yield "linearity", edits.with_form(spec, replace(edits.forms(spec)[missing.columns[0]], transform="log"))
            yield "linearity", with_missing(spec, missing, 2)
    if spec.takes("transform") and not spec.response.transform:
        faulty = [n for n in ("linearity", "variance", "normality") if n in checks and checks[n].verdict == "problem"]
        yield from ((name, replace(spec, response=replace(spec.response, transform="log"))) for name in faulty[:1])


def _among_wide_misses(fit: Fit, checks: Checks) -> Checks:
    """A row not far past the limit may only be the end of a funnel, or of a long tail."""
    outliers, variance, normality = (checks.get(name) for name in ("outliers", "variance", "normality"))
    if not (isinstance(outliers, Outliers) and isinstance(variance, Variance) and isinstance(normality, Normality)):
        return {}
    excess = outliers.distance / outlier_limit(fit) if outliers.verdict == "problem" else np.inf
    is_uneven = variance.verdict != "ok" or variance.handled
    # Robust errors declare an uneven spread, which few rows may be unable to show.
    declared = FUNNEL_REACH if fit.design.n < ROWS_TO_SHOW_FUNNEL else FUNNEL_REACH**0.5
    is_within_funnel = is_uneven and excess < min(variance.ratio**0.5, FUNNEL_REACH)
    if is_within_funnel or (fit.spec.is_robust and excess < declared):
        return {"outliers": replace(outliers, verdict="caution", cause="variance" if is_uneven else None)}
    if excess < TAIL_REACH and normality.p_value < 0.05 and normality.kurtosis > 0.5 and not normality.cause:
        return {"normality": replace(normality, verdict="problem")}
    return {}
