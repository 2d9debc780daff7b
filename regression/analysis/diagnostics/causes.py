"""One fault, one name: rows that look wild may only be the end of a curve, a funnel or a long tail."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

import numpy as np

from regression.analysis.diagnostics.checks import leverage, outliers
from regression.analysis.diagnostics.checks.check import Check, names_wild_rows, wild_positions
from regression.analysis.diagnostics.checks.linearity import Linearity
from regression.analysis.diagnostics.checks.normality import Normality
from regression.analysis.diagnostics.checks.sample import Sample
from regression.analysis.diagnostics.checks.unusual import Outliers, outlier_limit
from regression.analysis.diagnostics.checks.variance import Variance
from regression.analysis.diagnostics.evidence import Evidence
from regression.analysis.diagnostics.scales import may_rescale_response
from regression.design import edit
from regression.design.spec import ModelSpec
from regression.messages import RegressionError
from regression.models.fit import Fit
from regression.models.fitting import refit
from regression.numerics.arrays import Array

FUNNEL_REACH, TAIL_REACH = 2, 4  # How many times the limit for outliers each may reach.
ROWS_TO_SHOW_FUNNEL = 100
LONG_TAIL_P, LONG_TAIL_KURTOSIS = 0.05, 0.5
MENDED_BY_A_LOG = ("linearity", "variance", "normality")


def named_once(sample: Sample, checks: Mapping[str, Check]) -> dict[str, Check]:
    checks = {**checks, **_blamed_on_shape(sample, checks)}
    return checks | _among_wide_misses(sample.whole, checks)


def _blamed_on_shape(sample: Sample, checks: Mapping[str, Check]) -> dict[str, Check]:
    """The far end of a curve looks wild to a straight line, and so does the top of a response that multiplies."""
    wild = wild_positions(checks)
    if not len(wild):
        return {}
    for cause, spec in _reshaped(sample, checks):
        if _tames(spec, sample, wild):
            faulty = {name: check for name, check in checks.items() if names_wild_rows(check)}
            return {name: replace(check, verdict="caution", cause=cause) for name, check in faulty.items()}
    return {}


def _reshaped(sample: Sample, checks: Mapping[str, Check]) -> Iterator[tuple[str, ModelSpec]]:
    """Models that might mend a problem with the residuals' pattern, each with that worry."""
    spec, linearity = sample.fit.spec, checks.get("linearity")
    if isinstance(linearity, Linearity) and linearity.verdict == "problem":
        missing = linearity.missing[0]
        addition = missing.addition(spec)
        yield "linearity", addition.spec if addition else spec
        if missing.kind == "curve":
            yield "linearity", _logged(sample, missing.columns[0])
            yield "linearity", edit.add_powers(spec, missing.columns[0], 2).spec
    faulty = [name for name in MENDED_BY_A_LOG if name in checks and checks[name].verdict == "problem"]
    if faulty and may_rescale_response(spec):
        yield faulty[0], _logged(sample, spec.response.column)


def _logged(sample: Sample, name: str) -> ModelSpec:
    """The wild rows must have a log too."""
    return edit.take_log(sample.fit.spec, sample.whole.design.frame(None, [name])[name]).spec


def _tames(spec: ModelSpec, sample: Sample, wild: Array) -> bool:
    """Whether none of these rows is wild under this model."""
    positions = np.union1d(sample.positions, wild)
    try:
        evidence = Evidence(refit(sample.whole, positions, **{**vars(spec), "baselines": ()}))
        after = {"outliers": outliers.check_outliers(evidence), "leverage": leverage.check_leverage(evidence)}
    except RegressionError:
        return False
    return not np.isin(wild, positions[wild_positions(after)]).any()


def _among_wide_misses(fit: Fit, checks: Mapping[str, Check]) -> dict[str, Check]:
    """A row not far past the limit may only be the end of a funnel, or of a long tail."""
    rows, variance, normality = (checks.get(name) for name in ("outliers", "variance", "normality"))
    if not (isinstance(rows, Outliers) and isinstance(variance, Variance) and isinstance(normality, Normality)):
        return {}
    if rows.verdict != "problem":
        return {}
    excess = rows.distance / outlier_limit(fit)
    is_uneven = variance.verdict != "ok" or variance.handled
    is_within_funnel = is_uneven and excess < min(variance.ratio**0.5, FUNNEL_REACH)
    # Robust errors declare an uneven spread, which few rows may be unable to show.
    declared_reach = FUNNEL_REACH if fit.design.n < ROWS_TO_SHOW_FUNNEL else FUNNEL_REACH**0.5
    if is_within_funnel or (fit.spec.is_robust and excess < declared_reach):
        return {"outliers": replace(rows, verdict="caution", cause="variance" if is_uneven else None)}
    has_long_tail = normality.p_value < LONG_TAIL_P and normality.kurtosis > LONG_TAIL_KURTOSIS
    if excess < TAIL_REACH and has_long_tail and not normality.cause:
        return {"normality": replace(normality, verdict="problem")}
    return {}
