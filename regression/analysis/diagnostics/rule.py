"""Rule: how a check is measured, how urgent it is, and what might mend it. Its words and plot are its View."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from enum import Enum, IntEnum, auto
from typing import Generic

from regression.analysis.diagnostics.checks.check import C
from regression.analysis.diagnostics.evidence import Evidence
from regression.design.edit import Edit
from regression.models.fit import Fit


class Urgency(IntEnum):
    """The most basic first: mending an earlier fault often mends the later ones."""

    WILD_PREDICTOR = auto()
    WILD_RESPONSE = auto()
    SHAPE = auto()
    TOO_LITTLE_DATA = auto()
    MISFIT = auto()
    OVERLAP = auto()
    DEPENDENCE = auto()
    SPREAD = auto()
    TAILS = auto()


class Reads(Enum):
    """What a statistic is made from. Where the fit cannot give that, the check is Unchecked."""

    DESIGN = auto()  # No misses, so it always runs.
    EVERY_ROW = auto()  # Each row's miss.
    SAMPLE = auto()  # Patterns in `evidence.sample`, which leaves out the rows that the others found wild.


@dataclass(frozen=True, kw_only=True)
class Rule(Generic[C]):
    reads: Reads
    measure: Callable[[Evidence], C]
    urgency: Urgency
    remedies: Callable[[Fit, C], Iterable[Edit]]  # Candidates: each is tried before it is offered.
    # Mending one curve often uncovers the next, so there only a better fit can show progress.
    judged_by_fit: bool = False
    fewest_rows: int = 0  # With fewer it would miss all but a gross fault, so finding none is not a pass.
