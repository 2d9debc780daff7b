"""The figure that shows each check. Every function gives a figure and its caption."""

from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go
from scipy import special

from regression.analysis.diagnostics.checks.independence import Independence
from regression.analysis.diagnostics.checks.linearity import Linearity
from regression.analysis.diagnostics.checks.logistic import FEW_EVENTS, Events
from regression.analysis.diagnostics.checks.normality import normal_scores
from regression.analysis.diagnostics.checks.unusual import NO_ROWS, RowCheck, outlier_limit
from regression.analysis.diagnostics.checks.variance import Variance
from regression.analysis.diagnostics.collinearity import Collinearity, vif
from regression.analysis.diagnostics.diagnosis import Checks, wild_positions
from regression.models.fit import Fit
from regression.models.influence import leverage_at_unit_cooks
from regression.numerics.arrays import Array
from regression.present import style, words
from regression.present.diagnostics.points import Axis, axis_of, measure, row_dots, trend
from regression.present.model.plots import MOST_BARS

HEIGHT = 330
RESIDUAL, STUDENTIZED = "Miss (actual − fitted)", "Miss (studentized residual)"

Plot = tuple[go.Figure, str]


def check_figure(fit: Fit, checks: Checks, worry: str) -> Plot:
    """The main figure of one check."""
    check = checks[worry]
    if isinstance(check, Independence):
        return _order_plot(fit, check)
    if isinstance(check, Collinearity):
        return _overlap_plot(fit, check)
    if isinstance(check, Events):
        return _events_plot(check)
    if isinstance(check, RowCheck):
        return _outlier_plot(fit, check) if worry == "outliers" else _leverage_plot(fit, check)
    if worry == "normality" and fit.residuals.any():
        return _quantile_plot(fit, checks)
    return plot_along(fit, checks, worry, usual_column(fit, checks, worry))


def usual_column(fit: Fit, checks: Checks, worry: str) -> str | None:
    """The predictor that shows the fault best. None is the fitted values."""
    check = checks[worry]
    if isinstance(check, Variance) and (check.verdict != "ok" or check.handled):
        return check.along
    if isinstance(check, Linearity) and check.missing:
        return min(check.missing[0].columns, key=lambda name: name in fit.design.levels, default=None)
    return None


def plot_along(fit: Fit, checks: Checks, worry: str, column: str | None) -> Plot:
    """The misses, or for "variance" their size, along a predictor or the fitted values."""
    x, wild, check = axis_of(fit, column), wild_positions(checks), checks[worry]
    usual = np.delete(np.arange(fit.design.n), wild)
    groups = {"": usual}
    if isinstance(check, Linearity) and check.missing and column in (pair := check.missing[0].columns) and pair[1:]:
        groups = _split(axis_of(fit, pair[pair[0] == column]), usual, fit.residuals * (x.values - x.values.mean()))
    if fit.family.predicts_chances:
        return _binned_plot(fit, x, groups)
    if worry == "variance":
        y, title = np.sqrt(np.abs(measure(fit, "studentized"))), "Size of miss (√|studentized|)"
        reading = "With an even spread, the line stays level (scale-location plot)."
    else:
        y, title = fit.residuals, RESIDUAL
        reading = "With the right shape, the misses follow no pattern and the smoothed trend stays near zero."
    dots, sampled = row_dots(fit, x, y, wild)
    pairs = zip(groups.items(), style.COLOURS[1:], strict=False)
    lines = [trace for (name, rows), colour in pairs for trace in trend(x, y, rows, colour, name)]
    return _plot([*dots, *lines], x, title, f"{reading} {sampled}", [] if worry == "variance" else [0])


