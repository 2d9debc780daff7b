"""The checks in words: what was found, and what it means for this analysis."""

from functools import singledispatch
from math import isinf

import pandas as pd

from regression.analysis.diagnostics.checks.check import Check, Unchecked
from regression.analysis.diagnostics.checks.independence import Independence
from regression.analysis.diagnostics.checks.linearity import Linearity, Missing
from regression.analysis.diagnostics.checks.logistic import BinnedResiduals, Events
from regression.analysis.diagnostics.checks.normality import Normality
from regression.analysis.diagnostics.checks.sample import sample_positions
from regression.analysis.diagnostics.checks.unusual import Leverage, Outliers, RowCheck
from regression.analysis.diagnostics.checks.variance import Variance
from regression.analysis.diagnostics.collinearity import Collinearity
from regression.analysis.diagnostics.diagnosis import Checks, by_urgency, wild_positions
from regression.analysis.model.curves import row_numbers
from regression.design.columns import level_name
from regression.messages import counted, listing, row_listing
from regression.models.fit import Fit
from regression.present import words
from regression.present.tables import ResultTable

TITLES = {
    "linearity": "Shape of the relation (linearity)",
    "variance": "Spread of the misses (variance)",
    "independence": "Related rows (independence)",
    "normality": "Bell curve of the misses (normality)",
    "outliers": "Wild values (outliers)",
    "leverage": "Rows that steer the fit (leverage)",
    "collinearity": "Overlapping predictors (collinearity)",
    "binned_residuals": "Chances against outcomes (binned residuals)",
    "events": "Number of events (events per coefficient)",
}
VERDICTS = {"ok": "OK", "caution": "Caution", "problem": "Problem"}
_ADDITIONS = {
    "intercept": "an intercept",
    "curve": "a curve in {}",
    "categories": "{} as categories",
    "interaction": "the interaction {}",
    "scale": "a curve in the fitted values",
}
_CAUSES = {"linearity": "the model's shape", "variance": "the unequal spread", "normality": "the lopsided misses"}


def check_sentences(fit: Fit, checks: Checks) -> dict[str, str]:
    """For each worry, what was found and what it means."""
    return {name: check_sentence(fit, check) for name, check in checks.items()}


def check_sentence(fit: Fit, check: Check) -> str:
    found, meaning = _words(check, fit)
    if check.cause in _CAUSES:
        meaning = f"This seems to come from {_CAUSES[check.cause]}."
    return f"{found} {meaning}".strip()


def checklist_table(fit: Fit, checks: Checks) -> ResultTable:
    rows = [(TITLES[name], VERDICTS[check.verdict], check_sentence(fit, check)) for name, check in checks.items()]
    table = pd.DataFrame(rows, columns=["Check", "Verdict", "What it means"])
    return ResultTable("Checks", table, caption=scope(fit, checks))


def scope(fit: Fit, checks: Checks) -> str:
    """Which rows the patterns were judged on, if not all."""
    wild, sampled = wild_positions(checks), len(sample_positions(fit))
    said = [f"Patterns are judged without {row_listing(row_numbers(fit, wild))}."] if len(wild) else []
    if sampled < fit.design.n:
        said.append(f"Every row is checked for wild values, and a sample of {sampled:,} for patterns.")
    return " ".join(said)


def headline(checks: Checks) -> str:
    verdicts = [check.verdict for check in checks.values()]
    problems, cautions = verdicts.count("problem"), verdicts.count("caution")
    if problems:
        return f"{counted(problems, 'problem')} to look at before you rely on this model."
    return f"No problem found, and {counted(cautions, 'caution')}." if cautions else "Every check passes."


def problem_alert(fit: Fit, checks: Checks) -> str:
    """The root problem in full, and a count of the others. Empty if there is none."""
    names = [name for name in by_urgency(checks) if checks[name].verdict == "problem"]
    if not names:
        return ""
    others = (
        f" Also a problem: {listing([TITLES[name].split(' (')[0].lower() for name in names[1:]])}." if names[1:] else ""
    )
    return check_sentence(fit, checks[names[0]]) + others


def missing_name(missing: Missing) -> str:
    return _ADDITIONS[missing.kind].format(" × ".join(missing.columns))


def _rows(fit: Fit, check: RowCheck) -> str:
    return words.sentence(row_listing(row_numbers(fit, check.positions)))


def _no_row(check: RowCheck) -> str:
    return "No other row" if check.cause else "No row"


def _value(fit: Fit, check: RowCheck, column: str) -> str:
    value = fit.design.frame(check.positions[:1], [column])[column].iloc[0]
    is_number = pd.api.types.is_number(value)
    return words.exact(value) if is_number else level_name(value)


@singledispatch
def _words(check: Check, fit: Fit) -> tuple[str, str]:
    """What was found, and what follows from it."""
    assert isinstance(check, Unchecked)
    if check.reason == "exact fit":
        return "The fit is exact, wild rows aside, so there are no misses to check.", ""
    return "There are too few rows to check this.", ""


@_words.register
def _linearity(check: Linearity, fit: Fit) -> tuple[str, str]:
    if not check.missing:
        return "No sign of a curve or a missing interaction.", ""
    missing, scale = check.missing[0], fit.wording.linear_scale
    first, second = (*missing.columns, "", "")[:2]
    found = {
        "intercept": "Forcing the fit through zero bends it away from the data.",
        "curve": f"The relation of {scale} to {first} curves in a way that the model misses.",
        "categories": f"The values of {first} differ in ways that no smooth line follows.",
        "interaction": f"How {scale} goes with {first} depends on {second}, and the model lacks that interaction.",
        "scale": "The misses curve along the fitted values, as when effects multiply.",
    }[missing.kind]
    share = f"That is {words.percent(missing.share)} of what is left unexplained"
    return found, f"{share}, so the effects shown can mislead." if check.verdict == "problem" else f"{share}."


