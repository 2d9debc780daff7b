"""The lack-of-fit test: rows that repeat the same settings show the scatter that no shape could remove."""

import numpy as np

from regression.analysis.diagnostics.checks.candidates import Missing
from regression.analysis.diagnostics.checks.sample import Sample
from regression.models.inference import joint_p_value

MOST_SETTINGS = 12  # Values of one predictor, if they were chosen rather than measured.
MOST_INPUTS = 8
FEWEST_REPEATS = 2


def lack_of_fit(sample: Sample) -> Missing | None:
    """None unless the predictors take a few values each, and some rows repeat them."""
    fit, design = sample.fit, sample.fit.design
    if not (fit.family.estimates_spread and sample.numbers) or len(fit.spec.inputs) > MOST_INPUTS:
        return None
    settings = np.zeros(design.n, dtype=np.intp)
    for values in (*sample.numbers.values(), *map(design.codes, design.levels)):
        distinct, codes = np.unique(values, return_inverse=True)
        if len(distinct) > MOST_SETTINGS:
            return None
        settings = np.unique(settings * len(distinct) + codes, return_inverse=True)[1]
    roots, count = fit.projection.weight_roots, int(settings.max()) + 1
    means = np.bincount(settings, roots * sample.residuals) / np.bincount(settings, roots**2)
    pure = float(np.sum((sample.residuals - roots * means[settings]) ** 2))
    # A copy of a whole row is no second measurement.
    repeats = len(np.unique(settings + 1j * design.y)) - count
    df, total = round(count - fit.df_used), fit.scaled_deviance
    if df < 1 or repeats < FEWEST_REPEATS or not pure:
        return None
    statistic = (total - pure) / df / (pure / repeats)
    p_value, share = joint_p_value(statistic * df, df, repeats), (total - pure - df * pure / repeats) / total
    return Missing("settings", tuple(sample.numbers), df=df, statistic=statistic, p_value=p_value, share=share)
