"""Pictures of the contest: error against K, the KNN curve over the fitted line, and predicted against actual."""

import numpy as np
import plotly.graph_objects as go

from regression.analysis.compare.contest import Contest
from regression.analysis.compare.scores import LEVEL
from regression.analysis.model.classification import calibration
from regression.analysis.model.curves import curves, row_numbers, rows_to_draw
from regression.analysis.model.typical import Typical
from regression.models.knn import KnnFit
from regression.numerics.arrays import Array
from regression.present import style, words
from regression.present.compare.findings import METHOD_NAMES
from regression.present.model import plots
from regression.present.model.axes import along_values, outcome_title
from regression.present.model.fit_plot import fit_caption, fit_plot

CURVE_POINTS = 240
MOST_BAND = 10  # Times the regression's error.
MOST_WORSE_DRAWN = 1.3  # A far worse line would flatten the two that matter.
BESIDE_LEVEL = 0.15
COLOURS = {"regression": style.BLUE, "knn": style.ORANGE}


def error_plot(result: Contest) -> tuple[go.Figure, str]:
    errors, (ours, _, mean) = result.curve.iloc[:, 0], result.scores.iloc[:, 0]
    gap, ends = result.gap("knn", "regression"), [1, len(errors)]
    margin = min(gap.high / gap.ratio, MOST_BAND)
    best = [result.best_k], [errors[result.best_k]]
    traces = [
        *style.band(ends, [ours / margin] * 2, [ours * margin] * 2),
        style.line(ends, [ours] * 2, name=METHOD_NAMES["regression"]),
        style.line(errors.index, errors, style.ORANGE, "KNN", hovertemplate="K = %{x}: %{y:.4~g}<extra></extra>"),
        style.dots(
            *best, style.ORANGE, f"Best K = {result.best_k}", marker={"size": 12, "opacity": 1}, hoverinfo="skip"
        ),
    ]
    if mean <= MOST_WORSE_DRAWN * max(errors.max(), ours):
        traces.append(style.line(ends, [mean] * 2, style.GREY, METHOD_NAMES["mean"], "dot", 1.5))
    figure = style.figure(traces, "Neighbours (K)", f"Held-out error ({result.score.name})", 330)
    return (
        figure,
        f"Lower is better. Within the band, a difference could be chance ({words.level_text(LEVEL)} interval).",
    )


def knn_curve_plot(result: Contest, typical: Typical, along: str) -> tuple[go.Figure, str]:
    """Every K is sent with the figure, so its slider needs no trip to the server."""
    drawn, design = curves(typical, along, None), typical.fit.design
    grid = np.arange(len(drawn.ticks)) if drawn.ticks else _finer(drawn.lines.x.to_numpy())
    model = KnnFit(design, result.by_k.shape[1], result.standardize, result.split.places)
    heights = model.predict_each_k(typical.frame({along: drawn.ticks or grid}, len(grid))).T
    x, y = grid + BESIDE_LEVEL if drawn.ticks else along_values(design, drawn, grid), heights[result.best_k - 1]
    marker = {"size": 11, "opacity": 1, "symbol": "diamond"}
    trace = (
        style.dots(x, y, style.ORANGE, "KNN", marker=marker) if drawn.ticks else style.line(x, y, style.ORANGE, "KNN")
    )
    figure = fit_plot(typical, drawn, 440)
    figure.data[-1].update(name=METHOD_NAMES["regression"], showlegend=True)
    figure.add_trace(trace | {"hoverinfo": "y" if drawn.log_shift else "x+y"})
    steps = [
        {"label": str(k), "method": "restyle", "args": [{"y": [line.tolist()]}, [len(figure.data) - 1]]}
        for k, line in enumerate(heights, start=1)
    ]
    slider = {"active": result.best_k - 1, "steps": steps, "currentvalue": {"prefix": "K = "}, "pad": {"t": 40}}
    slider |= {"bgcolor": style.GREY, "activebgcolor": style.ORANGE, "borderwidth": 0, "ticklen": 0, "minorticklen": 0}
    figure.update_layout(sliders=[slider | {"transition": {"duration": 0}}], margin={"b": 110})
    return (
        figure,
        f"Drag K: a small one chases noise, and a large one flattens the pattern. {fit_caption(typical, drawn)}",
    )


def _finer(grid: Array) -> Array:
    """It keeps the grid's spacing, which is even on a log axis too."""
    return np.asarray(np.interp(np.linspace(0, len(grid) - 1, CURVE_POINTS), np.arange(len(grid)), grid))


def predicted_plot(result: Contest, method: str) -> go.Figure:
    """Both methods get the same rows and axes."""
    both = dict(zip(COLOURS, result.by_method.T, strict=False))
    if result.fit.family.predicts_chances:
        figure = plots.calibration_plot(calibration(both[method], result.actual, result.fit.spec.level))
        return figure.update_traces(
            name=METHOD_NAMES[method], showlegend=True, marker_color=COLOURS[method], selector=-1
        )
    shown, name = rows_to_draw(result.actual, *both.values()), outcome_title(result.fit.design)
    values = np.append(result.actual, result.by_method)
    ends = [values.min(), values.max()]
    rows = row_numbers(result.fit, result.split.tested[shown])
    hover = {"customdata": rows, "hovertemplate": "Row %{customdata}<br>%{x:.4~g}, %{y:.4~g}<extra></extra>"}
    traces = [
        style.dots(result.actual[shown], both[method][shown], COLOURS[method], METHOD_NAMES[method], **hover),
        style.line(ends, ends, style.GREY, "Perfect prediction", "dot", 1.5, hoverinfo="skip"),
    ]
    return style.figure(traces, f"{name}, actual", f"{name}, predicted", 360)
