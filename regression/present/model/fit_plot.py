"""The data with the fitted line, curve or surface."""

from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from regression.analysis.model.curves import Curves, filled_rows, own_units, surface
from regression.analysis.model.grouping import has_order, is_spread_out
from regression.analysis.model.typical import Typical
from regression.design.design import Design
from regression.messages import counted
from regression.present import names, style, words
from regression.present.model.axes import (
    along_axis,
    along_title,
    along_values,
    axis_values,
    outcome_axis,
    outcome_title,
)
from regression.present.style import Trace

ROW_HOVER = "Row %{customdata}<br>%{x}, %{y:.4~g}<extra></extra>"
MOST_ROOMY_LEVELS = 12
MOST_HELD, MOST_HELD_IN_FULL = 6, 40
LEVEL_WIDTH = 0.7  # The share of the space between two levels that one level's groups fill.


def fit_plot(typical: Typical, curves: Curves, height: int = 430, ranges: bool | None = None) -> go.Figure:
    """`ranges` is whether to draw where single cases should fall. Left open, they are drawn around a single line."""
    design, has_ranges = typical.fit.design, _has_ranges(curves, ranges)
    traces = [_points(design, curves, group) for group in np.unique(curves.points.group)]
    for group in range(len(curves.groups)):
        traces += (_fitted_levels if curves.ticks else _fitted_line)(design, curves, group, has_ranges)
    legend_title = style.plain(names.title(design, curves.by), 30) if curves.by else ""
    return style.figure(
        traces,
        along_title(design, curves),
        outcome_title(design),
        height,
        xaxis=along_axis(curves),
        yaxis=outcome_axis(design, curves),
        legend={"title": {"text": legend_title, "side": "left"}},
    )


def fit_caption(typical: Typical, curves: Curves, ranges: bool | None = None, most_held: int = MOST_HELD) -> str:
    design, level = typical.fit.design, words.level_text(typical.fit.spec.level)
    parts = [
        _dots_text(typical, curves, most_held),
        f"{'Bars' if curves.ticks else 'Shading'}: {level} interval of the fit.",
    ]
    if _has_ranges(curves, ranges):
        parts.append(f"{'Thin bars' if curves.ticks else 'Dotted'}: where {level} of single cases should fall.")
    if filled := len(filled_rows(typical, curves.along)):
        parts.append(
            f"The {counted(filled, 'row')} where {names.label(design, curves.along)} is blank cannot be drawn."
        )
    if not curves.has_shares and len(curves.points) < design.n - filled:
        parts.append(f"{len(curves.points):,} of {design.n:,} rows are drawn.")
    for column, shown in ((curves.along, curves.ticks), (curves.by, curves.groups)):
        if column is None or column not in design.levels:
            continue
        name, levels = names.label(design, column), len(design.levels[column].names)
        if is_shared := typical.shares_blanks(column):
            parts.append(f"Blanks in {name} cannot be told from those in other columns, and get no estimate.")
        if len(shown) < levels - is_shared:
            which = "an even spread" if is_spread_out(design, column) else "the commonest"
            parts.append(f"{len(shown)} of {levels:,} levels of {name} are drawn, {which}.")
    if curves.held and typical.fit.family.predicts_chances:
        parts.append("The sentences average over all rows, so their chances can differ from these.")
    return " ".join(filter(None, parts))


def held_text(typical: Typical, curves: Curves) -> str:
    where = words.case_text(typical.fit.design, curves.held, MOST_HELD_IN_FULL)
    return f"The fit is drawn where {where}." if curves.held else ""


def _dots_text(typical: Typical, curves: Curves, most_held: int) -> str:
    design, is_long = typical.fit.design, len(curves.held) > most_held
    others, case = f"the {len(curves.held)} other predictors", words.case_text(design, curves.held, most_held)
    told = ["Each dot is the share among similar rows."] if curves.has_shares else []
    if curves.held and curves.is_adjusted:
        told.append(f"Dots are adjusted for {others}." if is_long else f"Dots are adjusted to where {case}.")
    elif curves.held:
        told.append(
            f"Dots are raw; the fit holds {others} fixed." if is_long else f"Dots are raw; the fit is where {case}."
        )
    if curves.is_adjusted and curves.by is not None and curves.by in typical.spreads:
        moved = "Each is moved to" if curves.held else "Dots are adjusted to"
        told.append(f"{moved} the nearest {names.label(design, curves.by)} shown.")
    return " ".join(told)


