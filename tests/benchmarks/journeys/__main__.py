"""python -m tests.benchmarks.journeys SET [RUNS] [WORD]: the share of journeys that end right, as a table.

SET is a module beside this one, such as `tuning`. WORD keeps the scenarios whose name has it.
"""

import sys

from tests.benchmarks.journeys.shares import table

if __name__ == "__main__":
    table(*sys.argv[1:])
