"""Figures of a fit's coefficients, residuals and classification."""

from dataclasses import replace

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from regression.analysis.model.classification import Roc
from regression.analysis.model.curves import MOST_POINTS, row_numbers, rows_to_draw
from regression.models.fit import Fit
from regression.numerics.arrays import scattered
from regression.present import names, style, words
from regression.present.model.axes import outcome_title
from regression.present.model.fit_plot import ROW_HOVER, sample_caption
from regression.present.model.term_names import term_namer
from regression.present.model.term_rows import term_rows

MOST_BARS = 40
TOP_SHARE, GAINS_POINTS = 0.1, 101
_SHARE_AXIS = {"tickformat": ".0%", "range": [-0.02, 1.02]}


def coefficient_plot(fit: Fit) -> go.Figure:
    table = term_rows(fit).drop(index="Intercept", errors="ignore")
    table = table.dropna(subset=["estimate", "df"], how="all").iloc[:MOST_BARS]
    whole_terms = [
        {"x": 0, "y": place, "text": f" no single coefficient ({df:.1f} df)", "showarrow": False, "xanchor": "left"}
        for place, df in enumerate(table.df)
        if not np.isnan(df)
    ]
    points = style.dots(
        table.estimate,
        np.arange(len(table)),
        marker={"size": 10, "opacity": 1},
        error_x=style.whiskers(table.estimate, table.conf_low, table.conf_high),
        hoverinfo="x",
    )
    title = f"Coefficient, with its {words.level_text(fit.spec.level)} interval"
    axis = style.labelled_axis(list(map(term_namer(fit), table.index)), range=[len(table) - 0.5, -0.5])
    layout = {"yaxis": axis, "shapes": [style.rule("x", 0)], "annotations": whole_terms}
    return style.figure([points], title, "", _height_for(len(table)), **layout)


def importance_plot(fit: Fit, table: pd.DataFrame) -> go.Figure:
    lost = table.fit_lost.iloc[:MOST_BARS]
    bars = {"type": "bar", "orientation": "h", "x": lost, "marker": {"color": style.BLUE}, "hoverinfo": "x"}
    labels = [names.heading(fit, key) for key in lost.index]
    axes = {"xaxis": {"tickformat": ".1~%"}, "yaxis": style.labelled_axis(labels, autorange="reversed")}
    return style.figure([bars], "Fit lost without it", "", _height_for(len(lost)), **axes)


def _height_for(bars: int) -> int:
    return 110 + 30 * bars


def residual_plot(fit: Fit) -> tuple[go.Figure, str]:
    """The figure and its caption."""
    residuals, response = fit.residuals, fit.spec.response
    on_scale = replace(response, column=names.label(fit, response.column)).text()
    name = on_scale if response.is_transformed else outcome_title(fit.design)
    fitted = fit.design.y - residuals
    shown = rows_to_draw(residuals, fitted)
    hover = ROW_HOVER.replace("%{x}", "%{x:.4~g}")
    points = style.dots(fitted[shown], residuals[shown], customdata=row_numbers(fit, shown), hovertemplate=hover)
    plot = style.figure([points], f"{name}, fitted", "Residual (actual − fitted)", shapes=[style.rule("y", 0)])
    reading = "Each dot is one row's miss."
    if "variance" in fit.family.checks:
        reading += " A good model leaves an even cloud around zero, with no curve and no funnel."
    return plot, f"{reading} {sample_caption(len(shown), fit.design.n)}".strip()


def roc_plot(roc: Roc, cutoff: float) -> go.Figure:
    last = len(roc.cutoffs) - 1
    kept = np.union1d(scattered(last, MOST_POINTS), [0, last])
    counts, events, non_events = roc.confusion(cutoff), roc.events[-1], roc.non_events[-1]
    here = [counts.false_positives / non_events], [counts.true_positives / events]
    traces = [
        style.line([0, 1], [0, 1], style.GREY, dash="dot", width=1.5, hoverinfo="skip"),
        style.line(roc.non_events[kept] / non_events, roc.events[kept] / events, name=f"ROC, AUC {roc.auc:.3f}"),
        style.dots(*here, style.ORANGE, "Your cut-off", marker={"size": 13, "opacity": 1}),
    ]
    titles = "False alarms (1 − specificity)", "Events caught (sensitivity)"
    return style.figure(traces, *titles, 340, xaxis=_SHARE_AXIS, yaxis=_SHARE_AXIS)


def gains_plot(roc: Roc) -> tuple[go.Figure, str]:
    """The figure and its caption."""
    shares, top = np.linspace(0, 1, GAINS_POINTS), float(roc.gain(TOP_SHARE))
    hover = "The top %{x:.0%} of cases hold %{y:.0%} of the events<extra></extra>"
    traces = [
        style.line([0, 1], [0, 1], style.GREY, "Picking at random", "dot", 1.5, hoverinfo="skip"),
        style.line(shares, roc.gain(shares), name="The model", hovertemplate=hover),
        style.dots([TOP_SHARE], [top], style.ORANGE, "Top tenth", marker={"size": 13, "opacity": 1}, hoverinfo="skip"),
    ]
    titles = "Cases, from the highest chance down", "Events among them"
    caption = (
        f"The tenth of cases with the highest chances holds {words.percent(top)} of the events, "
        f"{words.number(top / TOP_SHARE, 2)} times as many as a tenth picked at random. On new cases it may hold fewer."
    )
    return style.figure(traces, *titles, 340, xaxis=_SHARE_AXIS, yaxis=_SHARE_AXIS), caption


def calibration_plot(table: pd.DataFrame) -> go.Figure:
    bars = style.whiskers(table.observed, table.low, table.high)
    hover: style.Trace = {"customdata": table.rows, "hovertemplate": "%{y:.1%} of %{customdata:,} rows<extra></extra>"}
    traces = [
        style.line([0, 1], [0, 1], style.GREY, "Perfect calibration", "dot", 1.5, hoverinfo="skip"),
        style.dots(table.predicted, table.observed, marker={"size": 9, "opacity": 1}, error_y=bars, **hover),
    ]
    return style.figure(traces, "Predicted chance", "Share observed", 340, xaxis=_SHARE_AXIS, yaxis=_SHARE_AXIS)
