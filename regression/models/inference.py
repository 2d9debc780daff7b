"""From estimates and their uncertainty to tests and intervals, the same for every model and kind of errors."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from scipy import special

from regression.models.few_groups import GroupLeverage
from regression.models.penalised import Pull
from regression.numerics.arrays import Array
from regression.numerics.wide import Wide

COLUMNS = pd.Index(["estimate", "std_error", "statistic", "p_value", "conf_low", "conf_high"])
BLIND_SHARE = 1e-5  # Any less along a blind direction is rounding.


@dataclass(frozen=True)
class Uncertainty:
    """The covariance of the fitted coefficients, as root root'."""

    root: Array  # (p, k)
    df: float  # Of the t distribution; infinite for z tests.
    blind: Array | None = None  # (p, b): directions in which the chosen errors cannot be estimated
    blind_reason: str = ""
    precise_root: Wide | None = None
    pull: Pull | None = None
    groups: GroupLeverage | None = None  # Under CR2, it gives each estimate its own df in place of `df`.

    def under(self, pull: Pull | None, is_sandwich: bool) -> "Uncertainty":
        """With any penalty. A sandwich has the sampling error alone, so it gains the bias."""
        if pull is None:
            return self
        root = np.hstack([self.root, pull.bias(np.flatnonzero(pull.ridge))]) if is_sandwich else self.root
        return replace(self, root=root, precise_root=None, pull=pull)

    def is_blind(self, blind_lengths: Array, plain_lengths: Array) -> Array:
        """Whether estimates lean on a blind direction, given their lengths along `blind` and along the span's root."""
        return blind_lengths > BLIND_SHARE * plain_lengths


def critical_value(level: float, df: float) -> float:
    return float(critical_values(level, df))


def critical_values(level: float, df: Array | float) -> Array:
    return np.asarray(-special.stdtrit(df, (1 - level) / 2))


def inference_table(
    estimates: Array, errors: Array, df: Array | float, level: float, index: list[str] | None = None
) -> pd.DataFrame:
    """An error of zero, as in an exact fit, leaves no test."""
    statistics = estimates / np.where(errors > 0, errors, np.nan)
    margins = critical_values(level, df) * errors
    columns = estimates, errors, statistics, 2 * special.stdtr(df, -np.abs(statistics))
    values = np.array([*columns, estimates - margins, estimates + margins])
    return pd.DataFrame(values.T, index=index, columns=COLUMNS, copy=False)


def as_ratios(table: pd.DataFrame) -> pd.DataFrame:
    """The estimate and interval of an inference table on a log scale, as multiples."""
    with np.errstate(over="ignore"):
        return pd.DataFrame(np.exp(table[["estimate", "conf_low", "conf_high"]]))


def joint_p_value(chi_squared: float, df: float, df_residual: float) -> float:
    """The tail of F = chi_squared / df, or of chi_squared itself when df_residual is infinite."""
    if not df:
        return np.nan
    if np.isinf(df_residual):
        return float(special.chdtrc(df, chi_squared))
    return float(special.fdtrc(df, df_residual, chi_squared / df))
