"""rg.build beside tuned LightGBM and a linear model on real data, on noise, and at scale."""

import time
from concurrent.futures import ThreadPoolExecutor
from statistics import geometric_mean

import lightgbm
import numpy as np
import pandas as pd
from sklearn.linear_model import LinearRegression, LogisticRegression

import regression as rg
from tests.benchmarks import real_data
from tests.benchmarks.timing import heading, once, row, shown

EXACT_FORMULA = "credit"  # A formula gives its response, so it would flatter any mean.


class Timed:
    """A method that adds up the time of its fits."""

    def __init__(self, fit):
        self.fit, self.seconds = fit, 0.0

    def __call__(self, data, response, is_tested):
        start = time.perf_counter()
        predict = self.fit(data, response, is_tested)
        self.seconds += time.perf_counter() - start
        return predict()


def built(data, response, is_tested):
    fit = rg.build(response, data[~is_tested])
    return lambda: fit.predict(data[is_tested], original_units=True, flags=False).prediction.to_numpy()


def boosted(data, response, is_tested):
    """4 or 16 leaves, whichever cross-validates better. Each has a core of its own, which beats sharing both."""
    x, y = data.drop(columns=response), data[response]
    x = x.set_axis([f"c{i}" for i in range(x.shape[1])], axis=1)
    x = x.astype({name: "category" for name, column in x.items() if column.dtype.kind not in "ifb"})
    options = {"learning_rate": 0.05, "min_data_in_leaf": 10, "feature_fraction": 0.7, "verbose": -1, "num_threads": 1}
    options["objective"] = "binary" if y.nunique() == 2 else "l2"

    def tried(leaves):
        rows, stop = lightgbm.Dataset(x[~is_tested], y[~is_tested]), [lightgbm.early_stopping(40, verbose=False)]
        more = {"nfold": 4, "stratified": False, "callbacks": stop, "return_cvbooster": True}
        found = lightgbm.cv(options | {"num_leaves": leaves}, rows, 1_500, **more)
        return next(losses[-1] for name, losses in found.items() if name.endswith("mean")), found["cvbooster"]

    with ThreadPoolExecutor(2) as pool:
        _, best = min(pool.map(tried, (4, 16)), key=lambda pair: pair[0])
    return lambda: np.mean(best.predict(x[is_tested], num_iteration=best.best_iteration), axis=0)


def linear(data, response, is_tested):
    x, y = pd.get_dummies(data.drop(columns=response), dummy_na=True).astype(float), data[response]
    x = x.fillna(x[~is_tested].median())
    x = (x - x.mean()) / x.std().replace(0, 1)
    if y.nunique() == 2:
        return (
            LogisticRegression(C=100, max_iter=300).fit(x[~is_tested], y[~is_tested]).predict_proba(x[is_tested])[:, 1]
        )
    return LinearRegression().fit(x[~is_tested], y[~is_tested]).predict(x[is_tested])


def accuracy():
    rg.build("y", _mixed(200).assign(y=lambda data: data.y**2))  # Loads the libraries.
    for title, sets in (
        ("the rules were set on", real_data.tuned_on()),
        ("were first tried afterwards", real_data.unseen()),
    ):
        heading(f"Data that {title}", "Data", "Error over LightGBM's", "Over the linear model's", "Ours", "LightGBM")
        ratios, totals = {}, np.zeros(2)
        for name, data, response in sets:
            ours, theirs = Timed(built), Timed(boosted)
            own, *others = (real_data.held_out_error(data, response, method) for method in (ours, theirs, linear))
            ratios[name], totals = own / np.array(others), totals + np.array([ours.seconds, theirs.seconds])
            row(name, *(f"{ratio:.3f}" for ratio in ratios[name]), shown(ours.seconds), shown(theirs.seconds))
        ratios.pop(EXACT_FORMULA, None)
        columns = list(zip(*ratios.values(), strict=True))
        row("geometric mean; total", *(f"{geometric_mean(own):.3f}" for own in columns), *map(shown, totals))
        row("worst", *(f"{max(own):.3f}" for own in columns), "", "")


def _mixed(rows, seed=3):
    """30 columns: curves, interactions, categories of 2 to 300 levels, blanks and noise."""
    rng = np.random.default_rng(seed)
    data = pd.DataFrame({f"x{i}": rng.normal(size=rows) if i % 3 else rng.lognormal(size=rows) for i in range(24)})
    signal = sum(np.sin(1.5 * data[f"x{i}"]) for i in (1, 2, 4, 5, 7, 8)) + np.log(data.x0) + np.sqrt(data.x3)
    signal += data.x10 * data.x11 + np.tanh(data.x1) * np.cos(data.x2) + 0.3 * (data.x13 + data.x14 + data.x16)
    for count in (2, 3, 5, 12, 50, 300):
        codes = rng.integers(0, count, rows)
        data[f"g{count}"] = np.array([f"level {i}" for i in range(count)])[codes]
        signal += rng.normal(0, 0.5, count)[codes] * (data.x4 if count == 5 else 1)
    data[["x7", "x13"]] = data[["x7", "x13"]].mask(rng.random((rows, 2)) < 0.05)
    return data.assign(y=signal - signal.mean() + rng.logistic(size=rows))


def scale():
    heading("30 columns", "Rows", "rg.screen", "rg.build, an amount", "rg.build, yes/no")
    rg.build("y", _mixed(200))
    for rows in (800, 8_000, 80_000, 1_000_000):
        data = _mixed(rows)
        jobs = ((rg.screen, data), (rg.build, data), (rg.build, data.assign(y=data.y > 0)))
        row(f"{rows:,}", *(shown(once(lambda job=job, own=own: job("y", own))) for job, own in jobs))


def noise(runs=200):
    heading(f"Pure noise: the share of {runs} runs that find nothing", "Rows × columns", "Normal", "Skewed", "Yes/no")
    rng = np.random.default_rng(21)
    responses = (lambda n: rng.normal(size=n), lambda n: rng.exponential(size=n), lambda n: rng.permutation(n) < n / 3)

    def columns(rows, count):
        kinds = (
            rng.normal,
            rng.lognormal,
            lambda size: rng.poisson(2, size),
            lambda size: rng.choice([*"abcde"], size),
        )
        return pd.DataFrame({f"c{i}": kinds[i % len(kinds)](size=rows) for i in range(count)})

    for rows, count in ((25, 6), (60, 30), (400, 12), (2_000, 30)):
        tables = ([columns(rows, count).assign(y=own(rows)) for _ in range(runs)] for own in responses)
        row(
            f"{rows:,} × {count}", *(f"{np.mean([not rg.build('y', t).spec.terms for t in own]):.0%}" for own in tables)
        )
