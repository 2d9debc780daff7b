"""Round, typical values of each predictor, and made-up cases built from them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from math import floor, log10

import numpy as np
import pandas as pd

from regression.design.cases import encode_cases
from regression.design.choices import values_behind
from regression.design.coding import CodedTerm
from regression.design.columns import BLANK_LEVEL, Levels, dates_of
from regression.design.design import Design
from regression.design.spec import keys_of
from regression.models.fit import Fit
from regression.models.fitting import refit_terms
from regression.numerics.arrays import Array, scattered

SAMPLE_ROWS = 20_000
LOW_MIDDLE_HIGH = (0.1, 0.5, 0.9)
END_SHARE = 0.02  # Of the distinct values: so few say little about a curve.
NEGLIGIBLE_DF = 0.1  # A penalty that leaves a term less than this has taken it out.
LEAST_BEND_DF = 0.5  # With less, a curve is too near its straight line for the data to tell them apart.
YEAR = 365.0  # The step for dates that span more than two.
MOST_DAYS_WITH_TIMES = 10  # Across more, a typical date is a whole day.
THIN_ROWS, DWARFED = 20, 10  # A thin level has fewer rows than the first, and another has the second times as many.

Value = float | str  # A number, a date in days, or a level's name.
Case = Mapping[str, Value]


@dataclass(frozen=True)
class Spread:
    """Where a numeric predictor's values lie: near the 10th, 50th and 90th percentiles, and a round change in it."""

    low: float
    middle: float
    high: float
    step: float


@dataclass(frozen=True, eq=False)
class Typical:
    fit: Fit  # Without wholly redundant terms, which could not be held fixed while their twins move.
    case: Case
    spreads: dict[str, Spread]
    dropped: tuple[str, ...] = ()  # The predictors that went with those terms.

    def levels(self, column: str, most: int) -> list[str]:
        """The commonest levels, in their own order."""
        levels = self.fit.design.levels[column]
        ranked = np.argsort(-levels.counts, kind="stable")
        if self.shares_blanks(column):
            ranked = ranked[ranked != levels.names.index(BLANK_LEVEL)]
        return [levels.names[i] for i in np.sort(ranked[:most])]

    def shares_blanks(self, column: str) -> bool:
        """Whether its blank level cannot be told from other columns' blanks, and so has no effect of its own."""
        design = self.fit.design
        if BLANK_LEVEL not in design.levels[column].names or self.fit.estimated.all():
            return False
        tied = design.about_blanks & self.fit.explainers_of(range(design.matrix.p))
        return any(tied[term.columns].any() for term in design.terms if [*term.chosen] == [column] and not term.widths)

    def contrasting_values(self, column: str, most: int) -> Sequence[Value]:
        if column not in self.spreads:
            return self.levels(column, most)
        spread = self.spreads[column]
        return sorted({spread.low, spread.middle, spread.high})

    def extent(self, column: str) -> tuple[float, float]:
        values = self.fit.design.numbers[column][self.fit.design.rows]
        return float(values.min()), float(values.max())

    def marks(self, column: str, most: int, context: Case) -> Array:
        """Round values, spread evenly over the distinct ones but for the very ends. A level keeps to its own rows."""
        design = self.fit.design
        rows = np.arange(design.n)
        for name in context.keys() & design.levels.keys():
            rows = rows[design.codes(name)[rows] == design.levels[name].names.index(str(context[name]))]
        if not len(rows):
            return np.zeros(0)
        rows = _not_filled(design, column, design.matrix.input_rows(rows[scattered(len(rows), SAMPLE_ROWS)]))
        distinct = np.unique(design.numbers[column][rows]).astype(float)
        if len(distinct) <= most and len(rows) > 2 * len(distinct):  # Set values, such as doses.
            return distinct
        picked = np.quantile(distinct, np.linspace(END_SHARE, 1 - END_SHARE, most), method="nearest")
        return np.unique(self.rounded(column, picked.tolist()))

    def rounded(self, column: str, values: Sequence[float]) -> list[float]:
        width, extent = self.spreads[column].high - self.spreads[column].low or 1.0, self.extent(column)
        return [_rounded(value, width, extent, self.fit.design.kinds[column] == "date") for value in values]

    def partners(self, column: str) -> list[str]:
        """The predictors that share a term with this one."""
        return [name for name in keys_of(f for term in self.terms_with(column) for f in term.factors) if name != column]

    def terms_with(self, *columns: str) -> list[CodedTerm]:
        return [t for t in self.fit.design.terms if set(columns) <= set(keys_of(t.factors)) and not t.marks_blanks]

    def is_curve(self, column: str) -> bool:
        return any(f.is_curve and f.key == column for term in self.terms_with(column) for f in term.factors)

    def bends(self, column: str) -> bool:
        """Whether it has a curve that did not come out straight."""
        for term in self.terms_with(column):
            for factor in (factor for factor in term.factors if factor.is_curve and factor.key == column):
                free = np.count_nonzero((self.fit.estimated & ~self.fit.penalised)[term.columns])
                if self.fit.df_of(term) - free >= LEAST_BEND_DF if factor.is_penalised else term.widths[factor] > 1:
                    return True
        return False

    def frame(self, changes: Mapping[str, Value | Array | Sequence[Value]], count: int) -> pd.DataFrame:
        """`count` cases, typical but for `changes`."""
        columns = {}
        for name, value in {**self.case, **changes}.items():
            values = np.broadcast_to(np.asarray(value, dtype=float if name in self.spreads else object), count)
            is_date = name in self.spreads and self.fit.design.kinds[name] == "date"
            columns[name] = dates_of(values) if is_date else values
        return pd.DataFrame(columns, index=range(count))


