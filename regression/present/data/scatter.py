"""Any two columns against each other, as they are."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from regression.analysis.model.curves import rows_to_draw
from regression.design.columns import codes_of, dates_of, level_name, numbers_of
from regression.design.names import Names
from regression.messages import RegressionError, counted
from regression.numerics.arrays import Array
from regression.present import names, style
from regression.present.blocks import Picture
from regression.reading.table import count_levels, kind_of

MOST_LEVELS = 30
JITTER = 0.25  # Of the space between two levels.
HEIGHT = 430


class _Axis(NamedTuple):
    places: Array  # NaN for a row that has none.
    levels: list[str]
    is_date: bool

    def at(self, rows: Array, seed: int) -> Any:
        if self.levels:
            return self.places[rows] + np.random.default_rng(seed).uniform(-JITTER, JITTER, len(rows))
        return dates_of(self.places[rows]).to_numpy() if self.is_date else self.places[rows]

    @property
    def layout(self) -> dict[str, Any]:
        return style.labelled_axis(self.levels) if self.levels else {}


def scatter_picture(data: pd.DataFrame, across: str, up: str, known: Names) -> Picture:
    x, y = _axis(data[across]), _axis(data[up])
    usable = np.flatnonzero(np.isfinite(x.places) & np.isfinite(y.places))
    if not len(usable):
        raise RegressionError(f"No row has both “{across}” and “{up}”.")
    rows = usable[rows_to_draw(x.places[usable], y.places[usable])]
    values = ", ".join(template for axis, template in ((x, "%{x}"), (y, "%{y}")) if not axis.levels)
    hover = f"Row %{{customdata}}<br>{values}<extra></extra>"
    dots = style.dots(x.at(rows, 0), y.at(rows, 1), customdata=data.index[rows], hovertemplate=hover)
    titles = names.title(known, across), names.title(known, up)
    told = ["Each dot is one row, as it is in the data."]
    if x.levels or y.levels:
        told.append("Dots are spread a little within each level.")
    if lost := len(data) - len(usable):
        is_cut = MOST_LEVELS in (len(x.levels), len(y.levels))
        why = f"a blank, or a level beyond the {MOST_LEVELS} commonest" if is_cut else "a blank"
        told.append(f"Left out for {why}: {counted(lost, 'row')}.")
    if len(rows) < len(usable):
        told.append(f"{len(rows):,} of {len(usable):,} rows are drawn, including the most extreme.")
    return Picture(style.figure([dots], *titles, HEIGHT, xaxis=x.layout, yaxis=y.layout), " ".join(told))


def _axis(column: pd.Series) -> _Axis:
    if kind_of(column) != "text":
        return _Axis(numbers_of(column).astype(float, copy=False), [], kind_of(column) == "date")
    codes, values = codes_of(column)
    counts = count_levels(codes, len(values))
    shown = np.sort(np.argsort(-counts, kind="stable")[: min(MOST_LEVELS, np.count_nonzero(counts))])
    places = np.full(len(values) + 1, np.nan)  # The last is for blanks, whose code is -1.
    places[shown] = np.arange(len(shown))
    return _Axis(places[codes], [level_name(values[code]) for code in shown], is_date=False)
