"""A missing curve or interaction, in words and as a plot."""

from collections.abc import Iterator

from regression.analysis.diagnostics.checks.check import Check
from regression.analysis.diagnostics.checks.linearity import Linearity, Missing
from regression.models.fit import Fit
from regression.numerics.arrays import Array
from regression.present import words
from regression.present.diagnostics.view import Along, Plot, Statistic, View, Words

MOST_ADDITIONS = 6
_ADDITIONS = {
    "intercept": "an intercept",
    "curve": "a curve in {}",
    "categories": "{} as categories",
    "interaction": "the interaction {}",
    "scale": "a curve in the fitted values",
}
_FOUND = {
    "intercept": "Forcing the fit through zero bends it away from the data.",
    "curve": "The relation of {scale} to {0} curves in a way that the model misses.",
    "categories": "The values of {0} differ in ways that no smooth line follows.",
    "interaction": "How {scale} goes with {0} depends on {1}, and the model lacks that interaction.",
    "scale": "The misses curve along the fitted values, as when effects multiply.",
}


def _words(fit: Fit, check: Linearity) -> Words:
    if not check.missing:
        return Words("No sign of a curve or a missing interaction.")
    missing = check.missing[0]
    found = _FOUND[missing.kind].format(*missing.columns, scale=fit.wording.linear_scale)
    share = words.percent(missing.share)
    if check.verdict == "problem":
        return Words(found, f"That is {share} of what is left unexplained, so the effects shown can mislead.")
    return Words(found, f"That is {share} of what is left unexplained.")


def _name(missing: Missing) -> str:
    return _ADDITIONS[missing.kind].format(" × ".join(missing.columns))


def _what_is_left(check: Linearity) -> str:
    return f"it would still lack {_name(check.missing[0])}" if check.missing else ""


def _statistics(fit: Fit, check: Linearity) -> Iterator[Statistic]:
    test = "F" if fit.family.estimates_spread else "score χ²"
    for tried in sorted(check.tried, key=lambda tried: -tried.share)[:MOST_ADDITIONS]:
        yield Statistic(f"Adding {_name(tried)} ({test})", tried.statistic, tried.df, tried.p_value)


def _columns_at_fault(check: Check) -> tuple[str, ...]:
    return check.missing[0].columns if isinstance(check, Linearity) and check.missing else ()


def _usual_column(fit: Fit, check: Check) -> str | None:
    """A number, if there is one, since a trend shows along it."""
    return min(_columns_at_fault(check), key=lambda name: name in fit.design.levels, default=None)


def _plot(fit: Fit, check: Check, wild: Array, column: str | None) -> Plot:
    from regression.present.diagnostics import plots

    at_fault = _columns_at_fault(check)
    partners = [name for name in at_fault if name != column] if column in at_fault else []
    return plots.misses_plot(fit, wild, column, split_by=partners[0] if partners else None)


_ALONG = Along(usual_column=_usual_column, draw=_plot)
VIEW = View(
    title="Shape of the relation",
    term="linearity",
    words=_words,
    plot=_ALONG,
    unchecked_plot=_ALONG,
    statistics=_statistics,
    as_cause="the model's shape",
    what_is_left=_what_is_left,
)
