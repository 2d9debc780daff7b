"""The well-conditioned columns that are actually fitted, and the way back to the user's coefficients.

Numbers are centred before they are multiplied or raised to powers, wherever the model holds the lower terms that this
brings in: (x - c)² = x² - 2cx + c² needs x and the constant. The span, and so the fit, stays the same.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from itertools import product
from math import comb, prod

import numpy as np

from regression.design.coding import CodedTerm
from regression.design.columns import Levels
from regression.design.spec import Factor
from regression.design.variables import Measured
from regression.numerics.arrays import Array
from regression.numerics.matrix import Block, Variable
from regression.numerics.wide import Wide, times_exactly

MOST_LOWER_TERMS = 128

Monomial = frozenset[tuple[Factor, int]]  # Numeric factors with power 1, and their powers.
Cell = frozenset[tuple[str, int]]  # Categories and their levels.
Combination = dict[int, int]  # Columns and their multiples.


@dataclass(frozen=True)
class Basis:
    """Fitted column j is scales[j] times (user's column j + the sum of mixing[i, j] times user's column i)."""

    sources: tuple[Factor, ...]  # What each variable is made from.
    variables: tuple[Variable, ...]
    blocks: tuple[Block, ...]
    scales: Array
    mixing: dict[tuple[int, int], Fraction]  # Exact, since powers of a centre outgrow a float.
    constant: Array | None

    def to_user(self, fitted: Array) -> Array:
        """The user's coefficients for each column of a (p, k) matrix of fitted ones."""
        rows, columns, shares = self._mixing_table
        user = fitted * self.scales[:, None]
        user[rows] += shares.high @ user[columns]
        return user

    def to_user_precisely(self, fitted: Wide, lengths: Array) -> Array:
        """The same in double-double: when x is a timestamp, the intercept is a small difference of huge terms."""
        rows, columns, shares = self._mixing_table
        user = times_exactly(fitted, self.scales[:, None])
        # Weigh each coefficient by its column's length, so that none is lost beside another's units.
        weights = np.ldexp(1 / self.scales, np.frexp(lengths)[1])[columns]
        mixed = times_exactly(shares, 1 / weights) @ times_exactly(user[columns], weights[:, None])
        user[rows] = user[rows] + mixed
        return np.asarray(user.high)

    @cached_property
    def _mixing_table(self) -> tuple[Array, Array, Wide]:
        """The rows and columns that `mixing` touches, and its entries there."""
        rows, columns = (sorted({pair[side] for pair in self.mixing}) for side in (0, 1))
        places = (
            np.searchsorted(rows, [i for i, _ in self.mixing]),
            np.searchsorted(columns, [j for _, j in self.mixing]),
        )
        shares = Wide(np.zeros((len(rows), len(columns))))
        high = [float(share) for share in self.mixing.values()]
        shares.high[places] = high
        shares.low[places] = [0 if s == h else s - Fraction(h) for s, h in zip(self.mixing.values(), high, strict=True)]
        return np.array(rows, dtype=int), np.array(columns, dtype=int), shares


def choose_basis(
    terms: tuple[CodedTerm, ...], measured: Mapping[Factor, Measured], levels: Mapping[str, Levels]
) -> Basis:
    model = _Columns(terms, levels)
    categories = {column: place for place, column in enumerate(levels)}
    variables: dict[tuple[Factor, bool], int] = {}
    blocks, scales = [], np.ones(terms[-1].columns.stop)
    mixing: dict[tuple[int, int], Fraction] = {}
    for term in (term for term in terms if term.columns):
        powers = _powers(term)
        shifted: list[Factor] = []
        lower: list[tuple[dict[Factor, int], list[Combination]]] = []
        for factor in (factor for factor in powers if measured[factor].shift):
            if found := model.lower_terms(term, powers, [*shifted, factor]):
                shifted, lower = [*shifted, factor], found
        for lowered, combinations in lower:
            share = prod(comb(k, lowered[f]) * (-measured[f].shift) ** (k - lowered[f]) for f, k in powers.items())
            for j, combination in zip(term.columns, combinations, strict=True):
                mixing |= {(i, j): Fraction(share * multiple) for i, multiple in combination.items()}

        used = [variables.setdefault((f, f in shifted), len(variables)) for f, k in powers.items() for _ in range(k)]
        scales[term.columns] = prod(measured[f].scale(f in shifted) ** k for f, k in powers.items())
        blocks.append(Block(tuple(used), tuple(categories[c] for c in term.chosen), _cell_columns(term, levels)))

    constant = None
    if ones := model.combination(frozenset(), frozenset()):
        constant = np.zeros(len(scales))
        constant[list(ones)] = list(ones.values())
    made = tuple(measured[factor].variable(is_shifted) for factor, is_shifted in variables)
    return Basis(tuple(factor for factor, _ in variables), made, tuple(blocks), scales, mixing, constant)


