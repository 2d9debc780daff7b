"""The well-conditioned columns that are actually fitted, and the way back to the user's coefficients.

Numbers are centred before they are multiplied or raised to powers, wherever the model holds the lower terms that this
brings in: (x - c)² = x² - 2cx + c² needs x and the constant. The span, and so the fit, stays the same.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import product
from math import comb, prod

import numpy as np

from regression.design.coding import CodedTerm, as_built
from regression.design.columns import Levels
from regression.design.spec import Factor, keys_of
from regression.design.variables import Measured
from regression.numerics.arrays import Array
from regression.numerics.matrix import TermBlock, Variable
from regression.numerics.reml import FREE, Penalties
from regression.numerics.wide import Wide, times_exactly

MOST_LOWER_TERMS = 128

Monomial = frozenset[tuple[Measured, int]]  # Columns of numbers, and their powers.
Cell = frozenset[tuple[str, int]]  # Categories and their levels.
Combination = dict[int, int]  # Columns and their multiples.
Powers = dict[Measured, int]
Lower = list[tuple[Powers, list[Combination]]]  # Monomials, each with a combination for every cell of a run.


@dataclass(frozen=True)
class Basis:
    """Fitted column j is scales[j] times (user's column j + the sum of mixing[i, j] times user's column i)."""

    sources: tuple[Measured, ...]  # What each variable is made from.
    variables: tuple[Variable, ...]
    blocks: tuple[TermBlock, ...]
    scales: Array
    mixing: dict[tuple[int, int], Fraction]  # Exact, since powers of a centre outgrow a float.
    constant: Array | None
    penalties: Penalties | None  # A group for each term that has penalised columns, in the terms' order.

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
        shares.low[places] = list(map(_left_by_rounding, self.mixing.values(), high))
        return np.array(rows, dtype=int), np.array(columns, dtype=int), shares


@dataclass(frozen=True)
class _Run:
    """One product of numbers, split by a term's cells. A term has several if a kind builds several columns."""

    term: CodedTerm
    powers: Powers
    columns: range
    cells: list[Cell]  # Of each column.

    @property
    def share(self) -> float | None:
        """Its columns' part of the term's variance, or None if they are not penalised."""
        shares = [source.share for source in self.powers if source.share is not None]
        return prod(shares) if shares or any(factor.shrunk for factor in self.term.factors) else None


def choose_basis(
    terms: tuple[CodedTerm, ...], measured: Mapping[Factor, tuple[Measured, ...]], levels: Mapping[str, Levels]
) -> Basis:
    runs = [run for term in terms for run in _runs(term, measured)]
    model = _Combiner([run for run in runs if run.share is None], levels)
    categories = {column: place for place, column in enumerate(levels)}
    places: dict[tuple[Measured, bool], int] = {}  # Of each variable: a source, shifted or not.
    blocks, scales = [], np.ones(terms[-1].columns.stop)
    mixing: dict[tuple[int, int], Fraction] = {}
    for run in (run for run in runs if run.columns):
        shifted, lower = model.shiftable(run) if run.share is None else (_from_middle(run, terms, measured), [])
        mixing |= _mixing(run, lower)
        repeated = [source for source, power in run.powers.items() for _ in range(power)]
        used = tuple(places.setdefault((source, source in shifted), len(places)) for source in repeated)
        scales[run.columns] = prod(source.scale(source in shifted) ** power for source, power in run.powers.items())
        blocks.append(
            TermBlock(used, tuple(categories[column] for column in run.term.chosen), _cell_columns(run, levels))
        )

    constant = None
    if ones := model.combination(frozenset(), frozenset()):
        constant = np.zeros(len(scales))
        constant[list(ones)] = list(ones.values())
    variables = tuple(source.variable(is_shifted) for source, is_shifted in places)
    sources, penalties = tuple(source for source, _ in places), _penalties(runs, len(scales))
    return Basis(sources, variables, tuple(blocks), scales, mixing, constant, penalties)


def _from_middle(
    run: _Run, terms: tuple[CodedTerm, ...], measured: Mapping[Factor, tuple[Measured, ...]]
) -> list[Measured]:
    """The numbers that a penalised run measures from their middle, so that their zero does not bear on the penalty.

    That is each whose term is also in the model without it.
    """
    present, own = {frozenset(keys_of(term.factors)) for term in terms}, frozenset(keys_of(run.term.factors))
    factors = (factor for factor in run.term.widths if not factor.is_penalised and own - {factor.key} in present)
    return [source for factor in factors for source in measured[factor.base]]


def _penalties(runs: list[_Run], count: int) -> Penalties | None:
    groups, shares = np.full(count, FREE), np.ones(count)
    numbers: dict[CodedTerm, int] = {}
    for run in runs:
        if run.columns and run.share is not None:
            groups[run.columns], shares[run.columns] = numbers.setdefault(run.term, len(numbers)), run.share
    return Penalties(groups, shares) if numbers else None


