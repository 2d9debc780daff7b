"""One line of "What matters here?", as HTML: the name, a small picture, and the score as a bar."""

from base64 import b64encode
from html import escape

from regression.analysis.search.glimpses import Glimpse
from regression.messages import counted
from regression.present import style

WIDTH, HEIGHT, MARGIN = 120, 34, 4
MEANING = (
    "The bar is the share of the variation that the column alone predicts on held-out rows, curves included. "
    "The picture shows how the {outcome} moves along it."
)


def ranking_line(name: str, score: float, blanks: int, note: str, glimpse: Glimpse | None) -> str:
    share = max(score, 0.0)
    remarks = ", ".join(filter(None, [counted(blanks, "blank") if blanks else "", note]))
    picture = "" if glimpse is None else f'<img alt="" src="data:image/svg+xml;base64,{_picture(glimpse)}">'
    return (
        f'<div class="ranked"><span>{escape(name)} <small>{escape(remarks)}</small></span><span>{picture}</span>'
        f'<span class="bar"><span style="width:{share:.1%};background:{style.BLUE}"></span></span>'
        f"<span>{share:.0%}</span></div>"
    )


def _picture(glimpse: Glimpse) -> str:
    """Drawn by hand, as a dozen Plotly charts would take the browser seconds."""
    across = MARGIN + glimpse.places * (WIDTH - 2 * MARGIN)
    down = MARGIN + (1 - glimpse.heights) * (HEIGHT - 2 * MARGIN)
    points = list(zip(across.round(1), down.round(1), strict=True))
    if glimpse.is_levels:
        marks = "".join(f'<circle cx="{x}" cy="{y}" r="2.8" fill="{style.BLUE}"/>' for x, y in points)
    else:
        line = " ".join(f"{x},{y}" for x, y in points)
        marks = f'<polyline points="{line}" fill="none" stroke="{style.BLUE}" stroke-width="2"/>'
    return b64encode(
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{HEIGHT}">{marks}</svg>'.encode()
    ).decode()
