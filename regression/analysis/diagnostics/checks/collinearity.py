"""Predictors that say the same thing: generalised variance inflation factors, and the verdict on them."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from regression.analysis.diagnostics.checks.check import Check, Verdict
from regression.design.coding import CodedTerm
from regression.models.fit import Fit, require_regression
from regression.models.fitting import refit
from regression.numerics.arrays import Array, row_lengths
from regression.numerics.cross_products import cross_products
from regression.numerics.matrix import Block

CAUTION, PROBLEM = 5, 10
MOST_PARTNERS = 4


@dataclass(frozen=True, eq=False, kw_only=True)
class Collinearity(Check):
    column: str | None = None  # The predictor that the others come closest to giving.
    inflation: float = 1.0  # Its generalised VIF for each coefficient, among main effects; infinite if redundant.
    partners: tuple[str, ...] = ()
    correlation: float = 0.0  # With the first partner.

    @property
    def size(self) -> float:
        return self.inflation


def vif(fit: Fit) -> pd.DataFrame:
    """A row for each term: df, and Fox and Monette's generalised VIF. A redundant term has NaN."""
    require_regression(fit)
    if not fit.spec.intercept and fit.has_constant:
        fit = refit(fit, intercept=True)  # The same model, in which the constant is not charged to a category.
    terms, kept = [term for term in fit.design.terms if term.factors], fit.estimated
    # With V = L L' the coefficients' covariance, a term's GVIF is det(V_jj) det(inverse(V)_jj).
    factor = fit.unscaled_root()
    factor /= row_lengths(factor)[:, None]
    inverse = np.linalg.inv(factor).T
    if fit.spec.intercept:
        # Taking out the intercept's column centres the others.
        constant = inverse[0] / row_lengths(inverse[:1])
        inverse = inverse - np.outer(inverse @ constant, constant)
    places, rows = np.cumsum(kept) - 1, []
    for term in terms:
        own = places[[j for j in term.columns if kept[j]]]
        with np.errstate(over="ignore"):
            rows.append(
                (len(own), np.exp(_log_volume(factor[own]) + _log_volume(inverse[own])) if len(own) else np.nan)
            )
    return pd.DataFrame(rows, index=[term.label for term in terms], columns=["df", "vif"]).astype(
        {"df": int, "vif": float}
    )


def _log_volume(rows: Array) -> float:
    """log det(rows rows')."""
    return float(2 * np.log(np.abs(np.asarray(np.linalg.qr(rows.T, mode="r")).diagonal())).sum())


def check_collinearity(fit: Fit) -> Collinearity:
    """Among each predictor's first term only: a square or an interaction overlaps its parts by design."""
    mains: dict[str, CodedTerm] = {}
    for term in (term for term in fit.design.terms if len(term.factors) == 1 and term.columns):
        mains.setdefault(term.factors[0].column, term)
    redundant = _redundant(fit, mains)
    if redundant and redundant.verdict == "problem":
        return redundant
    inflated = _inflated(fit, mains)
    return redundant if redundant and inflated.verdict != "problem" else inflated


def _redundant(fit: Fit, mains: dict[str, CodedTerm]) -> Collinearity | None:
    kept, found = fit.estimated, []
    for name, term in mains.items():
        if kept[term.columns].all():
            continue
        involved = fit.explainers_of(term.columns)
        if partners := tuple(other for other, own in mains.items() if other != name and involved[own.columns].any()):
            # Levels nested in another category lose a few coefficients, and the rest still mean something.
            verdict: Verdict = "caution" if kept[term.columns].any() else "problem"
            found.append(Collinearity(verdict=verdict, column=name, inflation=np.inf, partners=partners))
    return max(found, key=lambda check: check.verdict == "problem", default=None)


def _inflated(fit: Fit, mains: dict[str, CodedTerm]) -> Collinearity:
    if len(mains) < 2:
        return Collinearity(verdict="ok")
    correlations, places = _correlations(fit, mains)
    if len(places) < 2:
        return Collinearity(verdict="ok")
    inverse = np.linalg.inv(correlations + 1e-13 * np.eye(len(correlations)))
    inflations = {
        name: np.exp((np.linalg.slogdet(correlations[own, own])[1] + np.linalg.slogdet(inverse[own, own])[1]) / df)
        for name, own in places.items()
        if (df := own.stop - own.start)
    }
    worst = max(inflations, key=inflations.__getitem__)
    scales = np.sqrt(np.abs(inverse.diagonal()))
    partial = np.abs(inverse[places[worst]] / scales / scales[places[worst], None]).max(axis=0)
    ties = {name: float(partial[own].max()) for name, own in places.items() if name != worst}
    partners = sorted((name for name in ties if ties[name] >= max(ties.values()) / 2), key=lambda name: -ties[name])
    closest = correlations[places[worst], places[partners[0]]].ravel()
    inflation = float(inflations[worst])
    return Collinearity(
        verdict="problem" if inflation >= PROBLEM else "caution" if inflation >= CAUTION else "ok",
        column=worst,
        inflation=inflation,
        partners=tuple(partners[:MOST_PARTNERS]),
        correlation=float(closest[np.abs(closest).argmax()]),
    )


def _correlations(fit: Fit, mains: dict[str, CodedTerm]) -> tuple[Array, dict[str, slice]]:
    """Of the main effects' columns, and where each predictor's lie among them."""
    design, matrix = fit.design, fit.design.matrix
    starts = {term.columns.start for term in mains.values()}
    blocks = [block for block in matrix.blocks if block.filled.min() in starts]
    matrix = replace(matrix, blocks=(*blocks, Block((), (), np.array(matrix.p))), p=matrix.p + 1)
    roots = None if design.weights is None else np.sqrt(design.weights / design.weights.max())
    gram = cross_products(matrix, None if roots is None else lambda chunk: roots[chunk.span])
    centred = gram - np.outer(gram[-1], gram[-1] / gram[-1, -1])
    is_live = np.append(fit.estimated, False) & (centred.diagonal() > 1e-12 * gram.diagonal())
    columns: list[int] = []
    places = {}
    for name, term in mains.items():
        # With a dummy for every level, one is the constant less the others.
        is_full = name in design.levels and len(term.columns) == len(design.levels[name].names)
        if own := [j for j in term.columns[is_full:] if is_live[j]]:
            places[name] = slice(len(columns), len(columns) + len(own))
            columns += own
    scales = np.sqrt(centred.diagonal()[columns])
    return centred[np.ix_(columns, columns)] / scales / scales[:, None], places
