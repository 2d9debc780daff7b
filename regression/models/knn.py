"""K nearest neighbours: the mean response of the K rows most like a case."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from numbers import Integral

import numpy as np
import pandas as pd

from regression.design.blanks import median_of
from regression.design.cases import Cases, encode_cases
from regression.design.columns import column_in, level_name
from regression.design.design import Design, build_design
from regression.design.formula import parse_formula
from regression.design.spec import Blanks
from regression.messages import Note, RegressionError, counted, listing
from regression.models.prediction import as_frame
from regression.numerics.arrays import Array, root_mean_square
from regression.numerics.neighbours.nearest import neighbour_means, neighbour_shares
from regression.numerics.neighbours.space import Points
from regression.reading.table import kind_of

# Two random rows differ in a standardised number by 2 on average, in squared distance. So do any two levels.
LEVEL_MISMATCH = 2.0
MOST_ROUNDING = 1e-6  # Values stored more coarsely than this are taken as they are, or all would tie.
CONSTANT_SPREAD = 2.0**-50  # As a share of the values: a spread this small is only their rounding.
SINGLE_ROUNDING, DOUBLE_ROUNDING = 2.0**-22, 2.0**-51
LEAST_UNIT = 1e-300
FARTHEST = 1e15  # From here all rows are equally far, and squares still fit single precision.


@dataclass(frozen=True)
class _Ruler:
    """Learned on the training rows alone. A number that is constant there says nothing about nearness."""

    centres: dict[str, float]
    units: dict[str, float]
    mismatch: float
    rounding: float
    unit: float  # Turns a distance back into the user's.


@dataclass(frozen=True, eq=False, repr=False)
class KnnFit:
    design: Design
    k: int
    standardize: bool = True
    positions: Array | None = None  # The training rows among those the design uses; None for all.

    def predict(self, new: pd.DataFrame, original_units: bool = False) -> pd.DataFrame:
        """With a log or square root of the response, `original_units` averages the response itself."""
        cases = encode_cases(self.design, as_frame(new))
        values = self._at_cases(cases, np.array([self.k]), original_units)[:, 0]
        return pd.DataFrame({"prediction": values, "note": cases.remarks.texts}, index=new.index)

    def predict_rows(self, positions: Array) -> Array:
        """(rows, k): for rows that the design uses, the prediction in own units at each K from 1 to k."""
        return self._means(self._own_points(self.design.matrix.input_rows(positions)), np.arange(1, self.k + 1), True)

    def predict_each_k(self, new: pd.DataFrame) -> Array:
        """The same for new cases."""
        return self._at_cases(encode_cases(self.design, new), np.arange(1, self.k + 1), True)

    def neighbours(self, case: pd.DataFrame) -> pd.DataFrame:
        """The rows behind one case's prediction, nearest first, under the data's index: distance, weight, response."""
        if len(as_frame(case)) != 1:
            raise RegressionError(f"Neighbours are listed for one case at a time, and this is {len(case):,}.")
        cases = encode_cases(self.design, case)
        if not len(cases.rows):
            raise RegressionError(cases.remarks.texts[0])
        query = self._points(cases.numbers, cases.blanks, cases.codes, cases.rows)
        places, distances, shares = neighbour_shares(self._train, query, self.k)
        weights, rows = shares if self._weights is None else shares * self._weights[places], self._rows[places]
        columns = {"distance": distances * self._ruler.unit, "weight": weights / weights.sum()}
        columns |= {"response": self.design.response.raw.values[rows], "position": rows}
        return pd.DataFrame(columns, index=self.design.data.index[rows])

    @property
    def notes(self) -> tuple[Note, ...]:
        terms = [term for term in self.design.terms if not term.marks_blanks]
        shaped = [f"“{t.label}”" for t in terms if len(t.factors) > 1 or any(f.text() != f.key for f in t.factors)]
        if not shaped:
            return self.design.notes
        unused = Note(f"KNN finds its own shape, so it uses the columns behind {listing(shaped)} as they are.")
        return (*self.design.notes, unused)

    def __repr__(self) -> str:
        return "\n".join([f"knn, K = {self.k}: {self.design.spec.formula}", *map(str, self.notes)])

    @cached_property
    def _rows(self) -> Array:
        return self.design.matrix.input_rows(np.arange(self.design.n) if self.positions is None else self.positions)

    @cached_property
    def _weights(self) -> Array | None:
        weights = self.design.weights
        return weights if weights is None or self.positions is None else weights[self.positions]

    @cached_property
    def _ruler(self) -> _Ruler:
        centres, spreads, digits = {}, {}, {}
        for name, column in self.design.numbers.items():
            centre, spread = _centre_and_spread(self._filled(name, column, self.design.blanks, self._rows))
            if spread > CONSTANT_SPREAD * abs(centre):
                centres[name], spreads[name] = centre, spread
                is_single = column.dtype == np.float32
                digits[name] = SINGLE_ROUNDING * (abs(centre) + spread) if is_single else DOUBLE_ROUNDING * centre
        unit = 1.0 if self.standardize else max([*spreads.values(), 1.0 if self._has_codes else LEAST_UNIT])
        units = spreads if self.standardize else dict.fromkeys(spreads, unit)
        rounding = min(float(np.linalg.norm([digits[name] / units[name] for name in units])), MOST_ROUNDING)
        return _Ruler(centres, units, LEVEL_MISMATCH / unit / unit if self._has_codes else 0.0, rounding, unit)

    @property
    def _categories(self) -> list[str]:
        return [name for name in self.design.levels if name not in self.design.numbers]

    @property
    def _has_codes(self) -> bool:
        """Whether a number is blank counts as one more category."""
        return bool(self._categories or self.design.blanks)

    def _filled(self, name: str, values: Array, blanks: Mapping[str, Array], rows: Array) -> Array:
        """A copy of these rows. The design's median has seen the held-out rows, so blanks get the training rows'."""
        own = values[rows].astype(np.float64, copy=False)
        if name in blanks and (is_blank := blanks[name][rows]).any():
            known = self._rows[~self.design.blanks[name][self._rows]] if name in self.design.blanks else self._rows
            own[is_blank] = median_of(self.design.numbers[name][known])
        return own

    @cached_property
    def _train(self) -> Points:
        return self._own_points(self._rows)

    def _own_points(self, rows: Array) -> Points:
        design = self.design
        codes = dict(zip(design.levels, design.matrix.codes, strict=True))
        return self._points(design.numbers, design.blanks, codes, rows)

    def _points(
        self, numbers: Mapping[str, Array], blanks: Mapping[str, Array], codes: Mapping[str, Array], rows: Array
    ) -> Points:
        ruler = self._ruler
        scaled = np.empty((len(rows), len(ruler.units)))
        with np.errstate(over="ignore"):
            for line, (name, unit) in zip(scaled.T, ruler.units.items(), strict=True):
                line[:] = (self._filled(name, numbers[name], blanks, rows) - ruler.centres[name]) / unit
        columns = [*(codes[name] for name in self._categories), *(blanks[name] for name in self.design.blanks)]
        coded = np.array([column[rows] for column in columns], dtype=np.int32).reshape(len(columns), len(rows)).T
        return Points(scaled.clip(-FARTHEST, FARTHEST, out=scaled), coded, ruler.mismatch, ruler.rounding)

    def _at_cases(self, cases: Cases, ks: Array, original_units: bool) -> Array:
        values = np.full((cases.matrix.length, len(ks)), np.nan)
        queries = self._points(cases.numbers, cases.blanks, cases.codes, cases.rows)
        values[cases.rows] = self._means(queries, ks, original_units)
        return values

    def _means(self, queries: Points, ks: Array, original_units: bool) -> Array:
        response = self.design.response.raw
        y = response.values[self._rows] if original_units else response.uncentred(self._rows)
        return neighbour_means(self._train, y.astype(np.float64, copy=False), self._weights, queries, ks)


def _centre_and_spread(values: Array) -> tuple[float, float]:
    """Overwrites the values."""
    # Unlike the mean, the median keeps the digits of ordinary rows beside one huge value.
    centre = float(np.partition(values, len(values) // 2)[len(values) // 2])
    values -= centre
    values -= values.mean()
    return centre, root_mean_square(values)


def knn(
    formula: str,
    data: pd.DataFrame,
    k: int = 5,
    *,
    standardize: bool = True,
    weights: str | None = None,
    event: object = None,
    blanks: Blanks = "drop",
) -> KnnFit:
    """For a yes/no or text response, or with `event`, the prediction is the share of events among the neighbours."""
    require_whole("k", k, 1)
    response = parse_formula(formula, as_frame(data).columns).response.column
    model = "logit" if event is not None or kind_of(column_in(data, response)) == "text" else "ols"
    named = None if event is None else level_name(event)
    spec = parse_formula(formula, data.columns, model=model, weights=weights, event=named, blanks=blanks)
    design = build_design(spec, data)
    require_predictor(design)
    if k > design.n:
        raise RegressionError(f"k is {k:,}, but there are only {counted(design.n, 'usable row')}. Choose a smaller k.")
    return KnnFit(design, int(k), standardize)


def require_predictor(design: Design) -> None:
    if not design.spec.predictors:
        raise RegressionError("KNN needs a predictor to tell which rows are near. Add one to the model.")


def require_whole(name: str, value: object, least: int) -> None:
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < least:
        raise RegressionError(f"{name} must be a whole number, {least} or more; it is {value!r}.")
