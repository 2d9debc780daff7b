"""An unequal spread, in words and as a plot."""

import numpy as np

from regression.analysis.diagnostics.checks.check import Check
from regression.analysis.diagnostics.checks.variance import Variance
from regression.models.fit import Fit
from regression.numerics.arrays import Array
from regression.present import names, words
from regression.present.diagnostics.view import Along, Plot, View, Words

MOST_RATIO_TOLD = 100


def _words(fit: Fit, check: Variance) -> Words:
    if check.verdict == "ok" and not check.handled:
        return Words("No sign that the misses are much larger in some rows.")
    ratio = f"up to {words.number(check.ratio, 2)} times as wide" if check.ratio < MOST_RATIO_TOLD else "far wider"
    along = names.label(fit, check.along) if check.along else "the fitted value"
    found = f"The spread of the misses changes with {along}, and is {ratio} in some rows."
    if check.handled:
        return Words(found, "Intervals for the effects allow for it; ranges for single cases do not.")
    if check.verdict == "problem":
        return Words(found, "Intervals and p-values can mislead.")
    return Words(found, "Intervals and p-values may be a little off.")


def _usual_column(fit: Fit, check: Check) -> str | None:
    return check.along if isinstance(check, Variance) and (check.verdict != "ok" or check.handled) else None


def _plot(fit: Fit, check: Check, wild: Array, column: str | None) -> Plot:
    from regression.present.diagnostics import plots, points

    x, y = points.axis_of(fit, column), np.sqrt(np.abs(points.measure(fit, "studentized")))
    dots, sampled = points.row_dots(fit, x, y, wild)
    line = points.trend(x, y, np.delete(np.arange(fit.design.n), wild))
    reading = "With an even spread, the line stays level (scale-location plot)."
    return plots.framed([*dots, *line], x, "Size of miss (√|studentized|)", f"{reading} {sampled}")


_ALONG = Along(usual_column=_usual_column, draw=_plot)
VIEW = View(
    title="Spread of the misses",
    term="variance",
    words=_words,
    plot=_ALONG,
    unchecked_plot=_ALONG,
    as_cause="the unequal spread",
    mended="The misses are then about equally wide.",
    size_name="unevenness",
)
