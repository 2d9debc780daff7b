"""Opening a file or a sheet. It is one step, made once the data has been read, and the analysis comes along."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace

from regression.analysis.plans.carrying import carried, reading_for, value_choices
from regression.analysis.plans.plan import Plan, Settings
from regression.messages import Note, RegressionError, counted
from regression.present.exports.saved import from_json
from regression.reading.preparation import Preparation
from regression.ui import editing, state
from regression.ui.cache import Data, current_data, load, sheets_of
from regression.ui.data.reopening import reopen
from regression.ui.samples import SAMPLES, sample_bytes
from regression.ui.visit.work import Source, Work, source_of


def open_file(name: str, content: bytes) -> None:
    """Data or a saved analysis, in either order."""
    if name.lower().endswith(".json"):
        _open_saved(content)
    else:
        open_data(source_of(name, content))


def open_data(source: Source) -> None:
    work = state.work()
    was_just_closed = work.closed is not None and work.closed.sha256 == source.digest
    saved = work.saved or (work.closed if was_just_closed else None)
    if saved and reopen(saved, source):
        return
    try:
        if work.source is None:
            _start_on(source, dict(work.link))
        elif work.source.digest == source.digest:
            state.commit(source=replace(work.source, name=source.name))
            state.tell("This is the file that was open, so nothing has changed.")
        else:
            _carry_to(source, _readings_of_any_sheet(source, work.plan.preparation))
    except RegressionError as error:
        kept = f" You are still working on {work.source.name}." if work.source else ""
        raise RegressionError(f"{source.name} was not opened. {error}{kept}") from error


def open_sample(name: str, link: Mapping[str, str] | None = None) -> None:
    """With the link's model, or else with its own."""
    sample, before = SAMPLES[name], state.work().source
    source = source_of(f"{name}.csv", sample_bytes(name), name)
    _start_on(source, link or {"model": sample.formula, "errors": sample.errors}, keeps_saved=False)
    if before and before != source:
        state.tell(f"Undo brings back {before.name} and its analysis.")


def open_sheet(sheet: str) -> None:
    data = current_data()
    if sheet != data.parsed.choices.sheet:
        _carry_to(data.source, [reading.changed(sheet=sheet) for reading in _readings_like(data.preparation)])


def _open_saved(content: bytes) -> None:
    saved, source = from_json(content), state.work().source
    if not (source and reopen(saved, source)):
        state.commit(saved=saved, link=())


def _start_on(source: Source, link: Mapping[str, str], keeps_saved: bool = True) -> None:
    data = load(source, Preparation())
    if (sheet := link.get("sheet")) in data.parsed.sheets:
        data = load(source, Preparation(sheet=sheet))
    elif sheet and data.parsed.sheets:
        state.tell(f"The link is for a sheet “{sheet}”, which this workbook lacks. This is {data.title}.", "warning")
    saved = state.work().saved if keeps_saved else None
    settings = Settings(focus=SAMPLES[source.sample].focus if source.sample else None)
    start = Work(source, Plan(data.preparation, settings=settings), saved=saved, link=tuple(link.items()))
    state.commit(editing.with_link(start, data))


def _readings_like(old: Preparation) -> list[Preparation]:
    """Ways to read other data, the likeliest first."""
    values = value_choices(old)
    return list(dict.fromkeys([values.changed(sheet=old.sheet), values, old.reading(), Preparation()]))


def _readings_of_any_sheet(source: Source, old: Preparation) -> Iterator[Preparation]:
    yield from _readings_like(old)
    yield from (value_choices(old).changed(sheet=sheet) for sheet in sheets_of(source))


def _carry_to(source: Source, readings: Iterable[Preparation]) -> None:
    plan, old = state.plan(), current_data()
    needed = plan.preparation.sources_of(plan.spec.columns if plan.spec else ()) & set(old.parsed.data)
    new = _best_reading(source, readings, needed)
    reading = reading_for(new.preparation, old.parsed, new.parsed)
    new = load(source, reading)
    moved, notes = carried(plan, old.table.data, reading, new.parsed)
    state.commit(editing.with_link(replace(state.work(), source=source, plan=moved), load(source, moved.preparation)))
    if old.source.sample and moved.spec is None:
        state.tell(f"Undo goes back to {old.title}.")
    elif plan != Plan(Preparation(sheet=plan.preparation.sheet)):
        size = f"{new.title} has {counted(new.table.rows_read, 'row')}, where {old.title} had {old.table.rows_read:,}."
        kept = [] if notes else [Note("Your analysis carried over whole.")]
        state.tell_notes([Note(size), *notes, *kept, Note(f"Undo goes back to {old.title}.")])


def _best_reading(source: Source, readings: Iterable[Preparation], needed: set[str]) -> Data:
    """The first that finds all the columns needed, or else the first that finds most."""
    found, errors = [], []
    for reading in readings:
        try:
            found.append(load(source, reading))
        except RegressionError as error:
            errors.append(error)
        else:
            if needed <= set(found[-1].parsed.data):
                break
    if not found:
        raise errors[-1]
    return max(found, key=lambda data: len(needed & set(data.parsed.data)))
