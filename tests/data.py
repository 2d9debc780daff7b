"""Seeded data and formulas shared by the tests, and the statsmodels twin of a fit."""

import numpy as np
import pandas as pd
import statsmodels.api as sm
from hypothesis import strategies as st

A = pd.DataFrame({"x": [1, 2, 3, 4, 5], "y": [11, 9, 12, 10, 13]})
B = pd.DataFrame({"group": list("aaaabbbb"), "y": [1, 0, 0, 0, 1, 1, 1, 0]})

RIGHT_SIDES = [
    "x",
    "x + z + u",
    "x + x^2 + x^3 + z",
    "x^2 + z",
    "log(u) + log(u)^2 + sqrt(v)",
    "center(x) + center(x)^2 + g",
    "x * z",
    "x * g",
    "x * many",
    "g * h",
    "x * g * h",
    "x * z * u",
    "g + g:x",
    "x + x:z",
    "(x + x^2) * h",
    "g + x - 1",
    "many + h + x - 1",
    "g:h - 1",
    "x + z - 1",
    'C(g, baseline="c") * x + C(count)',
    "many + C(count) + log(u):h",
]
formulas = st.sampled_from(RIGHT_SIDES)
seeds = st.integers(0, 10_000)


def sample(seed=0, n=300):
    rng = np.random.default_rng(seed)
    data = pd.DataFrame(
        {
            "x": rng.normal(2, 1.5, n),
            "z": rng.normal(-1, 1, n),
            "u": rng.lognormal(0, 0.5, n),
            "v": rng.uniform(0, 9, n),
            "count": rng.integers(1, 10, n),
            "g": rng.choice(list("abc"), n),
            "h": pd.Categorical(rng.choice(["low", "high"], n), ["low", "high"]),
            "many": rng.choice([f"m{i}" for i in range(9)], n),
            "w": rng.uniform(0.2, 3, n),
            "school": rng.integers(0, 30, n),
        }
    )
    signal = 0.4 * data.x - 0.5 * data.z + 0.1 * data.x * data.z + 0.5 * (data.g == "b") - 1
    data["y"] = 10 + signal + rng.normal(size=n)
    data["event"] = (rng.random(n) < 1 / (1 + np.exp(-0.6 * signal))).astype(int)
    return data


def columns_from_labels(labels, data, fitted_on=None):
    """The plain matrix that coefficient labels describe, built without the package."""
    base = data if fitted_on is None else fitted_on

    def factor(text):
        if text == "Intercept":
            return np.ones(len(data))
        if text.endswith("]"):
            name, level = text[:-1].split("[")
            return (data[name].astype(str) == level).to_numpy(float)
        if "^" in text:
            return factor(text.split("^")[0]) ** int(text.split("^")[1])
        if "(" in text:
            function, name = text[:-1].split("(")
            return factor(name) - base[name].mean() if function == "center" else getattr(np, function)(factor(name))
        return data[text].to_numpy(float)

    return np.column_stack([np.prod([factor(part) for part in label.split(":")], axis=0) for label in labels])


def twin(fit, data, **options):
    matrix, y = columns_from_labels(fit.coefficients.index, data), data[fit.spec.response.column].to_numpy(float)
    if fit.spec.model == "logit":
        return sm.GLM(y, matrix, family=sm.families.Binomial()).fit(method="newton", tol=1e-13, disp=0, **options)
    weights = 1.0 if fit.spec.weights is None else data[fit.spec.weights].to_numpy()
    return sm.WLS(y, matrix, weights).fit(method="qr", **options)


def coefficient_table(result, level=0.95):
    return np.column_stack([result.params, result.bse, result.tvalues, result.pvalues, result.conf_int(1 - level)])


def close(actual, expected, tolerance=1e-9):
    np.testing.assert_allclose(np.asarray(actual, float), np.asarray(expected, float), rtol=tolerance, atol=1e-11)
