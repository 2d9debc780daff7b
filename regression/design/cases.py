"""New cases as rows of an existing Design's matrix, with a reason for each that cannot be one."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from regression.design.columns import column_in, level_name, numbers_of, recode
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
    numbers, codes = {}, {}
    for name in design.numbers:
        column = column_in(new, name)
        numbers[name] = _numbers_like(design, name, column)
        remarks.add(column.isna().to_numpy(), f"“{name}” is missing.")
        remarks.add(~np.isfinite(numbers[name]) & column.notna().to_numpy(), f"“{name}” is not a {design.kinds[name]}.")
    for name, kind in dict.fromkeys((f.column, f.kind) for term in design.terms if term.columns for f in term.widths):
        if undefined := kind.undefined:
            remarks.add(undefined.at(numbers[name]), f"“{name}” is {undefined.description}: it has no {kind.name}.")
    for name, levels in design.levels.items():
        column = column_in(new, name)
        codes[name] = recode(column, levels.names)
        if name not in numbers:
            remarks.add(codes[name] == -1, f"“{name}” is missing.")
        unseen = np.flatnonzero(codes[name] == -2)
        values = column.iloc[unseen].tolist() if len(unseen) else []
        remarks.add(unseen, [f"The model has not seen “{level_name(value)}” in “{name}”." for value in values])

    sources = zip(design.basis.sources, design.basis.variables, strict=True)
    matrix = replace(
        design.matrix,
        variables=tuple(replace(variable, values=numbers[source.column]) for source, variable in sources),
        codes=tuple(codes.values()),
        length=len(new),
        rows=np.flatnonzero(~remarks.marked),
    )
    return Cases(matrix, numbers, codes, remarks)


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