def _has_ranges(curves: Curves, wanted: bool | None) -> bool:
    return curves.has_case_ranges and (len(curves.groups) == 1 if wanted is None else wanted)


def sample_caption(drawn: int, rows: int) -> str:
    if drawn >= rows:
        return ""
    return f"{drawn:,} of {rows:,} rows are drawn, including the most extreme; the statistics use them all."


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
    titles = {"xaxis": names.title(design, first), "yaxis": names.title(design, second), "zaxis": outcome_title(design)}
    scene: dict[str, Any] = {axis: {"title": {"text": style.plain(title, 30)}} for axis, title in titles.items()}
    scene |= {"aspectmode": "cube", "camera": {"eye": {"x": -1.3, "y": -1.6, "z": 0.6}}}
    return style.figure([sheet, cloud], "", "", 520, scene=scene, xaxis={"visible": False}, yaxis={"visible": False})


def response_plot(typical: Typical) -> go.Figure:
    """With no predictor there is only the response's spread to show."""
    design = typical.fit.design
    counts, edges = np.histogram(own_units(typical.fit, design.y), bins=30)
    bars = {"type": "bar", "x": (edges[1:] + edges[:-1]) / 2, "y": counts, "marker": {"color": style.BLUE}}
    return style.figure([bars], names.title(design, design.spec.response.column), "Rows", bargap=0.05)


def _positions(design: Design, curves: Curves, part: pd.DataFrame, group: int, jitter: float = 0.0) -> Any:
    """Along a category, groups stand side by side within each level."""
    if not curves.ticks:
        return along_values(design, curves, part.x)
    width = LEVEL_WIDTH / len(curves.groups)
    shake = np.random.default_rng(0).uniform(-jitter, jitter, len(part))
    return part.x.to_numpy() + width * (group - (len(curves.groups) - 1) / 2 + shake)


def _points(design: Design, curves: Curves, group: int) -> Trace:
    part = curves.points[curves.points.group == group]
    colour = style.COLOURS[group]
    marker: dict[str, Any] = {"symbol": style.SYMBOLS[group]}
    hover: dict[str, Any]
    if curves.has_shares:
        marker["size"] = 6 + 14 * np.sqrt(part.rows / curves.points.rows.max())
        hover = {"customdata": part.rows, "hovertemplate": "%{y:.1%} of %{customdata:,} rows<extra></extra>"}
    else:
        marker |= {"size": style.dot_size(len(curves.points)), "opacity": 0.2 if curves.ticks else 0.55}
        hover = {
            "customdata": part.index,
            "hovertemplate": ROW_HOVER.replace("%{x}, ", "") if curves.ticks or curves.log_shift else ROW_HOVER,
        }
    x = _positions(design, curves, part, group, 0.0 if curves.has_shares else 0.3)
    return style.dots(x, part.y, colour, marker=marker, legendgroup=str(group), **hover)


def _group_name(design: Design, curves: Curves, group: int) -> str:
    return words.value_text(design, curves.by, curves.groups[group]) if curves.by else ""


def _fitted_levels(design: Design, curves: Curves, group: int, has_ranges: bool) -> list[Trace]:
    """From the back: the range of single cases, a line that joins the levels, and each estimate with its interval."""
    part, colour = curves.lines[curves.lines.group == group], style.COLOURS[group]
    x, y = _positions(design, curves, part, group), part.prediction
    behind: dict[str, Any] = {"legendgroup": str(group), "hoverinfo": "skip"}
    traces = []
    if has_ranges:
        thin = style.whiskers(y, part.pred_low, part.pred_high) | {"thickness": 1, "color": style.faded(colour, 0.5)}
        traces.append(style.dots(x, y, colour, error_y=thin, **behind))
    if has_order(design, curves.along):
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


def _fitted_line(design: Design, curves: Curves, group: int, has_ranges: bool) -> list[Trace]:
    part, colour = curves.lines[curves.lines.group == group], style.COLOURS[group]
    x = _positions(design, curves, part, group)
    shared: dict[str, Any] = {"legendgroup": str(group)}
    limits = [part.pred_low, part.pred_high] if has_ranges else []
    hover = "y" if curves.log_shift else "x+y"
    return [
        *style.band(x, part.conf_low, part.conf_high, colour, **shared),
        *(style.line(x, limit, colour, dash="dot", width=1, hoverinfo="skip", **shared) for limit in limits),
        style.line(x, part.prediction, colour, _group_name(design, curves, group), hoverinfo=hover, **shared),
    ]