@_words.register
def _variance(check: Variance, fit: Fit) -> tuple[str, str]:
    if check.verdict == "ok" and not check.handled:
        return "No sign that the misses are much larger in some rows.", ""
    ratio = f"up to {words.number(check.ratio, 2)} times" if check.ratio < 100 else "far"
    found = f"The misses are {ratio} wider in some rows than others, by {check.along or 'fitted value'}."
    if check.handled:
        return found, "Your errors allow for it; ranges for single cases do not."
    return found, f"Intervals and p-values may be {'too sure' if check.verdict == 'problem' else 'a little off'}."


@_words.register
def _independence(check: Independence, fit: Fit) -> tuple[str, str]:
    if check.pattern == "response":
        return f"The file is sorted by {fit.spec.response.column}, so its order says nothing about time.", ""
    if check.verdict == "ok" and not check.handled:
        return "No sign that neighbouring or grouped rows miss alike.", ""
    if check.pattern == "sorted":
        return f"The file is sorted by {check.column}, and the misses follow it.", "It may belong in the model."
    if check.pattern == "groups":
        who = f"Rows with the same {check.column}"
    else:
        who = "Neighbouring rows" if check.column is None else f"Rows close in {check.column}"
    how = "alike" if check.correlation > 0 else "in opposite ways"
    found = f"{who} miss {how} (correlation {words.number(check.correlation, 2)})."
    if check.handled:
        return found, f"Your errors allow for {'it' if check.verdict == 'ok' else 'only part of so strong a pattern'}."
    return found, f"Intervals are probably too {'narrow' if check.correlation > 0 else 'wide'}."


@_words.register
def _normality(check: Normality, fit: Fit) -> tuple[str, str]:
    if check.verdict == "ok":
        return "No important departure from a bell curve.", ""
    if abs(check.skewness) > 0.5 and check.kurtosis < 4 * check.skewness**2:
        found = f"The misses are lopsided, with a long tail {'above' if check.skewness > 0 else 'below'} the fit."
    else:
        found = "Large misses are commoner than in a bell curve." if check.kurtosis > 0 else "The misses form no bell."
    tests = "and with so few rows, p-values too" if fit.df_residual < 100 else "though the effects hardly suffer"
    return found, f"Ranges for single cases {'will' if check.verdict == 'problem' else 'may'} be off, {tests}."


@_words.register
def _outliers(check: Outliers, fit: Fit) -> tuple[str, str]:
    if check.verdict == "ok":
        return f"{_no_row(check)} is too far from its fitted value.", ""
    name, is_one = fit.spec.response.column, len(check.positions) == 1
    distance = words.number(check.distance, 2) if check.distance < 1e6 else "millions of"
    if is_one:
        found = f"{_rows(fit, check)} ({name} = {_value(fit, check, name)}) misses by {distance} times the usual."
    else:
        found = f"{_rows(fit, check)} miss by up to {distance} times the usual."
    if check.verdict == "problem":
        return found, f"Check {'it' if is_one else 'them'} for a mistyped value, which can distort every result."
    return found, "The misses have a long tail, and no row stands apart from it." if check.long_tail else ""


@_words.register
def _leverage(check: Leverage, fit: Fit) -> tuple[str, str]:
    if check.verdict == "ok":
        return f"{_no_row(check)} has much pull on the fit.", ""
    rows, is_one = _rows(fit, check), len(check.positions) == 1
    if check.column is not None:
        value = f"{check.column} = {_value(fit, check, check.column)}"
        found = f"{rows} {'has' if is_one else 'have values such as'} {value}, far from all the others."
    else:
        found = f"{rows} {'has' if is_one else 'have'} unusual predictors and a strong pull on the fit."
    if check.verdict == "problem":
        return found, "Check for a mistyped value: one such row can set a slope alone."
    return found, f"See whether your conclusion holds without {'it' if is_one else 'them'}."


@_words.register
def _collinearity(check: Collinearity, fit: Fit) -> tuple[str, str]:
    if check.verdict == "ok":
        return "No predictor is close to a copy of the others.", ""
    name, partners = str(check.column), listing(check.partners)
    if isinf(check.inflation):
        part = name if check.verdict == "problem" else f"Part of {name}"
        return f"{part} can be worked out exactly from {partners}.", "Their effects cannot be told apart."
    if abs(check.correlation) >= 0.95 and name in fit.design.numbers and check.partners[0] in fit.design.numbers:
        pair = listing(sorted([name, check.partners[0]], key=fit.spec.predictors.index))
        found = f"{pair} are near copies (correlation {words.number(check.correlation, 3)})."
    else:
        found = f"{name} can {'nearly' if check.verdict == 'problem' else 'largely'} be worked out from {partners}."
    times = words.number(check.inflation**0.5, 2)
    return (
        found,
        f"Their effects are hard to tell apart, with intervals up to {times} times wider. Predictions are fine.",
    )


@_words.register
def _binned_residuals(check: BinnedResiduals, fit: Fit) -> tuple[str, str]:
    if check.verdict == "ok":
        return "No sign that the predicted chances run high or low.", ""
    predicted, observed = words.percent(check.predicted), words.percent(check.observed)
    return f"Among rows given a chance near {predicted}, {observed} were events.", "Do not take the chances as exact."


@_words.register
def _events(check: Events, fit: Fit) -> tuple[str, str]:
    found = f"The rarer outcome has {counted(check.events, 'row')}, for {counted(check.coefficients, 'coefficient')}."
    if check.handled:
        return found, "Firth's fit removes most of the bias that so few bring."
    return found, "" if check.verdict == "ok" else "With under 10 for each, odds ratios tend to be exaggerated."