def histogram(fit: Fit) -> Plot:
    values = measure(fit, "studentized")
    counts, edges = np.histogram(values, bins=int(np.clip(np.sqrt(len(values)), 8, 50)))
    grid = np.linspace(max(edges[0], -5), min(edges[-1], 5), 100)
    bell = len(values) * (edges[1] - edges[0]) * np.exp(-(grid**2) / 2) / np.sqrt(2 * np.pi)
    bars = {"type": "bar", "x": (edges[1:] + edges[:-1]) / 2, "y": counts, "marker": {"color": style.BLUE}}
    traces = [bars | {"showlegend": False}, style.line(grid, bell, style.ORANGE, "Bell curve", hoverinfo="skip")]
    return style.figure(traces, STUDENTIZED, "Rows", HEIGHT, bargap=0.05), "The bars should follow the bell curve."


def _plot(traces: list[style.Trace], x: Axis, title: str, caption: str, rules: list[float], **layout: Any) -> Plot:
    shapes = [style.rule("y", value) for value in rules]
    figure = style.figure(traces, x.title, title, HEIGHT, xaxis=x.layout, shapes=shapes, hovermode="closest", **layout)
    return figure, caption.strip()


def _split(by: Axis, rows: Array, tilts: Array) -> dict[str, Array]:
    """Rows by low and high values of an interaction's other predictor, or by its levels that tilt most either way."""
    values = by.values[rows]
    if by.kind == "text":
        ranked = np.argsort(np.bincount(values.astype(int), tilts[rows]))
        return {
            f"{by.title:.20}: {by.levels[code]}": rows[values == code] for code in np.union1d(ranked[:2], ranked[-2:])
        }
    middle = np.median(values)
    is_low = values <= middle if middle < values.max() else values < middle
    return {f"Low {by.title}": rows[is_low], f"High {by.title}": rows[~is_low]}


def _binned_plot(fit: Fit, x: Axis, groups: dict[str, Array]) -> Plot:
    residuals, variances, traces = fit.residuals, fit.family.variance(fit.fitted), []
    for (name, rows), colour in zip(groups.items(), style.COLOURS, strict=False):
        values, misses = x.values[rows], residuals[rows]
        count = int(np.clip(np.sqrt(len(rows)) / 2, 2, 30))
        edges = np.unique(
            values if x.kind == "text" or not len(rows) else np.quantile(values, np.arange(1, count) / count)
        )
        frame = pd.DataFrame({"x": values, "miss": misses, "variance": variances[rows]})
        bins = frame.groupby(np.searchsorted(edges, values))
        means, sizes = bins.mean(), bins.size()
        bars = {"array": 2 * np.sqrt(means.variance / sizes), "thickness": 1.5, "width": 0}
        hover = {"text": sizes, "hovertemplate": "%{y:+.1%} in %{text:,} rows<extra></extra>"}
        marker = {"size": 8, "opacity": 1}
        places = x.placed(means.x.to_numpy())
        traces.append(style.dots(places, means.miss, colour, name, marker=marker, error_y=bars, **hover))
    caption = "Each dot is a group of similar rows (binned residuals). About 19 bars in 20 should reach zero."
    return _plot(traces, x, "Share observed − predicted", caption, [0], yaxis={"tickformat": "+.1~%"})


def _order_plot(fit: Fit, check: Independence) -> Plot:
    index = fit.design.data.index[fit.design.rows]
    x = Axis("Row", np.asarray(index, float) if index.dtype.kind in "iu" else np.arange(len(index), dtype=float))
    if check.column is not None:
        x = axis_of(fit, check.column, as_levels=check.pattern == "groups")
    dots, sampled = row_dots(fit, x, fit.residuals)
    line = trend(x, fit.residuals, np.arange(fit.design.n), span=max(0.03, min(12 / fit.design.n, 0.5)))
    reading = "Squares are averages, which should" if x.kind == "text" else "The smoothed trend should"
    return _plot([*dots, *line], x, RESIDUAL, f"{reading} stay near zero. {sampled}", [0])


