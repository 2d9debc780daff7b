"""Remedies in words: what each does, and how things stand before and after it."""

from math import isinf, isnan

from regression.analysis.diagnostics.checks.check import Check
from regression.analysis.diagnostics.checks.linearity import Linearity
from regression.analysis.diagnostics.remedies import Remedy, Trial
from regression.analysis.model.curves import row_numbers
from regression.design.edits import forms
from regression.messages import counted, row_listing
from regression.models.family import family_named
from regression.models.fit import Fit
from regression.numerics.arrays import Array
from regression.present import words
from regression.present.diagnostics.findings import VERDICTS, missing_name

_MEASURES = {
    "variance": "unevenness",
    "independence": "correlation",
    "normality": "Q-Q misfit",
    "outliers": "largest miss",
    "leverage": "Cook's distance",
    "collinearity": "VIF",
}


def remedy_label(remedy: Remedy) -> str:
    name, spec = " × ".join(remedy.columns), remedy.spec
    if remedy.action == "power":
        form = forms(spec)[name]
        return f"Add the square of {name}" if form.power == 2 else f"Add powers of {name} up to {form.power}"
    if remedy.action == "exclude":
        return f"Exclude {row_listing(remedy.rows) if len(remedy.rows) <= 3 else f'these {len(remedy.rows):,} rows'}"
    return {
        "log": f"Use the log of {name}",
        "sqrt": f"Use the square root of {name}",
        "categories": f"Treat {name} as categories",
        "interaction": f"Add the interaction {name}",
        "intercept": "Add an intercept",
        "add": f"Add {name} as a predictor",
        "drop": f"Drop {name}",
        "HC3": "Allow for unequal spread (HC3)",
        "cluster": f"Allow for groups of {name} (clustered errors)",
        "newey-west": f"Allow for the order of {spec.time or 'the rows'} (Newey-West)",
        "model": family_named(spec.model).wording.switch,
        "firth": "Correct for few events (Firth's fit)",
    }[remedy.action]


def before_and_after(fit: Fit, worry: str, before: Check, trial: Trial) -> str:
    after, (error_before, error_after) = trial.after, trial.errors
    told = f"{VERDICTS[before.verdict]} → {VERDICTS[after.verdict]}"
    if isinstance(after, Linearity) and after.missing:
        told += f" (it would still lack {missing_name(after.missing[0])})"
    elif worry in _MEASURES and after.size and not after.handled and not isinf(before.size):
        told += f" ({_MEASURES[worry]} {words.number(before.size, 2)} → {words.number(after.size, 2)})"
    if isnan(error_before) or isnan(error_after):
        return f"{told}. Too few rows to measure the error on held-out ones."
    measure = f"Held-out error ({fit.family.score.name})"
    rest = ", on the rows left" if trial.remedy.rows else ", on the rows checked" if trial.on_fewer_rows else ""
    if error_before == error_after:
        return f"{told}. {measure} stays {words.number(error_before)}{rest}."
    return f"{told}. {measure} {words.number(error_before)} → {words.number(error_after)}{rest}."


def no_log_text(fit: Fit, column: str, positions: Array) -> str:
    rows = row_listing(row_numbers(fit, positions))
    return f"The log of {column} is not offered: it is zero or negative in {counted(len(positions), 'row')} ({rows})."


def no_remedy_text(worry: str, check: Check) -> str:
    if check.cause:
        return f"Start with the {check.cause} check: this one seems to follow from it."
    if worry == "normality":
        return "No change of scale helps here. Rely on the effects rather than on the ranges for single cases."
    return "No single change that we tried helps here. Mention this when you report the model."
