"""Applying a saved analysis to the data that it was made with, or to newer data."""

from collections.abc import Iterator
from dataclasses import replace

from regression.analysis.plans.carrying import file_choices, value_choices
from regression.analysis.plans.following import with_usable_baselines
from regression.analysis.plans.plan import FILE_OPTIONS, Plan
from regression.messages import Note, RegressionError, listing, quoted
from regression.present.exports.saved import SavedAnalysis
from regression.reading.preparation import Preparation
from regression.ui import state
from regression.ui.cache import Data, current_data, load, sheets_of
from regression.ui.visit.work import Source


def reopen(saved: SavedAnalysis, source: Source) -> bool:
    """Whether it fits. If not, it says why and changes nothing."""
    reasons = []
    for reading in _readings(saved, source):
        is_same = source.digest == saved.sha256 and reading == saved.plan.preparation.reading()
        plan = saved.plan if is_same else saved.plan.moved_to(reading)
        try:
            data = load(source, plan.preparation)
            _require_columns(plan, data)
        except RegressionError as error:
            reasons.append(error)
        else:
            _apply(saved, plan, data, is_same)
            return True
    state.tell(f"The saved analysis was not applied. {reasons[0]} It was made with {saved.file_name}.", "warning")
    return False


def _readings(saved: SavedAnalysis, source: Source) -> Iterator[Preparation]:
    """The sheet that the visitor has open, then the one that was saved, then the others."""
    own = saved.plan.preparation.reading()
    if (sheet := _open_sheet(saved, source)) is not None:
        yield own.changed(sheet=sheet)
        yield value_choices(own).changed(sheet=sheet)
    yield own
    yield value_choices(own).changed(sheet=own.sheet)
    yield from (own.changed(sheet=sheet) for sheet in sheets_of(source))


def _open_sheet(saved: SavedAnalysis, source: Source) -> str | None:
    """In the very workbook that was saved, only a sheet that the visitor picked outranks the saved one."""
    if source != state.work().source:
        return None
    data = current_data()
    if source.digest != saved.sha256:
        return data.parsed.choices.sheet
    if data.preparation.sheet is None:
        return None
    saved_sheet = saved.plan.preparation.sheet or load(source, Preparation()).parsed.choices.sheet
    return None if data.preparation.sheet == saved_sheet else data.preparation.sheet


def _require_columns(plan: Plan, data: Data) -> None:
    if absent := [name for name in (plan.spec.columns if plan.spec else ()) if name not in data.table.data]:
        raise RegressionError(f"The saved model needs {quoted(absent, 20)}, which {data.title} does not have.")


def _apply(saved: SavedAnalysis, plan: Plan, data: Data, is_same: bool) -> None:
    notes: list[Note] = []
    plan = replace(plan, spec=plan.spec and with_usable_baselines(plan.spec, data.table.data, notes))
    if not is_same and saved.plan.has_exclusions:
        notes.append(Note("The rows excluded there are not excluded here."))
    if not is_same and (chosen := [FILE_OPTIONS[name] for name in file_choices(plan.preparation)]):
        text = f"It is read with the saved choice of {listing(chosen, 20)}. Check “How your file was read”."
        notes.append(Note(text, warning=True))
    if set(state.plan().pins) - set(plan.pins):
        notes.append(Note("Its pinned models take the place of yours. Undo brings yours back."))
    state.commit(source=data.source, plan=plan, saved=None, closed=None, link=())
    if is_same:
        state.tell(f"The analysis is restored, on the same data as before: {data.title}.", "success")
    else:
        notes.insert(0, Note(f"The analysis was saved with other data, so the model is refitted to {data.title}."))
    state.tell_notes(notes)
    state.go_to("model")
