"""Every check, under the name that families know it by.

Words and plots lie in a higher layer, so an entry only names their module, and present/ loads it.
"""

from dataclasses import dataclass
from typing import Any

from regression.analysis.diagnostics.checks import (
    binned_residuals,
    collinearity,
    events,
    independence,
    leverage,
    linearity,
    normality,
    outliers,
    variance,
)
from regression.analysis.diagnostics.rule import Rule


@dataclass(frozen=True)
class Entry:
    rule: Rule[Any]
    view_module: str  # Holds VIEW.


_VIEWS = "regression.present.diagnostics.checks"
CHECKS = {
    "binned_residuals": Entry(binned_residuals.RULE, f"{_VIEWS}.binned_residuals"),
    "collinearity": Entry(collinearity.RULE, f"{_VIEWS}.collinearity"),
    "events": Entry(events.RULE, f"{_VIEWS}.events"),
    "independence": Entry(independence.RULE, f"{_VIEWS}.independence"),
    "leverage": Entry(leverage.RULE, f"{_VIEWS}.leverage"),
    "linearity": Entry(linearity.RULE, f"{_VIEWS}.linearity"),
    "normality": Entry(normality.RULE, f"{_VIEWS}.normality"),
    "outliers": Entry(outliers.RULE, f"{_VIEWS}.outliers"),
    "variance": Entry(variance.RULE, f"{_VIEWS}.variance"),
}


def entry_of(worry: str) -> Entry:
    if worry not in CHECKS:
        raise NotImplementedError(f"There is no check called {worry}.")
    return CHECKS[worry]
