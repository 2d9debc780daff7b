"""Scores for held-out predictions, and how sure one can be that one method's error is below another's."""

from dataclasses import dataclass
from math import sqrt

import numpy as np
import pandas as pd

from regression.analysis.classification import roc
from regression.models.inference import critical_value
from regression.numerics.arrays import Array

LEVEL = 0.9  # Each end of the interval is a one-sided test at 5%.
NEGLIGIBLE = 0.001  # Two methods that give the same predictions still differ by rounding, and do so consistently.


@dataclass(frozen=True)
class Gap:
    """One error as a multiple of another, with its interval."""

    ratio: float
    low: float
    high: float

    @property
    def is_lower(self) -> bool:
        return self.high < 1 and self.ratio < 1 - NEGLIGIBLE


def squared_errors(predictions: Array, actual: Array) -> Array:
    """(rows, methods), in units of the response's range, where squares neither overflow nor vanish."""
    misses = predictions - actual[:, None]
    misses /= _range_of(actual)
    return np.asarray(np.square(misses, out=misses))


def score_table(predictions: Array, actual: Array, weights: Array, is_yes_no: bool) -> pd.DataFrame:
    """A row for each column of `predictions`. `weights` average one."""

    def average(values: Array) -> Array:
        return np.asarray(np.einsum("i,ij->j", weights, values) / len(weights))

    squares, size = squared_errors(predictions, actual), _range_of(actual)
    mse = average(squares)
    if not is_yes_no:
        spread = average(squared_errors(average(actual[:, None])[None], actual))[0] or np.nan
        mae = average(np.sqrt(squares, out=squares)) * size
        return pd.DataFrame({"rmse": np.sqrt(mse) * size, "mae": mae, "r_squared": 1 - mse / spread})
    # Rounding restores exact ties. An even chance is half right, whichever outcome is called the event.
    chances = predictions.round(12)
    accuracy = average(np.sign(chances - 0.5) * (actual - 0.5)[:, None]) + 0.5
    auc = [roc(column, actual).auc if np.ptp(actual) else np.nan for column in np.ascontiguousarray(chances.T)]
    return pd.DataFrame({"brier": mse, "accuracy": accuracy, "auc": auc})


def gap(losses: Array, others: Array, units: Array, power: float) -> Gap:
    """The ratio of two mean losses on the same rows, to a power, with a delta-method interval for its logarithm.

    On that scale a few huge misses by the worse method do not drown a plain difference, as they would in a paired t
    test. Rows of one unit count as one piece of evidence, and never as more than they would apart.
    """
    first, second = losses + 1e-24, others + 1e-24
    influence = (first / first.mean() - second / second.mean()) / len(first)
    margin = 0.0
    for parts in (influence, np.bincount(units, influence)):
        df = len(parts) - 1
        margin = max(margin, critical_value(LEVEL, df) * sqrt(np.sum(parts**2) * (1 + 1 / df)) if df else np.inf)
    return Gap(*np.exp(power * (np.log(first.mean() / second.mean()) + np.array([0, -margin, margin]))).tolist())


def _range_of(actual: Array) -> float:
    return float(np.ptp(actual)) or 1.0
