"""Too few events, in words and as a plot."""

from regression.analysis.diagnostics.checks.events import FEW_EVENTS, Events
from regression.messages import counted
from regression.models.fit import Fit
from regression.numerics.arrays import Array
from regression.present.diagnostics.view import Plot, View, Words

HEIGHT = 200


def _words(fit: Fit, check: Events) -> Words:
    found = f"The rarer outcome has {counted(check.events, 'row')}, for {counted(check.coefficients, 'coefficient')}."
    if check.handled:
        return Words(found, "Firth's fit removes most of the bias that so few bring.")
    if check.verdict == "ok":
        return Words(found)
    return Words(found, f"With under {FEW_EVENTS} for each, odds ratios tend to be exaggerated.")


def _plot(fit: Fit, check: Events, wild: Array) -> Plot:
    from regression.present import style

    counts = [check.events, FEW_EVENTS * check.coefficients]
    bars = {"type": "bar", "orientation": "h", "x": counts, "marker": {"color": [style.BLUE, style.GREY]}}
    axis = style.labelled_axis(["With the rarer outcome", "Wanted"], autorange="reversed")
    caption = f"A common rule asks for {FEW_EVENTS} rows with the rarer outcome for each coefficient."
    return style.figure([bars | {"hoverinfo": "x"}], "Rows", "", HEIGHT, yaxis=axis), caption


VIEW = View(title="Number of events", term="events per coefficient", words=_words, plot=_plot)
