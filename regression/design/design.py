"""Design: a ModelSpec applied to data, with all that it learned there (rows, levels, centres)."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property

import numpy as np
import pandas as pd

from regression.design.basis import Basis, choose_basis
from regression.design.blanks import fill_numbers, filling_notes, median_of, with_blank_level, without_repeats
from regression.design.coding import CodedTerm, as_built, code_terms, coefficient_labels, is_penalised
from regression.design.columns import BLANK_LEVEL, Levels, codes_of, column_in, numbers_of
from regression.design.response import read_response
from regression.design.rows import choose_rows
from regression.design.spec import Factor, ModelSpec, Term, distinct
from regression.design.terms.categories import learn_levels
from regression.design.terms.date_parts import part_codes
from regression.design.variables import Measured, measure_factor
from regression.messages import Note, RegressionError
from regression.numerics.arrays import Array, scattered
from regression.numerics.matrix import ModelMatrix
from regression.reading.table import Kind, kind_of

MEASURED_ROWS = 255  # Enough to tell where a column sits and how far it spreads.


@dataclass(frozen=True, eq=False, repr=False)
class Design:
    spec: ModelSpec
    data: pd.DataFrame  # Every input row and column.
    kinds: dict[str, Kind]  # Of each predictor's column. A part of a date counts as text.
    numbers: dict[str, Array]  # The predictors that enter as numbers, on every input row, with any blanks filled.
    blanks: dict[str, Array]  # Marks what was filled, for each of those with a blank among the rows used.
    levels: dict[str, Levels]  # The inputs that enter as categories, by key, in the order of matrix.codes.
    terms: tuple[CodedTerm, ...]
    basis: Basis
    matrix: ModelMatrix
    response: Measured
    event: str | None  # The level of the response that counts as 1.
    weights: Array | None  # On the rows used.
    left_out: dict[str, Array]  # For each column, the positions of the rows that lack a usable value in it.
    notes: tuple[Note, ...]

    @property
    def n(self) -> int:
        return self.matrix.n

    @property
    def rows(self) -> slice | Array:
        """Picks the rows used from an array of all input rows."""
        return slice(None) if self.matrix.rows is None else self.matrix.rows

    @cached_property
    def labels(self) -> list[str]:
        return coefficient_labels(self.terms, self.levels)

    def names_of(self, columns: Iterable[int]) -> list[str]:
        """These coefficients as a sentence names them: a curve's go by their term, once."""
        whole = {j: term.label for term in self.terms if term.is_one_row for j in term.columns}
        return list(dict.fromkeys(whole.get(j, self.labels[j]) for j in columns))

    @cached_property
    def y(self) -> Array:
        """The response on the rows used, on the modelled scale."""
        return self.response.raw.uncentred(self.rows).astype(np.float64, copy=False)

    def frame(self, positions: Array | None = None, columns: Iterable[str] | None = None) -> pd.DataFrame:
        """The model's columns, or any others, on the rows used or on these positions among them."""
        rows = self.rows if positions is None else self.matrix.input_rows(positions)
        names = self.spec.columns if columns is None else columns
        values = {name: column_in(self.data, name).array[rows] for name in names}
        return pd.DataFrame(values, index=self.data.index[rows], copy=False)

    def codes(self, key: str) -> Array:
        """A category's levels on the rows used."""
        return self.matrix.codes[list(self.levels).index(key)][self.rows]

    def median(self, column: str) -> float:
        """What a blank in a numeric predictor is filled with. Those already filled do not move it."""
        return median_of(self.numbers[column][self.rows])

    @cached_property
    def date_parts(self) -> dict[str, Factor]:
        """By key."""
        return {factor.key: factor for term in self.terms for factor in term.factors if factor.part}

    @cached_property
    def shrunk(self) -> set[str]:
        """The keys of the categories that are shrunk wherever they enter, and so have no baseline."""
        factors = [factor for term in self.terms for factor in term.factors if factor.categorical]
        return {factor.key for factor in factors} - {factor.key for factor in factors if not factor.shrunk}

    @cached_property
    def about_blanks(self) -> Array:
        """(p,): marks the coefficients that filling brought in: indicators, and cells with a blank level."""
        marked = np.zeros(self.matrix.p, dtype=bool)
        for term in self.terms if self.spec.fills_blanks else ():
            names = [self.levels[key].names for key in term.chosen]
            cells = [any(own[i] == BLANK_LEVEL for own, i in zip(names, cell, strict=True)) for cell in term.cells()]
            marked[term.columns] = term.marks_blanks or np.resize(cells, len(term.columns))
        return marked


