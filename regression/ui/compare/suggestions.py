"""Suggested changes to the model, each applied with a click."""

from dataclasses import replace

import streamlit as st

from regression.analysis.plans.plan import Plan
from regression.analysis.search.leakage import TimeChoice, giveaways
from regression.analysis.search.suggestions import Suggestion, suggest
from regression.design.spec import ModelSpec
from regression.messages import counted
from regression.present.compare import suggestions
from regression.ui import bound, editing, state, text, widgets
from regression.ui.cache import Analysis
from regression.ui.compare.running import progress_bar


def show(analysis: Analysis, time: TimeChoice) -> None:
    fit, response, settings = analysis.fit, analysis.fit.spec.response.column, state.plan().settings
    columns = [name for name in analysis.data.table.data.columns if name != response]
    unwanted = {*giveaways(response, analysis.data.preparation), *settings.ruled_out} - {*settings.allowed}
    ruled_out = [name for name in columns if name in unwanted]
    with bound.group("search"):
        label = "Rule out columns, such as any that are only known after the outcome"
        bound.some_of(st.multiselect, label, columns, key="ruled out", value=ruled_out, on_edit=_rule_out)
    with progress_bar("Trying each change on held-out rows…") as progress:
        found = analysis.get(suggest, fit, frozenset(ruled_out), time, progress=progress)
    tried = counted(found.tried, "single change")
    lead = f"The best of {tried}:" if found.best else f"Nothing lowers the held-out error, out of {tried} tried."
    text.prose(" ".join([*map(str, found.notes), lead]))
    for suggestion in found.best:
        _line(fit.spec, suggestion)
    text.caption(suggestions.AFTER_A_SEARCH)


def _rule_out(added: list[str], removed: list[str]) -> None:
    def change(plan: Plan) -> Plan:
        own = plan.settings
        usual = giveaways(plan.spec.response.column, plan.preparation) if plan.spec else []
        ruled_out = {*own.ruled_out, *added} - {*removed, *usual}
        allowed = {*own.allowed, *removed}.intersection(usual) - {*added}
        return replace(plan, settings=replace(own, ruled_out=tuple(sorted(ruled_out)), allowed=tuple(sorted(allowed))))

    editing.change_plan(change)


def _line(spec: ModelSpec, suggestion: Suggestion) -> None:
    action, effect = st.columns([1, 2])
    with action:
        change = suggestion.change
        widgets.button(change.label, editing.take_advice, spec, change.spec, key=f"try {change.label}", width="stretch")
    with effect:
        text.prose(suggestions.gain_text(suggestion))
        if caution := suggestions.caution_text(suggestion):
            text.alert(caution)
