"""What the search can put in a model: each input with its rival forms, and pairs of inputs."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd

from regression.design.blanks import median_of
from regression.design.choices import log_for_values, seasons, values_behind
from regression.design.columns import codes_of, numbers_of
from regression.design.spec import Factor, Term
from regression.design.variables import curve_columns
from regression.numerics.arrays import Array, root_mean_square
from regression.numerics.evidence import Block
from regression.numerics.selection import Slot
from regression.reading.table import kind_of

FEWEST_ROWS = 5  # A level or value with fewer is no evidence: a one-house roof would soak up that house's error.
ROWS_PER_FEWEST = 10  # A small table needs fewer.
MOST_LEVELS = 150  # The commonest stand for all.
MOST_LEVELS_IN_PAIRS, MOST_PAIR_COLUMNS = 40, 80
LEAST_SKEW, LEAST_RATIO = 0.5, 4  # For a log to be worth trying. The ratio is of the highest value to the lowest.
MOST_THIN = 0.25  # Of the values. With more that are rare, there must be others that the data lack.
LEAST_DISORDER = 0.8  # How much neighbouring values differ in the response, beside any two.
ROUGH = 4  # In standard errors: whole numbers whose neighbours differ this clearly may be codes.
# What each form must gain in log likelihood, beyond a straight line's.
CURVE_PRICE, CODES_PRICE = 1.0, 4.0


class Side(NamedTuple):
    """What an input brings to a pair."""

    factor: Factor
    lines: Array  # (k, n)
    shares: Array


@dataclass(frozen=True, eq=False)
class Option(Slot):
    """A slot, with the term that each of its blocks stands for."""

    keys: tuple[str, ...]
    terms: Mapping[Block, Term]

    def write(self, rows: slice, out: Array) -> None:
        """Put its columns, on these rows, in a (width, m) array."""
        raise NotImplementedError


@dataclass(frozen=True, eq=False)
class Input(Option):
    factor: Factor  # As it is.
    lines: Array  # (width, n)
    line: Side | None  # A number as it is, or two levels.
    levels: Side | None
    codes: Array | None
    values: Array | None  # If it may curve.

    def write(self, rows: slice, out: Array) -> None:
        out[:] = self.lines[:, rows]

    @cached_property
    def waves(self) -> Side | None:
        if self.values is None:
            return None
        curve = self.factor.curved()
        return Side(curve, *curve_columns(replace(curve, is_gentle=True), self.values))


@dataclass(frozen=True, eq=False)
class Pair(Option):
    sides: tuple[tuple[Side, Side], ...]  # Of each block.

    def write(self, rows: slice, out: Array) -> None:
        for block, (first, second) in zip(self.blocks, self.sides, strict=True):
            own = out[block.columns[0] : block.columns[-1] + 1].reshape(len(first.lines), len(second.lines), -1)
            np.multiply(first.lines[:, None, rows], second.lines[:, rows], out=own)


class Rules(NamedTuple):
    y: Array
    separates: bool  # A level whose rows all have one outcome would get an infinite coefficient.
    time: str | None  # A curve along time would chase the drift, and carry its last wiggle into the future.


def inputs_of(column: pd.Series, rules: Rules, is_kept: bool = False) -> Iterator[Input]:
    """The column itself, and each part of a date. One that hardly varies gives none, unless it is kept."""
    name = str(column.name)
    if kind_of(column) == "text":
        own = _category(Factor(name, categorical=True), column, rules, is_kept)
    else:
        own = _number(Factor(name), column, rules, is_kept)
    parts = seasons(column, must_recur=name == rules.time)
    return filter(None, (own, *(_category(part, values_behind(part, column.to_frame(name)), rules) for part in parts)))


def pair_of(first: Input, second: Input, gentle: Mapping[Input, Side]) -> Pair | None:
    """Its rivals are a product of lines, and one of the two inputs' `gentle` sides, which may take any shape."""
    straight = first.line or first.levels, second.line or second.levels
    blocks, sides, start = [], [], 0
    for is_straight, (left, right) in ((True, straight), (False, (gentle[first], gentle[second]))):
        if left is None or right is None or (is_straight and not (first.line or second.line)):
            continue
        columns = range(start, start + len(left.lines) * len(right.lines))
        if len(columns) > MOST_PAIR_COLUMNS:
            continue
        if left.factor.is_penalised or right.factor.is_penalised:
            shares = np.outer(left.shares, right.shares).ravel()
            blocks.append(Block(penalised=columns, shares=shares, has_line=is_straight))
        else:
            blocks.append(Block(tuple(columns), has_line=True))
        sides.append((left, right))
        start = columns.stop
    terms = {block: (left.factor, right.factor) for block, (left, right) in zip(blocks, sides, strict=True)}
    return (
        Pair(start, blocks, (first, second), False, first.keys + second.keys, terms, tuple(sides)) if blocks else None
    )


class _Builder:
    """Collects an input's columns and forms."""

    def __init__(self) -> None:
        self.lines: list[Array] = []
        self.terms: dict[Block, Term] = {}

    def add(self, lines: Array) -> range:
        start = sum(map(len, self.lines))
        self.lines.append(lines)
        return range(start, start + len(lines))

    def offer(self, factor: Factor, block: Block) -> None:
        self.terms[block] = (factor,)

    def finish(
        self,
        factor: Factor,
        is_kept: bool,
        line: Side | None = None,
        levels: Side | None = None,
        codes: Array | None = None,
        values: Array | None = None,
    ) -> Input:
        lines, blocks = np.concatenate(self.lines), list(self.terms)
        return Input(
            len(lines), blocks, (), is_kept, (factor.key,), self.terms, factor, lines, line, levels, codes, values
        )


