"""One visitor's work: the file, and the two frozen values that describe its analysis."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, NamedTuple

import streamlit as st

from regression.design.spec import ModelSpec
from regression.reading.preparation import Preparation

if TYPE_CHECKING:
    from regression.present.exports.saved import SavedAnalysis

MOST_UNDO_STEPS = 50


@dataclass(frozen=True)
class Source:
    name: str
    content: bytes = field(repr=False)
    digest: str
    sample: str | None = None


class Step(NamedTuple):
    preparation: Preparation
    spec: ModelSpec | None


@dataclass
class Work:
    source: Source | None = None
    preparation: Preparation = field(default_factory=Preparation)
    spec: ModelSpec | None = None
    pinned: tuple[ModelSpec, ...] = ()
    history: list[Step] = field(default_factory=list)
    messages: list[tuple[str, str]] = field(default_factory=list)  # Kind and text, for the next page drawn.
    page: str = "data"
    next_page: str | None = None
    address: dict[str, str] = field(default_factory=dict)  # The URL's parameters as last seen.
    waiting: dict[str, str] = field(default_factory=dict)  # A URL's model, until data with its columns arrives.
    saved: SavedAnalysis | None = None  # Likewise, a saved analysis that was opened before its data.


def work() -> Work:
    current: Work = st.session_state.setdefault("work", Work())
    return current


def change(**changes: Any) -> None:
    """Set `spec`, `preparation` or both, as one step that Undo takes back. Meant for widget callbacks."""
    current = work()
    before = Step(current.preparation, current.spec)
    after = before._replace(**changes)
    if after != before:
        current.history = [*current.history[1 - MOST_UNDO_STEPS :], before]
        current.preparation, current.spec = after


def undo() -> None:
    current = work()
    if current.history:
        current.preparation, current.spec = current.history.pop()


def tell(text: str, kind: str = "info") -> None:
    """Show this once, at the top of the page: "info", "success", "warning" or "error"."""
    work().messages.append((kind, text))


def go_to(page: str) -> None:
    work().next_page = page
