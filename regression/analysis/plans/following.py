"""After any change, the rest of a Plan follows, so that no choice outlives its reason."""

from dataclasses import replace

import pandas as pd

from regression.analysis.plans.plan import Plan, Settings
from regression.analysis.search.leakage import usual_time
from regression.design import edits
from regression.design.columns import Levels, level_called
from regression.design.design import build_design
from regression.design.spec import Factor, ModelSpec
from regression.messages import Note, RegressionError, quoted
from regression.models.fitting import fit_model
from regression.models.separation import SeparationError
from regression.reading.table import kind_of

_HOLDS = {"number": "numbers", "date": "dates", "text": "text"}


def followed(before: Plan, old: pd.DataFrame, after: Plan, new: pd.DataFrame) -> tuple[Plan, list[Note]]:
    """`after` made consistent, and a note on each adjustment. `old` and `new` are the two plans' prepared data."""
    notes: list[Note] = []
    spec = after.spec
    if spec == before.spec and new is old:
        return after, notes
    if spec and spec == before.spec:
        spec = _on_new_columns(spec, old, new, notes)
    if spec and (new is not old or not before.spec or _rows_and_levels(spec) != _rows_and_levels(before.spec)):
        spec = with_usable_baselines(spec, new, notes)
    if spec and before.spec and _firth_lost_its_reason(before.spec, old, spec, new):
        spec = replace(spec, firth=False)
        notes.append(Note("Nothing separates the outcomes any more, so Firth's fit is off again."))
    after = replace(after, spec=spec)
    return replace(after, settings=_settings(before, old, after, new)), notes


def plain_model(spec: ModelSpec) -> ModelSpec:
    """The simplest model with the same rows and levels, so that a toggle need not count them again."""
    factors = (Factor(f.column, categorical=f.categorical, part=f.part) for term in spec.terms for f in term)
    terms = tuple((factor,) for factor in dict.fromkeys(factors))
    return replace(spec, response=Factor(spec.response.column), terms=terms, baselines=(), intercept=True)


def levels_in_use(data: pd.DataFrame, plain: ModelSpec) -> dict[str, Levels]:
    """Each category's levels among the rows that the model uses. Empty if the model cannot be set up at all."""
    if not any(term[0].categorical or kind_of(data[term[0].column]) == "text" for term in plain.terms):
        return {}
    try:
        return build_design(plain, data).levels
    except RegressionError:
        return {}


def with_usable_baselines(spec: ModelSpec, data: pd.DataFrame, notes: list[Note]) -> ModelSpec:
    """A baseline changes no prediction, so one that has no rows gives way to the commonest level."""
    levels = levels_in_use(data, plain_model(spec)) if spec.baselines else {}
    for column, baseline in spec.baselines:
        if column in levels and level_called(baseline, levels[column].names) is None:
            commonest = levels[column].names[levels[column].counts.argmax()]
            spec = edits.with_baseline(spec, column, commonest)
            notes.append(Note(f"No row used has “{baseline}” in “{column}”, so the baseline is now “{commonest}”."))
    return spec


def _rows_and_levels(spec: ModelSpec) -> object:
    return plain_model(spec), spec.baselines


def _on_new_columns(spec: ModelSpec, old: pd.DataFrame, new: pd.DataFrame, notes: list[Note]) -> ModelSpec | None:
    carried = edits.carried_over(spec, old, new)
    if carried is None:
        notes.append(Note(f"The model is gone, as the data has no column “{spec.response.column}”.", warning=True))
        return None
    if gone := [name for name in spec.columns if name not in new]:
        notes.append(Note(f"The model lost {quoted(gone, 20)}, which the data does not have.", warning=True))
    for name in (name for name in carried.columns if name in old and kind_of(old[name]) != kind_of(new[name])):
        was, now = (_HOLDS[kind_of(data[name])] for data in (old, new))
        notes.append(Note(f"“{name}” now holds {now}, not {was}, and the model treats it so.", warning=True))
    return carried


def _firth_lost_its_reason(before: ModelSpec, old: pd.DataFrame, after: ModelSpec, new: pd.DataFrame) -> bool:
    """Firth's fit stays if it was chosen where the ordinary fit worked, as for few events."""
    if not (before.firth and after.firth):
        return False
    return isinstance(_obstacle(before, old), SeparationError) and _obstacle(after, new) is None


def _obstacle(spec: ModelSpec, data: pd.DataFrame) -> RegressionError | None:
    try:
        fit_model(replace(spec, firth=False), data)
    except RegressionError as error:
        return error
    return None


def _settings(before: Plan, old: pd.DataFrame, after: Plan, new: pd.DataFrame) -> Settings:
    settings, usual = after.settings, Settings()
    if before.spec is None or after.spec is None:
        return replace(usual, names=settings.names)
    if settings.focus not in after.spec.inputs:
        settings = replace(settings, focus=None)
    if before.spec.response.column != after.spec.response.column:
        settings = replace(settings, cutoff=usual.cutoff, ruled_out=(), allowed=(), kept_in=())
    if (before.spec.model, before.spec.event) != (after.spec.model, after.spec.event):
        settings = replace(settings, cutoff=usual.cutoff)
    # A choice of random folds must not survive a date's entry into the model.
    if settings.test_on is not None and _usual_time(before, old) != _usual_time(after, new):
        settings = replace(settings, test_on=None)
    return settings


def _usual_time(plan: Plan, data: pd.DataFrame) -> object:
    return plan.spec and usual_time(plan.spec, data, plan.preparation)
