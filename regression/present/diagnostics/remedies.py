"""Remedies in words: how things stand before and after each."""

from math import isinf, isnan

from regression.analysis.diagnostics.checks.check import Check
from regression.analysis.diagnostics.remedies import Trial
from regression.analysis.model.curves import row_numbers
from regression.messages import counted, row_listing
from regression.models.fit import Fit
from regression.numerics.arrays import Array
from regression.present import words
from regression.present.diagnostics.findings import VERDICTS
from regression.present.diagnostics.view import view_of


def before_and_after(fit: Fit, worry: str, before: Check, trial: Trial) -> str:
    after, (error_before, error_after) = trial.after, trial.errors
    told = f"{VERDICTS[before.verdict]} → {VERDICTS[after.verdict]}"
    if progress := _progress(worry, before, after):
        told += f" ({progress})"
    if isnan(error_before) or isnan(error_after):
        return f"{told}. Too few rows to measure the error on held-out ones."
    measure = f"Held-out error ({fit.family.score.name})"
    rest = ""
    if trial.remedy.rows:
        rest = ", on the rows left"
    elif trial.on_fewer_rows:
        rest = ", on the rows checked"
    if error_before == error_after:
        return f"{told}. {measure} stays {words.number(error_before)}{rest}."
    return f"{told}. {measure} {words.number(error_before)} → {words.number(error_after)}{rest}."


def _progress(worry: str, before: Check, after: Check) -> str:
    view = view_of(worry)
    # Only a check that ran again has the worry's own values.
    if view.what_is_left and type(after) is type(before):
        return view.what_is_left(after)
    if view.size_name and after.size and not after.handled and not isinf(before.size):
        return f"{view.size_name} {words.number(before.size, 2)} → {words.number(after.size, 2)}"
    return ""


def no_log_text(fit: Fit, column: str, positions: Array) -> str:
    rows = row_listing(row_numbers(fit, positions))
    return f"The log of {column} is not offered: it is zero or negative in {counted(len(positions), 'row')} ({rows})."


def no_remedy_text(worry: str, check: Check) -> str:
    if check.cause:
        return f"Start with the {check.cause} check: this one seems to follow from it."
    return view_of(worry).no_remedy
