"""What matters most: the fit lost when each predictor is removed with all its terms."""

from dataclasses import replace

import numpy as np
import pandas as pd

from regression.analysis.model.effects import slope_matrix
from regression.analysis.model.term_tests import joint_test, rank_and_likelihood
from regression.design.coding import CodedTerm
from regression.design.spec import columns_of
from regression.models.fit import Fit
from regression.models.inference import Uncertainty
from regression.models.logit import LogitFit
from regression.models.ols import OlsFit


def importance(fit: Fit) -> pd.DataFrame:
    """A row for each predictor, most important first.

    fit_lost is the drop in R² (McFadden's for logit). standardised is the average slope for one standard deviation of
    a numeric predictor: in standard deviations of the response, or in log odds.
    """
    names = list(fit.spec.predictors)
    columns = {"fit_lost": [_fit_lost(fit, n) for n in names], "standardised": [_standardised(fit, n) for n in names]}
    return pd.DataFrame(columns, index=names).sort_values("fit_lost", ascending=False, kind="stable")


def by_evidence(fit: Fit) -> list[str]:
    """The predictors, clearest first: an order close to that of `importance`, with no refitting."""
    if len(fit.spec.predictors) < 2:
        return list(fit.spec.predictors)
    with np.errstate(invalid="ignore"):
        squares = np.nan_to_num(fit.coefficients.statistic.to_numpy() ** 2)
    evidence = dict.fromkeys(fit.spec.predictors, 0.0)
    for term in fit.design.terms:
        for name in columns_of(term.factors):
            evidence[name] += squares[term.columns].sum() - len(term.columns)
    return sorted(evidence, key=lambda name: -evidence[name])


def _fit_lost(fit: Fit, column: str) -> float:
    own: list[CodedTerm] = [term for term in fit.design.terms if column in columns_of(term.factors)]
    if isinstance(fit, LogitFit):
        without = rank_and_likelihood(fit, [term for term in fit.design.terms if term.factors and term not in own])[1]
        return max(2 * (fit.log_likelihood - without), 0.0) / fit.statistics.null_deviance
    assert isinstance(fit, OlsFit)
    # With errors of this size, Wald's statistic is the extra residual sum of squares over TSS.
    plain = replace(fit, uncertainty=Uncertainty(fit.span.root * fit.total_root, fit.df_residual))
    df, share, _ = joint_test(plain, own)
    return share if df else 0.0


def _standardised(fit: Fit, column: str) -> float:
    design = fit.design
    if column in design.levels:
        return np.nan
    with np.errstate(all="ignore"):
        slope = slope_matrix(design, design.matrix, column).times(fit.solution.high).mean()
        spread = design.numbers[column][design.rows].std(ddof=1, dtype=np.float64)
        standardised = slope * spread / (design.y.std(ddof=1) if isinstance(fit, OlsFit) else 1.0)
    return float(standardised) if slope and np.isfinite(standardised) else np.nan
