"""Scores for held-out predictions, and how sure one can be that one method's error is below another's."""

from dataclasses import dataclass
from functools import cache, cached_property
from math import sqrt

import numpy as np
import pandas as pd

from regression.analysis.model.classification import roc
from regression.models.inference import critical_value
from regression.numerics.arrays import Array

LEVEL = 0.9  # Each end of the interval is a one-sided test at 5%.
DRAWS = 1_000
MOST_UNITS = 500  # More are pooled, which leaves the variance of their sum as it was.
ROWS_PER_DF = 4
LEAST_LOSS = 1e-24  # Gives two perfect methods a ratio of one.
MOST_LOG_RATIO = 700  # A float holds exp() of no more.
TIED_DIGITS = 12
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


def score_table(predictions: Array, actual: Array, weights: Array, measures: tuple[str, ...]) -> pd.DataFrame:
    """A row for each column of `predictions`, and a column for each measure. `weights` average one."""
    scored = _Scored(predictions, actual, weights)
    return pd.DataFrame({measure: getattr(scored, measure)() for measure in measures})


class _Scored:
    """A method for each measure that a family's Score can name."""

    def __init__(self, predictions: Array, actual: Array, weights: Array) -> None:
        self._predictions, self._actual, self._weights = predictions, actual, weights
        self._squares, self._size = squared_errors(predictions, actual), _range_of(actual)

    def rmse(self) -> Array:
        return np.asarray(np.sqrt(self._average(self._squares)) * self._size)

    def mae(self) -> Array:
        return self._average(np.sqrt(self._squares)) * self._size

    def r_squared(self) -> Array:
        mean = self._average(self._actual[:, None])
        spread = self._average(squared_errors(mean[None], self._actual))[0] or np.nan
        return np.asarray(1 - self._average(self._squares) / spread)

    def brier(self) -> Array:
        return self._average(self._squares)

    def accuracy(self) -> Array:
        # An even chance is half right, whichever outcome is called the event.
        return self._average(np.sign(self._chances - 0.5) * (self._actual - 0.5)[:, None]) + 0.5

    def auc(self) -> list[float]:
        columns = np.ascontiguousarray(self._chances.T)
        return [roc(column, self._actual).auc if np.ptp(self._actual) else np.nan for column in columns]

    @cached_property
    def _chances(self) -> Array:
        """Rounding restores exact ties."""
        return self._predictions.round(TIED_DIGITS)

    def _average(self, values: Array) -> Array:
        return np.asarray(np.einsum("i,ij->j", self._weights, values) / len(self._weights))


def gap(losses: Array, others: Array, units: Array, power: float) -> Gap:
    """The ratio of two mean losses on the same rows, to a power, with a bootstrap interval.

    A paired t test would let a few huge misses drown a difference that nearly every row shows. Rows of one unit count
    as one piece of evidence, and never as more than they would apart.
    """
    pair, rows = np.array([losses, others]) + LEAST_LOSS, len(losses)
    # Squared errors have heavy tails, so a handful of rows says much less than a t test would suppose.
    ends = [_log_ratio_ends(pair, np.arange(rows), (rows - 1) / ROWS_PER_DF)]
    if units.max() + 1 < rows:
        ends.append(_log_ratio_ends(pair, units, int(units.max())))
    logs = np.log(pair[0].sum() / pair[1].sum()) + np.array([0, np.min(ends), np.max(ends)])
    return Gap(*np.exp(np.minimum(power * logs, MOST_LOG_RATIO)).tolist())


def _log_ratio_ends(pair: Array, units: Array, df: float) -> Array:
    """How far the log ratio moves each way under random weights on the units, widened as t widens z."""
    if not df:
        return np.array([-np.inf, np.inf])
    first, second = (np.bincount(units % MOST_UNITS, losses) for losses in pair)
    weights = _random_weights()[: len(first)]
    drawn = np.einsum("i,ij->j", first, weights) / np.einsum("i,ij->j", second, weights)
    ends = np.log(np.quantile(drawn, [(1 - LEVEL) / 2, (1 + LEVEL) / 2]) * second.sum() / first.sum())
    widening = critical_value(LEVEL, df) / critical_value(LEVEL, np.inf) * sqrt((len(first) + 1) / (len(first) - 1))
    return np.asarray(ends * widening)


@cache
def _random_weights() -> Array:
    return np.random.default_rng(0).standard_exponential((MOST_UNITS, DRAWS))


def _range_of(actual: Array) -> float:
    return float(np.ptp(actual)) or 1.0
