"""Remedies in words: what each one improves."""

from math import isinf, isnan

from regression.analysis.diagnostics.diagnosis import Checks
from regression.analysis.diagnostics.remedies import Remedy
from regression.analysis.model.curves import row_numbers
from regression.messages import counted, row_listing
from regression.models.fit import Fit
from regression.numerics.arrays import Array
from regression.present import names, words
from regression.present.diagnostics.view import view_of


def what_improves(fit: Fit, remedy: Remedy) -> str:
    if remedy.edit.kind != "errors":
        return f"{_progress(fit, remedy)} {_errors(fit, remedy)}"
    allow = "allow" if remedy.after.verdict == "ok" else "partly allow"
    return (
        f"The effects stay as they are, and their intervals and p-values {allow} for {view_of(remedy.worry).as_cause}."
    )


def _progress(fit: Fit, remedy: Remedy) -> str:
    view, before, after = view_of(remedy.worry), remedy.before, remedy.after
    if after.verdict == "ok":
        return view.mended
    # Only a check that ran again has the worry's own values.
    if view.what_is_left and type(after) is type(before) and (left := view.what_is_left(fit, after)):
        return left
    if view.size_name and 0 < after.size < before.size and not isinf(before.size):
        return f"The {view.size_name} falls from {words.number(before.size, 2)} to {words.number(after.size, 2)}."
    return "This mends part of it."


def _errors(fit: Fit, remedy: Remedy) -> str:
    if isnan(remedy.errors.before) or isnan(remedy.errors.after):
        return "There are too few rows to measure the error on held-out ones."
    before, after = map(words.number, remedy.errors)
    measure = f"Held-out error ({fit.family.score.name})"
    rest = ""
    if remedy.rows:
        rest = ", on the rows left"
    elif remedy.on_fewer_rows:
        rest = ", on the rows checked"
    if fit.spec.search:
        rest += ", taking the search's choices as given"
    if before == after:
        return f"{measure} stays {before}{rest}."
    moves = "falls" if remedy.errors.after < remedy.errors.before else "rises a little"
    return f"{measure} {moves} from {before} to {after}{rest}."


def no_log_text(fit: Fit, column: str, positions: Array) -> str:
    rows = row_listing(row_numbers(fit, positions))
    label = names.label(fit, column)
    return f"The log of {label} is not offered: it is zero or negative in {counted(len(positions), 'row')} ({rows})."


def no_remedy_text(checks: Checks, worry: str) -> str:
    check = checks[worry]
    if check.cause and checks[check.cause].verdict != "ok":
        return f"Start with the {check.cause} check: this one seems to follow from it."
    return view_of(worry).no_remedy
