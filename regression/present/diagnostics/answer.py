"""The Diagnostics page's answer, in the parts that the pages and the report both show."""

from regression.analysis.diagnostics.diagnosis import Checks
from regression.messages import Note
from regression.models.fit import Fit
from regression.present.blocks import Alert, Block, Text
from regression.present.diagnostics import findings


def problems(fit: Fit, checks: Checks) -> list[Block]:
    """What belongs beside the model's own answer: one alert, or nothing."""
    text = findings.problem_alert(fit, checks)
    return [Alert(Note(text, warning=True), is_problem=True)] if text else []


def headline(checks: Checks) -> Text:
    return Text(findings.headline(checks), "equation")


def scope(fit: Fit, checks: Checks) -> list[Block]:
    text = findings.scope(fit, checks)
    return [Text(text, "caption")] if text else []
