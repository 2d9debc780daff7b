"""The states that a visitor's work has been in. Undo, Back, Forward and a reload all return to one of them."""

import hashlib
import secrets
from collections.abc import Iterable
from dataclasses import dataclass, field
from threading import Lock

from regression.ui.visit.work import Source, Work

MOST_STEPS = 200
MOST_BYTES = 2 * 2**30  # Of files, held for all visitors together.
_MARK_LENGTH = 4


@dataclass(frozen=True)
class Step:
    name: str  # Stands in the address.
    work: Work
    before: str | None  # Where Undo leads.


@dataclass(eq=False)
class Journal:
    """Steps never change and form a tree, in which each leads back to the one that it was made from."""

    owner: str  # The secret in the browser's cookie.
    steps: dict[str, Step] = field(default_factory=dict)
    views: dict[str, str] = field(default_factory=dict)  # The open tabs, and the sidebar's open line.
    size: int = 0  # Bytes of files.
    is_attended: bool = False  # By a browser that is connected.
    _lock: Lock = field(default_factory=Lock)

    def write(self, work: Work, after: Step | None) -> Step:
        step = Step(mark_of(self.owner) + secrets.token_hex(4), work, after.name if after else None)
        self.keep(step)
        return step

    def keep(self, step: Step) -> None:
        """As the newest, at the cost of the oldest."""
        with self._lock:
            steps = {name: own for name, own in self.steps.items() if name != step.name} | {step.name: step}
            while len(steps) > MOST_STEPS or (len(steps) > 1 and _bytes_in(steps.values()) > MOST_BYTES):
                del steps[next(iter(steps))]
            self.steps, self.size = steps, _bytes_in(steps.values())

    def forget(self, source: Source, latest: Step) -> Step | None:
        """Drop every step on this file. Returns the last one before them, on the way to `latest`."""
        with self._lock:
            earlier: Step | None = latest
            while earlier and _is_on(earlier, source):
                earlier = self.steps.get(earlier.before or "")
            self.steps = {name: step for name, step in self.steps.items() if not _is_on(step, source)}
        return earlier

    def copy(self) -> "Journal":
        """For a second tab. The steps, and so the files, are shared and not duplicated."""
        return Journal(self.owner, dict(self.steps), dict(self.views), self.size)


def _is_on(step: Step, source: Source) -> bool:
    return step.work.source is not None and step.work.source.digest == source.digest


def _bytes_in(steps: Iterable[Step]) -> int:
    return sum({id(file.content): len(file.content) for step in steps for file in step.work.files}.values())


def mark_of(owner: str) -> str:
    """Starts the name of each of a browser's steps. It tells an expired address from somebody else's."""
    return hashlib.sha256(owner.encode()).hexdigest()[:_MARK_LENGTH]
