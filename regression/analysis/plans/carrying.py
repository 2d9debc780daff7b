"""A Plan taken to another file or sheet, as far as its columns allow."""

from dataclasses import replace

import pandas as pd

from regression.analysis.plans.following import followed
from regression.analysis.plans.plan import FILE_OPTIONS, Pin, Plan, about_columns
from regression.messages import Note, RegressionError, listing
from regression.reading.preparation import Preparation
from regression.reading.steps import prepare
from regression.reading.table import Table

_STEP_NAMES = {"merges": "The merge", "derived": "The new column", "filters": "The filter"}


def value_choices(preparation: Preparation) -> Preparation:
    """The reading options that say what values mean, and so hold for other files too."""
    usual = Preparation()
    return preparation.reading().changed(**{name: getattr(usual, name) for name in ("sheet", *FILE_OPTIONS)})


def file_choices(preparation: Preparation) -> dict[str, object]:
    """The others, where they were chosen and not detected."""
    chosen = {name: getattr(preparation, name) for name in FILE_OPTIONS}
    return {name: choice for name, choice in chosen.items() if choice != getattr(Preparation(), name)}


def reading_for(reading: Preparation, old: Table, new: Table) -> Preparation:
    """Without the choices about columns that `new` lacks. A table with no column in common gets none at all."""
    if set(old.data.columns).isdisjoint(new.data.columns):
        return Preparation(sheet=reading.sheet)
    return about_columns(reading, new.data.__contains__)


def carried(plan: Plan, old: pd.DataFrame, reading: Preparation, parsed: Table) -> tuple[Plan, list[Note]]:
    """`parsed` is the new data, read with `reading`. The warnings say what did not carry over."""
    notes = []
    chosen = file_choices(plan.preparation)
    if undone := [FILE_OPTIONS[name] for name, choice in chosen.items() if choice != getattr(parsed.choices, name)]:
        text = f"It was read afresh, without your choice of {listing(undone, 20)}. Check “How your file was read”."
        notes.append(Note(text, warning=True))
    if plan.has_exclusions:
        notes.append(Note("No row is excluded here, as row numbers belong to the other data.", warning=True))
    moved = plan.moved_to(reading)
    preparation = _steps_that_apply(moved.preparation, reading, parsed, notes)
    pins = tuple(pin for pin in moved.pins if _applies(pin, parsed))
    if lost := [pin.name for pin in moved.pins if pin not in pins]:
        notes.append(Note(f"Unpinned, for want of their columns or rows: {listing(lost, 10)}.", warning=True))
    moved = replace(moved, preparation=preparation, pins=pins)
    moved, adjustments = followed(plan, old, moved, prepare(parsed, preparation).data)
    return moved, adjustments + notes


def _steps_that_apply(steps: Preparation, reading: Preparation, parsed: Table, notes: list[Note]) -> Preparation:
    kept = reading
    for field, name in _STEP_NAMES.items():
        for step in getattr(steps, field):
            longer = kept.extended(Preparation().changed(**{field: [step]}))
            try:
                prepare(parsed, longer)
            except RegressionError:
                notes.append(Note(f"{name} “{step}” does not suit this data, and was dropped.", warning=True))
            else:
                kept = longer
    return kept


def _applies(pin: Pin, parsed: Table) -> bool:
    try:
        data = prepare(parsed, pin.preparation).data
    except RegressionError:
        return False
    return all(name in data for name in pin.spec.columns)
