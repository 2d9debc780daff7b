"""The lessons' pictures."""

from typing import Any

import numpy as np
import plotly.graph_objects as go

from regression.analysis.learn.lessons import Pair, Race
from regression.analysis.learn.simulated import LEVEL, NOISE, Duel, Samples, usual_scatter
from regression.numerics.arrays import Array
from regression.present import style, words
from regression.present.learn import words as lesson_words
from regression.present.model.fit_plot import ROW_HOVER
from regression.present.style import BLUE, GREEN, GREY, ORANGE, RED, Trace

FULL, MOST, HALF, STRIP = 500, 380, 250, 110
WIDTH_OVER_HEIGHT = 1.7
MOST_STEPS_OFF_MAP = 2
BEST = "Least squares"


def squares_plot(pair: Pair, height: float, slope: float, show_best: bool) -> go.Figure:
    across, up = _extent(pair.x.dots), _extent(pair.y.dots, 0.15)
    aspect = np.ptp(across) / np.ptp(up) / WIDTH_OVER_HEIGHT  # Units of x as long on the screen as one of y.
    x, y = pair.x.dots[pair.marked], pair.y.dots[pair.marked]
    on_line = height + slope * (x - pair.pivot)
    side = x + aspect * np.abs(y - on_line) * np.where(x < across.mean(), 1, -1)
    outline = _strokes(x, x, side, side, x), _strokes(y, on_line, on_line, y, y)
    traces = [
        style.line(*outline, ORANGE, width=1, fill="toself", fillcolor=style.faded(ORANGE, 0.13), hoverinfo="skip"),
        _dots(pair),
        style.dots(x, y, ORANGE, marker={"opacity": 1}, hoverinfo="skip"),
        style.line(across, height + slope * (across - pair.pivot), ORANGE, "Your line", width=3.5),
        *([_best_line(pair)] if show_best else []),
    ]
    xaxis = {"range": across}
    yaxis = {"range": up, "scaleanchor": "x", "scaleratio": aspect}
    return _scatter(pair, traces, MOST, xaxis=xaxis, yaxis=yaxis)


def sums_plot(pair: Pair, height: float, slope: float) -> go.Figure:
    return _bars([("Your sum", pair.squared_errors(height, slope), ORANGE), (BEST, pair.statistics.rss, BLUE)])


def covariance_plot(pair: Pair) -> go.Figure:
    x, y = pair.x, pair.y
    agree = (x.dots > x.mean) == (y.dots > y.mean)
    traces = [
        _dots(pair, agree, GREEN, "Raises the covariance"),
        _dots(pair, ~agree, ORANGE, "Lowers it", marker={"symbol": "diamond"}),
        _best_line(pair, ""),
        _landmark(x.mean, y.mean, RED, "The averages", "circle"),
    ]
    return _scatter(pair, traces, FULL, shapes=[style.rule("x", x.mean), style.rule("y", y.mean)])


def valley_plot(pair: Pair, race: Race) -> go.Figure:
    # The root of the excess error grows in step with distance, which spaces the rings evenly.
    rise = np.sqrt(np.maximum(race.errors - pair.statistics.mse, 0)) / pair.y.sd
    rings: Trace = {"type": "contour", "x": race.slopes, "y": race.heights, "z": rise, "hoverinfo": "skip"}
    rings |= {"colorscale": [[0, BLUE], [1, GREY]], "showscale": False, "opacity": 0.6}
    rings |= {"line": {"width": 1}, "contours": {"start": 0.25, "end": 6, "size": 0.5, "coloring": "lines"}}
    traces: list[Trace] = [rings]
    for path, colour, name, dash in (
        (race.newton, GREEN, "Newton's method", "dash"),
        (race.descent, ORANGE, "Gradient descent", "solid"),
    ):
        # Once off the map, a diverging path only scribbles over it.
        _, all_slopes = path.coefficients.T
        is_off = (all_slopes < race.slopes[0]) | (all_slopes > race.slopes[-1])
        heights, slopes = path.coefficients[is_off.cumsum() <= MOST_STEPS_OFF_MAP].T
        hover = {"customdata": path.errors, "hovertemplate": "Mean squared error %{customdata:.4~g}<extra></extra>"}
        traces.append(style.line(slopes, heights, colour, name, dash, 2, mode="lines+markers", **hover))
    (first_height, first_slope), (best_height, best_slope) = race.newton.coefficients[[0, -1]]
    traces.append(_landmark(first_slope, first_height, GREY, "Start", "square"))
    traces.append(_landmark(best_slope, best_height, BLUE, BEST))
    xaxis, yaxis = ({"range": values[[0, -1]], "showgrid": False} for values in (race.slopes, race.heights))
    height_title = f"Height of the line {lesson_words.place(pair, pair.valley.pivot)}"
    return style.figure(traces, "Slope", height_title, FULL, xaxis=xaxis, yaxis=yaxis)


def split_plot(pair: Pair, dot: int) -> go.Figure:
    x, y, mean = pair.x.dots[dot], pair.y.dots[dot], pair.y.mean
    fitted, across = float(pair.fitted(x)), _extent(pair.x.dots)
    # Where the residual points back towards the average, the two parts would hide each other.
    points_back = (y - fitted) * (fitted - mean) < 0
    beside = x + np.ptp(across) / 100 if points_back else x
    traces = [
        _dots(pair, marker={"opacity": 0.3}),
        style.line(across, [mean, mean], GREY, "Average", "dot", 2),
        _best_line(pair),
        style.line([beside, beside], [mean, fitted], GREEN, "Explained", width=5),
        style.line([x, x], [fitted, y], ORANGE, "Residual", width=5),
        _landmark(x, y, RED, "", "circle"),
    ]
    return _scatter(pair, traces, MOST)


