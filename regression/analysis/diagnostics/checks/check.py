"""What every check returns, and how a fault's size and the evidence for it make a verdict."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Literal, TypeGuard, TypeVar

import numpy as np

from regression.numerics.arrays import Array

Verdict = Literal["ok", "caution", "problem"]
Reason = Literal["exact fit", "too few rows", "too few values", "two outcomes", "sorted"]
SEVERITY: dict[Verdict, int] = {"ok": 0, "caution": 1, "problem": 2}

# The p-values that a verdict needs, after allowing for the number of things tried.
CAUTION_P, PROBLEM_P = 0.02, 0.004
NO_ROWS = np.arange(0)


@dataclass(frozen=True, eq=False, kw_only=True)
class Check:
    verdict: Verdict
    cause: str | None = None  # The worry whose fault accounts for this one.
    handled: bool = False  # There is a fault, and the model's options allow for it.
    not_checked: Reason | None = None  # Why it did not run, or could not have seen a fault.

    @property
    def size(self) -> float:
        """How large the fault is, on the check's own scale."""
        return 0.0

    def is_still_in(self, after: "Check") -> bool:
        """Whether a later check finds the very same fault."""
        return after.verdict == "problem"


@dataclass(frozen=True, eq=False, kw_only=True)
class Unchecked(Check):
    """It did not run, so it has none of its worry's own values."""


@dataclass(frozen=True, eq=False, kw_only=True)
class RowCheck(Check):
    positions: Array  # Among the rows used, the worst first.


C = TypeVar("C", bound=Check)


def judge(size: float, p_value: float, caution: float, problem: float) -> Verdict:
    """A fault must be both large and unlikely to be chance."""
    if size >= problem and p_value < PROBLEM_P:
        return "problem"
    return "caution" if size >= caution and p_value < CAUTION_P else "ok"


def blamed(check: C, mended: Check, cause: str) -> C:
    """A fault that shrinks once another is mended is at most a caution."""
    is_lessened = SEVERITY[mended.verdict] < SEVERITY[check.verdict]
    return replace(check, verdict="caution", cause=cause) if is_lessened and not check.handled else check


def names_wild_rows(check: Check) -> TypeGuard[RowCheck]:
    return isinstance(check, RowCheck) and check.verdict == "problem"


def wild_positions(checks: Mapping[str, Check]) -> Array:
    """The rows that are a problem in themselves, and are set aside while patterns are judged."""
    found = [check.positions for check in checks.values() if names_wild_rows(check)]
    return np.unique(np.concatenate([NO_ROWS, *found]))
