"""New cases as rows of an existing Design's matrix, with a reason for each that cannot be one."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from regression.design.columns import MISSING_CODE, UNSEEN_CODE, column_in, level_name, numbers_of, recode
from regression.design.design import Design
from regression.messages import RegressionError
from regression.numerics.arrays import Array
from regression.numerics.matrix import ModelMatrix
from regression.reading.table import kind_of


class Remarks:
    """Sentences about rows, at most a few a row."""

    def __init__(self, count: int) -> None:
        self.texts = np.full(count, "", dtype=object)
        self.marked = np.zeros(count, dtype=bool)

    def add(self, rows: Array, text: str | list[str]) -> None:
        """`rows` is a mask or positions; a list has a sentence for each of them."""
        self.texts[rows] += np.where(self.marked[rows], " ", "").astype(object) + np.array(text, dtype=object)
        self.marked[rows] = True


@dataclass(frozen=True)
class Cases:
    matrix: ModelMatrix  # Its `rows` are the positions of the usable cases.
    numbers: dict[str, Array]
    codes: dict[str, Array]
    remarks: Remarks  # Why each of the others is not.

    @property
    def rows(self) -> Array:
        assert self.matrix.rows is not None
        return self.matrix.rows


def encode_cases(design: Design, new: pd.DataFrame) -> Cases:
    remarks = Remarks(len(new))
    numbers = {name: _encode_numbers(design, name, column_in(new, name), remarks) for name in design.numbers}
    _remark_on_undefined(design, numbers, remarks)
    codes = {name: _encode_levels(design, name, column_in(new, name), remarks) for name in design.levels}
    sources = zip(design.basis.sources, design.basis.variables, strict=True)
    matrix = replace(
        design.matrix,
        variables=tuple(replace(variable, values=numbers[source.column]) for source, variable in sources),
        codes=tuple(codes.values()),
        length=len(new),
        rows=np.flatnonzero(~remarks.marked),
    )
    return Cases(matrix, numbers, codes, remarks)


def _encode_numbers(design: Design, name: str, column: pd.Series, remarks: Remarks) -> Array:
    numbers, is_missing = _numbers_like(design, name, column), column.isna().to_numpy()
    remarks.add(is_missing, f"“{name}” is missing.")
    remarks.add(~np.isfinite(numbers) & ~is_missing, f"“{name}” is not a {design.kinds[name]}.")
    return numbers


def _remark_on_undefined(design: Design, numbers: dict[str, Array], remarks: Remarks) -> None:
    factors = (factor for term in design.terms if term.columns for factor in term.factors if factor.is_transformed)
    for name, kind in dict.fromkeys((factor.column, factor.kind) for factor in factors):
        if undefined := kind.undefined:
            remarks.add(undefined.at(numbers[name]), f"“{name}” is {undefined.description}: it has no {kind.name}.")


def _encode_levels(design: Design, name: str, column: pd.Series, remarks: Remarks) -> Array:
    codes = recode(column, design.levels[name].names)
    if name not in design.numbers:  # Or its blanks have been told already.
        remarks.add(codes == MISSING_CODE, f"“{name}” is missing.")
    unseen = np.flatnonzero(codes == UNSEEN_CODE)
    values = column.iloc[unseen].tolist() if len(unseen) else []
    remarks.add(unseen, [f"The model has not seen “{level_name(value)}” in “{name}”." for value in values])
    return codes


def _numbers_like(design: Design, name: str, column: pd.Series) -> Array:
    """One stray word must not stop the other rows from being scored."""
    kind, wanted = kind_of(column), design.kinds[name]
    if kind == "text" and wanted == "date":
        return numbers_of(pd.to_datetime(column.astype("str"), errors="coerce", format="ISO8601", utc=True))
    if column.dtype.kind == "b":
        return numbers_of(column.astype("Float64"))
    if kind == "text":
        return numbers_of(pd.to_numeric(column.astype("str"), errors="coerce"))
    if kind != wanted and column.notna().any():
        raise RegressionError(f"The model needs {wanted}s in “{name}”, but the new cases have {kind}s there.")
    return numbers_of(column)
