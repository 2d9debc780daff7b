"""Design: a ModelSpec applied to data, with all that it learned there (rows, levels, centres)."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from regression.design.basis import Basis, choose_basis
from regression.design.coding import CodedTerm, code_terms, coefficient_labels
from regression.design.columns import Levels, codes_of, column_in, numbers_of
from regression.design.response import read_response
from regression.design.rows import choose_rows
from regression.design.spec import Factor, ModelSpec, distinct
from regression.design.terms.categories import learn_levels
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
    kinds: dict[str, Kind]  # Of each predictor's column.
    numbers: dict[str, Array]  # The predictors that enter as numbers, on every input row.
    levels: dict[str, Levels]  # The predictors that enter as categories, in the order of matrix.codes.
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

    def codes(self, column: str) -> Array:
        """A category's levels on the rows used."""
        return self.matrix.codes[list(self.levels).index(column)][self.rows]


def build_design(spec: ModelSpec, data: pd.DataFrame) -> Design:
    # A shallow copy makes pandas copy on write, so the caller's later edits cannot reach our arrays.
    data = data.copy(deep=False)
    columns = {name: column_in(data, name) for name in spec.columns}
    kinds = {name: kind_of(columns[name]) for name in spec.predictors}
    terms = distinct(tuple(_resolved(factor, kinds[factor.column]) for factor in term) for term in spec.terms)
    factors = dict.fromkeys(factor.base for term in terms for factor in term)

    response = read_response(columns[spec.response.column], spec)
    numbers = {f.column: numbers_of(columns[f.column]) for f in factors if not f.categorical}
    categories = {f.column: codes_of(columns[f.column]) for f in factors if f.categorical}
    values = {spec.response.column: response.values, **numbers}
    chosen = choose_rows(spec, columns, values, {name: codes for name, (codes, _) in categories.items()})
    rows = slice(None) if chosen.rows is None else chosen.rows

    levels, codes = {}, []
    for name, (raw_codes, raw_values) in categories.items():
        levels[name], own = learn_levels(name, raw_codes, raw_values, rows, dict(spec.baselines).get(name))
        codes.append(own)

    sample = _sample_of(chosen.rows, len(data))
    measured = {
        f: measure_factor(f, values[f.column], rows, sample) for f in (spec.response, *factors) if not f.categorical
    }
    coded = code_terms(terms, spec.intercept, levels, {factor: len(parts) for factor, parts in measured.items()})
    basis = choose_basis(coded, measured, levels)
    p = coded[-1].columns.stop
    matrix = ModelMatrix(basis.variables, tuple(codes), basis.blocks, p, len(data), chosen.rows, basis.constant)
    return Design(
        spec=spec,
        data=data,
        kinds=kinds,
        numbers=numbers,
        levels=levels,
        terms=coded,
        basis=basis,
        matrix=matrix,
        response=measured[spec.response][0],
        event=response.event,
        weights=chosen.weights,
        left_out=chosen.left_out,
        notes=(*chosen.notes, *_single_level_notes(levels)),
    )


def _sample_of(rows: Array | None, count: int) -> Array:
    return scattered(count, MEASURED_ROWS) if rows is None else rows[scattered(len(rows), MEASURED_ROWS)]


def _resolved(factor: Factor, kind: Kind) -> Factor:
    """Text enters as categories, with or without C()."""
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
