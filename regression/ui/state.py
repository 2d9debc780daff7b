"""The Tab: where one browser tab stands in its journal, and what it has yet to do or say."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from regression.analysis.plans.plan import Plan
from regression.messages import Note, RegressionError
from regression.ui.inbox import Action, Inbox
from regression.ui.visit import shelf
from regression.ui.visit.journal import Journal, Step
from regression.ui.visit.work import Work

OUR_FAULT = "Something went wrong on our side. Your data and model are kept: undo, or try another page."


class Message(NamedTuple):
    text: str
    kind: str  # "info", "success", "warning" or "error"


class Typo(NamedTuple):
    """A formula that could not be used. It stays in the box, to be corrected, until the work changes."""

    step: str
    text: str
    problem: str


@dataclass(eq=False)
class Tab:
    journal: Journal
    step: Step
    inbox: Inbox = field(default_factory=Inbox)
    messages: list[Message] = field(default_factory=list)
    first_views: dict[str, str] = field(default_factory=dict)  # Which tabs were open before a reload.
    uploads: int = 0  # A new number makes a new, empty uploader.
    page: str = "data"
    next_page: str | None = None
    typo: Typo | None = None
    building: str | None = None  # The step at which a search for a model was asked for.

    def shelve(self) -> None:
        if self.step.work != Work():
            self.journal.keep(self.step)
            shelf.put(self.journal)


# Not st.session_state, where any access may end the run: a change must be made whole or not at all.
_tab: ContextVar[Tab] = ContextVar("tab")


@contextmanager
def serving(tab: Tab) -> Iterator[None]:
    token = _tab.set(tab)
    try:
        yield
    finally:
        _tab.reset(token)


def is_serving() -> bool:
    return _tab.get(None) is not None


def tab() -> Tab:
    return _tab.get()


def work() -> Work:
    return tab().step.work


def plan() -> Plan:
    return work().plan


def commit(new: Work | None = None, /, **changes: Any) -> None:
    """Replace the Work or change its fields, as one step that Undo takes back."""
    current = tab()
    if (changed := replace(new or work(), **changes)) != work():
        current.step = current.journal.write(changed, current.step)
        current.shelve()


def earlier_step() -> Step | None:
    """Where Undo would lead. It stops at the first file."""
    current = tab()
    step = current.journal.steps.get(current.step.before or "")
    return step if step and step.work.source else None


def undo() -> None:
    if step := earlier_step():
        tab().step = step


def tell(text: str, kind: str = "info") -> None:
    """Show this once, at the top of the page."""
    if (message := Message(text, kind)) not in tab().messages:
        tab().messages.append(message)


def attempt(action: Action) -> None:
    """A failure becomes a message."""
    try:
        action()
    except RegressionError as error:
        tell(str(error), "error")
    except Exception:
        logging.getLogger(__name__).exception("An action failed")
        tell(OUR_FAULT, "error")


def tell_notes(notes: list[Note]) -> None:
    if notes:
        tell(" ".join(map(str, notes)), "warning" if any(note.warning for note in notes) else "info")


def go_to(page: str) -> None:
    tab().next_page = page
