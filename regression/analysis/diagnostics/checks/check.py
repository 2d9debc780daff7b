"""What every check returns, and how a fault's size and the evidence for it make a verdict."""

from dataclasses import dataclass
from typing import Literal

Verdict = Literal["ok", "caution", "problem"]
SEVERITY: dict[Verdict, int] = {"ok": 0, "caution": 1, "problem": 2}

# The p-values that a verdict needs, after allowing for the number of things tried.
CAUTION_P, PROBLEM_P = 0.02, 0.004


@dataclass(frozen=True, eq=False, kw_only=True)
class Check:
    verdict: Verdict
    cause: str | None = None  # The worry whose fault accounts for this one.
    handled: bool = False  # There is a fault, and the model's options allow for it.

    @property
    def size(self) -> float:
        """How large the fault is, on the check's own scale."""
        return 0.0


@dataclass(frozen=True, eq=False, kw_only=True)
class Unchecked(Check):
    reason: Literal["exact fit", "too few rows"]


def judge(size: float, p_value: float, caution: float, problem: float) -> Verdict:
    """A fault must be both large and unlikely to be chance."""
    if size >= problem and p_value < PROBLEM_P:
        return "problem"
    return "caution" if size >= caution and p_value < CAUTION_P else "ok"
