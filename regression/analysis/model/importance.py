"""What matters most: the fit lost when each predictor is removed with all its terms."""

import numpy as np
import pandas as pd

from regression.design.slopes import slope_matrix
from regression.design.spec import keys_of
from regression.models.fit import Fit


def importance(fit: Fit) -> pd.DataFrame:
    """A row for each predictor, most important first.

    fit_lost is the drop in the family's R². standardised is the average slope for one standard deviation of
    a numeric predictor: in standard deviations of the response, or on the scale of the link.
    """
    names = list(fit.spec.inputs)
    columns = {"fit_lost": [_fit_lost(fit, n) for n in names], "standardised": [_standardised(fit, n) for n in names]}
    return pd.DataFrame(columns, index=names).sort_values("fit_lost", ascending=False, kind="stable")


def by_evidence(fit: Fit) -> list[str]:
    """The predictors, clearest first: an order close to that of `importance`, with no refitting."""
    if len(fit.spec.inputs) < 2:
        return list(fit.spec.inputs)
    with np.errstate(invalid="ignore"):
        squares = np.nan_to_num(fit.every_coefficient.statistic.to_numpy() ** 2)
    evidence = dict.fromkeys(fit.spec.inputs, 0.0)
    for term in fit.design.terms:
        for name in evidence.keys() & keys_of(term.factors):
            evidence[name] += squares[term.columns].sum() - fit.df_of(term)
    return sorted(evidence, key=lambda name: -evidence[name])


def _fit_lost(fit: Fit, column: str) -> float:
    return fit.fit_lost_without([term for term in fit.design.terms if column in keys_of(term.factors)])


def _standardised(fit: Fit, column: str) -> float:
    design = fit.design
    if column in design.levels:
        return np.nan
    with np.errstate(all="ignore"):
        slope = fit.linear_change(slope_matrix(design, design.matrix, column)).mean()
        spread = design.numbers[column][design.rows].std(ddof=1, dtype=np.float64)
        standardised = slope * spread / (design.y.std(ddof=1) if fit.family.is_linear else 1.0)
    return float(standardised) if slope and np.isfinite(standardised) else np.nan
