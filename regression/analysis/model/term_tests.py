"""Type II tests: each term after all the others that do not contain it."""

import numpy as np
import pandas as pd

from regression.design.coding import CodedTerm
from regression.models.fit import Fit, require_regression
from regression.models.hypotheses import joint_test, live_terms
from regression.models.inference import joint_p_value
from regression.models.likelihood import LikelihoodFit


def anova(fit: Fit) -> pd.DataFrame:
    """A row for each term: df, statistic, p_value and sum_of_squares.

    The statistic is F, or chi-squared where tests are z. The sum of squares is NaN unless F is a ratio of mean squares.
    """
    require_regression(fit)
    terms, rows = [term for term in fit.design.terms if term.factors], []
    live = live_terms(fit, terms)
    variance = residual_sum_of_squares(fit) / fit.df_residual
    for term in terms:
        wider = [other for other in live if other.contains(term)]
        df: float
        if term in live and isinstance(fit, LikelihoodFit) and not fit.uses_wald_tests:
            df, chi_squared = _likelihood_ratio(fit, term, [other for other in live if other not in wider])
            p_value = joint_p_value(chi_squared, df, np.inf)
        else:
            df, chi_squared, p_value = joint_test(fit, [term], wider)
        rows.append(
            (
                df,
                chi_squared if np.isinf(fit.uncertainty.df) else chi_squared / (df or 1),
                p_value,
                chi_squared * variance,
            )
        )
    return pd.DataFrame(
        rows, index=[term.label for term in terms], columns=["df", "statistic", "p_value", "sum_of_squares"]
    )


def residual_sum_of_squares(fit: Fit) -> float:
    """NaN where the tests do not rest on it."""
    return float(vars(fit.statistics)["rss"]) if fit.family.is_linear and not fit.uses_wald_tests else np.nan


def _likelihood_ratio(fit: LikelihoodFit, term: CodedTerm, terms: list[CodedTerm]) -> tuple[int, float]:
    rank, with_term = fit.rank_and_deviance(terms)
    lower_rank, without = fit.rank_and_deviance([other for other in terms if other is not term])
    return rank - lower_rank, max(without - with_term, 0.0) if rank > lower_rank else np.nan
