"""The parts that the checks' figures share: dots that name their row, axes and smoothers."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from regression.analysis.diagnostics.checks.check import NO_ROWS
from regression.analysis.model.curves import rows_to_draw
from regression.design.columns import codes_of, dates_of, level_name, numbers_of
from regression.models.fit import Fit
from regression.numerics.arrays import Array, scattered
from regression.numerics.smoother import MOST_POINTS, lowess
from regression.present import names, style, words
from regression.present.diagnostics.tables import cell_text
from regression.present.style import Trace
from regression.reading.table import Kind, kind_of

MOST_HOVERED = 6
MOST_MARKED = 200
MOST_TICKS = 30
FAR_OFF = 1e6  # Where an infinite value is drawn.
JITTER = 0.25  # Of the space between two levels.
FEWEST_SMOOTHED = 5
FEWEST_STOPS, STOPS_PER_SPAN = 50, 4  # Where a smoother is worked out.


@dataclass(frozen=True, eq=False)
class Axis:
    title: str
    values: Array  # On the rows used: numbers, days, or codes.
    kind: Kind = "number"
    levels: tuple[str, ...] = ()

    def placed(self, values: Array) -> Any:
        return dates_of(values).to_numpy() if self.kind == "date" else values

    @property
    def layout(self) -> dict[str, Any]:
        if self.kind != "text":
            return {}
        return style.labelled_axis(self.levels) if len(self.levels) <= MOST_TICKS else {"showticklabels": False}


def axis_of(fit: Fit, column: str | None, as_levels: bool = False) -> Axis:
    """None is the fitted values."""
    design = fit.design
    if column is None:
        title = fit.family.wording.fitted_axis.format(response=words.modelled_name(design), event=design.event)
        return Axis(title, design.y - fit.residuals)
    title = names.title(fit, column)
    if column in design.levels:
        return Axis(title, design.codes(column).astype(float), "text", design.levels[column].names)
    if column in design.blanks and not as_levels:
        return Axis(title, design.numbers[column][design.rows].astype(float), design.kinds[column])
    series = design.frame(None, [column])[column]
    if as_levels or kind_of(series) == "text":
        codes, levels = codes_of(series)
        return Axis(title, codes.astype(float), "text", tuple(map(level_name, levels)))
    return Axis(title, numbers_of(series).astype(float), kind_of(series))


def measure(fit: Fit, name: str) -> Array:
    """A column of fit.observations on the rows used, as something that can be drawn."""
    values = fit.observations[name].to_numpy()[fit.design.rows]
    return np.asarray(np.nan_to_num(values, posinf=FAR_OFF, neginf=-FAR_OFF))


def row_dots(fit: Fit, x: Axis, y: Array, marked: Array = NO_ROWS) -> tuple[list[Trace], str]:
    """The traces, and what to say if only some rows are drawn. A dot's customdata is its position in the rows used."""
    marked = marked[:MOST_MARKED]
    others, traces = np.setdiff1d(rows_to_draw(y, x.values), marked), []
    flagged = {"size": 10, "opacity": 1, "symbol": "diamond"}
    for shown, colour, name, marker in ((others, style.BLUE, "", {}), (marked, style.RED, "Flagged", flagged)):
        if len(shown):
            shake = np.random.default_rng(0).uniform(-JITTER, JITTER, len(shown)) if x.kind == "text" else 0
            hover = {"customdata": shown.tolist(), "hovertext": _hover_texts(fit, shown), "hoverinfo": "text"}
            traces.append(style.dots(x.placed(x.values[shown] + shake), y[shown], colour, name, marker=marker, **hover))
    drawn, n = len(others) + len(marked), fit.design.n
    return traces, f"{drawn:,} of {n:,} rows are drawn, including the most extreme." if drawn < n else ""


def trend(x: Axis, y: Array, rows: Array, colour: str = style.ORANGE, name: str = "", span: float = 0.5) -> list[Trace]:
    """A smoother through these rows, or each level's mean."""
    rows = rows[np.isfinite(x.values[rows])]
    if len(rows) < FEWEST_SMOOTHED:
        return []
    if x.kind == "text":
        means = pd.Series(y[rows]).groupby(x.values[rows]).mean()
        marker = {"size": 11 if len(means) <= MOST_TICKS else 5, "opacity": 1, "symbol": "square"}
        return [style.dots(means.index, means.to_numpy(), colour, name, marker=marker, hoverinfo="skip")]
    rows = rows[scattered(len(rows), MOST_POINTS)]
    stops = max(FEWEST_STOPS, int(STOPS_PER_SPAN / span))
    at = np.unique(np.quantile(x.values[rows], np.linspace(0, 1, stops), method="nearest"))
    return [style.line(x.placed(at), lowess(x.values[rows], y[rows], at, span), colour, name, hoverinfo="skip")]


def _hover_texts(fit: Fit, positions: Array) -> list[str]:
    frame = fit.design.frame(positions, fit.spec.columns[:MOST_HOVERED])
    lines = [[style.plain(f"{name:.30}: {cell_text(cell)}") for cell in frame[name].tolist()] for name in frame]
    return ["<br>".join([f"Row {style.plain(row)}", *own]) for row, *own in zip(frame.index, *lines, strict=True)]
