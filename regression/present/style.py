"""The look that every figure shares, and the escaping that keeps users' text literal in it."""

import html
from typing import Any

import plotly.graph_objects as go

# Okabe and Ito's colours: told apart with any colour blindness, and visible on both light and dark.
COLOURS = ("#1F83C4", "#E69F00", "#009E73", "#CC79A7", "#D55E00", "#56B4E9", "#9A8F00")
BLUE, ORANGE, GREEN, _, RED = COLOURS[:5]
GREY = "#8A8F98"
SYMBOLS = ("circle", "diamond", "square", "triangle-up", "x", "cross", "star")
CROWDED_DOTS = 600

Trace = dict[str, Any]


def plain(text: object, most: int = 60) -> str:
    """Text that Plotly shows as it is: no tags, no %{templates}, no LaTeX."""
    text = str(text)
    shortened = text if len(text) <= most else f"{text[: most - 1]}…"
    return html.escape(shortened, quote=False).replace("%", "&#37;").replace("$", "&#36;")


def faded(colour: str, opacity: float) -> str:
    red, green, blue = bytes.fromhex(colour[1:])
    return f"rgba({red},{green},{blue},{opacity})"


def figure(traces: list[Trace], x_title: str, y_title: str, height: int = 400, **layout: Any) -> go.Figure:
    """Escapes the titles. `layout` takes Plotly's own keys; xaxis and yaxis add to the titles."""
    axes = {
        name: {"title": {"text": plain(title)}, "zeroline": False, "automargin": True, **layout.pop(name, {})}
        for name, title in (("xaxis", x_title), ("yaxis", y_title))
    }
    legend = {"orientation": "h", "x": 0, "y": 1.02, "yanchor": "bottom", **layout.pop("legend", {})}
    margin = {"l": 10, "r": 10, "t": 30, "b": 10}
    return go.Figure(traces, {"height": height, "margin": margin, "legend": legend, **axes, **layout})


def dot_size(count: int) -> int:
    return 6 if count < CROWDED_DOTS else 4


def dots(x: Any, y: Any, colour: str = BLUE, name: str = "", **more: Any) -> Trace:
    """`name` puts the trace in the legend; `marker` adds to the usual one."""
    marker = {"color": colour, "size": dot_size(len(x)), "opacity": 0.6, **more.pop("marker", {})}
    return {"type": "scatter", "mode": "markers", "x": x, "y": y, "marker": marker, **_legend_entry(name), **more}


def line(
    x: Any, y: Any, colour: str = BLUE, name: str = "", dash: str = "solid", width: float = 2.5, **more: Any
) -> Trace:
    style = {"color": colour, "dash": dash, "width": width}
    return {"type": "scatter", "mode": "lines", "x": x, "y": y, "line": style, **_legend_entry(name), **more}


def band(
    x: Any, low: Any, high: Any, colour: str = BLUE, name: str = "", opacity: float = 0.2, **more: Any
) -> list[Trace]:
    return [
        line(x, low, width=0, hoverinfo="skip", **more),
        line(x, high, name=name, width=0, hoverinfo="skip", fill="tonexty", fillcolor=faded(colour, opacity), **more),
    ]


def whiskers(values: Any, low: Any, high: Any) -> dict[str, Any]:
    """For a trace's error_x or error_y."""
    return {"array": high - values, "arrayminus": values - low, "thickness": 2, "width": 0}


def rule(axis: str, value: float) -> dict[str, Any]:
    """A dotted reference line across the plot where `axis` ("x" or "y") has this value, for the layout's shapes."""
    other = "y" if axis == "x" else "x"
    ends = {f"{axis}0": value, f"{axis}1": value, f"{other}0": 0, f"{other}1": 1, f"{other}ref": "paper"}
    return {"type": "line", "line": {"color": GREY, "dash": "dot", "width": 1.5}, **ends}


def labelled_axis(labels: Any, **more: Any) -> dict[str, Any]:
    """An axis whose places 0, 1, 2, ... carry these labels. Plotly would merge or reorder them as categories."""
    return {"tickvals": list(range(len(labels))), "ticktext": [plain(label, 36) for label in labels], **more}


def _legend_entry(name: str) -> dict[str, Any]:
    return {"name": plain(name), "showlegend": bool(name)}
