"""The checks in words: the checklist, the headline and the alert."""

import pandas as pd

from regression.analysis.diagnostics.checks.check import Check, Unchecked, wild_positions
from regression.analysis.diagnostics.checks.sample import sample_positions
from regression.analysis.diagnostics.diagnosis import Checks, by_urgency
from regression.analysis.model.curves import row_numbers
from regression.messages import counted, listing, row_listing
from regression.models.fit import Fit
from regression.present.diagnostics.view import view_of
from regression.present.tables import ResultTable

VERDICTS = {"ok": "OK", "caution": "Caution", "problem": "Problem"}
_UNCHECKED = {
    "exact fit": "The fit is exact, wild rows aside, so there are no misses to check.",
    "too few rows": "There are too few rows to check this.",
}


def check_sentences(fit: Fit, checks: Checks) -> dict[str, str]:
    """For each worry, what was found and what it means."""
    return {name: check_sentence(fit, name, check) for name, check in checks.items()}


def check_sentence(fit: Fit, worry: str, check: Check) -> str:
    if isinstance(check, Unchecked):
        return _UNCHECKED[check.reason]
    found, meaning = view_of(worry).words(fit, check)
    if check.cause and (cause := view_of(check.cause).as_cause):
        meaning = f"This seems to come from {cause}."
    return f"{found} {meaning}".strip()


def checklist_table(fit: Fit, checks: Checks) -> ResultTable:
    rows = [
        (view_of(name).heading, VERDICTS[check.verdict], check_sentence(fit, name, check))
        for name, check in checks.items()
    ]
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
    root, *others = names
    sentence = check_sentence(fit, root, checks[root])
    if others:
        return f"{sentence} Also a problem: {listing([view_of(name).title.lower() for name in others])}."
    return sentence
