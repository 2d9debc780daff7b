"""A model of how the misses widen, so that a row or a curve can be judged against the spread where it lies."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from regression.analysis.diagnostics.checks.groups import compare_groups
from regression.analysis.diagnostics.checks.sample import evened_scale, modelled_numbers, standardised
from regression.design.design import Design
from regression.numerics.arrays import Array, scattered

MOST_DRIVERS = 8  # Predictors that are tried, of each kind.
MOST_ROWS = 3_000
ROWS_PER_LEVEL = 8
STEPS = 12
PRICE = 4.0  # Of a coefficient, in twice the log-likelihood.
LEAST_SIZE = 1e-6  # Of the mean size: a miss of zero has no log.
WIDEST = 8.0  # The log of the most that one row's spread may differ from the usual.


@dataclass(frozen=True, eq=False)
class Spread:
    relative: Array  # Each row's spread, as a multiple of the usual.
    doubt: Array  # The standard error of its log.
    gain: float  # Over an even spread, in twice the log-likelihood, less its price.


def fit_spread(design: Design, positions: Array, means: Array, misses: Array) -> Spread | None:
    """A power or an exponential of the fitted value or of one predictor. None if an even spread does as well.

    `means` are for these positions among the design's rows, and `misses` are for the first of them.
    """
    sizes = np.abs(misses)
    if not sizes.any():
        return None
    sizes, seen = np.maximum(sizes / sizes.mean(), LEAST_SIZE), scattered(len(sizes), MOST_ROWS)
    best = None
    for driver, coefficients in _drivers(design, positions, means, sizes):
        if not (deviation := driver[seen].std()):
            continue
        driver = (driver - driver[seen].mean()) / deviation
        logs = np.clip(_slope(driver[seen], sizes[seen]) * driver, -WIDEST, WIDEST)
        evened = sizes[seen] / np.exp(logs[seen])
        gain = np.log(np.mean(sizes[seen] ** 2) / np.mean(evened**2)) - 2 * logs[seen].mean()
        gain = float(len(sizes) * gain - PRICE * coefficients)
        if gain > (best.gain if best else 0):
            best = Spread(np.exp(logs), np.sqrt((1 + driver**2) / (2 * len(seen))), gain)
    return best


def _drivers(design: Design, positions: Array, means: Array, sizes: Array) -> Iterator[tuple[Array, int]]:
    """What the log of the spread might follow, each with the coefficients that it takes."""
    numbers = [values[positions] for _, values in modelled_numbers(design, MOST_DRIVERS)]
    for values in (means, *numbers):
        yield standardised(evened_scale(values)), 1
        if (lowest := values.min()) > 0:
            yield np.log(values), 1
        if lowest >= 0 and values.any():
            yield np.log(values + values.mean() / 2), 1
    for key, levels in list(design.levels.items())[:MOST_DRIVERS]:
        if 1 < len(levels.names) <= len(sizes) / ROWS_PER_LEVEL:
            codes = design.codes(key)[positions]
            groups = compare_groups(sizes, codes[: len(sizes)])
            widths = np.ones(len(levels.names))
            widths[: len(groups.means)] = (groups.means * groups.counts + 1) / (groups.counts + 1)
            yield np.log(widths)[codes], len(levels.names) - 1


def _slope(driver: Array, sizes: Array) -> float:
    """Of a gamma regression of the sizes, by Newton's method."""
    slope = 0.0
    for _ in range(STEPS):
        shares = sizes * np.exp(np.clip(-slope * driver, -WIDEST, WIDEST))
        shares /= shares.sum()
        centre = float(shares @ driver)
        slope += float(np.clip(centre / max(float(shares @ driver**2) - centre**2, LEAST_SIZE), -0.5, 0.5))
    return slope
