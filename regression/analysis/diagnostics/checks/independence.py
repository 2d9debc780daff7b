"""Do rows that are next to each other, close in time or in one group miss alike?"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from regression.analysis.diagnostics.checks.check import SEVERITY, C, Check, blamed
from regression.analysis.diagnostics.checks.columns import FEWEST_GROUPS
from regression.analysis.diagnostics.checks.drift import Drift, drift_along, is_known_time, is_sorted_by_response
from regression.analysis.diagnostics.checks.grouping import Grouping
from regression.analysis.diagnostics.checks.linearity import relations_as_fitted, shape_of
from regression.analysis.diagnostics.checks.relations import Relations, find_relations, within
from regression.analysis.diagnostics.checks.sample import Sample, tamed
from regression.analysis.diagnostics.evidence import Evidence, once
from regression.analysis.diagnostics.rule import Reads, Rule, Urgency
from regression.design import edit
from regression.design.edit import Edit
from regression.models.fit import Fit
from regression.numerics.arrays import Array

BEYOND_NEWEY_WEST = 0.85


@dataclass(frozen=True, eq=False, kw_only=True)
class Independence(Check):
    # "sorted": the file is sorted by `column`, a category that the model lacks. "response": by the response.
    pattern: Literal["order", "groups", "sorted", "response"]
    column: str | None = None  # With "order", None is the order of the file.
    correlation: float = 0.0  # Between neighbours, or within a group.
    p_value: float = 1.0
    groups: int = 0

    @property
    def size(self) -> float:
        return abs(self.correlation)


@once
def relations_of(evidence: Evidence) -> Relations:
    """What is left once the shape is mended."""
    shape = shape_of(evidence)
    return find_relations(evidence.sample, shape.mended) if shape.check.missing else relations_as_fitted(evidence)


def net_of_patterns(evidence: Evidence, check_of: Callable[[Sample, Array], C]) -> C:
    """A check of the sample's residuals, blamed on the shape or on related rows if allowing for them lessens it."""
    sample, shape = evidence.sample, shape_of(evidence)
    check = check_of(sample, sample.residuals)
    if check.verdict != "ok" and shape.check.missing:
        check = blamed(check, check_of(sample, shape.mended), "linearity")
    if check.verdict != "ok" and not check.cause and (own := _own_parts(relations_of(evidence), shape.mended)).any():
        check = blamed(check, check_of(sample, own), "independence")
    return check


def _own_parts(relations: Relations, residuals: Array) -> Array:
    """What each row's miss has beyond its group's or its neighbour's. Zeros if it shares nothing."""
    drift = relations.drift
    if relations.grouping:
        return within(residuals, relations.grouping.column)
    if drift.verdict != "problem":
        return np.zeros(len(residuals))
    order = np.arange(len(residuals)) if drift.clock is None else np.argsort(drift.clock.codes, kind="stable")
    own = residuals * np.sqrt(max(1 - drift.correlation**2, 0))
    own[order[1:]] = residuals[order[1:]] - drift.correlation * residuals[order[:-1]]
    return np.asarray(own)


def _measure(evidence: Evidence) -> Independence:
    sample = evidence.sample
    check = _told(sample, relations_of(evidence), shape_of(evidence).mended)
    if check.verdict == "ok" and not check.handled and shape_of(evidence).check.missing:
        return blamed(_told(sample, relations_as_fitted(evidence), sample.residuals), check, "linearity")
    return check


def _told(sample: Sample, relations: Relations, residuals: Array) -> Independence:
    """Errors allow for one pattern at a time. Groups come first, since their errors allow for drift inside them."""
    drift = _in_order(sample, relations.drift, residuals)
    if relations.grouping is None:
        return drift
    groups = _in_groups(sample, relations.grouping)
    return groups if SEVERITY[relations.grouping.verdict] >= SEVERITY[relations.drift.verdict] else drift


def _in_groups(sample: Sample, grouping: Grouping) -> Independence:
    column, cluster = grouping.column, sample.whole.spec.cluster
    check = Independence(
        verdict=grouping.verdict,
        pattern="groups",
        column=column.name,
        correlation=grouping.correlation,
        p_value=grouping.p_value,
        groups=column.count,
    )
    if any(other.name == cluster and column.lies_within(other) for other in sample.columns):
        return replace(check, verdict="ok", handled=True, column=cluster)
    return check


def _in_order(sample: Sample, drift: Drift, residuals: Array) -> Independence:
    spec, clock = sample.whole.spec, drift.clock
    is_timed = clock is not None and is_known_time(sample, clock)
    # A counter that runs down the file says no more than the file's own order.
    column = clock.name if clock is not None and (is_timed or not clock.is_sorted) else None
    check = Independence(
        verdict=drift.verdict, pattern="order", column=column, correlation=drift.correlation, p_value=drift.p_value
    )
    if drift.verdict == "ok":
        if not is_timed and is_sorted_by_response(sample):
            return Independence(verdict="ok", pattern="response", not_checked="sorted")
        return check
    if _has_errors_for(sample, drift):
        return replace(check, verdict="caution" if drift.correlation > BEYOND_NEWEY_WEST else "ok", handled=True)
    for other in sample.columns if column is None else ():
        if other.name == spec.cluster and other.is_in_blocks:
            return replace(check, verdict="ok", handled=True, pattern="groups", column=other.name, groups=other.count)
        is_category = 1 < other.count < FEWEST_GROUPS and other.is_in_blocks and other.name not in spec.predictors
        if is_category and drift_along(sample, within(tamed(residuals), other), None).verdict == "ok":
            return replace(check, verdict="caution", pattern="sorted", column=other.name)
    return check


def _has_errors_for(sample: Sample, drift: Drift) -> bool:
    spec, clock = sample.whole.spec, drift.clock
    if spec.errors != "newey-west":
        return False
    follows_the_file = spec.time is None or any(c.name == spec.time and c.is_sorted for c in sample.columns)
    return (clock is not None and clock.name == spec.time) or (follows_the_file and (clock is None or clock.is_sorted))


def _remedies(fit: Fit, check: Independence) -> Iterator[Edit]:
    spec, name = fit.spec, check.column
    if check.pattern == "order" and not check.handled:
        yield edit.allow_for_order(spec, name)
    elif check.pattern == "groups" and name is not None:
        yield edit.allow_for_groups(spec, name)
    elif check.pattern == "sorted" and name is not None:
        yield edit.add_predictor(spec, name, fit.design.data, as_categories=True)


RULE = Rule(reads=Reads.SAMPLE, measure=_measure, urgency=Urgency.DEPENDENCE, remedies=_remedies, fewest_rows=25)
