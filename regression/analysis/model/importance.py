"""What matters most: the fit lost when each predictor is removed with all its terms."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from regression.analysis.model.typical import thin_levels
from regression.design.coding import CodedTerm
from regression.design.slopes import slope_matrix
from regression.design.spec import keys_of
from regression.models.fit import Fit
from regression.numerics.arrays import scattered

MOST_LEVELS_WEIGHED = 30
MOST_ROWS = 5_000


def importance(fit: Fit) -> pd.DataFrame:
    """A row for each predictor, most important first.

    fit_lost is the drop in the family's R². standardised is the average slope for one standard deviation of
    a numeric predictor: in standard deviations of the response, or on the scale of the link.
    """
    names = list(fit.spec.inputs)
    columns = {"fit_lost": [_fit_lost(fit, n) for n in names], "standardised": [_standardised(fit, n) for n in names]}
    return pd.DataFrame(columns, index=names).sort_values("fit_lost", ascending=False, kind="stable")


def by_evidence(fit: Fit) -> list[str]:
    """The one that the user cares about, then the clearest: an order close to `importance`'s, with no refitting."""
    if len(fit.spec.inputs) < 2:
        return list(fit.spec.inputs)
    evidence = dict.fromkeys(fit.spec.inputs, 0.0)
    # A penalised term's coefficients mean nothing singly, but it is only as large as the data support.
    sizes = _spreads(fit) if fit.is_penalised else _clearness(fit)
    for term, size in zip(fit.design.terms, sizes, strict=True):
        for name in evidence.keys() & keys_of(term.factors):
            evidence[name] += size
    return sorted(evidence, key=lambda name: (name != fit.spec.focus, -evidence[name]))


def _spreads(fit: Fit) -> Iterator[float]:
    """The variance of each term's part in the linear predictor."""
    matrix = fit.design.matrix.subset(scattered(fit.design.n, MOST_ROWS))
    for term in fit.design.terms:
        own = matrix.only_columns(np.isin(np.arange(matrix.p), term.columns))
        yield float(np.var(fit.linear_change(own) / (fit.linear_unit or 1.0))) if own.blocks else 0.0


def _clearness(fit: Fit) -> Iterator[float]:
    with np.errstate(invalid="ignore"):
        squares = np.nan_to_num(fit.every_coefficient.statistic.to_numpy() ** 2)
    for term in fit.design.terms:
        has_thin_levels = _has_thin_levels(fit, term)
        yield _among_common_levels(fit, term) if has_thin_levels else squares[term.columns].sum() - fit.df_of(term)


def _has_thin_levels(fit: Fit, term: CodedTerm) -> bool:
    is_dummies = len(term.factors) == 1 and bool(term.chosen) and not term.is_penalised
    return is_dummies and bool(thin_levels(fit.design.levels[term.factors[0].key]))


def _among_common_levels(fit: Fit, term: CodedTerm) -> float:
    """Each against the commonest. Against a baseline of one odd row, every level would seem to matter."""
    key = term.factors[0].key
    levels, columns = fit.design.levels[key], dict(zip(term.chosen[key], term.columns, strict=True))
    thin, ranked = thin_levels(levels), np.argsort(-levels.counts, kind="stable")[:MOST_LEVELS_WEIGHED]
    common = [level for level in ranked.tolist() if levels.names[level] not in thin]
    rows = np.zeros((len(common), fit.design.matrix.p))
    for place, level in enumerate(common):
        if level in columns:
            rows[place, columns[level]] = 1
    differences = rows[1:] - rows[0]
    return float((fit.infer(fit.linear_change(differences), differences).statistic ** 2 - 1).sum())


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
