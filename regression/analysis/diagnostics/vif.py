"""Generalised variance inflation factors, for the terms as they are written."""

import numpy as np
import pandas as pd

from regression.models.fit import Fit, require_regression
from regression.models.fitting import refit
from regression.numerics.arrays import Array, row_lengths


def vif(fit: Fit) -> pd.DataFrame:
    """A row for each term: df, and Fox and Monette's generalised VIF. A redundant term has NaN.

    Penalised columns are left out, so a curve counts as its straight line and a shrunk category has NaN.
    """
    require_regression(fit)
    if not fit.spec.intercept and fit.has_constant:
        fit = refit(fit, intercept=True)  # The same model, in which the constant is not charged to a category.
    terms, kept = [term for term in fit.design.terms if term.factors], fit.estimated
    # With V = L L' the coefficients' covariance, a term's GVIF is det(V_jj) det(inverse(V)_jj).
    factor = fit.unscaled_root()
    factor /= row_lengths(factor)[:, None]
    inverse = np.linalg.inv(factor).T
    if fit.is_penalised:
        inverse, kept = inverse[~fit.penalised[kept]], kept & ~fit.penalised
        inverse = np.asarray(np.linalg.qr(inverse.T, mode="r")).T
        factor = np.linalg.inv(inverse).T
    if fit.spec.intercept:
        # Taking out the intercept's column centres the others.
        constant = inverse[0] / row_lengths(inverse[:1])
        inverse = inverse - np.outer(inverse @ constant, constant)
    places, rows = np.cumsum(kept) - 1, []
    for term in terms:
        own = places[[j for j in term.columns if kept[j]]]
        with np.errstate(over="ignore"):
            inflation = np.exp(_log_volume(factor[own]) + _log_volume(inverse[own])) if len(own) else np.nan
        rows.append((len(own), inflation))
    table = pd.DataFrame(rows, index=[term.label for term in terms], columns=["df", "vif"])
    return table.astype({"df": int, "vif": float})


def _log_volume(rows: Array) -> float:
    """log det(rows rows')."""
    return float(2 * np.log(np.abs(np.asarray(np.linalg.qr(rows.T, mode="r")).diagonal())).sum())
