"""Any check's figure, and the plot of the misses that several checks share."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from regression.analysis.diagnostics.checks.check import Unchecked, wild_positions
from regression.analysis.diagnostics.diagnosis import Checks
from regression.models.fit import Fit
from regression.numerics.arrays import Array
from regression.present import style
from regression.present.diagnostics.points import Axis, axis_of, row_dots, trend
from regression.present.diagnostics.view import Plot, view_of

HEIGHT = 330
RESIDUAL, STUDENTIZED = "Miss (actual − fitted)", "Miss (studentized residual)"
LEVELS_EACH_WAY = 2
FEWEST_BINS, MOST_BINS = 2, 30
BAR_STANDARD_ERRORS = 2


def check_figure(fit: Fit, checks: Checks, worry: str) -> Plot:
    """The main figure of one check."""
    check, view, wild = checks[worry], view_of(worry), wild_positions(checks)
    if not isinstance(check, Unchecked):
        return view.plot(fit, check, wild)
    return view.unchecked_plot(fit, check, wild) if view.unchecked_plot else misses_plot(fit, wild)


def misses_plot(fit: Fit, wild: Array, column: str | None = None, split_by: str | None = None) -> Plot:
    """Along a predictor or the fitted values. `split_by` is the other predictor of an interaction."""
    x, usual = axis_of(fit, column), np.delete(np.arange(fit.design.n), wild)
    groups = {"": usual}
    if split_by is not None:
        groups = _split(axis_of(fit, split_by), usual, fit.residuals * (x.values - x.values.mean()))
    if fit.family.predicts_chances:
        return _binned_plot(fit, x, groups)
    traces, sampled = row_dots(fit, x, fit.residuals, wild)
    for (name, rows), colour in zip(groups.items(), style.COLOURS[1:], strict=False):
        traces += trend(x, fit.residuals, rows, colour, name)
    reading = "With the right shape, the misses follow no pattern and the smoothed trend stays near zero."
    return framed(traces, x, RESIDUAL, f"{reading} {sampled}", rules=[0])


def framed(
    traces: list[style.Trace], x: Axis, title: str, caption: str, rules: Sequence[float] = (), **layout: Any
) -> Plot:
    """`title` is of the y axis, and `rules` are the heights of dotted lines."""
    shapes = [style.rule("y", value) for value in rules]
    figure = style.figure(traces, x.title, title, HEIGHT, xaxis=x.layout, shapes=shapes, hovermode="closest", **layout)
    return figure, caption.strip()


def _split(by: Axis, rows: Array, tilts: Array) -> dict[str, Array]:
    """Rows by low and high values of an interaction's other predictor, or by its levels that tilt most either way."""
    values = by.values[rows]
    if by.kind == "text":
        ranked = np.argsort(np.bincount(values.astype(int), tilts[rows]))
        shown = np.union1d(ranked[:LEVELS_EACH_WAY], ranked[-LEVELS_EACH_WAY:])
        return {f"{by.title:.20}: {by.levels[code]}": rows[values == code] for code in shown}
    middle = np.median(values)
    is_low = values <= middle if middle < values.max() else values < middle
    return {f"Low {by.title}": rows[is_low], f"High {by.title}": rows[~is_low]}


def _binned_plot(fit: Fit, x: Axis, groups: dict[str, Array]) -> Plot:
    residuals, variances, traces = fit.residuals, fit.family.variance(fit.fitted), []
    for (name, rows), colour in zip(groups.items(), style.COLOURS, strict=False):
        values, misses = x.values[rows], residuals[rows]
        count = int(np.clip(np.sqrt(len(rows)) / 2, FEWEST_BINS, MOST_BINS))
        edges = np.unique(
            values if x.kind == "text" or not len(rows) else np.quantile(values, np.arange(1, count) / count)
        )
        frame = pd.DataFrame({"x": values, "miss": misses, "variance": variances[rows]})
        bins = frame.groupby(np.searchsorted(edges, values))
        means, sizes = bins.mean(), bins.size()
        bars = {"array": BAR_STANDARD_ERRORS * np.sqrt(means.variance / sizes), "thickness": 1.5, "width": 0}
        hover = {"text": sizes, "hovertemplate": "%{y:+.1%} in %{text:,} rows<extra></extra>"}
        marker = {"size": 8, "opacity": 1}
        places = x.placed(means.x.to_numpy())
        traces.append(style.dots(places, means.miss, colour, name, marker=marker, error_y=bars, **hover))
    caption = "Each dot is a group of similar rows (binned residuals). About 19 bars in 20 should reach zero."
    return framed(traces, x, "Share observed − predicted", caption, rules=[0], yaxis={"tickformat": "+.1~%"})
