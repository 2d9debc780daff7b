"""The rows used, or an even sample of them, with some predictors set to other values."""

from dataclasses import dataclass, replace

import numpy as np

from regression.analysis.model.typical import SAMPLE_ROWS, Case, Typical, Value
from regression.design.columns import BLANK_LEVEL
from regression.design.design import Design
from regression.numerics.arrays import Array, scattered
from regression.numerics.matrix import ModelMatrix

# Each level takes a pass over the sample, so a category with hundreds gets a smaller one.
MOST_ROWS_TIMES_LEVELS, FEWEST_ROWS = 600_000, 2_000


@dataclass(frozen=True, eq=False)
class Rows:
    design: Design
    matrix: ModelMatrix

    def at(self, case: Case) -> "Rows":
        """Every row takes these values."""
        rows = self
        for key, value in case.items():
            rows = rows._at_level(key, value) if key in self.design.levels else rows._rescaled(key, 0.0, float(value))
        return rows

    def multiplied(self, column: str, factor: float) -> "Rows":
        return self._rescaled(column, factor, 0.0)

    def _rescaled(self, column: str, factor: float, constant: float) -> "Rows":
        variables, values = list(self.matrix.variables), None
        for place, source in enumerate(self.design.basis.sources):
            if source.column == column and not source.marks_blanks:
                values = variables[place].values.astype(float) * factor + constant if values is None else values
                variables[place] = replace(variables[place], values=values)
        return replace(self, matrix=replace(self.matrix, variables=tuple(variables)))

    def _at_level(self, key: str, level: Value) -> "Rows":
        design, codes = self.design, list(self.matrix.codes)
        names, place = design.levels[key].names, list(design.levels).index(key)
        code = names.index(str(level))
        codes[place] = np.full(self.matrix.length, code)
        matrix = replace(self.matrix, codes=tuple(codes))
        if key in design.numbers:  # It enters as a number too.
            number = design.numbers[key][design.rows][np.argmax(design.codes(key) == code)]
            return Rows(design, matrix)._rescaled(key, 0.0, float(number))
        return Rows(design, matrix)


def sample_size(design: Design, column: str) -> int:
    levels = len(design.levels[column].names) if column in design.levels else 1
    return int(np.clip(MOST_ROWS_TIMES_LEVELS // levels, FEWEST_ROWS, SAMPLE_ROWS))


def rows_for(typical: Typical, column: str, others: list[str]) -> Rows:
    """Those over which this column's effects are averaged. A row that is blank in it or the `others` is left out."""
    design = typical.fit.design
    matrix = design.matrix
    rows = matrix.input_rows(scattered(design.n, sample_size(design, column)))
    for key in (column, *others):
        known = rows[~_is_blank(typical, key, rows)]
        rows = known if len(known) else rows
    picked = {id(own.values): own.values for own in matrix.variables}
    picked = {identity: values[rows] for identity, values in picked.items()}
    variables = tuple(replace(own, values=picked[id(own.values)]) for own in matrix.variables)
    codes = tuple(own[rows] for own in matrix.codes)
    return Rows(design, replace(matrix, variables=variables, codes=codes, length=len(rows), rows=None))


def _is_blank(typical: Typical, key: str, rows: Array) -> Array:
    design = typical.fit.design
    if key in design.levels and typical.shares_blanks(key):
        codes = design.matrix.codes[list(design.levels).index(key)]
        return np.asarray(codes[rows] == design.levels[key].names.index(BLANK_LEVEL))
    return design.blanks[key][rows] if key in design.blanks else np.zeros(len(rows), dtype=bool)