def _quantile_plot(fit: Fit, checks: Checks) -> Plot:
    y, n = measure(fit, "studentized"), fit.design.n
    expected = np.empty(n)
    expected[np.argsort(y)] = normal_scores(np.arange(n), n)
    # The k-th smallest of n uniform values has a beta distribution.
    ranks = np.unique(np.round(special.ndtr(np.linspace(expected.min(), expected.max(), 80)) * (n + 0.25) - 0.625))
    limits = (special.ndtri(special.betaincinv(ranks + 1, n - ranks, tail)) for tail in (0.025, 0.975))
    grid, x = normal_scores(ranks, n), Axis("Expected under a bell curve", expected)
    dots, sampled = row_dots(fit, x, y, wild_positions(checks))
    guide = [
        *style.band(grid, next(limits), next(limits), style.GREY),
        style.line(grid, grid, style.GREY, width=1, hoverinfo="skip"),
    ]
    reading = "Bell-shaped misses lie along the line, about 95% of them in the band (Q-Q plot)."
    return _plot([*guide, *dots], x, STUDENTIZED, f"{reading} {sampled}", [])


def _outlier_plot(fit: Fit, check: RowCheck) -> Plot:
    x, limit = axis_of(fit, None), outlier_limit(fit, 0.02)
    dots, sampled = row_dots(fit, x, measure(fit, "studentized"), check.positions)
    reading = f"Among {fit.design.n:,} rows, chance alone seldom takes one past the dotted lines."
    return _plot(dots, x, STUDENTIZED, f"{reading} {sampled}", [-limit, limit])


def _leverage_plot(fit: Fit, check: RowCheck) -> Plot:
    x, y = Axis("How unusual the predictors are (leverage)", measure(fit, "leverage")), measure(fit, "studentized")
    dots, sampled = row_dots(fit, x, y, check.positions)
    reach, reading = 1.15 * max(np.abs(y).max(), 3), "Rows far right and far from zero pull the fit most."
    if fit.family.estimates_spread:
        sizes = np.linspace(0.01, 1, 200) ** 2 * reach
        leverages = leverage_at_unit_cooks(sizes, fit.df_residual, fit.rank)
        if (near := leverages <= 1.2 * x.values.max()).any():
            for sign, name in ((1, "Cook's distance 1"), (-1, "")):
                dots.append(
                    style.line(leverages[near], sign * sizes[near], style.ORANGE, name, "dash", 1.5, hoverinfo="skip")
                )
    largest = f"The largest Cook's distance is {words.number(check.size, 2)}; 1 is large."
    return _plot(dots, x, STUDENTIZED, f"{reading} {largest} {sampled}", [0])


def _overlap_plot(fit: Fit, check: Collinearity) -> Plot:
    if check.verdict != "ok" and abs(check.correlation) >= 0.85:
        x, y = axis_of(fit, check.partners[0]), axis_of(fit, check.column)
        if y.kind == "number":
            dots, sampled = row_dots(fit, x, y.values, NO_ROWS)
            return _plot(dots, x, y.title, f"The nearer to a line, the less one adds to the other. {sampled}", [])
    table = vif(fit).dropna()
    wider = (table.vif ** (0.5 / table.df)).nlargest(MOST_BARS // 3)
    bars = {"type": "bar", "orientation": "h", "x": wider, "marker": {"color": style.BLUE}, "hoverinfo": "x"}
    layout = {"yaxis": style.labelled_axis(wider.index, autorange="reversed"), "shapes": [style.rule("x", 1)]}
    figure = style.figure([bars], "Times wider for the overlap (√VIF)", "", HEIGHT, **layout)
    return figure, "1 is no overlap. Squares and interactions overlap their own parts by design, which does no harm."


def _events_plot(check: Events) -> Plot:
    counts = [check.events, FEW_EVENTS * check.coefficients]
    bars = {"type": "bar", "orientation": "h", "x": counts, "marker": {"color": [style.BLUE, style.GREY]}}
    axis = style.labelled_axis(["With the rarer outcome", "Wanted"], autorange="reversed")
    caption = f"A common rule asks for {FEW_EVENTS} rows with the rarer outcome for each coefficient."
    return style.figure([bars | {"hoverinfo": "x"}], "Rows", "", 200, yaxis=axis), caption
