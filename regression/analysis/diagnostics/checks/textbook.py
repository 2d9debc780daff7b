"""The classical tests of a linear model's residuals, on every row. No verdict rests on them alone."""

from dataclasses import replace

import numpy as np
import pandas as pd

from regression.analysis.diagnostics.checks.normality import shape
from regression.models.fit import Fit
from regression.models.inference import joint_p_value
from regression.numerics.arrays import Array
from regression.numerics.least_squares import least_squares
from regression.numerics.matrix import TermBlock, Variable

LEAST_VARIANCE = 1e-20  # Of the squared residuals: below it they are all equal, but for rounding.


def textbook_tests(fit: Fit) -> pd.DataFrame:
    """A row for each test: statistic, df and p_value. Empty for an exact fit, or where errors need not be normal."""
    residuals, rows = fit.pearson_residuals, {}
    if "normality" in fit.family.checks and np.ptp(residuals):
        n, total, (skewness, kurtosis) = len(residuals), residuals @ residuals, shape(residuals)
        jarque_bera = n / 6 * (skewness**2 + kurtosis**2 / 4)
        rows = {
            "Breusch-Pagan": _breusch_pagan(fit, residuals),
            "Durbin-Watson": (np.sum(np.diff(residuals) ** 2) / total, np.nan, np.nan),
            "Lag-1 autocorrelation": (residuals[1:] @ residuals[:-1] / total, np.nan, np.nan),
            "Jarque-Bera": (jarque_bera, 2, joint_p_value(jarque_bera, 2, np.inf)),
        }
    return pd.DataFrame(list(rows.values()), index=list(rows), columns=["statistic", "df", "p_value"], dtype=float)


def _breusch_pagan(fit: Fit, residuals: Array) -> tuple[float, float, float]:
    """Koenker's form: n R² from regressing the squared residuals on the model's columns and a constant."""
    matrix = fit.design.matrix
    if not fit.has_constant:
        matrix = replace(matrix, blocks=(*matrix.blocks, TermBlock((), (), np.array(matrix.p))), p=matrix.p + 1)
    solved = least_squares(matrix, Variable(matrix.on_input_rows(residuals**2)))
    is_even = solved.centred_tss <= LEAST_VARIANCE * len(residuals)
    statistic = 0.0 if is_even else max(len(residuals) * (1 - solved.rss / solved.centred_tss), 0.0)
    return statistic, solved.span.rank - 1, joint_p_value(statistic, solved.span.rank - 1, np.inf)
