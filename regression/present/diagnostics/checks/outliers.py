"""Wild responses, in words and as a plot."""

from regression.analysis.diagnostics.checks.unusual import CAUTION_CHANCE, Outliers, outlier_limit
from regression.models.fit import Fit
from regression.numerics.arrays import Array
from regression.present import words
from regression.present.diagnostics.rows import flagged_rows, no_row, worst_value
from regression.present.diagnostics.view import Plot, View, Words

MILLION = 1e6


def _words(fit: Fit, check: Outliers) -> Words:
    if check.verdict == "ok":
        return Words(f"{no_row(check)} is too far from its fitted value.")
    rows = flagged_rows(fit, check)
    distance = words.number(check.distance, 2) if check.distance < MILLION else "millions of"
    if check.is_for_its_place:
        found = f"{rows} ({worst_value(fit, check, fit.spec.response.column)}) is out of line with similar rows."
        advice = "Check for a mistyped value, which can distort every result."
    elif len(check.positions) == 1:
        found = (
            f"{rows} ({worst_value(fit, check, fit.spec.response.column)}) misses by {distance} times the usual amount."
        )
        advice = "Check it for a mistyped value, which can distort every result."
    else:
        found = f"{rows} miss by up to {distance} times the usual amount."
        advice = "Check them for a mistyped value, which can distort every result."
    if check.verdict == "problem":
        return Words(found, advice)
    if check.long_tail:
        return Words(found, "The misses have a long tail, and no row stands apart from it.")
    return Words(found)


def _plot(fit: Fit, check: Outliers, wild: Array) -> Plot:
    from regression.present.diagnostics import plots, points

    x, limit = points.axis_of(fit, None), outlier_limit(fit, CAUTION_CHANCE)
    dots, sampled = points.row_dots(fit, x, points.measure(fit, "studentized"), check.positions)
    reading = f"Among {fit.design.n:,} rows, chance alone seldom takes one past the dotted lines."
    return plots.framed(dots, x, plots.STUDENTIZED, f"{reading} {sampled}", rules=[-limit, limit])


VIEW = View(
    title="Wild values",
    term="outliers",
    words=_words,
    plot=_plot,
    size_name="largest miss",
    mended="No wild value is then left.",
    no_remedy="No row stands far enough apart to exclude. Keep them unless you know that they are wrong.",
)
