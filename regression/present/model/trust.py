"""Whether a model can be relied on, in one line."""

from regression.analysis.diagnostics.diagnosis import Checks, by_urgency
from regression.messages import Note, counted, listing
from regression.present.blocks import Alert, Text
from regression.present.diagnostics.view import view_of

MOST_NAMED = 2


def trust_line(checks: Checks) -> Alert | Text:
    problems = [view_of(name).title.lower() for name in by_urgency(checks) if checks[name].verdict == "problem"]
    if problems:
        text = f"Before you rely on it, look at {counted(len(problems), 'problem')}: {listing(problems, MOST_NAMED)}."
        return Alert(Note(text, warning=True), is_problem=True)
    cautions = sum(check.verdict == "caution" for check in checks.values() if not check.not_checked)
    unchecked = sum(bool(check.not_checked) for check in checks.values())
    found = (
        f"The checks found no problem, and {counted(cautions, 'caution')}."
        if cautions
        else "The checks found no problem."
    )
    return Text(f"{found} {unchecked} could not be made." if unchecked else found)
