"""Changing the Plan. A change that cannot be applied is refused, and the rest of the plan follows one that can."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from regression.analysis.plans.following import followed
from regression.analysis.plans.plan import Plan
from regression.design.spec import ModelSpec
from regression.reading.preparation import Preparation
from regression.ui import state
from regression.ui.cache import current_data, load


def change_plan(change: Callable[[Plan], Plan]) -> None:
    """`change` gets the plan as it is by now, which a hasty visitor may not have seen yet."""
    before, old = state.plan(), current_data()
    after = change(before)
    new = load(old.source, after.preparation)
    after, notes = followed(before, old.table.data, after, new.table.data)
    # A link's model stops waiting once the visitor has one of their own.
    state.commit(plan=after, link=() if after.spec else state.work().link)
    state.tell_notes(notes)


def change_model(change: Callable[[ModelSpec], ModelSpec]) -> None:
    change_plan(lambda plan: replace(plan, spec=plan.spec and change(plan.spec)))


def set_model_options(**options: Any) -> None:
    change_model(lambda spec: replace(spec, **options))


def take_advice(given_on: ModelSpec, advised: ModelSpec) -> bool:
    """Advice is about one model, and would wipe out any edit made since. Says whether it was taken."""
    if state.plan().spec == given_on:
        change_model(lambda _: advised)
        return True
    if state.plan().spec != advised:
        state.tell("That advice was for the model before your last change, so it was not applied.")
    return False


def change_preparation(change: Callable[[Preparation], Preparation]) -> None:
    change_plan(lambda plan: replace(plan, preparation=change(plan.preparation)))


def set_reading(**options: Any) -> None:
    change_preparation(lambda preparation: preparation.changed(**options))


def take_reading(more: Preparation) -> None:
    """Steps, codes and per-column choices are added to those already made."""
    change_preparation(lambda preparation: extended_once(preparation, more))


def add_to_preparation(**options: Any) -> None:
    take_reading(Preparation(**options))


def extended_once(preparation: Preparation, more: Preparation) -> Preparation:
    """A double click adds a step only once."""
    longer = preparation.extended(more)
    return longer.changed(**{name: dict.fromkeys(getattr(longer, name)) for name in ("merges", "derived", "filters")})


def set_settings(**settings: Any) -> None:
    change_plan(lambda plan: replace(plan, settings=replace(plan.settings, **settings)))
