"""Overlapping predictors, in words and as a plot."""

from math import isinf

from regression.analysis.diagnostics.checks.collinearity import Collinearity
from regression.analysis.diagnostics.vif import vif
from regression.messages import listing
from regression.models.fit import Fit
from regression.numerics.arrays import Array
from regression.present import names, words
from regression.present.diagnostics.view import Plot, View, Words

NEAR_COPY, WORTH_A_SCATTER = 0.95, 0.85  # Correlations.
MOST_BARS = 13


def _words(fit: Fit, check: Collinearity) -> Words:
    if check.verdict == "ok":
        return Words("No predictor is close to a copy of the others.")
    name, partners = names.label(fit, str(check.column)), listing(names.labels(fit, check.partners))
    if isinf(check.inflation):
        part = names.capitalised(name) if check.verdict == "problem" else f"Part of {name}"
        return Words(f"{part} can be worked out exactly from {partners}.", "Their effects cannot be told apart.")
    pair = sorted([str(check.column), check.partners[0]], key=fit.spec.inputs.index)
    if abs(check.correlation) >= NEAR_COPY and all(own in fit.design.numbers for own in pair):
        both = names.capitalised(listing(names.labels(fit, pair)))
        found = f"{both} are near copies (correlation {words.number(check.correlation, 3)})."
    else:
        how_far = "nearly" if check.verdict == "problem" else "largely"
        found = f"{names.capitalised(name)} can {how_far} be worked out from {partners}."
    times = words.number(check.inflation**0.5, 2)
    meaning = f"Their effects are hard to tell apart, with intervals up to {times} times as wide."
    meaning += " The overlap does not harm predictions."
    return Words(found, meaning)


def _what_is_left(fit: Fit, check: Collinearity) -> str:
    return f"There is less overlap, though {names.label(fit, str(check.column))} still has some."


def _plot(fit: Fit, check: Collinearity, wild: Array) -> Plot:
    from regression.present import style
    from regression.present.diagnostics import plots, points

    if check.verdict != "ok" and abs(check.correlation) >= WORTH_A_SCATTER:
        x, y = points.axis_of(fit, check.partners[0]), points.axis_of(fit, check.column)
        if y.kind == "number":
            dots, sampled = points.row_dots(fit, x, y.values)
            return plots.framed(dots, x, y.title, f"The nearer to a line, the less one adds to the other. {sampled}")
    table = vif(fit).dropna()
    wider = (table.vif ** (0.5 / table.df)).nlargest(MOST_BARS)
    bars = {"type": "bar", "orientation": "h", "x": wider, "marker": {"color": style.BLUE}, "hoverinfo": "x"}
    layout = {"yaxis": style.labelled_axis(wider.index, autorange="reversed"), "shapes": [style.rule("x", 1)]}
    figure = style.figure([bars], "Times wider for the overlap (√VIF)", "", plots.HEIGHT, **layout)
    return figure, "1 is no overlap. Squares and interactions overlap their own parts by design, which does no harm."


VIEW = View(
    title="Overlapping predictors",
    term="collinearity",
    words=_words,
    plot=_plot,
    what_is_left=_what_is_left,
    mended="The other effects can then be told apart.",
)
