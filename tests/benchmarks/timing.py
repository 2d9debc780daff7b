"""Interleaved timing, and the data and tables that every benchmark shares."""

import time
from statistics import median

import numpy as np
import pandas as pd


def race(runners, rounds=5):
    """Median seconds and last answer of each runner. They take turns, after one round of warming up."""
    seconds, answers = {name: [] for name in runners}, {}
    for round_ in range(rounds + 1):
        for name, run in runners.items():
            if round_ > 3 and median(seconds[name]) > 5:
                continue
            start = time.perf_counter()
            answers[name] = run()
            seconds[name].append(time.perf_counter() - start)
            # Let spinning BLAS threads fall asleep, so that they do not slow the next runner.
            time.sleep(0.2 if seconds[name][-1] > 0.05 else 0)
    return {name: median(own[1:]) for name, own in seconds.items()}, answers


def once(run):
    start = time.perf_counter()
    run()
    return time.perf_counter() - start


def shown(seconds):
    if np.isnan(seconds):
        return "–"
    return f"{seconds * 1000:.3g} ms" if seconds < 0.9995 else f"{seconds:.3g} s"


def heading(title, *columns):
    print(f"\n### {title}\n\n| {' | '.join(columns)} |\n|{'---|' * len(columns)}", flush=True)


def row(*cells):
    print(f"| {' | '.join(map(str, cells))} |", flush=True)


def against(job, seconds):
    ours = seconds.pop("ours")
    peers = sorted(seconds.items(), key=lambda pair: pair[1])
    row(job, shown(ours), "; ".join(f"{name} {shown(own)} ({own / ours:.1f}×)" for name, own in peers))


def names(count):
    return [f"x{i}" for i in range(count)]


def frame(rows, numbers, levels=(), seed=11):
    """Mildly correlated predictors in different units, a category for each of `levels`, and two responses."""
    rng = np.random.default_rng(seed)
    shared, signal, columns = rng.normal(size=rows), np.zeros(rows), {}
    for place, name in enumerate(names(numbers)):
        values = rng.normal(size=rows) + 0.5 * shared
        signal += rng.normal() / numbers**0.5 * values
        columns[name] = values * (1 + place % 4) + place % 3
    for count in levels:
        codes = rng.integers(0, count, rows)
        signal += rng.normal(0, 0.3, count)[codes]
        columns[f"g{count}"] = pd.Categorical.from_codes(codes, [f"level {i:04}" for i in range(count)])
    columns["y"] = signal + rng.normal(size=rows)
    columns["event"] = (rng.random(rows) < 1 / (1 + np.exp(-signal))).astype(int)
    return pd.DataFrame(columns, copy=False)
