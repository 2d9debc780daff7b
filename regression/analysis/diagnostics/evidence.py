"""What the checks of one fit look at, and the work that they share."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property, wraps
from typing import Any, TypeVar

from regression.analysis.diagnostics.checks.check import NO_ROWS
from regression.analysis.diagnostics.checks.sample import Sample, sample_of
from regression.models.fit import Fit
from regression.numerics.arrays import Array

T = TypeVar("T")


@dataclass(frozen=True, eq=False)
class Evidence:
    fit: Fit
    wild: Array = field(default_factory=NO_ROWS.copy)  # Positions that the sample leaves out.
    known: dict[object, Any] = field(default_factory=dict, init=False, repr=False)

    @cached_property
    def sample(self) -> Sample:
        return sample_of(self.fit, self.wild)


def once(compute: Callable[[Evidence], T]) -> Callable[[Evidence], T]:
    """For work that several checks need, so that each may simply ask for it."""

    @wraps(compute)
    def remembered(evidence: Evidence) -> T:
        if compute not in evidence.known:
            evidence.known[compute] = compute(evidence)
        result: T = evidence.known[compute]
        return result

    return remembered
