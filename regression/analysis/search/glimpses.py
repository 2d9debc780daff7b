"""A first look at how the response goes with one column: its mean along that column."""

from typing import NamedTuple

import numpy as np

from regression.analysis.search.screen import Screening
from regression.design.choices import values_behind
from regression.design.columns import codes_of, numbers_of
from regression.numerics.arrays import Array
from regression.reading.table import kind_of

MOST_BINS, FEWEST_BINS, ROWS_A_BIN = 12, 3, 10
THIN_BIN = 3  # Times fewer rows than usual.


class Glimpse(NamedTuple):
    """Both run from 0 to 1. Heights are on one scale for all columns, so a weak one looks flat."""

    places: Array
    heights: Array
    is_levels: bool


def glimpses(screening: Screening, names: tuple[str, ...]) -> dict[str, Glimpse]:
    found = {name: _means_along(screening, name) for name in names if name in screening.forms}
    means = np.concatenate([[screening.ground.problem.y.mean()], *(own.heights for own in found.values())])
    low, span = means.min(), np.ptp(means) or 1.0
    return {name: own._replace(heights=(own.heights - low) / span) for name, own in found.items()}


def _means_along(screening: Screening, name: str) -> Glimpse:
    form, y = screening.forms[name], screening.ground.problem.y
    column = values_behind(form, screening.ground.frame)
    if form.categorical or kind_of(column) == "text":
        codes = codes_of(column)[0].astype(int) + 1
        counts = np.bincount(codes)
        commonest = np.sort(np.argsort(-counts, kind="stable")[: min(MOST_BINS, np.count_nonzero(counts))])
        means = np.bincount(codes, y)[commonest] / counts[commonest]
        return Glimpse(np.linspace(0, 1, len(means)), means if form.part else np.sort(means), True)
    values = numbers_of(column).astype(float)
    values, y = values[np.isfinite(values)], y[np.isfinite(values)]
    count = int(np.clip(len(values) // ROWS_A_BIN, FEWEST_BINS, MOST_BINS))
    edges = np.quantile(values, np.arange(1, count) / count)
    # Both sides, so that a value which fills a whole bin, such as the 0 of a 0/1 column, is set apart.
    bins = np.unique(np.searchsorted(edges, values) + np.searchsorted(edges, values, "right"), return_inverse=True)[1]
    sizes = np.bincount(bins)
    is_full = sizes >= min(len(values) / count / THIN_BIN, np.sort(sizes)[-2:][0])
    places, means = ((np.bincount(bins, own) / sizes)[is_full] for own in (values, y))
    return Glimpse((places - places[0]) / (np.ptp(places) or 1.0), means, False)
