"""Chances that run high or low, in words and as a plot."""

from collections.abc import Iterator

from regression.analysis.diagnostics.checks.binned_residuals import BinnedResiduals
from regression.models.fit import Fit
from regression.numerics.arrays import Array
from regression.present import words
from regression.present.diagnostics.view import Plot, Statistic, View, Words


def _words(fit: Fit, check: BinnedResiduals) -> Words:
    if check.verdict == "ok":
        return Words("No sign that the predicted chances run high or low.")
    predicted, observed = words.percent(check.predicted), words.percent(check.observed)
    found = f"Among rows given a chance near {predicted}, {observed} were events."
    return Words(found, "Do not take the chances as exact.")


def _statistics(fit: Fit, check: BinnedResiduals) -> Iterator[Statistic]:
    yield Statistic("Binned residuals (χ²)", check.statistic, check.df, check.p_value)


def _plot(fit: Fit, check: BinnedResiduals, wild: Array) -> Plot:
    from regression.present.diagnostics import plots

    return plots.misses_plot(fit, wild)


VIEW = View(title="Chances against outcomes", term="binned residuals", words=_words, plot=_plot, statistics=_statistics)
