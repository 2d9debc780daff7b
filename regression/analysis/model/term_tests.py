"""Type II tests: each term after all the others that do not contain it."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from scipy.linalg import null_space

from regression.design.coding import CodedTerm
from regression.models.fit import Fit, require_regression
from regression.models.fitting import refit
from regression.models.hypotheses import wald_statistic
from regression.models.inference import joint_p_value
from regression.models.logit import LogitFit
from regression.numerics.arrays import Array


def anova(fit: Fit) -> pd.DataFrame:
    """A row for each term: df, statistic and p_value. The statistic is F, or chi-squared for a logistic model."""
    require_regression(fit)
    terms, rows = [term for term in fit.design.terms if term.factors], []
    live = _live(fit, terms)
    for term in terms:
        wider = [other for other in live if other.contains(term)]
        if term in live and isinstance(fit, LogitFit) and not fit.uses_wald_tests:
            df, chi_squared = _likelihood_ratio(fit, term, [other for other in live if other not in wider])
            p_value = joint_p_value(chi_squared, df, np.inf)
        else:
            df, chi_squared, p_value = joint_test(fit, [term], wider)
        rows.append((df, chi_squared if np.isinf(fit.uncertainty.df) else chi_squared / max(df, 1), p_value))
    return pd.DataFrame(rows, index=[term.label for term in terms], columns=["df", "statistic", "p_value"])


def joint_test(fit: Fit, terms: list[CodedTerm], wider: Sequence[CodedTerm] = ()) -> tuple[int, float, float]:
    """Wald's df, chi-squared and p-value for leaving out these terms, once the `wider` ones are out."""
    given, both = _constraints(fit, list(wider)), _constraints(fit, [*wider, *_live(fit, terms)])
    if len(given):
        # Of the joint constraints, keep those that add to the wider terms' own.
        lengths = np.where(fit.span.kept, fit.span.lengths, 1.0)
        both = np.vstack([given, _beyond(both / lengths, given / lengths) * lengths])
    df, chi_squared = len(both) - len(given), wald_statistic(fit, both, len(given))
    return df, chi_squared, joint_p_value(chi_squared, df, fit.uncertainty.df)


def rank_and_likelihood(fit: LogitFit, terms: list[CodedTerm]) -> tuple[int, float]:
    """Of the model with only these terms, on the same rows."""
    if not terms and not fit.spec.intercept:
        return 0, -fit.design.n * float(np.log(2))
    is_whole = len(terms) == sum(bool(term.factors) for term in fit.design.terms)
    smaller = fit if is_whole else refit(fit, terms=tuple(t.factors for t in terms), errors="classical", cluster=None)
    assert isinstance(smaller, LogitFit)
    return smaller.span.rank, smaller.log_likelihood


def _likelihood_ratio(fit: LogitFit, term: CodedTerm, terms: list[CodedTerm]) -> tuple[int, float]:
    rank, with_term = rank_and_likelihood(fit, terms)
    lower_rank, without = rank_and_likelihood(fit, [other for other in terms if other is not term])
    return rank - lower_rank, max(2 * (with_term - without), 0.0) if rank > lower_rank else np.nan


def _live(fit: Fit, terms: Sequence[CodedTerm]) -> list[CodedTerm]:
    """A wholly redundant term counts as absent, as it does in the coefficient table."""
    return [term for term in terms if fit.span.kept[term.columns].any()]


def _constraints(fit: Fit, terms: list[CodedTerm]) -> Array:
    """Independent rows that are all zero, times the fitted coefficients, when these terms can be left out."""
    span = fit.span
    own = np.array([j for term in terms for j in term.columns if span.kept[j]], dtype=int)
    if not len(own):
        return np.zeros((0, len(span.kept)))
    # Solving for the terms' own columns cancels the offsets that centring brought in.
    rows: Array = np.linalg.solve(fit.user_map[np.ix_(own, own)], fit.user_map[own])
    if span.kept.all():
        return rows
    # A redundant column of a term that stays can stand in for one that leaves, as states do for their region.
    staying = [j for term in _live(fit, fit.design.terms) if term not in terms for j in term.columns]
    stand_ins = span.null[:, np.isin(np.flatnonzero(~span.kept), staying)]
    overlap = rows @ stand_ins
    if not overlap.any():
        return rows
    sizes = span.lengths @ np.abs(stand_ins)
    scaled = overlap * span.lengths[own, None] / np.where(sizes > 0, sizes, 1.0)
    free = null_space(np.where(np.abs(scaled) > 1e-9, scaled, 0.0).T, rcond=1e-9)
    return np.asarray((free.T * span.lengths[own]) @ rows)


def _beyond(rows: Array, within: Array) -> Array:
    """Rows that, with `within`, span what `rows` span."""
    rows, within = (part / np.linalg.norm(part, axis=1, keepdims=True) for part in (rows, within))
    return np.asarray(np.linalg.svd(rows @ within.T)[0][:, len(within) :].T @ rows)
