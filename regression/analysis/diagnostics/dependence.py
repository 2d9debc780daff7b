"""How a fit's rows are related, for whatever must keep related rows together."""

from dataclasses import dataclass

from regression.analysis.diagnostics.checks.columns import sampled_columns
from regression.analysis.diagnostics.checks.relations import find_relations
from regression.analysis.diagnostics.evidence import Evidence
from regression.models.fit import Fit

FEWEST_SPARE_ROWS = 6


@dataclass(frozen=True)
class Dependence:
    groups: str | None = None  # The column by which rows miss alike. It may be a predictor.
    time: str | None = None  # The date or day number along which the misses drift.


def find_dependence(fit: Fit) -> Dependence:
    """Whether or not the fit's errors allow for it."""
    if fit.is_exact or fit.df_residual < FEWEST_SPARE_ROWS:
        return Dependence()
    sample = Evidence(fit).sample
    found = find_relations(sample, sample.residuals, sampled_columns(sample))
    grouping, drift = found.grouping, found.drift
    return Dependence(
        groups=grouping.column.name if grouping and grouping.verdict == "problem" else None,
        time=drift.clock.name if drift.clock and drift.verdict == "problem" else None,
    )
