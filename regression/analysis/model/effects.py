"""Average marginal effects for any model: analytic slopes, differences from the baseline, delta-method errors."""

from dataclasses import replace

import numpy as np
import pandas as pd

from regression.design.slopes import slope_matrix
from regression.models.fit import Fit, require_regression
from regression.numerics.arrays import Array


def marginal_effects(fit: Fit) -> pd.DataFrame:
    """A row for each numeric predictor and each level but the baseline, averaged over the rows used."""
    require_regression(fit)
    design, effects = fit.design, {}
    slopes = None if fit.family.is_linear else fit.family.slopes(fit.linear(design.matrix))
    for name in design.spec.inputs:
        if name in design.numbers:
            effects[name] = _average_slope(fit, name, slopes)
        if name in design.levels:
            levels = design.levels[name]
            means = [_average_at_level(fit, name, level) for level in range(len(levels.names))]
            for level, (label, mean) in enumerate(zip(levels.names, means, strict=True)):
                if level != levels.baseline:
                    effects[f"{name}[{label}]"] = mean - means[levels.baseline]
    table = np.array(list(effects.values())).reshape(len(effects), design.matrix.p + 1)
    table[~np.isfinite(table).all(axis=1)] = np.nan  # The slope of a square root at zero.
    return fit.infer(table[:, 0], table[:, 1:], list(effects))


def _average_slope(fit: Fit, column: str, link_slopes: tuple[Array, Array] | None) -> Array:
    """The effect followed by its gradient, as (1 + p,)."""
    design = fit.design
    derivative = slope_matrix(design, design.matrix, column)
    with np.errstate(divide="ignore", invalid="ignore"):
        direct = derivative.transposed_times(np.ones(design.n) if link_slopes is None else link_slopes[0])
        gradient = direct
        if link_slopes is not None:
            gradient = direct + design.matrix.transposed_times(link_slopes[1] * fit.linear_change(derivative))
        return np.asarray(np.append(fit.linear_change(direct), gradient) / design.n)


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