def linear_at(fit: Fit, frame: pd.DataFrame) -> Array:
    cases, values = encode_cases(fit.design, frame), np.full(len(frame), np.nan)
    values[cases.rows] = np.where(fit.determines(cases.matrix), fit.linear(cases.matrix), np.nan)
    return values


def thin_levels(levels: Levels) -> dict[str, int]:
    """The rows of each level that has too few to lead a finding."""
    is_thin = (levels.counts < THIN_ROWS) & (levels.counts * DWARFED <= levels.counts.max())
    return {levels.names[i]: int(levels.counts[i]) for i in np.flatnonzero(is_thin)}


def is_shrunk_away(fit: Fit, terms: Sequence[CodedTerm]) -> bool:
    return all(term.is_penalised and fit.df_of(term) < NEGLIGIBLE_DF for term in terms)


def typical_values(fit: Fit) -> Typical:
    terms, inputs = [term for term in fit.design.terms if term.factors], fit.spec.inputs
    live = tuple(term.factors for term in terms if term.marks_blanks or fit.estimated[term.columns].any())
    if len(live) < len(terms) and (live or fit.spec.intercept):
        fit = refit_terms(fit, live)
    design = fit.design
    rows = design.matrix.input_rows(scattered(design.n, SAMPLE_ROWS))
    spreads = {
        name: _spread(values[_not_filled(design, name, rows)].astype(float), design.kinds[name] == "date")
        for name, values in design.numbers.items()
        if name not in design.levels
    }
    case: dict[str, Value] = {name: spread.middle for name, spread in spreads.items()}
    case |= {name: levels.names[levels.counts.argmax()] for name, levels in design.levels.items()}
    case |= _parts_of_typical_dates(design, spreads)
    typical = Typical(
        fit,
        {name: case[name] for name in design.spec.inputs},
        spreads,
        tuple(name for name in inputs if name not in design.spec.inputs),
    )
    may_be_undetermined = design.levels and not fit.estimated.all()
    if may_be_undetermined and not fit.determines(encode_cases(design, typical.frame({}, 1)).matrix):
        return replace(typical, case={**typical.case, **_levels_that_occur_together(design)})
    return typical


def _parts_of_typical_dates(design: Design, spreads: Mapping[str, Spread]) -> dict[str, str]:
    """So that no sentence holds a date in December and its month at November. A typical date is seldom timed."""
    found = {}
    for key, part in design.date_parts.items():
        if part.column in spreads and part.part != "hour":
            found[key] = values_behind(part, pd.DataFrame({part.column: dates_of([spreads[part.column].middle])}))[0]
    return {key: level for key, level in found.items() if level in design.levels[key].names}


def _not_filled(design: Design, column: str, rows: Array) -> Array:
    known = rows[~design.blanks[column][rows]] if column in design.blanks else rows
    return known if len(known) else rows


def _levels_that_occur_together(design: Design) -> dict[str, str]:
    finest = max(design.levels, key=lambda name: len(design.levels[name].names))
    row = np.argmax(design.codes(finest) == design.levels[finest].counts.argmax())
    return {name: levels.names[design.codes(name)[row]] for name, levels in design.levels.items()}


def _rounded(value: float, width: float, extent: tuple[float, float], is_date: bool) -> float:
    """Two digits of the width, or of the value if that is smaller: rounding must not turn 0.003 into a log of 0."""
    rounded = round(value, 1 - floor(log10(min(width, abs(value) or width))))
    rounded = float(round(rounded)) if is_date and width > MOST_DAYS_WITH_TIMES else rounded
    return rounded if extent[0] <= rounded <= extent[1] else value


def _spread(values: Array, is_date: bool) -> Spread:
    values.sort()
    low, middle, high = (float(values[round(share * (len(values) - 1))]) for share in LOW_MIDDLE_HIGH)
    if low == high:
        low, high = float(values[0]), float(values[-1])
    width = high - low or 1.0
    step = 10.0 ** floor(log10(width / 2))
    if is_date or (values == np.round(values)).all():
        step = max(step, 1.0)

    def tidy(value: float) -> float:
        return _rounded(value, width, (values[0], values[-1]), is_date)

    return Spread(tidy(low), tidy(middle), tidy(high), YEAR if is_date and width > 2 * YEAR else step)
