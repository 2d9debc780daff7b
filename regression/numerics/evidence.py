"""How well the data support adding one block of columns to a model: its marginal likelihood under a ridge."""

from dataclasses import dataclass
from functools import cached_property
from math import log, log1p

import numpy as np
from scipy.linalg import lapack

from regression.numerics.arrays import Array

SIGNALS = np.exp(np.arange(-2.0, 13.0))  # The variances tried, times the information in a block's clearest direction.
FREE_VARIANCE = 0.03  # Expected of a free coefficient, for columns and errors of size one. It sets what one costs.
LEAST_COST = 1.0  # AIC's, however few the independent rows.
NEARLY_REPEATED = 0.1  # Of a column's squared length, outside the model.
LEAST_NEW = 1e-6  # With less than this share outside the model, a column adds nothing.
JITTER = 1e-7  # The ridge on a free column, as the same share.
LEAST_MISFIT = 1e-12  # As a share of the response's squared length.


@dataclass(frozen=True, eq=False)
class Block:
    """One way to use a slot's columns. They are numbered within the slot."""

    free: tuple[int, ...] = ()
    penalised: range = range(0)
    shares: Array | None = None  # Of the penalised ones; equal if None.
    price: float = 0.0  # For being harder to read.
    has_line: bool = False  # In a single input, it holds the straight line. In a pair, it needs both inputs' lines.

    @cached_property
    def columns(self) -> Array:
        return np.array([*self.free, *self.penalised], dtype=int)

    @cached_property
    def all_shares(self) -> Array:
        return np.ones(len(self.penalised)) if self.shares is None else self.shares

    def ridge(self, variance: float) -> Array:
        return np.concatenate([np.zeros(len(self.free)), 1 / (variance * self.all_shares)])


def evidence(gram: Array, block: Block, rows: int | None, lengths: Array, total: float) -> tuple[float, float]:
    """The log marginal likelihood that a block adds, and its best variance.

    `gram` is of what the model leaves of a slot's columns and of the response; `lengths` and `total` are their squared
    lengths as they came.
    """
    floor = LEAST_MISFIT * total
    misfit, cost = max(gram[-1, -1], floor), 0.0
    for column in block.free:
        outside = max(gram[column, column], 0.0)
        # A column that nearly repeats the model is no bargain for being cheap.
        cost += max(log1p(FREE_VARIANCE * max(outside, NEARLY_REPEATED * lengths[column])) / 2, LEAST_COST)
        if outside > LEAST_NEW * lengths[column]:
            gram = gram - gram[column] * (gram[column, :, None] / outside)

    def fit(left: Array) -> Array:
        left = np.maximum(left, floor)
        return np.asarray((misfit - left) / 2 if rows is None else rows / 2 * np.log(misfit / left))

    if not block.penalised:
        return float(fit(gram[-1, -1])) - cost, 1.0
    own, roots = slice(block.penalised.start, block.penalised.stop), np.sqrt(block.all_shares)
    sizes, directions, _ = lapack.dsyevd(gram[own, own] * roots * roots[:, None])
    variances = SIGNALS / max(sizes[-1], JITTER * lengths[own].max(), JITTER)
    spreads = 1 + variances[:, None] * np.maximum(sizes, 0)
    explained = variances * ((1 / spreads) @ ((gram[-1, own] * roots) @ directions) ** 2)
    gains = fit(gram[-1, -1] - explained) - np.log(spreads).sum(axis=1) / 2
    best = gains.argmax()
    # Picking the best of several variances is itself a small search.
    luck = log(np.exp(gains - gains[best]).sum() / len(gains)) / 2
    return float(gains[best] + luck - cost), float(variances[best])
