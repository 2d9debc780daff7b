"""Is any response so far from the fit that it may be a mistake?"""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from regression.analysis.diagnostics.checks.leverage import check_leverage, exclusion
from regression.analysis.diagnostics.checks.unusual import Outliers, far_responses
from regression.analysis.diagnostics.checks.wild import wild_rows
from regression.analysis.diagnostics.evidence import Evidence
from regression.analysis.diagnostics.rule import Reads, Rule, Urgency
from regression.analysis.diagnostics.shapes import response_scales
from regression.design.edit import Edit
from regression.models.fit import Fit


def _measure(evidence: Evidence) -> Outliers:
    far, wild, leverage = far_responses(evidence), wild_rows(evidence), check_leverage(evidence)
    # A mistyped predictor leaves a large residual too, but it is one fault.
    steering = leverage.positions if leverage.verdict == "problem" else leverage.positions[:0]
    if len(own := wild.positions[~np.isin(wild.positions, steering)]):
        return replace(far, verdict="problem", positions=own, is_for_its_place=own[0] not in far.positions[:1])
    if len(steering) and len(far.positions):
        return replace(far, verdict="ok", positions=own, cause="leverage", distance=0.0)
    return replace(far, verdict="caution", cause=wild.cause) if far.verdict == "problem" else far


def _remedies(fit: Fit, check: Outliers) -> Iterator[Edit]:
    if check.verdict == "problem":
        yield exclusion(fit, check)
    elif check.long_tail:
        yield from response_scales(fit)


RULE = Rule(reads=Reads.EVERY_ROW, measure=_measure, urgency=Urgency.WILD_RESPONSE, remedies=_remedies, fewest_rows=10)
