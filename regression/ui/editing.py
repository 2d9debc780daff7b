"""Changing the Plan. A change that cannot be applied is refused, and the rest of the plan follows one that can."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import reduce
from typing import Any

from regression.analysis.plans.following import followed, with_usable_baselines
from regression.analysis.plans.plan import Plan
from regression.design.edits import with_shrinking
from regression.design.spec import ModelSpec
from regression.messages import Note, RegressionError
from regression.reading.preparation import Preparation
from regression.ui import state
from regression.ui.cache import Data, current_data, load
from regression.ui.shell import address
from regression.ui.visit.work import Work


def change_plan(change: Callable[[Plan], Plan]) -> None:
    """`change` gets the plan as it is by now, which a hasty visitor may not have seen yet."""
    before, old = state.plan(), current_data()
    after = change(before)
    new = load(old.source, after.preparation)
    after, notes = followed(before, old.table.data, after, new.table.data)
    state.commit(with_link(replace(state.work(), plan=after), new))
    state.tell_notes(notes)


def with_link(work: Work, data: Data) -> Work:
    """A link's model waits until the data has its columns, or the visitor has a model of their own."""
    if not work.link or work.plan.spec:
        return replace(work, link=())
    notes: list[Note] = []
    try:
        spec = with_usable_baselines(address.model_in(dict(work.link), data.table.data), data.table.data, notes)
    except RegressionError as error:
        state.tell(f"The model in the link does not fit {data.title}. {error}")
        return work
    state.tell_notes(notes)
    return replace(work, plan=replace(work.plan, spec=spec), link=())


def change_model(change: Callable[[ModelSpec], ModelSpec]) -> None:
    change_plan(lambda plan: replace(plan, spec=plan.spec and change(plan.spec)))


def set_model_options(**options: Any) -> None:
    change_model(lambda spec: replace(spec, **options))


def fill_blanks(fills: bool = True) -> None:
    set_model_options(blanks="fill" if fills else "drop")


def shrink(keys: Sequence[str]) -> None:
    change_model(lambda spec: reduce(with_shrinking, (key for key in keys if key in spec.inputs), spec))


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
