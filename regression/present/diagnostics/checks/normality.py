"""Misses that form no bell curve, in words and as plots."""

import numpy as np
from scipy import special

from regression.analysis.diagnostics.checks.check import Check
from regression.analysis.diagnostics.checks.normality import LOPSIDED, Normality, normal_scores, ranks_at
from regression.models.fit import Fit
from regression.numerics.arrays import Array
from regression.present.diagnostics.view import Plot, View, Words

KURTOSIS_OF_SKEW = 4  # Times the squared skewness: with more kurtosis than one long tail brings, both are long.
FEW_SPARE_ROWS = 100
BAND_TAIL, BAND_POINTS = 0.025, 80
FEWEST_BINS, MOST_BINS = 8, 50
BELL_REACH, BELL_POINTS = 5, 100


def _words(fit: Fit, check: Normality) -> Words:
    if check.verdict == "ok":
        return Words("No important departure from a bell curve.")
    ranges = f"Ranges for single cases {'will' if check.verdict == 'problem' else 'may'} be off"
    if fit.df_residual < FEW_SPARE_ROWS:
        return Words(_found(check), f"{ranges}, and with so few rows, p-values too.")
    return Words(_found(check), f"{ranges}, though the effects hardly suffer.")


def _found(check: Normality) -> str:
    if abs(check.skewness) > LOPSIDED and check.kurtosis < KURTOSIS_OF_SKEW * check.skewness**2:
        return f"The misses are lopsided, with a long tail {'above' if check.skewness > 0 else 'below'} the fit."
    return (
        "Large misses are commoner than in a bell curve." if check.kurtosis > 0 else "The misses are not bell-shaped."
    )


def _plot(fit: Fit, check: Check, wild: Array) -> Plot:
    from regression.present import style
    from regression.present.diagnostics import plots, points

    if not fit.residuals.any():
        return plots.misses_plot(fit, wild)
    y, n = points.measure(fit, "studentized"), fit.design.n
    expected = np.empty(n)
    expected[np.argsort(y)] = normal_scores(np.arange(n), n)
    ranks = np.unique(ranks_at(np.linspace(expected.min(), expected.max(), BAND_POINTS), n))
    # The k-th smallest of n uniform values has a beta distribution.
    low, high = (special.ndtri(special.betaincinv(ranks + 1, n - ranks, tail)) for tail in (BAND_TAIL, 1 - BAND_TAIL))
    grid, x = normal_scores(ranks, n), points.Axis("Expected under a bell curve", expected)
    dots, sampled = points.row_dots(fit, x, y, wild)
    guide = [*style.band(grid, low, high, style.GREY), style.line(grid, grid, style.GREY, width=1, hoverinfo="skip")]
    reading = "Bell-shaped misses lie along the line, about 95% of them in the band (Q-Q plot)."
    return plots.framed([*guide, *dots], x, plots.STUDENTIZED, f"{reading} {sampled}")


def _histogram(fit: Fit) -> Plot:
    from regression.present import style
    from regression.present.diagnostics import plots, points

    values = points.measure(fit, "studentized")
    counts, edges = np.histogram(values, bins=int(np.clip(np.sqrt(len(values)), FEWEST_BINS, MOST_BINS)))
    grid = np.linspace(max(edges[0], -BELL_REACH), min(edges[-1], BELL_REACH), BELL_POINTS)
    bell = len(values) * (edges[1] - edges[0]) * np.exp(-(grid**2) / 2) / np.sqrt(2 * np.pi)
    bars = {"type": "bar", "x": (edges[1:] + edges[:-1]) / 2, "y": counts, "marker": {"color": style.BLUE}}
    traces = [bars | {"showlegend": False}, style.line(grid, bell, style.ORANGE, "Bell curve", hoverinfo="skip")]
    figure = style.figure(traces, plots.STUDENTIZED, "Rows", plots.HEIGHT, bargap=0.05)
    return figure, "The bars should follow the bell curve."


VIEW: View[Normality] = View(
    title="Bell curve of the misses",
    term="normality",
    words=_words,
    plot=_plot,
    unchecked_plot=_plot,
    other_plots={"Show a histogram": _histogram},
    mended="The misses then follow a bell curve.",
    size_name="Q-Q misfit",
    no_remedy="No change of scale helps here. Rely on the effects rather than on the ranges for single cases.",
)
