"""`make bench`, or `make bench ONLY="fits.large pages.toggles"`. Prints Markdown tables."""

import sys
import warnings
from importlib import import_module

SECTIONS = """fits.large fits.small contest.knn reading.csv wide.fits wide.questions pages.toggles pages.launch
pages.pages load.scale load.gigabyte load.visitors penalised.calibration builder.accuracy builder.scale builder.noise
journeys.shares.second"""

warnings.simplefilter("ignore")  # The peers' deprecations would break up the tables.
for section in sys.argv[1:] or SECTIONS.split():
    module, function = section.rsplit(".", 1)
    getattr(import_module(f"tests.benchmarks.{module}"), function)()
