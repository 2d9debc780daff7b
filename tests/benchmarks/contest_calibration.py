"""How often each verdict is given on simulated data: python -m tests.benchmarks.contest_calibration [RUNS]."""

import sys
from collections import Counter

import numpy as np
import pandas as pd
from scipy.signal import lfilter
from scipy.special import expit

import regression as rg

# Each gives the mean response from the predictors, which are standard normal. The noise has a spread of 1.
SHAPES = {
    "no relation": lambda x: 0 * x[0],
    "weak line": lambda x: 0.2 * x[0],
    "strong line": lambda x: x.sum(axis=0),
    "parabola": lambda x: x[0] + x[0] ** 2,
    "wave": lambda x: 1.5 * np.sin(2 * x[0]),
    "exponential": lambda x: 2 * np.exp(x[0]),
    "cube": lambda x: x[0] ** 3,
    "step": lambda x: 4.0 * (x[0] > 0),
    "product": lambda x: 1.5 * x[0] * x[1],
    "bowl": lambda x: 2 * x[0] ** 2 - 2,
}
# The predictors wander from day to day. Each gives the share of its last value that the noise keeps.
DRIFTING = {"wandering, by date": 1.0, "drifting, by date": 0.9, "drifting, by day number": 0.9}
# Shape, kind of response, predictors, rows.
LINEAR = [
    ("no relation", "normal", 1, 20),
    ("no relation", "normal", 10, 50),
    ("weak line", "normal", 1, 30),
    ("weak line", "normal", 2, 200),
    ("weak line", "normal", 10, 100),
    ("weak line", "heavy tails", 2, 100),
    ("strong line", "normal", 1, 10),
    ("strong line", "normal", 5, 10),
    ("strong line", "normal", 5, 15),
    ("strong line", "normal", 2, 200),
    ("strong line", "uneven spread", 1, 100),
    ("strong line", "log", 1, 200),
    ("strong line", "clusters", 2, 60),
    ("strong line", "later rows", 2, 30),
    ("weak line", "yes/no", 2, 60),
    ("strong line", "yes/no", 2, 200),
    *(("strong line", kind, 2, rows) for kind in DRIFTING for rows in (60, 365)),
    ("strong line", "unnamed groups", 2, 200),
    ("strong line", "duplicates", 2, 200),
]
CURVED = [
    *(
        (shape, "normal", count, 200)
        for shape in ("parabola", "wave", "exponential", "cube", "step")
        for count in (1, 2)
    ),
    ("product", "normal", 2, 200),
    ("parabola", "independent, by date", 2, 200),
    ("parabola", "rounded predictor", 1, 200),
    ("bowl", "yes/no", 1, 200),
    ("bowl", "yes/no", 2, 200),
]


def simulate(shape, kind, count, rows, seed):
    rng = np.random.default_rng([seed, rows, count])
    x, noise, group = rng.normal(size=(count, rows)), rng.normal(size=rows), np.arange(rows) // 10
    if kind in DRIFTING:
        x, noise = 0.3 * x.cumsum(axis=1), lfilter([1], [1, -DRIFTING[kind]], noise)
    if kind == "rounded predictor":
        x = np.round(3 * x) / 3
    if kind in ("clusters", "unnamed groups"):
        x, noise = x[:, group] + 0.1 * x, noise[group] + 0.3 * rng.normal(size=rows)
    noise = {"heavy tails": rng.standard_t(2.5, rows), "uneven spread": noise * np.exp(x[0] / 2)}.get(kind, noise)
    mean, data = SHAPES[shape](x), pd.DataFrame(x.T).add_prefix("x")
    formula = f"{'log(y)' if kind == 'log' else 'y'} ~ {' + '.join(data.columns)}"
    if kind == "yes/no":
        return rg.logit(formula, data.assign(y=rng.random(rows) < expit(mean)))
    data = data.assign(y=np.exp((mean + noise) / 2) if kind == "log" else mean + noise, group=group, day=range(rows))
    if kind.endswith("by date"):
        data["day"] = pd.date_range("2023-01-01", periods=rows)
    if kind == "duplicates":
        data = data.drop(columns=["group", "day"]).sample(rows, replace=True, random_state=rng, ignore_index=True)
    return rg.ols(formula, data, **{"clusters": {"cluster": "group"}, "later rows": {"time": "day"}}.get(kind, {}))


def verdicts(case, runs):
    return Counter(rg.compare_knn(simulate(*case, seed), seed=seed).verdict for seed in range(runs))


def main(runs=200):
    print("| Truth | Response | Predictors | Rows | KNN | Too close | Regression |\n|---|---|--:|--:|--:|--:|--:|")
    for case in LINEAR + CURVED:
        counts = verdicts(case, runs)
        shares = [f"{counts[verdict] / runs:.1%}" for verdict in ("knn", "tie", "regression")]
        print("|", " | ".join(map(str, [*case, *shares])), "|", flush=True)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
