"""New cases as rows of an existing Design's matrix, with a reason for each that cannot be one."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from regression.design.columns import (
    BLANK_LEVEL,
    MISSING_CODE,
    UNSEEN_CODE,
    codes_of,
    column_in,
    level_name,
    matched_codes,
    numbers_of,
)
from regression.design.design import Design
from regression.design.terms.date_parts import part_codes
from regression.messages import RegressionError
from regression.numerics.arrays import Array
from regression.numerics.matrix import ModelMatrix
from regression.reading.table import kind_of

_AVERAGE_USED = ": the average over its levels is used."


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
    blanks: dict[str, Array]  # Marks the numbers that were filled.
    codes: dict[str, Array]  # A level that the model lacks, and scores all the same, has the code after its last.
    remarks: Remarks  # Why each of the others is not, and what was assumed for these.

    @property
    def rows(self) -> Array:
        assert self.matrix.rows is not None
        return self.matrix.rows


def encode_cases(design: Design, new: pd.DataFrame, among_known: bool = False) -> Cases:
    """A part of a date is taken from the date, unless `new` has a column named as its key.

    An unseen level of a shrunk category is a new draw, or with `among_known` the plain average of the known ones.
    """
    remarks, fills = Remarks(len(new)), design.spec.fills_blanks
    encode_numbers = _fill_numbers if fills else _encode_numbers
    numbers = {name: encode_numbers(design, name, column_in(new, name), remarks) for name in design.numbers}
    blanks = _blanks_in(design, new) if fills else {}
    numbers = _within_domains(design, numbers, remarks)
    assumed = Remarks(len(new))  # These rows are scored all the same.
    codes = {
        key: _fill_levels(design, key, new, remarks) if fills else _encode_levels(design, key, new, remarks, assumed)
        for key in design.levels
    }
    rows = np.arange(len(new)) if fills else np.flatnonzero(~remarks.marked)
    remarks.add(assumed.marked, assumed.texts[assumed.marked].tolist())
    variables = (
        replace(
            variable, values=blanks[source.column].view(np.uint8) if source.marks_blanks else numbers[source.column]
        )
        for source, variable in zip(design.basis.sources, design.basis.variables, strict=True)
    )
    matrix = replace(
        design.matrix,
        variables=tuple(variables),
        codes=tuple(codes.values()),
        length=len(new),
        rows=rows,
    )
    shares = {
        place: np.full(len(levels.names), among_known / len(levels.names))
        if key in design.shrunk
        else levels.counts / design.n
        for place, (key, levels) in enumerate(design.levels.items())
        if (codes[key] == len(levels.names)).any()
    }
    return Cases(matrix.with_average_levels(shares) if shares else matrix, numbers, blanks, codes, remarks)


def _encode_numbers(design: Design, name: str, column: pd.Series, remarks: Remarks) -> Array:
    numbers, is_missing = _numbers_like(design, name, column), column.isna().to_numpy()
    remarks.add(is_missing, f"“{name}” is missing.")
    remarks.add(~np.isfinite(numbers) & ~is_missing, f"“{name}” is not a {design.kinds[name]}.")
    return numbers


def _fill_numbers(design: Design, name: str, column: pd.Series, remarks: Remarks) -> Array:
    numbers, is_missing = _numbers_like(design, name, column), column.isna().to_numpy()
    is_blank = ~np.isfinite(numbers)
    if not is_blank.any():
        return numbers
    remarks.add(is_blank & ~is_missing, f"“{name}” is not a {design.kinds[name]}, so it counts as blank.")
    if name not in design.blanks:
        remarks.add(is_blank, f"“{name}” is blank, which it never is in the data: its median is used.")
    return np.where(is_blank, design.median(name), numbers)


def _blanks_in(design: Design, new: pd.DataFrame) -> dict[str, Array]:
    """An indicator can outlast its column's own terms, and made-up cases then lack the column."""
    given = set(map(str, new.columns))
    return {
        name: ~np.isfinite(_numbers_like(design, name, column_in(new, name)))
        if name in given
        else np.zeros(len(new), dtype=bool)
        for name in design.numbers | design.blanks
    }


def _within_domains(design: Design, numbers: dict[str, Array], remarks: Remarks) -> dict[str, Array]:
    """With a remark on each value that has no log, say. A model that fills blanks takes the data's lowest there."""
    numbers, fills = dict(numbers), design.spec.fills_blanks
    factors = (factor for term in design.terms if term.columns for factor in term.factors if factor.is_transformed)
    for name, kind in dict.fromkeys((factor.column, factor.kind) for factor in factors):
        if (undefined := kind.undefined) and (faulty := undefined.at(numbers[name])).any():
            ending = ", so the data's lowest value is used" if fills else ""
            remarks.add(faulty, f"“{name}” is {undefined.description}: it has no {kind.name}{ending}.")
            if fills:
                numbers[name] = np.where(faulty, design.numbers[name][design.rows].min(), numbers[name])
    return numbers


def _encode_levels(design: Design, key: str, new: pd.DataFrame, remarks: Remarks, assumed: Remarks) -> Array:
    if key in design.shrunk:
        codes = _known_codes(design, key, new, assumed, _AVERAGE_USED)
        codes[codes == UNSEEN_CODE] = len(design.levels[key].names)
    else:
        codes = _known_codes(design, key, new, remarks, ".")
    column = design.date_parts[key].column if key in design.date_parts else key
    first = next((own for own, part in design.date_parts.items() if part.column == column), key)
    if column not in design.numbers and key == first:  # Or its blanks have been told already.
        fault = "is missing, or is not a date" if key in design.date_parts else "is missing"
        remarks.add(codes == MISSING_CODE, f"“{column}” {fault}.")
    return codes


def _fill_levels(design: Design, key: str, new: pd.DataFrame, remarks: Remarks) -> Array:
    names = design.levels[key].names
    codes = _known_codes(design, key, new, remarks, _AVERAGE_USED)
    if BLANK_LEVEL in names:
        codes[codes == MISSING_CODE] = names.index(BLANK_LEVEL)
    remarks.add(codes == MISSING_CODE, f"“{key}” is blank, which it never is in the data{_AVERAGE_USED}")
    return np.where(codes < 0, len(names), codes)


def _known_codes(design: Design, key: str, new: pd.DataFrame, remarks: Remarks, ending: str) -> Array:
    """With a remark on each unseen level."""
    if key in design.date_parts and key not in new.columns:
        part = design.date_parts[key]
        column = column_in(new, part.column)
        _require_kind(design, part.column, column)
        own, values = part_codes(part, column)
    else:
        own, values = codes_of(column_in(new, key))
    codes = matched_codes(own, values, design.levels[key].names)
    unseen = np.flatnonzero(codes == UNSEEN_CODE)
    names = map(level_name, values[own[unseen]].tolist())
    remarks.add(unseen, [f"The model has not seen “{name}” in “{key}”{ending}" for name in names])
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
    _require_kind(design, name, column)
    return numbers_of(column)


def _require_kind(design: Design, name: str, column: pd.Series) -> None:
    """Text passes, since each cell may yet be a number or a date."""
    kind, wanted = kind_of(column), design.kinds[name]
    if kind not in (wanted, "text") and column.notna().any():
        raise RegressionError(f"The model needs {wanted}s in “{name}”, but the new cases have {kind}s there.")
