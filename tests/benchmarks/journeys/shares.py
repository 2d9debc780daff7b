"""The share of journeys that end right, as a table."""

from importlib import import_module

import numpy as np

from tests.benchmarks.journeys.journey import journeys
from tests.benchmarks.timing import heading, row

MANY_ROWS, FEWER_RUNS = 1_000, 4  # From that many rows on, there are this many times fewer runs.
PUBLISHED_RUNS = 36


def table(chosen, runs=200, word=""):
    scenarios = {name: own for name, own in import_module(f"{__package__}.{chosen}").SCENARIOS.items() if word in name}
    sizes = sorted({n for scenario in scenarios.values() for n in scenario.sizes})
    heading("Journeys that end right, by rows", "Scenario", "Runs", "All", *(f"{n:,}" for n in sizes))
    for name, scenario in scenarios.items():
        counts = {n: int(runs) if n < MANY_ROWS else max(int(runs) // FEWER_RUNS, 1) for n in scenario.sizes}
        ends = {n: [is_right for _, is_right in journeys(name, scenario, n, count)] for n, count in counts.items()}
        every = np.concatenate(list(ends.values()))
        row(name, len(every), f"{every.mean():.0%}", *(f"{np.mean(ends[n]):.0%}" if n in ends else "" for n in sizes))


def second():
    table("second", PUBLISHED_RUNS)
