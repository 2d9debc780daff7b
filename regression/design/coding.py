"""Terms to coefficient columns, with R's dummy coding, order and labels."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import product
from math import prod

from regression.design.columns import Levels
from regression.design.spec import MOST_COEFFICIENTS, Factor, Term, too_many_coefficients


@dataclass(frozen=True, eq=False)
class CodedTerm:
    """A term and its coefficients. The intercept is the term with no factors."""

    factors: Term
    label: str
    chosen: dict[str, list[int]]  # For each category, the levels that get columns.
    columns: range

    def cells(self) -> Iterator[tuple[int, ...]]:
        """Each column's levels, in `chosen`'s order of categories. As in R, the first varies fastest."""
        return (cell[::-1] for cell in product(*reversed(self.chosen.values())))

    def contains(self, other: "CodedTerm") -> bool:
        return set(self.factors) > set(other.factors)


def code_terms(terms: tuple[Term, ...], intercept: bool, levels: Mapping[str, Levels]) -> tuple[CodedTerm, ...]:
    coded = [CodedTerm((), "Intercept", {}, range(1))] if intercept else []
    earlier: set[frozenset[Factor]] = set()
    needs_constant, start = not intercept, int(intercept)
    ordered = sorted(terms, key=len)
    for term, label in zip(ordered, _term_labels(ordered), strict=True):
        chosen = {}
        for factor in (factor for factor in term if factor.categorical):
            # A category gives up its baseline when the rest of the term is already in the model.
            rest = frozenset(term) - {factor}
            drops_baseline = not rest or rest in earlier or any(rest <= other for other in earlier)
            if needs_constant:  # With no intercept, the first category keeps every level.
                drops_baseline = needs_constant = False
            own = levels[factor.column]
            chosen[factor.column] = [i for i in range(len(own.names)) if i != own.baseline or not drops_baseline]
        width = prod(map(len, chosen.values()))
        if start + width > MOST_COEFFICIENTS:
            raise too_many_coefficients(
                f"“{label}” takes it to {start + width:,}. Use fewer terms, or group rare levels as “Other”."
            )
        coded.append(CodedTerm(term, label, chosen, range(start, start + width)))
        earlier.add(frozenset(term))
        start += width
    return tuple(coded)


def coefficient_labels(terms: tuple[CodedTerm, ...], levels: Mapping[str, Levels]) -> list[str]:
    def labels(quoted: bool) -> list[str]:
        return [_label(term, cell, levels, quoted) for term in terms for cell in term.cells()]

    plain = labels(quoted=False)
    if len(set(plain)) == len(plain):
        return plain
    # A column named "x^2" beside x^2, or one named "Intercept".
    counts = Counter(plain)
    return [marked if counts[label] > 1 else label for label, marked in zip(plain, labels(quoted=True), strict=True)]


def _label(term: CodedTerm, cell: tuple[int, ...], levels: Mapping[str, Levels], quoted: bool) -> str:
    places = iter(cell)
    return (
        ":".join(
            f"{factor.column}[{levels[factor.column].names[next(places)]}]"
            if factor.categorical
            else _text(factor, quoted)
            for factor in term.factors
        )
        or "Intercept"
    )


def _term_labels(terms: list[Term]) -> list[str]:
    plain = [":".join(factor.text() for factor in term) for term in terms]
    counts = Counter(plain)
    return [
        ":".join(_text(factor, quoted=True) for factor in term) if counts[label] > 1 else label
        for term, label in zip(terms, plain, strict=True)
    ]


def _text(factor: Factor, quoted: bool) -> str:
    return "`Intercept`" if quoted and factor == Factor("Intercept") else factor.text(quoted)
