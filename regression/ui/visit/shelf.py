"""Where journals wait, in memory, for their browser to come back."""

import time
from functools import cache
from threading import Lock, Thread

from regression.ui.visit.journal import MOST_BYTES, Journal

HOURS_KEPT = 24
MOST_JOURNALS = 1_000
SECONDS_BETWEEN_SWEEPS = 600

_last_used: dict[Journal, float] = {}  # The oldest first.
_lock = Lock()


def put(journal: Journal) -> None:
    with _lock:
        _last_used.pop(journal, None)
        _last_used[journal] = time.monotonic()
    sweep()
    _start_sweeping()


def find(owner: str, step: str) -> Journal | None:
    """After a reload, the journal that the tab has just left. For a second tab, a copy of the first one's."""
    sweep()
    with _lock:
        found = [journal for journal in reversed(_last_used) if journal.owner == owner and step in journal.steps]
    left = [journal for journal in found if not journal.is_attended]
    return left[0] if left else found[0].copy() if found else None


def sweep() -> None:
    """Let go of the oldest, until the rest are recent enough and fit."""
    with _lock:
        total = sum(journal.size for journal in _last_used)
        for journal, used in list(_last_used.items()):
            is_recent = time.monotonic() - used < HOURS_KEPT * 3600
            if is_recent and total <= MOST_BYTES and len(_last_used) <= MOST_JOURNALS:
                break
            total -= journal.size
            del _last_used[journal]


@cache
def _start_sweeping() -> None:
    """Rows must leave memory on time even if nobody comes."""

    def keep_sweeping() -> None:
        while True:
            time.sleep(SECONDS_BETWEEN_SWEEPS)
            sweep()

    Thread(target=keep_sweeping, name="shelf", daemon=True).start()