def base_of(factor: Factor) -> Factor:
    return factor if factor.power == 1 else replace(factor, power=1)


def _powers(term: CodedTerm) -> dict[Factor, int]:
    powers: Counter[Factor] = Counter()
    for factor in term.factors:
        if not factor.categorical:
            powers[base_of(factor)] += factor.power
    return powers


def _cell_columns(term: CodedTerm, levels: Mapping[str, Levels]) -> Array:
    if not term.chosen:
        return np.array(term.columns.start)
    columns = np.full([len(levels[column].names) for column in term.chosen], -1)
    shape = [len(chosen) for chosen in term.chosen.values()]
    columns[np.ix_(*term.chosen.values())] = np.array(term.columns).reshape(shape, order="F")
    return columns


def _cells(term: CodedTerm) -> Iterator[Cell]:
    return (frozenset(zip(term.chosen, cell, strict=True)) for cell in term.cells())


class _Columns:
    """Writes a monomial within a cell as a combination of the model's columns, where that is possible."""

    def __init__(self, terms: tuple[CodedTerm, ...], levels: Mapping[str, Levels]) -> None:
        self.levels = levels
        self.terms: dict[Monomial, list[CodedTerm]] = defaultdict(list)
        self.columns: dict[Monomial, dict[Cell, int]] = {}
        for term in terms:
            self.terms[frozenset(_powers(term).items())].append(term)

    def lower_terms(
        self, term: CodedTerm, powers: dict[Factor, int], shifted: list[Factor]
    ) -> list[tuple[dict[Factor, int], list[Combination]]] | None:
        """Each lower monomial that centring `shifted` brings in, with a combination for each of the term's cells."""
        if prod(powers[factor] + 1 for factor in shifted) > MOST_LOWER_TERMS:
            return None
        found = []
        for exponents in list(product(*(range(powers[factor] + 1) for factor in shifted)))[:-1]:
            lowered = {**powers, **dict(zip(shifted, exponents, strict=True))}
            monomial = frozenset((factor, k) for factor, k in lowered.items() if k)
            combinations = []
            for cell in _cells(term):
                if not (combination := self.combination(monomial, cell)):
                    return None
                combinations.append(combination)
            found.append((lowered, combinations))
        return found

    def combination(self, monomial: Monomial, cell: Cell) -> Combination | None:
        terms = self.terms[monomial]
        if monomial not in self.columns:
            pairs = [pair for term in terms for pair in zip(_cells(term), term.columns, strict=True)]
            self.columns[monomial] = dict(reversed(pairs))
        if cell in self.columns[monomial]:
            return {self.columns[monomial][cell]: 1}
        for term in terms:
            # Levels of a category that all have columns add up to no category at all.
            others = [column for column in term.chosen if column not in dict(cell)]
            if all(level in term.chosen.get(column, ()) for column, level in cell) and all(
                len(term.chosen[column]) == len(self.levels[column].names) for column in others
            ):
                return {j: 1 for own, j in zip(_cells(term), term.columns, strict=True) if cell <= own}
        for column, level in sorted(cell):
            if level == self.levels[column].baseline:
                return self._baseline_combination(monomial, cell - {(column, level)}, column)
        return None

    def _baseline_combination(self, monomial: Monomial, rest: Cell, column: str) -> Combination | None:
        """The baseline is everything less the other levels."""
        own = self.levels[column]
        parts = [(rest, 1), *((rest | {(column, i)}, -1) for i in range(len(own.names)) if i != own.baseline)]
        total: Counter[int] = Counter()
        for cell, sign in parts:
            if not (combination := self.combination(monomial, cell)):
                return None
            total.update({j: sign * multiple for j, multiple in combination.items()})
        return dict(total)
