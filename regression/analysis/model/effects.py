"""Average marginal effects for any model: analytic slopes, differences from the baseline, delta-method errors."""

from dataclasses import replace

import numpy as np
import pandas as pd

from regression.design.slopes import slope_matrix
from regression.models.fit import Fit, require_regression
from regression.numerics.arrays import Array
from regression.numerics.matrix import ModelMatrix


def marginal_effects(fit: Fit) -> pd.DataFrame:
    """A row for each numeric predictor and each level but the baseline, averaged over the rows used.

    Shrunk levels are measured from the commonest.
    """
    require_regression(fit)
    design, effects = fit.design, {}
    slopes = None if fit.family.is_linear else fit.family.slopes(fit.linear(design.matrix))
    for name in design.spec.inputs:
        if name in design.numbers:
            effects[name] = average_slope(fit, design.matrix, name, slopes)
        if name in design.levels:
            levels = design.levels[name]
            baseline = levels.commonest if name in design.shrunk else levels.baseline
            start = _average_at_level(fit, name, baseline)
            for level in range(len(levels.names)):
                if level != baseline:
                    effects[f"{name}[{levels.names[level]}]"] = _average_at_level(fit, name, level) - start
    table = np.array(list(effects.values())).reshape(len(effects), design.matrix.p + 1)
    table[~np.isfinite(table).all(axis=1)] = np.nan  # The slope of a square root at zero.
    return fit.infer(table[:, 0], table[:, 1:], list(effects))


def average_slope(fit: Fit, matrix: ModelMatrix, column: str, link_slopes: tuple[Array, Array] | None = None) -> Array:
    """Over the matrix's rows: the effect followed by its gradient, as (1 + p,). `link_slopes` saves a pass."""
    derivative = slope_matrix(fit.design, matrix, column)
    with np.errstate(divide="ignore", invalid="ignore"):
        if fit.family.is_linear:
            direct = gradient = derivative.transposed_times(np.ones(matrix.n))
        else:
            first, second = link_slopes or fit.family.slopes(fit.linear(matrix))
            direct = derivative.transposed_times(first)
            gradient = direct + matrix.transposed_times(second * fit.linear_change(derivative))
        return np.asarray(np.append(fit.linear_change(direct), gradient) / matrix.n)


def _average_at_level(fit: Fit, column: str, level: int) -> Array:
    """The mean prediction with every row set to this level, followed by its gradient; up to a constant."""
    matrix, place = fit.design.matrix, list(fit.design.levels).index(column)
    codes = list(matrix.codes)
    codes[place] = np.broadcast_to(level, matrix.length)
    matrix = replace(matrix, codes=tuple(codes))
    if fit.family.is_linear:
        # Other terms cancel in a difference, and without an interaction every row gives the same one.
        matrix = matrix.only([block for block in matrix.blocks if place in block.categories])
        if not matrix.variables and all(block.categories == (place,) for block in matrix.blocks):
            matrix = matrix.subset(np.arange(1))
        linear = fit.linear_change(matrix)
    else:
        linear = fit.linear(matrix)
    means, slopes = fit.family.mean(linear), fit.family.slopes(linear)[0]
    return np.asarray(np.append(means.mean(), matrix.transposed_times(slopes) / matrix.n))