def build_design(spec: ModelSpec, data: pd.DataFrame, indicators: Sequence[str] | None = None) -> Design:
    """When blanks are filled, `indicators` names the columns that may get one. By default all numeric predictors do."""
    # A shallow copy makes pandas copy on write, so the caller's later edits cannot reach our arrays.
    data = data.copy(deep=False)
    columns = {name: column_in(data, name) for name in (*spec.columns, *(indicators or ()))}
    kinds = {name: kind_of(columns[name]) for name in (*spec.predictors, *(indicators or ()))}
    terms = distinct(tuple(_resolved(factor, kinds[factor.column]) for factor in term) for term in spec.terms)
    factors = dict.fromkeys(factor.base for term in terms for factor in term)

    response = read_response(columns[spec.response.column], spec)
    numbers = {f.column: numbers_of(columns[f.column]) for f in factors if not f.categorical}
    categories = {f.key: _categories(f, data) for f in factors if f.categorical}
    kinds |= {f.key: "text" for f in factors if f.part}
    values = {spec.response.column: response.values, **numbers}
    chosen = choose_rows(spec, columns, values, {name: codes for name, (codes, _) in categories.items()})
    rows = slice(None) if chosen.rows is None else chosen.rows

    blanks: dict[str, Array] = {}
    notes, marks = list(chosen.notes), []
    if spec.fills_blanks:
        wanted = numbers if indicators is None else indicators
        filled, blanks = fill_numbers({name: numbers_of(columns[name]) for name in wanted} | numbers, rows)
        numbers = {name: filled[name] for name in numbers}
        values |= numbers
        marks = [_indicator(name, response.values[rows][blanks[name][rows]], spec) for name in wanted if name in blanks]
        in_categories = {f.column: categories[f.key][0] < 0 for f in factors if f.categorical}
        notes += filling_notes(blanks, in_categories, rows, data.index)
        categories = {key: with_blank_level(*own) for key, own in categories.items()}

    levels, codes = {}, []
    for name, (raw_codes, raw_values) in categories.items():
        levels[name], own = learn_levels(name, raw_codes, raw_values, rows, dict(spec.baselines).get(name))
        codes.append(own)

    sample = _sample_of(chosen.rows, len(data))
    measured = _measure(((spec.response,), *terms), values, rows, sample)
    with_dummies = (f.key for f in factors if marks and f.categorical and not f.shrunk and (f,) in terms)
    told = [codes[list(levels).index(key)] == levels[key].blank for key in with_dummies]
    masks = without_repeats([blanks[f.column] for f in marks], told, rows)
    measured |= {f: measure_factor(f, mask.view(np.uint8), rows, sample) for f, mask in zip(marks, masks, strict=True)}
    terms += tuple((factor,) for factor in marks)
    coded = code_terms(terms, spec.intercept, levels, {factor: len(parts) for factor, parts in measured.items()})
    basis = choose_basis(coded, measured, levels)
    p = coded[-1].columns.stop
    matrix = ModelMatrix(basis.variables, tuple(codes), basis.blocks, p, len(data), chosen.rows, basis.constant)
    return Design(
        spec=spec,
        data=data,
        kinds=kinds,
        numbers=numbers,
        blanks=blanks,
        levels=levels,
        terms=coded,
        basis=basis,
        matrix=matrix,
        response=measured[spec.response][0],
        event=response.event,
        weights=chosen.weights,
        left_out=chosen.left_out,
        notes=(*notes, *_single_level_notes(levels)),
    )


def _indicator(column: str, outcomes: Array, spec: ModelSpec) -> Factor:
    """A few blanks often share one outcome. Left free, their coefficient would be infinite."""
    separates = spec.takes("firth") and not spec.firth and not np.ptp(outcomes)
    return Factor(column, marks_blanks=True, shrunk=separates)


def _measure(
    terms: Sequence[Term], values: Mapping[str, Array], rows: slice | Array, sample: Array
) -> dict[Factor, tuple[Measured, ...]]:
    """The columns of each numeric factor, as_built."""
    forms = dict.fromkeys(as_built(factor, term) for term in terms for factor in term if not factor.categorical)
    # These are fitted from their middle, which must not depend on the order of the rows.
    exact = {f.base for term in terms if len(term) > 1 and is_penalised(term) for f in term if not f.is_penalised}

    @cache
    def columns(form: Factor) -> tuple[Measured, ...]:
        own = measure_factor(form, values[form.column], rows, rows if form in exact else sample)
        has_line = form.is_curve and (not own or (form.is_penalised and not form.is_gentle))
        return (*columns(form.straightened), *own) if has_line else own

    return {form: columns(form) for form in forms}


def _sample_of(rows: Array | None, count: int) -> Array:
    return scattered(count, MEASURED_ROWS) if rows is None else rows[scattered(len(rows), MEASURED_ROWS)]


def _categories(factor: Factor, data: pd.DataFrame) -> tuple[Array, pd.Index]:
    column = column_in(data, factor.column)
    if not factor.part:
        return codes_of(column)
    if factor.key in data.columns:
        raise RegressionError(f"A column is already named “{factor.key}”. Rename it, or use it in backticks instead.")
    return part_codes(factor, column)


def _resolved(factor: Factor, kind: Kind) -> Factor:
    """Text enters as categories, with or without C()."""
    if factor.part and kind != "date":
        held = "numbers" if kind == "number" else "text or categories"
        raise RegressionError(f"{factor.text()} needs dates, but “{factor.column}” holds {held}.")
    if kind == "date" and factor.kind.needs_zero:
        raise RegressionError(f"{factor.text()} has no meaning: “{factor.column}” holds dates, which have no zero.")
    if kind != "text" or factor.categorical:
        return factor
    if not factor.is_plain:
        raise RegressionError(f"{factor.text()} needs numbers, but “{factor.column}” holds text or categories.")
    return replace(factor, categorical=True)


def _single_level_notes(levels: dict[str, Levels]) -> list[Note]:
    return [
        Note(
            f"“{name}” is “{own.names[0]}” in every row used, so it cannot explain anything.",
            warning=True,
            code="one_level",
            columns=(name,),
        )
        for name, own in levels.items()
        if len(own.names) == 1
    ]
