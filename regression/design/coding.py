"""Terms to coefficient columns, with R's dummy coding, order and labels."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import product
from math import prod

from regression.design.columns import Levels
from regression.design.spec import MOST_COEFFICIENTS, Factor, Term, too_many_coefficients
from regression.messages import RegressionError


@dataclass(frozen=True, eq=False)
class CodedTerm:
    """A term and its coefficients. The intercept is the term with no factors."""

    factors: Term
    label: str
    chosen: dict[str, list[int]]  # For each category, by key, the levels that get columns.
    widths: dict[Factor, int]  # For each numeric factor, how many columns its kind builds.
    columns: range

    def parts(self) -> Iterator[tuple[int, ...]]:
        """Each choice of one column from every numeric factor. It has a run of coefficients, one for each cell."""
        return _first_fastest([range(width) for width in self.widths.values()])

    def cells(self) -> Iterator[tuple[int, ...]]:
        """Each choice of one level from every category, in `chosen`'s order."""
        return _first_fastest(list(self.chosen.values()))

    @property
    def is_penalised(self) -> bool:
        return is_penalised(self.factors)

    @property
    def is_one_row(self) -> bool:
        """Whether its coefficients mean nothing singly, so that tables give it one row."""
        return any(factor.is_curve for factor in self.factors) or (self.is_penalised and len(self.factors) > 1)

    @property
    def is_shrunk_levels(self) -> bool:
        return len(self.factors) == 1 and bool(self.chosen) and self.is_penalised

    @property
    def marks_blanks(self) -> bool:
        return _marks_blanks(self.factors)

    def contains(self, other: "CodedTerm") -> bool:
        return set(self.factors) > set(other.factors)


def is_penalised(term: Term) -> bool:
    return any(factor.is_penalised for factor in term)


def as_built(factor: Factor, term: Term) -> Factor:
    """The form whose columns a numeric factor brings to this term."""
    is_gentle = factor.is_penalised and sum(other.is_penalised for other in term) > 1
    return replace(factor, is_gentle=True) if is_gentle else factor.base


def _marks_blanks(term: Term) -> bool:
    return any(factor.marks_blanks for factor in term)


def _first_fastest(choices: Sequence[Sequence[int]]) -> Iterator[tuple[int, ...]]:
    """Every combination, in R's order."""
    return (combination[::-1] for combination in product(*reversed(choices)))


def code_terms(
    terms: tuple[Term, ...], intercept: bool, levels: Mapping[str, Levels], widths: Mapping[Factor, int]
) -> tuple[CodedTerm, ...]:
    """`widths` has the number of columns that each numeric factor builds, as_built."""
    if not terms and not intercept:
        raise RegressionError("The model has neither an intercept nor a predictor. Add one of them.")
    coded = [CodedTerm((), "Intercept", {}, {}, range(1))] if intercept else []
    earlier: set[frozenset[Factor]] = set()
    needs_constant, start = not intercept, int(intercept)
    ordered = sorted(terms, key=lambda term: (_marks_blanks(term), len(term)))
    for term, label in zip(ordered, _term_labels(ordered), strict=True):
        chosen = {}
        for factor in (factor for factor in term if factor.categorical):
            # A category gives up its baseline when the rest of the term is already in the model.
            rest = frozenset(term) - {factor}
            drops_baseline = not rest or rest in earlier or any(rest <= other for other in earlier)
            if factor.shrunk:  # Its levels are measured from their mean.
                drops_baseline = False
            elif needs_constant and not is_penalised(term):  # With no intercept, the first category keeps every level.
                drops_baseline = needs_constant = False
            own = levels[factor.key]
            chosen[factor.key] = [i for i in range(len(own.names)) if i != own.baseline or not drops_baseline]
        own_widths = {factor: widths[as_built(factor, term)] for factor in term if not factor.categorical}
        width = prod(map(len, chosen.values())) * prod(own_widths.values())
        if start + width > MOST_COEFFICIENTS:
            raise too_many_coefficients(
                f"“{label}” takes it to {start + width:,}. Use fewer terms, or group rare levels as “Other”."
            )
        coded.append(CodedTerm(term, label, chosen, own_widths, range(start, start + width)))
        earlier.add(frozenset(term))
        start += width
    return tuple(coded)


def coefficient_labels(terms: tuple[CodedTerm, ...], levels: Mapping[str, Levels]) -> list[str]:
    def labels(quoted: bool) -> list[str]:
        return [label for term in terms for label in _labels_of_term(term, levels, quoted)]

    plain = labels(quoted=False)
    if len(set(plain)) == len(plain):
        return plain
    # A column named "x^2" beside x^2, or one named "Intercept".
    counts = Counter(plain)
    return [marked if counts[label] > 1 else label for label, marked in zip(plain, labels(quoted=True), strict=True)]


def _labels_of_term(term: CodedTerm, levels: Mapping[str, Levels], quoted: bool) -> Iterator[str]:
    for parts in term.parts():
        texts = {}
        for (factor, width), part in zip(term.widths.items(), parts, strict=True):
            texts[factor] = _text(factor, quoted) if width == 1 else f"{_text(factor, quoted)}[{part + 1}]"
        for cell in term.cells():
            names = {column: levels[column].names[level] for column, level in zip(term.chosen, cell, strict=True)}
            pieces = (f"{f.key}[{names[f.key]}]" if f.categorical else texts[f] for f in term.factors)
            yield ":".join(pieces) or "Intercept"


def _term_labels(terms: list[Term]) -> list[str]:
    plain = [":".join(factor.text() for factor in term) for term in terms]
    counts = Counter(plain)
    return [
        ":".join(_text(factor, quoted=True) for factor in term) if counts[label] > 1 else label
        for term, label in zip(terms, plain, strict=True)
    ]


def _text(factor: Factor, quoted: bool) -> str:
    return "`Intercept`" if quoted and factor == Factor("Intercept") else factor.text(quoted)
