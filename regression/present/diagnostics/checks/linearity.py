"""A missing curve, interaction, season or trend, in words and as a plot."""

from collections.abc import Iterator

from regression.analysis.diagnostics.checks.candidates import Missing
from regression.analysis.diagnostics.checks.check import Check
from regression.analysis.diagnostics.checks.linearity import MOST_REMEDIED, Linearity
from regression.messages import listing
from regression.models.fit import Fit
from regression.numerics.arrays import Array
from regression.present import names, words
from regression.present.diagnostics.view import Along, Plot, Statistic, View, Words

MOST_ADDITIONS = 6
MOST_SCORE_SHARE = 0.25  # Beyond this, a score test overstates what a refit would remove.
_ADDITIONS = {
    "intercept": "an intercept",
    "curve": "a curve in {}",
    "season": "the {part} of {}",
    "trend": "a trend in {}",
    "settings": "the shape that repeated settings show",
    "interaction": "the interaction {}",
    "scale": "a curve in the fitted values",
}
_FOUND = {
    "intercept": "Forcing the fit through zero bends it away from the data.",
    "curve": "The relation of {scale} to {0} curves in a way that the model misses.",
    "season": "The misses rise and fall with the {part} of {0}.",
    "trend": "The misses follow a trend in {0}, which the model lacks.",
    "settings": "Rows with the same settings agree with each other much better than with the model (lack of fit).",
    "interaction": "The relation of {scale} to {0} depends on {1}, and the model lacks that interaction.",
    "scale": "The misses curve along the fitted values, as when effects multiply.",
}


def _words(fit: Fit, check: Linearity) -> Words:
    if not check.missing:
        return Words("No sign of a curve or a missing interaction.")
    missing = check.missing[0]
    scale = fit.family.wording.linear_scale.format(response=words.modelled_name(fit.design), event=fit.design.event)
    found = _FOUND[missing.kind].format(*names.labels(fit, missing.columns), scale=scale, part=_part(missing))
    is_rough = missing.share > MOST_SCORE_SHARE and not fit.family.estimates_spread
    meaning = f"That is {'much' if is_rough else words.percent(missing.share)} of what is left unexplained"
    meaning += ", so the effects shown can mislead." if check.verdict == "problem" else "."
    if others := [
        _name(fit, other) for other in check.missing[1:MOST_REMEDIED] if other.kind not in ("scale", "settings")
    ]:
        meaning += f" The model also lacks {listing(others)}."
    return Words(found, meaning)


def _name(fit: Fit, missing: Missing) -> str:
    return _ADDITIONS[missing.kind].format(" × ".join(names.labels(fit, missing.columns)), part=_part(missing))


def _part(missing: Missing) -> str:
    return missing.part.part if missing.part else ""


def _what_is_left(fit: Fit, check: Linearity) -> str:
    if check.missing and check.missing[0].kind == "scale":
        return "The model fits better, though the misses still curve along the fitted values."
    return f"The model fits better, though it still lacks {_name(fit, check.missing[0])}." if check.missing else ""


def _statistics(fit: Fit, check: Linearity) -> Iterator[Statistic]:
    test = "F" if fit.family.estimates_spread else "score χ²"
    for tried in sorted(check.tried, key=lambda tried: -tried.share)[:MOST_ADDITIONS]:
        name = "Lack of fit" if tried.kind == "settings" else f"Adding {_name(fit, tried)}"
        yield Statistic(f"{name} ({test})", tried.statistic, tried.df, tried.p_value)


def _columns_at_fault(check: Check) -> tuple[str, ...]:
    if not isinstance(check, Linearity) or not check.missing or check.missing[0].kind == "settings":
        return ()
    return check.missing[0].columns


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
    mended="The shape check then finds nothing missing.",
    what_is_left=_what_is_left,
)
