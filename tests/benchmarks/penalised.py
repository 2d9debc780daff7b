"""How often intervals cover, tests reject and turns are claimed, for curves and shrinking on simulated data."""

import numpy as np
import pandas as pd
from scipy.special import expit

import regression as rg
from regression.analysis.model.shapes import stretches
from regression.analysis.model.typical import typical_values
from tests.benchmarks.timing import heading, row

RUNS = 500
SPREADS = {
    "even": lambda random, n: random.uniform(0, 1, n),
    "skewed": lambda random, n: np.exp(random.normal(size=n)),
    "doubling": lambda random, n: np.resize(2.0 ** np.arange(8), n),
    "mostly zero": lambda random, n: random.uniform(0, 1, n) * (random.uniform(size=n) < 0.2),
}
SHAPES = {
    "flat": lambda x: 0 * x,
    "line": lambda x: 2 * x,
    "square": lambda x: 2 * x * x,
    "log": np.log,
    "plateau": lambda x: 10 * np.minimum(x, 0.4),
    "step": lambda x: 3.0 * (x > 0.5),
    "peak": lambda x: 2 - 8 * (x - 0.5) ** 2,
    "wave": lambda x: 2 * np.sin(6.3 * x),
}
# Shape, spread of x, rows, and the noise.
CURVES = [
    ("flat", "even", 30, "normal"),
    ("flat", "even", 200, "normal"),
    ("flat", "even", 300, "yes/no"),
    ("flat", "even", 200, "funnel, HC3"),
    ("line", "skewed", 200, "normal"),
    ("square", "even", 100, "normal"),
    ("square", "mostly zero", 300, "normal"),
    ("log", "skewed", 200, "normal"),
    ("log", "doubling", 48, "normal"),
    ("plateau", "even", 200, "normal"),
    ("plateau", "even", 2000, "normal"),
    ("step", "even", 200, "normal"),
    ("peak", "even", 200, "normal"),
    ("peak", "even", 200, "funnel, HC3"),
    ("peak", "even", 1000, "yes/no"),
    ("wave", "even", 200, "normal"),
    ("wave", "even", 400, "yes/no"),
]
# Levels, their usual rows, their standard deviation, and the noise.
LEVELS = [
    (20, 10, 0, "normal"),
    (20, 15, 0, "yes/no"),
    (5, 20, 1, "normal"),
    (8, 10, 1, "normal"),
    (12, 10, 0.3, "normal"),
    (30, 5, 0.5, "normal"),
    (100, 2, 1, "normal"),
    (30, 15, 1, "yes/no"),
    (60, 5, 1, "yes/no"),
]


def calibration():
    columns = "Covers the truth", "p < 0.05", "Turn claimed", "Flat part claimed"
    heading("Curves", "Truth", "x", "Rows", "Noise", *columns)
    for case in CURVES:
        row(*case, *_shares(one_curve, case))
    columns = "Covers a slope between levels", "within levels", "each row's mean", "p < 0.05"
    heading("Shrinking", "Levels", "Rows each", "Their SD", "Noise", *columns)
    for case in LEVELS:
        row(*case, *_shares(_one_category, case))


def one_curve(random, shape, spread, n, noise):
    x = SPREADS[spread](random, n)
    fit, covered = _fitted(random, "curve(x)", pd.DataFrame({"x": x}), SHAPES[shape](x), noise)
    typical = typical_values(fit)
    courses = [own.course for own in stretches(typical, "x", {})] if typical.bends("x") else []
    return covered, rg.anova(fit).p_value.iloc[0] < 0.05, {"rises", "falls"} <= {*courses}, "flat" in courses


def _one_category(random, count, each, spread, noise):
    g = np.repeat(np.arange(count), random.integers(1, 2 * each, count))
    data = pd.DataFrame({"g": g, "w": random.normal(size=count)[g], "x": random.normal(size=len(g))})
    truth = 0.5 * data.w + 0.5 * data.x + spread * random.normal(size=count)[g]
    fit, covered = _fitted(random, "w + x + shrink(g)", data, truth, noise)
    slopes = fit.coefficients.loc[["w", "x"]]
    return *((slopes.conf_low < 0.5) & (slopes.conf_high > 0.5)), covered, rg.anova(fit).p_value.iloc[2] < 0.05


def _fitted(random, right, data, truth, noise):
    """The fit, and the share of rows whose interval holds their true mean."""
    if noise == "yes/no":
        truth = expit(truth)
        fit = rg.logit(f"y ~ {right}", data.assign(y=random.binomial(1, truth)))
    else:
        spread, errors = (1, "classical") if noise == "normal" else (0.3 + 1.5 * data.x, "HC3")
        fit = rg.ols(f"y ~ {right}", data.assign(y=truth + spread * random.normal(size=len(data))), errors=errors)
    found = fit.predict(data, flags=False)
    return fit, ((found.conf_low < truth) & (truth < found.conf_high)).mean()


def _shares(simulate, case):
    random = np.random.default_rng(1)
    return [f"{share:.1%}" for share in np.mean([simulate(random, *case) for _ in range(RUNS)], axis=0)]
