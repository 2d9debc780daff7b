"""Correct models, and models with one planted fault."""

from collections import Counter

import numpy as np
import pandas as pd
from scipy.signal import lfilter
from scipy.special import expit

import regression as rg

FORMULA = "y ~ x + z + g"


def table(rng, n):
    """Two numbers and a category that matter, and a date and a grouping that do not."""
    data = pd.DataFrame({"x": rng.normal(size=n), "z": rng.uniform(-2, 2, n)})
    data["g"] = pd.Categorical.from_codes(rng.integers(0, 3, n), list("abc"))
    data["site"] = pd.Categorical(rng.integers(0, max(10, n // 20), n))
    data["date"] = pd.Timestamp("2020-01-01") + pd.to_timedelta(rng.permutation(n), "h")
    return data


def signal(data):
    return data.x + 0.5 * data.z + 0.5 * (data.g == "b")


def linear(extra=None, noise=None, before=None, after=None, formula=FORMULA, **options):
    """A scenario: the predictors, changed by `before`; the response; and then changes to the file by `after`."""

    def fit(rng, n):
        data = table(rng, n)
        data = before(data, rng) if before else data
        errors = noise(data, rng) if noise else rng.normal(size=n)
        data["y"] = 20 + signal(data) + (extra(data) if extra else 0) + errors
        return rg.ols(formula, after(data, rng) if after else data, **options)

    return fit


def logistic(extra=None, before=None, after=None):
    def fit(rng, n):
        data = table(rng, n)
        data = before(data, rng) if before else data
        data["y"] = (rng.random(n) < expit(signal(data) + (extra(data) if extra else 0))).astype(int)
        return rg.logit(FORMULA, after(data, rng) if after else data)

    return fit


def shifted(column, by, rows=1):
    def change(data, rng):
        data.loc[rng.choice(len(data), rows, replace=False), column] += by
        return data

    return change


def funnel(data, rng):
    return np.exp(0.5 * data.x) * rng.normal(size=len(data))


def drift(data, rng):
    return lfilter([1], [1, -0.6], rng.normal(size=len(data)))


def shared(data, rng):
    return rng.normal(size=len(data.site.cat.categories))[data.site.cat.codes] + rng.normal(size=len(data))


def near_copy(data, rng):
    return data.assign(z=data.x + 0.15 * rng.normal(size=len(data)))


def by_date(data, rng):
    return data.sort_values("date")


def shuffled(data, rng):
    return data.sample(frac=1, random_state=rng)


CORRECT = {
    "plain": linear(),
    "skewed predictor": linear(before=lambda d, r: d.assign(x=r.lognormal(size=len(d)))),
    "square and interaction": linear(lambda d: d.x**2 + d.x * d.z, formula="y ~ x * z + x^2 + g"),
    "sorted by the response": linear(after=lambda d, r: d.sort_values("y")),
    "sorted by a predictor": linear(after=lambda d, r: d.sort_values("x")),
    "harmless wiggle": linear(lambda d: 0.05 * d.x**2, lambda d, r: r.standard_t(30, len(d))),
    "unequal spread, HC3": linear(noise=funnel, errors="HC3"),
    "groups, clustered": linear(noise=shared, cluster="site"),
    "drift, Newey-West": linear(noise=drift, errors="newey-west"),
    "logistic": logistic(),
}
FAULTY = {
    "curve": ("linearity", linear(lambda d: 0.5 * d.x**2)),
    "interaction": ("linearity", linear(lambda d: 0.5 * d.x * d.z)),
    "funnel": ("variance", linear(noise=funnel)),
    "one wide group": ("variance", linear(noise=lambda d, r: (1 + 1.5 * (d.g == "a")) * r.normal(size=len(d)))),
    "drift in row order": ("independence", linear(noise=drift)),
    "drift by date, rows shuffled": ("independence", linear(noise=drift, before=by_date, after=shuffled)),
    "groups": ("independence", linear(noise=shared)),
    "skewed errors": ("normality", linear(noise=lambda d, r: r.exponential(size=len(d)))),
    "heavy tails": ("normality", linear(noise=lambda d, r: r.standard_t(2, len(d)))),
    "one wild response": ("outliers", linear(after=shifted("y", 10))),
    "five wild responses": ("outliers", linear(after=shifted("y", 10, 5))),
    "one wild predictor": ("leverage", linear(after=shifted("x", 12))),
    "near copy": ("collinearity", linear(before=near_copy)),
    "logistic: curve": ("linearity", logistic(lambda d: 1.5 * (d.z**2 - 1.3))),
    "logistic: wild predictor": ("leverage", logistic(after=shifted("x", 50))),
    "logistic: near copy": ("collinearity", logistic(before=near_copy)),
}


def problems(scenario, n, runs):
    """How many seeded runs have a problem under each name, and under "any"."""
    counts = Counter()
    for seed in range(runs):
        try:
            fit = scenario(np.random.default_rng([seed, n]), n)
        except rg.RegressionError:  # Separated outcomes.
            continue
        named = [name for name, check in rg.diagnose(fit).items() if check.verdict == "problem"]
        counts.update(["runs", *named, *["any"] * bool(named)])
    return counts
