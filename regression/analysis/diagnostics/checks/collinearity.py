"""Do some predictors say the same thing?"""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from regression.analysis.diagnostics.checks.check import Check, Verdict
from regression.analysis.diagnostics.evidence import Evidence
from regression.analysis.diagnostics.rule import Reads, Rule, Urgency
from regression.design import edit
from regression.design.coding import CodedTerm
from regression.design.edit import Edit
from regression.models.fit import Fit
from regression.numerics.arrays import Array
from regression.numerics.cross_products import cross_products
from regression.numerics.matrix import TermBlock

CAUTION, PROBLEM = 5, 10
MOST_PARTNERS = 4
PARTNER_SHARE = 0.5  # Of the closest partner's partial correlation.
RIDGE = 1e-13  # Keeps the correlations invertible.
LEAST_VARIATION = 1e-12  # Of a column's sum of squares: with less about its mean, it is a constant.


@dataclass(frozen=True, eq=False, kw_only=True)
class Collinearity(Check):
    column: str | None = None  # The predictor that the others come closest to giving.
    inflation: float = 1.0  # Its generalised VIF for each coefficient, among main effects; infinite if redundant.
    partners: tuple[str, ...] = ()
    correlation: float = 0.0  # With the first partner.

    @property
    def size(self) -> float:
        return self.inflation

    def is_still_in(self, after: Check) -> bool:
        involved = {after.column, *after.partners} if isinstance(after, Collinearity) else set()
        return after.verdict == "problem" and bool(involved & {self.column, *self.partners[:1]})


def _measure(evidence: Evidence) -> Collinearity:
    """Among each predictor's first term only: a square or an interaction overlaps its parts by design.

    A curve counts as its straight line, and shrunk levels not at all: their penalty keeps them apart.
    """
    fit = evidence.fit
    mains: dict[str, CodedTerm] = {}
    for term in (term for term in fit.design.terms if len(term.factors) == 1 and not fit.penalised[term.columns].all()):
        mains.setdefault(term.factors[0].key, term)
    redundant = _redundant(fit, mains)
    if redundant and redundant.verdict == "problem":
        return redundant
    inflated = _inflated(fit, mains)
    return redundant if redundant and inflated.verdict != "problem" else inflated


def _redundant(fit: Fit, mains: dict[str, CodedTerm]) -> Collinearity | None:
    # Columns that are blank on the same rows do not say the same thing.
    kept, found = fit.estimated | fit.design.about_blanks, []
    for name, term in mains.items():
        if kept[term.columns].all():
            continue
        involved = fit.explainers_of(term.columns)
        if partners := tuple(other for other, own in mains.items() if other != name and involved[own.columns].any()):
            # Levels nested in another category lose a few coefficients, and the rest still mean something.
            verdict: Verdict = "caution" if fit.estimated[term.columns].any() else "problem"
            found.append(Collinearity(verdict=verdict, column=name, inflation=np.inf, partners=partners))
    return max(found, key=lambda check: check.verdict == "problem", default=None)


def _inflated(fit: Fit, mains: dict[str, CodedTerm]) -> Collinearity:
    if len(mains) < 2:
        return Collinearity(verdict="ok")
    correlations, places = _correlations(fit, mains)
    if len(places) < 2:
        return Collinearity(verdict="ok")
    inverse = np.linalg.inv(correlations + RIDGE * np.eye(len(correlations)))
    inflations = {
        name: np.exp((np.linalg.slogdet(correlations[own, own])[1] + np.linalg.slogdet(inverse[own, own])[1]) / df)
        for name, own in places.items()
        if (df := own.stop - own.start)
    }
    worst = max(inflations, key=inflations.__getitem__)
    scales = np.sqrt(np.abs(inverse.diagonal()))
    partial = np.abs(inverse[places[worst]] / scales / scales[places[worst], None]).max(axis=0)
    ties = {name: float(partial[own].max()) for name, own in places.items() if name != worst}
    partners = sorted(
        (name for name in ties if ties[name] >= PARTNER_SHARE * max(ties.values())), key=lambda name: -ties[name]
    )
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
    wanted = {column for term in mains.values() for column in term.columns}
    blocks = [block for block in matrix.blocks if block.filled.min() in wanted]
    matrix = replace(matrix, blocks=(*blocks, TermBlock((), (), np.array(matrix.p))), p=matrix.p + 1)
    roots = None if design.weights is None else np.sqrt(design.weights / design.weights.max())
    gram = cross_products(matrix, None if roots is None else lambda chunk: roots[chunk.span])
    sums, total_weight = gram[-1], gram[-1, -1]  # The last column is the constant.
    centred = gram - np.outer(sums, sums / total_weight)
    is_live = np.append(fit.estimated & ~design.about_blanks & ~fit.penalised, False) & (
        centred.diagonal() > LEAST_VARIATION * gram.diagonal()
    )
    columns: list[int] = []
    places = {}
    for name, term in mains.items():
        # With a dummy for every level, one is the constant less the others.
        is_full = name in design.levels and len(term.columns) == len(design.levels[name].names)
        free = term.columns[1:] if is_full else term.columns
        if own := [j for j in free if is_live[j]]:
            places[name] = slice(len(columns), len(columns) + len(own))
            columns += own
    scales = np.sqrt(centred.diagonal()[columns])
    return centred[np.ix_(columns, columns)] / scales / scales[:, None], places


def _remedies(fit: Fit, check: Collinearity) -> Iterator[Edit]:
    if check.column is not None:
        for name in (check.column, *check.partners[:1]):
            yield edit.remove(fit.spec, [name])


RULE = Rule(reads=Reads.DESIGN, measure=_measure, urgency=Urgency.OVERLAP, remedies=_remedies)
