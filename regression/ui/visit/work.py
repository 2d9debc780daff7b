"""Work: all that a tab is about at one moment, as one frozen value."""

import hashlib
from dataclasses import dataclass, field

from regression.analysis.plans.plan import Plan
from regression.present.exports.saved import SavedAnalysis
from regression.reading.preparation import Preparation


@dataclass(frozen=True)
class Source:
    name: str
    content: bytes = field(repr=False, compare=False)
    digest: str
    sample: str | None = None


@dataclass(frozen=True)
class Work:
    source: Source | None = None
    plan: Plan = field(default_factory=Plan)
    cases: Source | None = None  # The file to score.
    case_options: Preparation = field(default_factory=Preparation)
    saved: SavedAnalysis | None = None  # Waits for data that it fits.
    link: tuple[tuple[str, str], ...] = ()  # Likewise, the model in the address that the visitor came by.
    closed: SavedAnalysis | None = None  # The choices made on a file just closed, in case it is opened again.

    @property
    def files(self) -> list[Source]:
        return [file for file in (self.source, self.cases) if file]


def source_of(name: str, content: bytes, sample: str | None = None) -> Source:
    return Source(name, content, hashlib.sha256(content).hexdigest(), sample)
