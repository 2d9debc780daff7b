"""Does each conclusion survive other errors, and the loss of the rows that bear on it most?"""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from regression.analysis.diagnostics.checks.check import wild_positions
from regression.analysis.diagnostics.diagnosis import Checks
from regression.analysis.model.effects import marginal_effects
from regression.messages import RegressionError
from regression.models.fit import Fit
from regression.models.fitting import refit
from regression.numerics.arrays import Array

ROWS_PER_DROPPED, MOST_DROPPED = 100, 10


@dataclass(frozen=True, eq=False)
class Sensitivity:
    """The frames have the columns of fit.coefficients and the same rows. NaN where a refit gives no number."""

    fitted: pd.DataFrame
    robust: pd.DataFrame
    trimmed: pd.DataFrame
    dropped: Array  # Positions among the rows used.
    changes: pd.DataFrame  # Columns robust and trimmed: "sign", "lost", "gained", "unknown" or "".


def sensitivity(fit: Fit, checks: Checks) -> Sensitivity:
    """Robust errors are HC3, unless the model already has its own."""
    fitted, dropped = _effects(fit), most_influential(fit, checks)
    robust = fitted if fit.spec.is_robust else _refitted(fit, fitted, None, errors="HC3")
    trimmed = _refitted(fit, fitted, np.delete(np.arange(fit.design.n), dropped))
    others = {"robust": robust, "trimmed": trimmed}
    changes = {name: _changes(fitted, other, 1 - fit.spec.level) for name, other in others.items()}
    return Sensitivity(fitted, robust, trimmed, dropped, pd.DataFrame(changes, index=fitted.index))


def most_influential(fit: Fit, checks: Checks) -> Array:
    """The rows that are a problem, and those with the largest Cook's distances. No level loses all its rows."""
    design = fit.design
    cooks = np.nan_to_num(fit.observations.cooks_distance.to_numpy()[design.rows])
    count = int(np.clip(design.n // ROWS_PER_DROPPED, 1, MOST_DROPPED))
    chosen = np.union1d(np.argpartition(-cooks, count)[:count], wild_positions(checks))
    for name, levels in design.levels.items():
        codes = design.codes(name)[chosen]
        chosen = chosen[np.bincount(codes)[codes] < levels.counts[codes]]
    return chosen


def _effects(fit: Fit) -> pd.DataFrame:
    """Average effects, then the coefficients of powers and interactions, which averaging would hide."""
    terms = [t for t in fit.design.terms if len(t.factors) > 1 or any(factor.is_power for factor in t.factors)]
    table = pd.concat([marginal_effects(fit), fit.coefficients.iloc[[j for term in terms for j in term.columns]]])
    return table[~table.index.duplicated()]


def _refitted(fit: Fit, like: pd.DataFrame, positions: Array | None, **changes: Any) -> pd.DataFrame:
    try:
        return _effects(refit(fit, positions, **changes)).reindex(like.index)
    except RegressionError:
        return like * np.nan


def _changes(fitted: pd.DataFrame, other: pd.DataFrame, alpha: float) -> Array:
    """An effect with no evidence either way has no sign to lose."""
    was_clear, is_clear = fitted.p_value < alpha, other.p_value < alpha
    conditions = {
        "sign": (np.sign(fitted.estimate) == -np.sign(other.estimate)) & (was_clear | is_clear),
        "unknown": other.p_value.isna() & fitted.p_value.notna(),
        "lost": was_clear & ~is_clear,
        "gained": is_clear & ~was_clear,
    }
    return np.select(list(conditions.values()), list(conditions), "")
