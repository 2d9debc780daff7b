"""python -m tests.benchmarks.journeys SET [RUNS] [WORD]: the share of journeys that end right, as a table.

SET is a module beside this one, such as `tuning`. WORD keeps the scenarios whose name has it.
"""

import sys
from importlib import import_module

from tests.benchmarks.journeys.journey import share_right

MANY_ROWS, FEWER_RUNS = 1_000, 4  # From that many rows on, there are this many times fewer runs.


def main(chosen, runs="200", word=""):
    scenarios = {name: own for name, own in import_module(f"{__package__}.{chosen}").SCENARIOS.items() if word in name}
    sizes = sorted({n for scenario in scenarios.values() for n in scenario.sizes})
    print(f"| Rows | {' | '.join(f'{n:,}' for n in sizes)} |\n|---{'|--:' * len(sizes)}|")
    for name, scenario in scenarios.items():
        counts = {n: int(runs) if n < MANY_ROWS else max(int(runs) // FEWER_RUNS, 1) for n in scenario.sizes}
        cells = [f"{share_right(name, scenario, n, counts[n]):.0%}" if n in counts else "" for n in sizes]
        print(f"| {name} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
