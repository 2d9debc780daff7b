"""The linear predictor for new cases, with a flag on each that the fitted rows say little about."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from regression.design.cases import Cases, Remarks, encode_cases
from regression.design.columns import dates_of, level_name
from regression.messages import RegressionError
from regression.models.fit import Fit
from regression.numerics.arrays import Array, scattered
from regression.numerics.quadratic_forms import squared_lengths

FLAG_SAMPLE = 200_000
# A few extreme rows, such as one-row levels, must not hide an unusual case, so the limit is capped by the usual rows'.
USUAL_QUANTILE, MOST_TIMES_USUAL = 0.95, 5
ROUNDING_MARGIN = 1 + 1e-9  # A fitted row must never be flagged for equalling itself.


@dataclass(frozen=True)
class LinearPrediction:
    """One entry for each new case; NaN where there is no prediction."""

    values: Array
    errors: Array
    df: Array | float  # Of the errors.
    remarks: Remarks


def predict_linear(fit: Fit, new: pd.DataFrame, flags: bool) -> LinearPrediction:
    cases = encode_cases(fit.design, new)
    values, errors = np.full((2, len(new)), np.nan)
    with np.errstate(over="ignore", invalid="ignore"):
        determined = fit.determines(cases.matrix)
        scored = determined | fit.spec.fills_blanks
        values[cases.rows] = np.where(scored, fit.linear(cases.matrix), np.nan)
        own_errors, own_df = fit.linear_errors(cases.matrix)
        errors[cases.rows] = np.where(scored, own_errors, np.nan)
        verdict = (
            "This is a rough guess: the data" if fit.spec.fills_blanks else "The data cannot determine this case: it"
        )
        cases.remarks.add(cases.rows[~determined], f"{verdict} has no such combination, and some terms are redundant.")
        if flags:
            _flag_out_of_range(fit, cases, ~np.isnan(values))
            _flag_unusual_combinations(fit, cases)
    cases.remarks.add(
        np.isnan(errors) & ~np.isnan(values), f"There is no interval: this estimate {fit.uncertainty.blind_reason}."
    )
    if np.ndim(own_df):
        df = np.full(len(new), np.nan)
        df[cases.rows] = own_df
        return LinearPrediction(values, errors, df, cases.remarks)
    return LinearPrediction(values, errors, own_df, cases.remarks)


def as_frame(cases: object) -> pd.DataFrame:
    if not isinstance(cases, pd.DataFrame):
        raise RegressionError(f"The data must be a pandas DataFrame, such as table.data, not a {type(cases).__name__}.")
    return cases


def _flag_out_of_range(fit: Fit, cases: Cases, scored: Array) -> None:
    design = fit.design
    for name, values in cases.numbers.items():
        seen = design.numbers[name][design.rows]
        ends = np.array([seen.min(), seen.max()])
        low, high = map(level_name, dates_of(ends)) if design.kinds[name] == "date" else (f"{e:.10g}" for e in ends)
        outside = scored & ((values < ends[0]) | (values > ends[1]))
        cases.remarks.add(outside, f"“{name}” is outside the data's range ({low} to {high}).")


def _flag_unusual_combinations(fit: Fit, cases: Cases) -> None:
    """Those with more leverage than any fitted row."""
    design = fit.design
    if len(design.spec.inputs) < 2:
        return
    seen = squared_lengths(design.matrix.subset(scattered(design.n, FLAG_SAMPLE)), fit._span.root)
    limit = min(seen.max(), MOST_TIMES_USUAL * np.quantile(seen, USUAL_QUANTILE)) * ROUNDING_MARGIN
    unusual = cases.rows[squared_lengths(cases.matrix, fit._span.root) > limit]
    cases.remarks.add(unusual[~cases.remarks.marked[unusual]], "This is an unusual combination of values for the data.")
