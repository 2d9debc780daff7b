"""The data with the fitted line, curve or surface."""

from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from regression.analysis.model.curves import Curves, filled_rows, own_units, surface
from regression.analysis.model.typical import Typical
from regression.design.columns import dates_of
from regression.design.design import Design
from regression.messages import counted
from regression.present import style, words
from regression.present.style import Trace

ROW_HOVER = "Row %{customdata}<br>%{x}, %{y:.4~g}<extra></extra>"
MOST_ROOMY_LEVELS = 12
LEVEL_WIDTH = 0.7  # The share of the space between two levels that one level's groups fill.


def fit_plot(typical: Typical, curves: Curves, height: int = 430) -> go.Figure:
    design, traces = typical.fit.design, []
    for group in np.unique(curves.points.group):
        traces.append(_points(design, curves, group))
    for group in range(len(curves.groups)):
        traces += _fitted_levels(design, curves, group) if curves.ticks else _fitted_line(design, curves, group)
    span = [-0.5, len(curves.ticks) - 0.5]
    return style.figure(
        traces,
        curves.along,
        words.outcome_name(design),
        height,
        xaxis=style.labelled_axis(curves.ticks, range=span, ticklabeloverflow="allow") if curves.ticks else {},
        yaxis={"tickformat": ".0%", "range": [-0.04, 1.04]} if curves.has_shares else {},
        legend={"title": {"text": style.plain(curves.by or "", 30)}},
    )


def fit_caption(typical: Typical, curves: Curves) -> str:
    design, level = typical.fit.design, words.level_text(typical.fit.spec.level)
    parts = [f"{'Bars' if curves.ticks else 'Shading'}: {level} confidence interval of the fit."]
    if filled := len(filled_rows(typical, curves.along)):
        parts.append(f"The {counted(filled, 'row')} where {curves.along} is blank cannot be drawn.")
    if curves.has_shares:
        parts.append("Each dot is the share observed in a group of similar rows; larger dots hold more rows.")
    else:
        if curves.has_case_ranges:
            parts.append(f"{'Thin bars' if curves.ticks else 'Dotted'}: where {level} of single cases should fall.")
        parts.append(sample_caption(len(curves.points), design.n - filled))
    if curves.held:
        parts.append(f"Drawn where {words.case_text(design, curves.held)}, with the dots adjusted to match.")
    if curves.by in typical.spreads:
        parts.append(f"Each dot is moved to the nearest of the {curves.by} values shown.")
    for column, shown in ((curves.along, curves.ticks), (curves.by, curves.groups)):
        if column is None or column not in design.levels:
            continue
        if is_shared := typical.shares_blanks(column):
            parts.append(f"Blanks in {column} cannot be told from those in other columns, and get no estimate.")
        if len(shown) < len(design.levels[column].names) - is_shared:
            parts.append(f"Only the {len(shown)} commonest levels of {column} are drawn.")
    return " ".join(filter(None, parts))


def sample_caption(drawn: int, rows: int) -> str:
    if drawn >= rows:
        return ""
    return f"{drawn:,} of {rows:,} rows are drawn, including the most extreme; the statistics use them all."


def axis_values(design: Design, column: str, values: Any) -> Any:
    """Numbers for an axis, as dates if the column holds dates."""
    is_date = design.kinds[column] == "date" and column not in design.levels
    return dates_of(values).to_numpy() if is_date else np.asarray(values)


def surface_plot(typical: Typical, first: str, second: str) -> go.Figure:
    design = typical.fit.design
    across, down, heights, points = surface(typical, first, second)
    sheet = {"type": "surface", "z": heights, "colorscale": "Cividis", "showscale": False, "opacity": 0.75}
    sheet |= {"x": axis_values(design, first, across), "y": axis_values(design, second, down)}
    cloud = style.dots(
        axis_values(design, first, points.x),
        axis_values(design, second, points.y),
        z=points.z,
        type="scatter3d",
        marker={"size": 2.5, "opacity": 0.85},
        customdata=points.index,
        hovertemplate="Row %{customdata}<br>%{x}, %{y}, %{z:.4~g}<extra></extra>",
    )
    titles = {"xaxis": first, "yaxis": second, "zaxis": words.outcome_name(design)}
    scene: dict[str, Any] = {axis: {"title": {"text": style.plain(title, 30)}} for axis, title in titles.items()}
    scene |= {"aspectmode": "cube", "camera": {"eye": {"x": -1.3, "y": -1.6, "z": 0.6}}}
    return style.figure([sheet, cloud], "", "", 520, scene=scene, xaxis={"visible": False}, yaxis={"visible": False})


