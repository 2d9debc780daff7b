"""Fitting from a ModelSpec, whichever model it names."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from regression.design.design import build_design
from regression.design.spec import ModelSpec, Term
from regression.models.family import family_named
from regression.models.fit import Fit
from regression.numerics.arrays import Array


def fit_model(spec: ModelSpec, data: pd.DataFrame) -> Fit:
    return family_named(spec.model).fit(build_design(spec, data))


def refit(fit: Fit, positions: Array | None = None, **changes: Any) -> Fit:
    """The model with changes to its spec, on the rows that it used, or on these positions among them.

    The event stays the same. A baseline that those rows lack falls back to the default.
    """
    spec = _changed_spec(fit, positions, changes)
    return fit_model(spec, fit.design.frame(positions, spec.columns))


def refit_terms(fit: Fit, terms: Sequence[Term], positions: Array | None = None, **changes: Any) -> Fit:
    """The same with exactly these of its design's terms, so that an indicator of blanks is in only if it is named."""
    indicators = [term[0].column for term in terms if term[0].marks_blanks]
    spec = _changed_spec(fit, positions, {"terms": tuple(t for t in terms if not t[0].marks_blanks), **changes})
    data = fit.design.frame(positions, [*spec.columns, *indicators])
    return family_named(spec.model).fit(build_design(spec, data, indicators))


def _changed_spec(fit: Fit, positions: Array | None, changes: dict[str, Any]) -> ModelSpec:
    design, baselines = fit.design, []
    for column, level in (pair for pair in design.spec.baselines if pair[0] in design.levels):
        if positions is None or np.any(design.codes(column)[positions] == design.levels[column].baseline):
            baselines.append((column, level))
    event = design.event if design.spec.takes("event") else None
    return replace(design.spec, **{"baselines": tuple(baselines), "event": event, **changes})
