"""Is any response so far from the fit that it may be a mistake?"""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from regression.analysis.diagnostics.checks.leverage import check_leverage, exclusion
from regression.analysis.diagnostics.checks.strays import find_strays
from regression.analysis.diagnostics.checks.unusual import Outliers, wild_responses
from regression.analysis.diagnostics.evidence import Evidence
from regression.analysis.diagnostics.rule import Reads, Rule, Urgency
from regression.analysis.diagnostics.scales import response_scales
from regression.design.edit import Edit
from regression.models.fit import Fit


def check_outliers(evidence: Evidence) -> Outliers:
    found = wild_responses(evidence)
    if not len(found.positions) or check_leverage(evidence).verdict != "problem":
        return found
    # A mistyped predictor leaves a large residual too, but it is one fault.
    others = found.positions[~np.isin(found.positions, [stray.position for stray in find_strays(evidence)])]
    if len(others):
        return replace(found, positions=others)
    return replace(found, positions=others, verdict="ok", cause="leverage", distance=0.0)


def _remedies(fit: Fit, check: Outliers) -> Iterator[Edit]:
    if check.long_tail and check.verdict != "problem":
        yield from response_scales(fit)
    else:
        yield exclusion(fit, check)


RULE = Rule(reads=Reads.EVERY_ROW, measure=check_outliers, urgency=Urgency.WILD_RESPONSE, remedies=_remedies)
