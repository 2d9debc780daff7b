"""Does each conclusion survive other errors, groups, drift, and the loss of the rows that bear on it most?"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from regression.analysis.diagnostics.checks.check import wild_positions
from regression.analysis.diagnostics.checks.independence import Independence
from regression.analysis.diagnostics.dependence import find_dependence
from regression.analysis.diagnostics.diagnosis import Checks
from regression.analysis.model.effects import marginal_effects
from regression.design import edit
from regression.design.spec import ModelSpec
from regression.messages import RegressionError
from regression.models.fit import Fit
from regression.models.fitting import fit_model, refit
from regression.numerics.arrays import Array

ROWS_PER_DROPPED, MOST_DROPPED = 100, 10


@dataclass(frozen=True, eq=False)
class Sensitivity:
    """The frames have the columns of fit.coefficients and the same rows. NaN where a refit gives no number."""

    fitted: pd.DataFrame
    robust: pd.DataFrame
    trimmed: pd.DataFrame
    related: dict[
        str, tuple[str | None, pd.DataFrame]
    ]  # Under "groups" and "time", if found: the column, and the effects.
    dropped: Array  # Positions among the rows used.
    changes: pd.DataFrame  # A column for each of the ways above: "sign", "lost", "gained", "unknown" or "".


def sensitivity(fit: Fit, checks: Checks) -> Sensitivity:
    """Robust errors are HC3, unless the model already has its own."""
    fitted, dropped = _effects(fit), most_influential(fit, checks)
    robust = fitted if fit.spec.is_robust else _refitted(fit, fitted, None, errors="HC3")
    trimmed = _refitted(fit, fitted, np.delete(np.arange(fit.design.n), dropped))
    related = {
        way: (column, _refitted(fit, fitted, None, errors=spec.errors, cluster=spec.cluster, time=spec.time))
        for way, column, spec in _ways_to_relate(fit, checks)
    }
    others = {"robust": robust, "trimmed": trimmed} | {way: effects for way, (_, effects) in related.items()}
    changes = {name: _changes(fitted, other, 1 - fit.spec.level) for name, other in others.items()}
    return Sensitivity(fitted, robust, trimmed, related, dropped, pd.DataFrame(changes, index=fitted.index))


def _ways_to_relate(fit: Fit, checks: Checks) -> Iterator[tuple[str, str | None, ModelSpec]]:
    """Errors for the groups and the drift that were found, even those that are only a caution."""
    found, check = find_dependence(fit), checks.get("independence")
    columns: dict[str, str | None] = {way: column for way, column in vars(found).items() if column is not None}
    if isinstance(check, Independence) and check.verdict != "ok" and check.pattern in ("groups", "order"):
        columns.setdefault("groups" if check.pattern == "groups" else "time", check.column)
    if (groups := columns.get("groups")) is not None:
        yield "groups", groups, edit.allow_for_groups(fit.spec, groups).spec
    if "time" in columns:
        yield "time", columns["time"], edit.allow_for_order(fit.spec, columns["time"]).spec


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
    labels = [
        label for t in terms for label in ([t.label] if t.is_one_row else (fit.design.labels[j] for j in t.columns))
    ]
    effects = marginal_effects(fit)
    # A shrunk category has many levels, and no conclusion rests on any one of them.
    effects = (
        effects[~effects.index.str.startswith(tuple(f"{key}[" for key in fit.design.shrunk))]
        if fit.design.shrunk
        else effects
    )
    table = pd.concat([effects, fit.coefficients[fit.coefficients.index.isin(labels)]])
    return table[~table.index.duplicated()]


def _refitted(fit: Fit, like: pd.DataFrame, positions: Array | None, **changes: Any) -> pd.DataFrame:
    try:
        if positions is None:  # The column for the errors may be one that the model does not read.
            spec = replace(fit.spec, **changes)
            return _effects(fit_model(spec, fit.design.frame(None, spec.columns))).reindex(like.index)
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
