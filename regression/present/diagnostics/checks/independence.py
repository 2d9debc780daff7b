"""Related rows, in words and as a plot."""

import numpy as np

from regression.analysis.diagnostics.checks.independence import Independence
from regression.models.fit import Fit
from regression.numerics.arrays import Array
from regression.present import names, words
from regression.present.diagnostics.view import Plot, View, Words

# A drift can be brief, so the smoother takes few rows: about this many, within these shares of them all.
SMOOTHED_ROWS, LEAST_SPAN, MOST_SPAN = 12, 0.03, 0.5


def _words(fit: Fit, check: Independence) -> Words:
    if check.verdict == "ok" and not check.handled:
        return Words("No sign that neighbouring or grouped rows miss alike.")
    label = names.label(fit, check.column or "")
    if check.pattern == "sorted":
        return Words(f"The file is sorted by {label}, and the misses follow it.", "It may belong in the model.")
    how = "alike" if check.correlation > 0 else "in opposite ways"
    return Words(
        f"{_who(check, label)} miss {how} (correlation {words.number(check.correlation, 2)}).", _meaning(check)
    )


def _who(check: Independence, label: str) -> str:
    if check.pattern == "groups":
        return f"Rows with the same {label}"
    return "Neighbouring rows" if check.column is None else f"Rows close in {label}"


def _meaning(check: Independence) -> str:
    if check.verdict == "ok":
        return "The intervals allow for it."
    if check.handled:
        return "The intervals allow for only part of so strong a pattern, and may still be too narrow."
    if check.pattern == "groups":
        return f"The rows fall into {check.groups:,} such groups, so intervals may be too narrow."
    return "Intervals are probably too narrow." if check.correlation > 0 else "Intervals are probably too wide."


def _plot(fit: Fit, check: Independence, wild: Array) -> Plot:
    from regression.present.diagnostics import plots, points

    n, index = fit.design.n, fit.design.data.index[fit.design.rows]
    if check.column is None:
        x = points.Axis("Row", np.asarray(index, float) if index.dtype.kind in "iu" else np.arange(n, dtype=float))
    else:
        x = points.axis_of(fit, check.column, as_levels=check.pattern == "groups")
    dots, sampled = points.row_dots(fit, x, fit.residuals)
    line = points.trend(x, fit.residuals, np.arange(n), span=max(LEAST_SPAN, min(SMOOTHED_ROWS / n, MOST_SPAN)))
    if x.kind == "text":
        reading = "Squares are averages, which should stay near zero."
    else:
        reading = "The smoothed trend should stay near zero."
    return plots.framed([*dots, *line], x, plots.RESIDUAL, f"{reading} {sampled}", rules=[0])


VIEW = View(
    title="Related rows",
    term="independence",
    words=_words,
    plot=_plot,
    as_cause="the related rows",
    size_name="correlation",
)
