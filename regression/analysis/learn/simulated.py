"""Lessons on made-up samples, where the truth is known: how estimates vary, and when KNN beats a line."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from regression.analysis.learn.lessons import Pair
from regression.models.families.ols import ols
from regression.models.inference import inference_table
from regression.models.knn import knn
from regression.numerics.arrays import Array

SAMPLES, LEVEL = 100, 0.95
TRAINING_ROWS, TEST_ROWS, NOISE = 100, 400, 0.3
IRRELEVANT = (0, 1, 2, 3, 5, 10, 20)


@dataclass(frozen=True, eq=False)
class Samples:
    """Samples about a line through the pair's means, at evenly spaced x with the pair's spread."""

    slope: float
    sigma: float
    x: Array  # (n,)
    first: Array  # (n,): the first sample's y
    means: Array  # Each sample's mean of y.
    slopes: pd.DataFrame  # A row a sample, with the columns of a coefficient table.
    slope_error: float  # The true standard error.

    @property
    def mean_error(self) -> float:
        return float(self.sigma / np.sqrt(len(self.x)))

    @property
    def covers(self) -> Array:
        return np.asarray((self.slopes.conf_low <= self.slope) & (self.slope <= self.slopes.conf_high))


@dataclass(frozen=True, eq=False)
class Duel:
    """A line and KNN, fitted to the same rows and scored on new ones."""

    k: int
    irrelevant: int
    training: pd.DataFrame
    curves: pd.DataFrame  # By x: truth, line and knn, with the irrelevant predictors at their middle.
    misses: pd.DataFrame  # By number of irrelevant predictors: the RMSE of line and knn.


def usual_scatter(pair: Pair) -> float:
    """An exact fit has none of its own, and its samples would all be alike."""
    return max(pair.statistics.rse, pair.y.sd / 10)


def repeated_samples(pair: Pair, n: int, slope: float, sigma: float, seed: int) -> Samples:
    places = np.linspace(-1, 1, n)
    places /= places.std()
    # Drawn a row at a time, so that a larger sample keeps the scatter of the smaller one.
    y = slope * pair.x.sd * places + sigma * np.random.default_rng(seed).standard_normal((n, SAMPLES)).T
    means, rises = y.mean(axis=1), y @ places / n
    residuals = y - means[:, None] - np.outer(rises, places)
    errors = np.sqrt(np.vecdot(residuals, residuals) / (n - 2) / n)
    slopes = inference_table(rises / pair.x.sd, errors / pair.x.sd, n - 2, LEVEL)
    x, true_error = pair.x.mean + pair.x.sd * places, sigma / pair.x.sd / n**0.5
    return Samples(slope, sigma, x, pair.y.mean + y[0], pair.y.mean + means, slopes, true_error)


def duel(curvature: float, k: int, irrelevant: int) -> Duel:
    """`curvature` runs from 0, a straight line, to 1. `irrelevant` is one of IRRELEVANT."""
    rng, count = np.random.default_rng(0), TRAINING_ROWS + TEST_ROWS
    names = ["x", *(f"z{place}" for place in range(max(IRRELEVANT)))]
    rows = pd.DataFrame(rng.uniform(-1, 1, (count, len(names))), columns=names)
    rows["y"] = _truth(rows.x.to_numpy(), curvature) + rng.normal(0, NOISE, count)
    training, test = rows[:TRAINING_ROWS], rows[TRAINING_ROWS:]
    grid = np.linspace(-1, 1, 201)
    cases = pd.concat([test[names], pd.DataFrame({"x": grid}).reindex(columns=names, fill_value=0.0)])

    predictions = {extra: _predictions(names[: extra + 1], training, cases, k) for extra in IRRELEVANT}
    misses = {
        extra: np.sqrt(np.mean((both[:TEST_ROWS] - test.y.to_numpy()[:, None]) ** 2, axis=0))
        for extra, both in predictions.items()
    }
    methods = ["line", "knn"]
    curves = pd.DataFrame(predictions[irrelevant][TEST_ROWS:], grid, methods).assign(truth=_truth(grid, curvature))
    return Duel(k, irrelevant, training, curves, pd.DataFrame.from_dict(misses, "index", columns=methods))


def _truth(x: Array, curvature: float) -> Array:
    return np.asarray(1.5 * x + curvature * np.sin(5 * x))


def _predictions(names: list[str], training: pd.DataFrame, cases: pd.DataFrame, k: int) -> Array:
    """(cases, 2): the line's, then KNN's."""
    formula = f"y ~ {' + '.join(names)}"
    by_line = ols(formula, training).predict(cases, flags=False)
    return np.column_stack([by_line.prediction, knn(formula, training, k).predict(cases).prediction])