def _category(factor: Factor, column: pd.Series, rules: Rules, is_kept: bool = False) -> Input | None:
    codes = _dense_codes(codes_of(column)[0])
    counts = np.bincount(codes)
    if len(counts) < 2 or not (is_kept or len(codes) - counts.max() >= _fewest_rows(len(codes))):
        return None
    found, levels, line = _Builder(), _levels(factor, codes), None
    if len(counts) == 2 and not has_pure_level(codes, rules):
        line = _line(factor, codes.astype(float))
        found.offer(factor, Block(tuple(found.add(line.lines)), has_line=True))
    else:
        found.offer(levels.factor, Block(penalised=found.add(levels.lines), has_line=len(counts) > 2))
    return found.finish(factor, is_kept, line, levels if len(counts) <= MOST_LEVELS_IN_PAIRS else None, codes)


def _number(factor: Factor, column: pd.Series, rules: Rules, is_kept: bool) -> Input | None:
    values = numbers_of(column).astype(float)
    is_blank = ~np.isfinite(values)
    median = values[is_blank] = median_of(values)
    unusual = np.count_nonzero((values != median) | is_blank)
    if unusual < (1 if is_kept else _fewest_rows(len(values))) or is_blank.all():
        return None
    distinct, codes = np.unique(values, return_inverse=True)
    if len(distinct) <= 2 and (len(distinct) == 1 or has_pure_level(codes, rules)):
        return _category(replace(factor, categorical=True), column, rules, is_kept)

    found, line, levels, may_curve = _Builder(), _line(factor, values), None, factor.column != rules.time
    blank = tuple(found.add(_standardised(is_blank.astype(float)))) if is_blank.any() else ()
    straight = (*found.add(line.lines), *blank)
    found.offer(factor, Block(straight, has_line=True))
    if len(distinct) == 2:
        return found.finish(factor, is_kept, line, _levels(factor, codes))
    is_number = kind_of(column) == "number"
    if is_number and (log := _log_to_try(factor, values, line)):
        found.offer(log, Block((*found.add(_standardised(log.scale.apply(values))), *blank)))
    if may_curve:
        bends, shares = curve_columns(factor.curved(), values)
        found.offer(factor.curved(), Block(straight, found.add(bends), shares, CURVE_PRICE, has_line=True))
    if may_curve and is_number and _may_be_codes(distinct, codes, rules.y):
        codes = _dense_codes(np.where(is_blank, -1, codes))
        levels = _levels(factor, codes)
        found.offer(levels.factor, Block(penalised=found.add(levels.lines), price=CODES_PRICE))
    in_pairs = levels if len(distinct) <= MOST_LEVELS_IN_PAIRS else None
    return found.finish(factor, is_kept, line, in_pairs, codes, values if may_curve else None)


def has_pure_level(codes: Array, rules: Rules) -> bool:
    if not rules.separates:
        return False
    means = np.bincount(codes, rules.y) / np.bincount(codes)
    return bool(means.min() <= rules.y.min() or means.max() >= rules.y.max())


def _fewest_rows(rows: int) -> int:
    return min(max(rows // ROWS_PER_FEWEST, 2), FEWEST_ROWS)


def _dense_codes(codes: Array) -> Array:
    """0, 1, 2, ... for the codes that occur. A blank is one of them."""
    shifted = codes.astype(np.intp) + 1
    return np.asarray((np.cumsum(np.bincount(shifted) > 0) - 1)[shifted])


def _standardised(values: Array) -> Array:
    """As one line."""
    centred = values - values.mean()
    return np.asarray(centred[None] / (root_mean_square(centred) or 1.0))


def _line(factor: Factor, values: Array) -> Side:
    return Side(factor, _standardised(values), np.ones(1))


def _levels(factor: Factor, codes: Array) -> Side:
    counts = np.bincount(codes)
    commonest = np.argsort(-counts, kind="stable")[:MOST_LEVELS]
    is_thick = counts[commonest] >= _fewest_rows(len(codes))
    if 2 * counts[commonest[is_thick]].sum() > len(codes):
        commonest = commonest[is_thick]
    lines = codes == commonest[:, None]
    return Side(replace(factor, categorical=True, shrunk=True), lines, np.ones(len(commonest)))


def _log_to_try(factor: Factor, values: Array, line: Side) -> Factor | None:
    log, [standard] = log_for_values(factor.column, values), line.lines
    if log is None or standard @ (standard * standard) < LEAST_SKEW * len(standard):
        return None
    low, high = log.scale.apply(np.array([values.min(), values.max()]))
    return log if high - low > np.log(LEAST_RATIO) else None


def _may_be_codes(distinct: Array, codes: Array, y: Array) -> bool:
    if len(distinct) * _fewest_rows(len(codes)) > len(codes) or (distinct % 1).any():
        return False
    counts = np.bincount(codes)
    means = np.bincount(codes, y) / counts
    within = np.mean((y - means[codes]) ** 2)
    jumps = np.diff(means) ** 2 / (1 / counts[1:] + 1 / counts[:-1])
    # Neighbouring jumps share a level, which makes their variance three, not two.
    is_rough = jumps.mean() > within * (1 + ROUGH * np.sqrt(3 / len(jumps)))
    # A value that the data lack would get the average, which is right for a code and wrong for a quantity.
    is_orderless = np.mean(np.diff(means) ** 2) > LEAST_DISORDER * 2 * means.var()
    is_complete = np.mean(counts < _fewest_rows(len(codes))) <= MOST_THIN
    return bool(is_rough and (is_orderless or is_complete))
