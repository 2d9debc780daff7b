"""A report as one HTML file that needs no network."""

from importlib.resources import files

import plotly.graph_objects as go
from jinja2 import Environment
from plotly.offline import get_plotlyjs

from regression.present.blocks import MOST_DOCUMENT_ROWS, Report

PLOT_WIDTH = 680  # Fits A4 and Letter between their margins.


def html_bytes(report: Report) -> bytes:
    folder = files("regression.present")
    template = Environment(autoescape=True).from_string((folder / "exports/report.html").read_text("utf-8"))
    return template.render(
        report=report,
        kind=lambda block: type(block).__name__,
        plot=_plot,
        most_rows=MOST_DOCUMENT_ROWS,
        shared_style=(folder / "results.css").read_text("utf-8"),
        plotly=get_plotlyjs(),
    ).encode()


def _plot(figure: go.Figure) -> str:
    paper = go.Figure(figure)
    paper.layout.template, paper.layout.width = "plotly_white", PLOT_WIDTH
    return str(paper.to_html(config={"displayModeBar": False}, include_plotlyjs=False, full_html=False))
