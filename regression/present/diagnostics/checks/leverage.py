"""Rows that steer the fit, in words and as a plot."""

import numpy as np

from regression.analysis.diagnostics.checks.leverage import Leverage
from regression.models.fit import Fit
from regression.models.influence import leverage_at_unit_cooks
from regression.numerics.arrays import Array
from regression.present import names, words
from regression.present.diagnostics.rows import flagged_rows, no_row, worst_value
from regression.present.diagnostics.view import Plot, View, Words

# The contour of Cook's distance runs a little past the dots, and up to a large miss even if no row has one.
PAST_MISSES, PAST_LEVERAGES, LARGE_MISS = 1.15, 1.2, 3
CONTOUR_STEPS = np.linspace(0.01, 1, 200) ** 2  # Closer near zero, where it bends.


def _words(fit: Fit, check: Leverage) -> Words:
    if check.verdict == "ok":
        return Words(f"{no_row(check)} has much pull on the fit.")
    if check.is_crowded:
        found = f"The model spends {words.count(round(fit.df_used))} coefficients on {fit.design.n:,} rows"
        found += "." if check.column is None else f", most of them on {names.label(fit, check.column)}."
        return Words(found, "It largely fits each row by itself, so the share explained flatters it.")
    rows, is_one = flagged_rows(fit, check), len(check.positions) == 1
    if check.column is None:
        found = f"{rows} {'has' if is_one else 'have'} unusual predictors and a strong pull on the fit."
    elif is_one:
        found = f"{rows} has {worst_value(fit, check, check.column)}, far from most other rows."
    else:
        found = f"{rows} have values such as {worst_value(fit, check, check.column)}, far from most other rows."
    if check.verdict == "problem":
        return Words(found, "Check for a mistyped value: one such row can set a slope alone.")
    return Words(found, f"See whether your conclusion holds without {'it' if is_one else 'them'}.")


def _plot(fit: Fit, check: Leverage, wild: Array) -> Plot:
    from regression.present import style
    from regression.present.diagnostics import plots, points

    x = points.Axis("How unusual the predictors are (leverage)", points.measure(fit, "leverage"))
    y = points.measure(fit, "studentized")
    traces, sampled = points.row_dots(fit, x, y, check.positions)
    leverages, sizes = _unit_contour(fit, x.values, y)
    if len(sizes):
        for side, name in ((sizes, "Cook's distance 1"), (-sizes, "")):
            traces.append(style.line(leverages, side, style.ORANGE, name, "dash", width=1.5, hoverinfo="skip"))
    reading = "Rows far right and far from zero pull the fit most."
    largest = f"The largest Cook's distance is {words.number(check.size, 2)}; 1 is large."
    return plots.framed(traces, x, plots.STUDENTIZED, f"{reading} {largest} {sampled}", rules=[0])


def _unit_contour(fit: Fit, leverages: Array, misses: Array) -> tuple[Array, Array]:
    """The leverages and sizes of miss, near these, at which Cook's distance is 1. Empty but for least squares."""
    if not fit.family.estimates_spread:
        return np.empty(0), np.empty(0)
    sizes = CONTOUR_STEPS * (PAST_MISSES * max(np.abs(misses).max(), LARGE_MISS))
    contour = leverage_at_unit_cooks(sizes, fit.df_residual, fit.df_used)
    is_near = contour <= PAST_LEVERAGES * leverages.max()
    return contour[is_near], sizes[is_near]


VIEW = View(
    title="Rows that steer the fit",
    term="leverage",
    words=_words,
    plot=_plot,
    size_name="largest Cook's distance",
    mended="No row then steers the fit.",
)
