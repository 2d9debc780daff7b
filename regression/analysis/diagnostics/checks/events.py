"""Does the rarer outcome of a yes/no model have enough rows for each coefficient?"""

from collections.abc import Iterator
from dataclasses import dataclass

from regression.analysis.diagnostics.checks.check import Check, Verdict
from regression.analysis.diagnostics.evidence import Evidence
from regression.analysis.diagnostics.rule import Reads, Rule, Urgency
from regression.design.edit import Edit, use_firth
from regression.models.fit import Fit

FEW_EVENTS, TOO_FEW_EVENTS = 10, 3


@dataclass(frozen=True, eq=False, kw_only=True)
class Events(Check):
    events: int  # Rows with the rarer outcome.
    coefficients: int  # Besides the intercept.


def _measure(evidence: Evidence) -> Events:
    fit = evidence.fit
    events = int(fit.design.y.sum())
    events, coefficients = min(events, fit.design.n - events), round(fit.df_model)
    is_few, is_corrected = events < FEW_EVENTS * coefficients, fit.spec.firth
    verdict: Verdict = "ok"
    if events < TOO_FEW_EVENTS * coefficients:
        verdict = "caution" if is_corrected else "problem"
    elif is_few and not is_corrected:
        verdict = "caution"
    return Events(verdict=verdict, handled=is_few and is_corrected, events=events, coefficients=coefficients)


def _remedies(fit: Fit, check: Events) -> Iterator[Edit]:
    if fit.spec.takes("firth") and not fit.spec.firth:
        yield use_firth(fit.spec)


RULE = Rule(reads=Reads.DESIGN, measure=_measure, urgency=Urgency.TOO_LITTLE_DATA, remedies=_remedies)
