"""Which rows a model can use, and an account of the others."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from regression.design.columns import numbers_of
from regression.design.spec import Factor, ModelSpec
from regression.messages import Note, RegressionError, counted, listing, row_listing
from regression.numerics.arrays import Array
from regression.reading.table import kind_of


@dataclass(frozen=True)
class ChosenRows:
    rows: Array | None  # Positions; None when every row is used.
    weights: Array | None
    left_out: dict[str, Array]
    notes: tuple[Note, ...]


def choose_rows(
    spec: ModelSpec, columns: dict[str, pd.Series], numbers: dict[str, Array], codes: dict[str, Array]
) -> ChosenRows:
    index = columns[spec.response.column].index
    if not len(index):
        raise RegressionError("There are no rows to fit. Check the file, and any filter.")
    weights = None if spec.weights is None else _weights(columns[spec.weights])
    left_out, notes = {}, []
    for name in spec.required:
        column = columns[name]
        lacking = _lacking(column, numbers.get(name), codes.get(name))
        reason = "missing or infinite" if name in numbers else "missing"
        if weights is not None and name == spec.weights and not weights.all():
            lacking, reason = np.union1d(lacking, np.flatnonzero(weights == 0)), "zero or missing"
        if len(lacking):
            left_out[name] = lacking
            labels = index[lacking]
            text = f"Left out {counted(len(labels), 'row')} where “{name}” is {reason}: {row_listing(labels)}."
            notes.append(Note(text, code="missing", columns=(name,), rows=labels))

    used = np.ones(len(index), dtype=bool)
    for lacking in left_out.values():
        used[lacking] = False
    if not used.any():
        blanks = [f"“{name}” lacks {len(lacking):,}" for name, lacking in left_out.items()]
        raise RegressionError(f"None of the {len(index):,} rows has every value the model needs: {listing(blanks)}.")
    for factor in dict.fromkeys(f for term in ((spec.response,), *spec.terms) for f in term if f.is_transformed):
        _require_domain(factor, numbers[factor.column], used, index)
    rows = np.flatnonzero(used) if left_out else None
    return ChosenRows(rows, weights[used] if weights is not None else None, left_out, tuple(notes))


def _lacking(column: pd.Series, numbers: Array | None, codes: Array | None) -> Array:
    """The positions with no usable value, in the form that the model takes the column in, if it has one."""
    if numbers is not None:
        return _not_finite(numbers)
    if codes is not None:
        return np.flatnonzero(codes < 0)
    return np.flatnonzero(column.isna()) if kind_of(column) == "text" else _not_finite(numbers_of(column))


def _not_finite(values: Array) -> Array:
    # One pass with no temporary array clears most columns.
    with np.errstate(all="ignore"):
        if values.dtype.kind != "f" or np.isfinite(np.einsum("i->", values)):
            return np.arange(0)
    return np.flatnonzero(~np.isfinite(values))


def _weights(column: pd.Series) -> Array:
    if kind_of(column) != "number":
        raise RegressionError(f"Weights must be numbers, and “{column.name}” is not a numeric column.")
    weights = numbers_of(column).astype(np.float64, copy=False)
    if (negative := (weights < 0) & np.isfinite(weights)).any():
        where = row_listing(column.index[negative])
        raise RegressionError(f"Weights cannot be negative, but “{column.name}” is negative in {where}.")
    return weights


def _require_domain(factor: Factor, values: Array, used: Array, index: pd.Index) -> None:
    name, undefined = factor.column, factor.kind.undefined
    if undefined and (faulty := undefined.at(values) & used).any():
        stand_in = factor.kind.stand_in(values[used])
        choices = "the column as it is" if stand_in is None else f"{stand_in.label(name)} or the column as it is"
        raise RegressionError(
            f"{factor.kind.label(name)} does not exist where “{name}” is {undefined.description}: "
            f"{row_listing(index[faulty])}. Use {choices}, or filter those rows out."
        )
