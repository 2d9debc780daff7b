"""Which columns a search must keep in, and which it may not use."""

from dataclasses import replace

import streamlit as st

from regression.analysis.plans.plan import Plan
from regression.analysis.search.leakage import giveaways
from regression.design.edits import without_predictors
from regression.ui import bound, editing, state
from regression.ui.cache import Data


def ruled_out(data: Data) -> tuple[str, ...]:
    plan = state.plan()
    unwanted = {*_usually_out(plan), *plan.settings.ruled_out} - {*plan.settings.allowed}
    return tuple(name for name in _choices(data) if name in unwanted)


def kept_in(data: Data) -> tuple[str, ...]:
    """With the predictor that the user cares about."""
    plan = state.plan()
    cared_about = [
        f.column for term in (plan.spec.terms if plan.spec else ()) for f in term if f.key == plan.settings.focus
    ]
    kept = {*plan.settings.kept_in, *cared_about} - {*ruled_out(data)}
    return tuple(name for name in _choices(data) if name in kept)


def controls(data: Data) -> None:
    columns, look = _choices(data), {"placeholder": "None", "select_all": False}
    with bound.group("search"):
        label = "Keep in: the ones you care about"
        bound.some_of(st.multiselect, label, columns, key="kept in", value=kept_in(data), on_edit=_keep_in, **look)
        label = "Rule out: any known only afterwards"
        bound.some_of(st.multiselect, label, columns, key="ruled out", value=ruled_out(data), on_edit=rule_out, **look)


def rule_out(added: list[str], removed: list[str]) -> None:
    """A column that is ruled out leaves the model too."""

    def change(plan: Plan) -> Plan:
        if plan.spec and {*added} & {*plan.spec.predictors}:
            plan = replace(plan, spec=without_predictors(plan.spec, *added))
        return _with_limits(plan, out=added, free=removed, kept=[])

    editing.change_plan(change)


def _keep_in(added: list[str], removed: list[str]) -> None:
    editing.change_plan(lambda plan: _with_limits(plan, out=[], free=[*added, *removed], kept=added))


def _with_limits(plan: Plan, out: list[str], free: list[str], kept: list[str]) -> Plan:
    """A column is ruled out, kept in, or neither."""
    own, usual = plan.settings, _usually_out(plan)
    names = {
        "ruled_out": {*own.ruled_out, *out} - {*free, *usual},
        "allowed": {*own.allowed, *free}.intersection(usual) - {*out},
        "kept_in": {*own.kept_in} - {*out, *free} | {*kept},
    }
    ruled, allowed, kept_in = (tuple(sorted(columns)) for columns in names.values())
    focus = None if own.focus in {*out, *free} - {*kept} else own.focus
    focus = focus or next(iter(kept), None)  # The first that is kept in will lead the page.
    return replace(plan, settings=replace(own, ruled_out=ruled, allowed=allowed, kept_in=kept_in, focus=focus))


def _usually_out(plan: Plan) -> list[str]:
    return giveaways(plan.spec.response.column, plan.preparation) if plan.spec else []


def _choices(data: Data) -> list[str]:
    spec = state.plan().spec
    return [name for name in data.table.data.columns if spec and name != spec.response.column]
