"""Design: a ModelSpec applied to data, with all that it learned there (rows, levels, centres)."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from regression.design.basis import Basis, base_of, choose_basis
from regression.design.coding import CodedTerm, code_terms, coefficient_labels
from regression.design.columns import Kind, Levels, codes_of, column_in, kind_of, level_name, numbers_of
from regression.design.response import read_response
from regression.design.rows import choose_rows
from regression.design.spec import MOST_COEFFICIENTS, Factor, ModelSpec, Term, distinct, too_many_coefficients
from regression.design.variables import Measured, measure
from regression.messages import Note, RegressionError, unknown_name
from regression.numerics.arrays import Array, scattered
from regression.numerics.matrix import ModelMatrix


class UnknownBaselineError(RegressionError):
    def __init__(self, column: str, baseline: str, levels: tuple[str, ...]) -> None:
        super().__init__(
            f"The baseline of “{column}” is not in the rows used. {unknown_name('level', baseline, levels)}"
        )
        self.column = column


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
    factors = dict.fromkeys(base_of(factor) for term in terms for factor in term)

    response = read_response(columns[spec.response.column], spec)
    numbers = {f.column: numbers_of(columns[f.column]) for f in factors if not f.categorical}
    categories = {f.column: codes_of(columns[f.column]) for f in factors if f.categorical}
    values = {spec.response.column: response.values, **numbers}
    chosen = choose_rows(spec, columns, values, {name: codes for name, (codes, _) in categories.items()})
    rows = slice(None) if chosen.rows is None else chosen.rows

    levels, codes = {}, []
    for name, (raw_codes, raw_values) in categories.items():
        levels[name], own = _learn_levels(name, raw_codes, raw_values, rows, dict(spec.baselines).get(name))
        codes.append(own)
    coded = _coded(terms, spec.intercept, levels)

    sample = scattered(len(data), 255) if chosen.rows is None else chosen.rows[scattered(len(chosen.rows), 255)]
    measured = {f: measure(f, values[f.column], rows, sample) for f in (spec.response, *factors) if not f.categorical}
    basis = choose_basis(coded, measured, levels)
    p = coded[-1].columns.stop
    matrix = ModelMatrix(basis.variables, tuple(codes), basis.blocks, p, len(data), chosen.rows, basis.constant)
    notes = chosen.notes + tuple(
        Note(f"“{name}” is “{own.names[0]}” in every row used, so it cannot explain anything.", warning=True)
        for name, own in levels.items()
        if len(own.names) == 1
    )
    return Design(
        spec=spec,
        data=data,
        kinds=kinds,
        numbers=numbers,
        levels=levels,
        terms=coded,
        basis=basis,
        matrix=matrix,
        response=measured[spec.response],
        event=response.event,
        weights=chosen.weights,
        left_out=chosen.left_out,
        notes=notes,
    )


def _resolved(factor: Factor, kind: Kind) -> Factor:
    """Text enters as categories, with or without C()."""
    if kind == "date" and factor.transform:
        raise RegressionError(f"{factor.text()} has no meaning: “{factor.column}” holds dates, which have no zero.")
    if kind != "text" or factor.categorical:
        return factor
    if factor != Factor(factor.column):
        raise RegressionError(f"{factor.text()} needs numbers, but “{factor.column}” holds text or categories.")
    return replace(factor, categorical=True)


def _coded(terms: tuple[Term, ...], intercept: bool, levels: dict[str, Levels]) -> tuple[CodedTerm, ...]:
    coded = code_terms(terms, intercept, levels)
    if not coded:
        raise RegressionError("The model has neither an intercept nor a predictor. Add one of them.")
    return coded


def _learn_levels(
    name: str, codes: Array, values: pd.Index, rows: slice | Array, baseline: str | None
) -> tuple[Levels, Array]:
    """The levels that occur in the rows used, and every row's code among them."""
    counts = np.bincount(codes[rows], minlength=len(values))
    present = counts > 0
    if present.sum() > MOST_COEFFICIENTS:
        raise too_many_coefficients(
            f"“{name}” has {present.sum():,} levels. If it is an ID, remove it; otherwise group its rare levels."
        )
    names = tuple(map(level_name, values[present].tolist()))
    if len(set(names)) < len(names):
        raise RegressionError(f"“{name}” has different values that are written alike. Store it as text.")
    if baseline is not None and baseline not in names and baseline.removesuffix(".0") not in names:
        raise UnknownBaselineError(name, baseline, names)
    place = 0 if baseline is None else names.index(baseline if baseline in names else baseline.removesuffix(".0"))
    return Levels(names, counts[present], place), codes if present.all() else (present.cumsum() - 1)[codes]
