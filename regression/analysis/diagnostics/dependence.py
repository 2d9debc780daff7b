"""How a fit's rows are related, for whatever must keep related rows together."""

from dataclasses import dataclass

from regression.analysis.diagnostics.checks.independence import relations_of
from regression.analysis.diagnostics.checks.linearity import relations_as_fitted, shape_of
from regression.analysis.diagnostics.diagnosis import FEWEST_SPARE_ROWS_FOR_PATTERNS
from regression.analysis.diagnostics.evidence import Evidence
from regression.models.fit import Fit


@dataclass(frozen=True)
class Dependence:
    groups: str | None = None  # The column by which rows miss alike. It may be a predictor.
    time: str | None = None  # The date or day number along which the misses drift.


def find_dependence(fit: Fit) -> Dependence:
    """Whether or not the fit's errors allow for it."""
    if fit.is_exact or fit.df_residual < FEWEST_SPARE_ROWS_FOR_PATTERNS:
        return Dependence()
    evidence = Evidence(fit)
    grouping = relations_of(evidence).grouping
    return Dependence(grouping.column.name if grouping and grouping.verdict == "problem" else None, _time(evidence))


def _time(evidence: Evidence) -> str | None:
    """A trend, a season or a curve in time counts too. A curve in a dose that is evenly spaced does not."""
    left, as_fitted = relations_of(evidence).drift, relations_as_fitted(evidence).drift
    if left.clock and left.verdict == "problem":
        return left.clock.name
    if as_fitted.clock and as_fitted.verdict == "problem" and as_fitted.clock.tells_time:
        return as_fitted.clock.name
    missing = shape_of(evidence).check.missing
    return next((own.columns[0] for own in missing if own.kind in ("season", "trend")), None)