def _runs(term: CodedTerm, measured: Mapping[Factor, tuple[Measured, ...]]) -> Iterator[_Run]:
    cells = [frozenset(zip(term.chosen, cell, strict=True)) for cell in term.cells()]
    for place, parts in enumerate(term.parts()):
        powers: Powers = defaultdict(int)
        for factor, part in zip(term.widths, parts, strict=True):
            powers[measured[as_built(factor, term.factors)][part]] += factor.power
        start = place * len(cells)
        yield _Run(term, dict(powers), term.columns[start : start + len(cells)], cells)


def _mixing(run: _Run, lower: Lower) -> dict[tuple[int, int], Fraction]:
    """The share of each lower column in the run's own."""
    mixing: dict[tuple[int, int], Fraction] = {}
    for lowered, combinations in lower:
        share = _share(run.powers, lowered)
        for j, combination in zip(run.columns, combinations, strict=True):
            mixing |= {(i, j): share if multiple == 1 else share * multiple for i, multiple in combination.items()}
    return mixing


def _share(powers: Powers, lowered: Powers) -> Fraction:
    """By the binomial theorem. Whole numbers multiply far faster than fractions do."""
    numerator = denominator = 1
    for source, power in powers.items():
        dropped = power - lowered[source]
        numerator *= comb(power, dropped) * (-source.shift.numerator) ** dropped
        denominator *= source.shift.denominator**dropped
    return Fraction(numerator, denominator)


def _left_by_rounding(exact: Fraction, rounded: float) -> float:
    return 0.0 if exact.as_integer_ratio() == rounded.as_integer_ratio() else float(exact - Fraction(rounded))


def _cell_columns(run: _Run, levels: Mapping[str, Levels]) -> Array:
    chosen = run.term.chosen
    if not chosen:
        return np.array(run.columns.start)
    columns = np.full([len(levels[column].names) for column in chosen], -1)
    shape = [len(own) for own in chosen.values()]
    columns[np.ix_(*chosen.values())] = np.array(run.columns).reshape(shape, order="F")
    return columns


class _Combiner:
    """Writes a monomial within a cell as a combination of the model's columns, where that is possible."""

    def __init__(self, runs: list[_Run], levels: Mapping[str, Levels]) -> None:
        self.levels = levels
        self.runs: dict[Monomial, list[_Run]] = defaultdict(list)
        self.columns: dict[Monomial, dict[Cell, int]] = {}
        for run in runs:
            self.runs[frozenset(run.powers.items())].append(run)

    def shiftable(self, run: _Run) -> tuple[list[Measured], Lower]:
        """The numbers in a run that can be centred with no change to the span, and what that brings in."""
        shifted: list[Measured] = []
        lower: Lower = []
        for source in (source for source in run.powers if source.shift):
            if found := self._lower_terms(run, [*shifted, source]):
                shifted, lower = [*shifted, source], found
        return shifted, lower

    def _lower_terms(self, run: _Run, shifted: list[Measured]) -> Lower | None:
        """None if the model lacks one of the monomials that centring `shifted` brings in."""
        if prod(run.powers[source] + 1 for source in shifted) > MOST_LOWER_TERMS:
            return None
        found = []
        *lower_exponents, _own = product(*(range(run.powers[source] + 1) for source in shifted))
        for exponents in lower_exponents:
            lowered = {**run.powers, **dict(zip(shifted, exponents, strict=True))}
            monomial = frozenset((source, power) for source, power in lowered.items() if power)
            combinations = []
            for cell in run.cells:
                if not (combination := self.combination(monomial, cell)):
                    return None
                combinations.append(combination)
            found.append((lowered, combinations))
        return found

    def combination(self, monomial: Monomial, cell: Cell) -> Combination | None:
        runs = self.runs[monomial]
        if monomial not in self.columns:
            pairs = [pair for run in runs for pair in zip(run.cells, run.columns, strict=True)]
            self.columns[monomial] = dict(reversed(pairs))
        if cell in self.columns[monomial]:
            return {self.columns[monomial][cell]: 1}
        for run in runs:
            if self._adds_up_to(run.term, cell):
                return {j: 1 for own, j in zip(run.cells, run.columns, strict=True) if cell <= own}
        for column, level in sorted(cell):
            if level == self.levels[column].baseline:
                return self._baseline_combination(monomial, cell - {(column, level)}, column)
        return None

    def _adds_up_to(self, term: CodedTerm, cell: Cell) -> bool:
        """Levels of a category that all have columns add up to no category at all."""
        has_cell = all(level in term.chosen.get(column, ()) for column, level in cell)
        others = [column for column in term.chosen if column not in dict(cell)]
        return has_cell and all(len(term.chosen[column]) == len(self.levels[column].names) for column in others)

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