def shares_plot(pair: Pair) -> go.Figure:
    total, explained = pair.statistics.tss, pair.statistics.tss * pair.statistics.r_squared
    bars = [("Total (TSS)", total, GREY), ("Explained", explained, GREEN)]
    figure = _bars([*bars, ("Residual (RSS)", pair.statistics.rss, ORANGE)])
    return figure.update_traces(base=[0, 0, explained])


def samples_plot(pair: Pair, samples: Samples) -> go.Figure:
    ends, slopes = samples.x[[0, -1]], samples.slopes.estimate.to_numpy()
    left, right = (samples.means + slopes * (end - pair.x.mean) for end in ends)
    lines = _strokes(*(np.full(len(slopes), end) for end in ends)), _strokes(left, right)
    traces = [
        style.dots(samples.x, samples.first, ORANGE, "Sample 1", hoverinfo="skip"),
        style.line(*lines, style.faded(BLUE, 0.4), "Each sample's line", width=0.6, hoverinfo="skip"),
        style.line(ends, pair.y.mean + samples.slope * (ends - pair.x.mean), GREEN, "True line", width=3),
    ]
    return _scatter(pair, traces, HALF)


def intervals_plot(pair: Pair, samples: Samples) -> go.Figure:
    traces = []
    for chosen, colour, name, symbol in (
        (samples.covers, BLUE, f"{words.level_text(LEVEL)} interval catches the true slope (dotted)", "circle"),
        (~samples.covers, RED, "Misses it", "x"),
    ):
        part = samples.slopes[chosen]
        bars = style.whiskers(part.estimate, part.conf_low, part.conf_high) | {"thickness": 1.3}
        marker = {"symbol": symbol, "size": 4 if symbol == "circle" else 7, "opacity": 1}
        traces.append(style.dots(part.index + 1, part.estimate, colour, name, marker=marker, error_y=bars))
    # An axis that shrank with the intervals would hide that larger samples narrow them.
    reach = usual_scatter(pair) / pair.x.sd
    yaxis = {"autorangeoptions": {"include": [samples.slope - reach, samples.slope + reach]}}
    return style.figure(traces, "Sample", "Slope", HALF, yaxis=yaxis, shapes=[style.rule("y", samples.slope)])


def duel_plot(duel: Duel) -> go.Figure:
    curves = duel.curves
    traces = [
        style.dots(duel.training.x, duel.training.y, GREY, hoverinfo="skip"),
        style.line(curves.index, curves.truth, GREEN, "Truth", "dash", 2),
        style.line(curves.index, curves.line, BLUE, "Line"),
        style.line(curves.index, curves.knn, ORANGE, "KNN"),
    ]
    return style.figure(traces, "x", "y", HALF + 20)


def misses_plot(duel: Duel) -> go.Figure:
    misses, places = duel.misses, np.arange(len(duel.misses))
    marker = {"size": np.where(misses.index == duel.irrelevant, 15, 6), "opacity": 1}
    traces = [
        style.line(places, misses[method], colour, name, mode="lines+markers", marker=marker | {"symbol": symbol})
        for method, name, colour, symbol in (("line", "Line", BLUE, "circle"), ("knn", "KNN", ORANGE, "diamond"))
    ]
    layout: dict[str, Any] = {"xaxis": style.labelled_axis(misses.index), "shapes": [style.rule("y", NOISE)]}
    return style.figure(traces, "Irrelevant predictors", "Typical miss (RMSE)", HALF - 30, **layout)


def _scatter(pair: Pair, traces: list[Trace], height: int, **layout: Any) -> go.Figure:
    return style.figure(traces, f"x: {pair.x.name}", f"y: {pair.y.name}", height, showlegend=True, **layout)


def _dots(pair: Pair, which: Array | slice = slice(None), colour: str = GREY, name: str = "", **more: Any) -> Trace:
    hover = {"customdata": pair.rows[which], "hovertemplate": ROW_HOVER}
    return style.dots(pair.x.dots[which], pair.y.dots[which], colour, name, **hover, **more)


def _best_line(pair: Pair, name: str = BEST) -> Trace:
    across = _extent(pair.x.dots)
    return style.line(across, pair.fitted(across), BLUE, name)


def _landmark(x: float, y: float, colour: str, name: str, symbol: str = "star") -> Trace:
    return style.dots([x], [y], colour, name, marker={"size": 13, "opacity": 1, "symbol": symbol}, hoverinfo="x+y")


def _bars(bars: list[tuple[str, float, str]]) -> go.Figure:
    """Each bar's name, length and colour, from the top."""
    names, lengths, colours = zip(*bars, strict=True)
    labels = [words.number(length, 4) for length in lengths]
    trace: Trace = {"type": "bar", "orientation": "h", "x": lengths, "marker": {"color": colours}}
    trace |= {"text": labels, "textposition": "outside", "cliponaxis": False, "hoverinfo": "skip"}
    xaxis = {"visible": False, "range": [0, 1.35 * max(lengths) or 1]}
    yaxis = style.labelled_axis(names, autorange="reversed")
    return style.figure([trace], "", "", STRIP, xaxis=xaxis, yaxis=yaxis).update_layout(margin_t=0)


def _extent(values: Array, margin: float = 0.04) -> Array:
    spare = margin * np.ptp(values)
    return np.array([values.min() - spare, values.max() + spare])


def _strokes(*corners: Array) -> Array:
    """Many separate strokes as one trace: each one's corners in turn, then a gap."""
    return np.column_stack([*corners, np.full(len(corners[0]), np.nan)]).ravel()
