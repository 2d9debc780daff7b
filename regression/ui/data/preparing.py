"""Changing the Preparation. A change that cannot be applied is refused, and the model follows one that can."""

from collections.abc import Callable
from typing import Any

from regression.design import edits
from regression.reading.preparation import Preparation
from regression.ui import state
from regression.ui.cache import current_data, load


def prepare_with(change: Callable[[Preparation], Preparation]) -> None:
    work, before = state.work(), current_data()
    preparation = change(work.preparation)
    after = load(before.source, preparation)
    spec = work.spec and edits.carried_over(work.spec, before.table.data, after.table.data)
    if work.spec and (spec is None or len(spec.columns) < len(work.spec.columns)):
        state.tell("The model lost columns that the data no longer has. Undo brings them back.")
    state.change(preparation=preparation, spec=spec)


def set_options(**options: Any) -> None:
    prepare_with(lambda preparation: preparation.changed(**options))


def add_options(**options: Any) -> None:
    """Steps, codes and per-column choices are added to those already made."""
    prepare_with(lambda preparation: preparation.extended(Preparation(**options)))