def response_plot(typical: Typical) -> go.Figure:
    """With no predictor there is only the response's spread to show."""
    design = typical.fit.design
    counts, edges = np.histogram(own_units(typical.fit, design.y), bins=30)
    bars = {"type": "bar", "x": (edges[1:] + edges[:-1]) / 2, "y": counts, "marker": {"color": style.BLUE}}
    return style.figure([bars], design.spec.response.column, "Rows", bargap=0.05)


def _positions(design: Design, curves: Curves, part: pd.DataFrame, group: int, jitter: float = 0.0) -> Any:
    """Along a category, groups stand side by side within each level."""
    if not curves.ticks:
        return axis_values(design, curves.along, part.x)
    width = LEVEL_WIDTH / len(curves.groups)
    shake = np.random.default_rng(0).uniform(-jitter, jitter, len(part))
    return part.x.to_numpy() + width * (max(group, 0) - (len(curves.groups) - 1) / 2 + shake)


def _points(design: Design, curves: Curves, group: int) -> Trace:
    part = curves.points[curves.points.group == group]
    colour = style.COLOURS[group] if group >= 0 else style.GREY
    marker: dict[str, Any] = {"symbol": style.SYMBOLS[max(group, 0)]}
    hover: dict[str, Any]
    if curves.has_shares:
        marker["size"] = 6 + 14 * np.sqrt(part.rows / curves.points.rows.max())
        hover = {"customdata": part.rows, "hovertemplate": "%{y:.1%} of %{customdata:,} rows<extra></extra>"}
    else:
        marker |= {"size": style.dot_size(len(curves.points)), "opacity": 0.2 if curves.ticks else 0.55}
        hover = {
            "customdata": part.index,
            "hovertemplate": ROW_HOVER.replace("%{x}, ", "") if curves.ticks else ROW_HOVER,
        }
    x = _positions(design, curves, part, group, 0.0 if curves.has_shares else 0.3)
    return style.dots(x, part.y, colour, marker=marker, legendgroup=str(group), **hover)


def _group_name(design: Design, curves: Curves, group: int) -> str:
    return words.value_text(design, curves.by, curves.groups[group]) if curves.by else ""


def _fitted_levels(design: Design, curves: Curves, group: int) -> list[Trace]:
    """From the back: the range of single cases, a line that joins the levels, and each estimate with its interval."""
    part, colour = curves.lines[curves.lines.group == group], style.COLOURS[group]
    x, y = _positions(design, curves, part, group), part.prediction
    behind: dict[str, Any] = {"legendgroup": str(group), "hoverinfo": "skip"}
    traces = []
    if curves.has_case_ranges:
        thin = style.whiskers(y, part.pred_low, part.pred_high) | {"thickness": 1, "color": style.faded(colour, 0.5)}
        traces.append(style.dots(x, y, colour, error_y=thin, **behind))
    # Hours and the like have an order to follow.
    if design.kinds[curves.along] != "text" or curves.along in design.date_parts:
        traces.append(style.line(x, y, colour, width=2, **behind))
    marker = {
        "size": 11 if len(curves.ticks) <= MOST_ROOMY_LEVELS else 7,
        "opacity": 1,
        "symbol": style.SYMBOLS[group],
        "line": {"color": "white", "width": 1},
    }
    bars = style.whiskers(y, part.conf_low, part.conf_high) | {"thickness": 3, "width": min(7, 60 / len(curves.ticks))}
    name = _group_name(design, curves, group)
    return [*traces, style.dots(x, y, colour, name, marker=marker, error_y=bars, hoverinfo="y", legendgroup=str(group))]


def _fitted_line(design: Design, curves: Curves, group: int) -> list[Trace]:
    part, colour = curves.lines[curves.lines.group == group], style.COLOURS[group]
    x = _positions(design, curves, part, group)
    shared: dict[str, Any] = {"legendgroup": str(group)}
    limits = [part.pred_low, part.pred_high] if curves.has_case_ranges else []
    return [
        *style.band(x, part.conf_low, part.conf_high, colour, **shared),
        *(style.line(x, limit, colour, dash="dot", width=1, hoverinfo="skip", **shared) for limit in limits),
        style.line(x, part.prediction, colour, _group_name(design, curves, group), hoverinfo="x+y", **shared),
    ]
