"""The checks in words: the checklist, the headline and the alert."""

import pandas as pd

from regression.analysis.diagnostics.checks.candidates import most_paired
from regression.analysis.diagnostics.checks.check import Check, Unchecked, wild_positions
from regression.analysis.diagnostics.checks.sample import sample_positions
from regression.analysis.diagnostics.diagnosis import Checks, by_urgency
from regression.analysis.model.curves import row_numbers
from regression.messages import counted, listing, row_listing
from regression.models.fit import Fit
from regression.present import names
from regression.present.diagnostics.view import view_of
from regression.present.tables import ResultTable

VERDICTS = {"ok": "OK", "caution": "Caution", "problem": "Problem"}
NOT_CHECKED = "Not checked"
_REASONS = {
    "exact fit": "The fit is exact, wild rows aside, so there are no misses to check.",
    "too few rows": "There are too few rows to check this.",
    "too few values": "The predictors take too few values to show a curve.",
    "two outcomes": "The response has only two values, so none can be wild.",
    "sorted": "The file is sorted by {response}, so its order says nothing about time.",
}


def verdict_text(check: Check) -> str:
    return NOT_CHECKED if check.not_checked else VERDICTS[check.verdict]


def check_sentences(fit: Fit, checks: Checks) -> dict[str, str]:
    """For each worry, what was found and what it means."""
    return {name: check_sentence(fit, name, check) for name, check in checks.items()}


def check_sentence(fit: Fit, worry: str, check: Check) -> str:
    if check.not_checked:
        ran = not isinstance(check, Unchecked) and check.not_checked == "too few rows"
        text = (
            "Nothing stands out, but so few rows would show only a gross fault." if ran else _REASONS[check.not_checked]
        )
        return text.format(response=names.label(fit, fit.spec.response.column))
    found, meaning = view_of(worry).words(fit, check)
    if check.cause and (cause := view_of(check.cause).as_cause):
        meaning = f"This seems to come from {cause}."
    return f"{found} {meaning}".strip()


def checklist_table(fit: Fit, checks: Checks) -> ResultTable:
    rows = [
        (view_of(name).heading, verdict_text(check), check_sentence(fit, name, check)) for name, check in checks.items()
    ]
    table = pd.DataFrame(rows, columns=["Check", "Verdict", "What it means"])
    return ResultTable("Checks", table, caption=scope(fit, checks))


def scope(fit: Fit, checks: Checks) -> str:
    """Which rows and predictors the patterns were judged on, if not all."""
    wild, sampled = wild_positions(checks), len(sample_positions(fit))
    said = [f"Patterns are judged without {row_listing(row_numbers(fit, wild))}."] if len(wild) else []
    if sampled < fit.design.n:
        said.append(f"Every row is checked for wild values, and a sample of {sampled:,} for patterns.")
    if len(fit.spec.inputs) > (paired := most_paired(fit)):
        said.append(f"Interactions are tried among the {paired} strongest predictors.")
    return " ".join(said)


def headline(checks: Checks) -> str:
    verdicts = [check.verdict for check in checks.values() if not check.not_checked]
    problems, cautions = verdicts.count("problem"), verdicts.count("caution")
    if problems:
        return f"{counted(problems, 'problem')} to look at before you rely on this model."
    found = f"No problem found, and {counted(cautions, 'caution')}." if cautions else "No problem found."
    if unseen := [view_of(name).title.lower() for name, check in checks.items() if check.not_checked]:
        return f"{found} Not checked: {listing(unseen, len(unseen))}."
    return found if cautions else "Every check passes."


def problem_alert(fit: Fit, checks: Checks) -> str:
    """The root problem in full, and a count of the others. Empty if there is none."""
    names = [name for name in by_urgency(checks) if checks[name].verdict == "problem"]
    if not names:
        return ""
    root, *others = names
    sentence = check_sentence(fit, root, checks[root])
    if others:
        return f"{sentence} Also a problem: {listing([view_of(name).title.lower() for name in others])}."
    return sentence
