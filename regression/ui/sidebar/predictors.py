"""The sidebar's predictors. A few show all their toggles; more become a list, with a line each and one line open."""

import pandas as pd
import streamlit as st

from regression.analysis.plans.following import levels_in_use, plain_model
from regression.design import edits
from regression.design.columns import Levels
from regression.design.spec import Factor, ModelSpec
from regression.messages import counted
from regression.ui import bound, editing, state, text, widgets
from regression.ui.cache import Data, current_data
from regression.ui.sidebar.forms import form_toggles
from regression.ui.sidebar.interactions import Interaction, interactions, partners, partners_choice

MOST_UNFOLDED = 4
MOST_LINES = 80
_OPEN = "open predictor"  # Its key among the journal's views.


def predictors_choice(data: Data, spec: ModelSpec) -> None:
    """Above a list the box stays empty: it adds a predictor, or opens the line of one that is there."""
    blanks, is_listed = data.of_frame(_blank_counts), _is_listed(spec)
    names = [name for name in blanks if name != spec.response.column]
    if is_listed:
        names.sort(key=set(spec.predictors).__contains__)
    bound.some_of(
        st.multiselect,
        "What might explain it (predictors)",
        {name: f"{name} ({blanks[name]:,} blank)" if blanks[name] else name for name in names},
        key="predictors",
        value=() if is_listed else spec.predictors,
        on_edit=_choose,
        placeholder="Add or find one" if is_listed else "Choose one or more",
        select_all=False,
    )


def predictor_forms(data: Data, spec: ModelSpec) -> None:
    levels = data.of_frame(levels_in_use, plain_model(spec))
    if _is_listed(spec):
        _list(data, spec, levels)
    else:
        for name in spec.predictors:
            form_toggles(data, spec, name, levels)
    interactions(spec)


def _is_listed(spec: ModelSpec) -> bool:
    return len(spec.predictors) > MOST_UNFOLDED


def _list(data: Data, spec: ModelSpec, levels: dict[str, Levels]) -> None:
    names, present, blanks = spec.predictors, edits.interactions(spec), data.of_frame(_blank_counts)
    opened = state.tab().journal.views.get(_OPEN, names[0])
    shown = [name for place, name in enumerate(names) if place < MOST_LINES or name == opened]
    alone = [term[0] for term in spec.terms if len(term) == 1]
    with st.container(key="predictor-list", gap=None):
        for name in shown:
            factors, is_open = [factor for factor in alone if factor.column == name], name == opened
            keys = [name, *(factor.key for factor in factors)]
            form = _form_text(factors, levels) + _partners_text(keys, present)
            if blanks.get(name):
                form += f" · {blanks[name]:,} blank"
            icon = ":material/expand_more:" if is_open else ":material/chevron_right:"
            widgets.button(
                name,
                _open,
                "" if is_open else name,
                key=f"line {name}",
                aside=form,
                icon=icon,
                type="tertiary",
                width="stretch",
            )
            if is_open:
                _opened(data, spec, name, levels)
    with st.container(horizontal=True, vertical_alignment="center", wrap=False, key="predictor-count"):
        more = f" Find the other {len(names) - len(shown):,} in the box above." if len(shown) < len(names) else ""
        text.caption(f"{counted(len(names), 'predictor')}.{more}")
        widgets.button("Remove all", _choose, [], names, type="tertiary")


def _opened(data: Data, spec: ModelSpec, name: str, levels: dict[str, Levels]) -> None:
    with st.container(key="open-predictor", gap="xsmall"):
        form_toggles(data, spec, name, levels)
        for key in (key for key, form in edits.forms(spec).items() if form.column == name):
            partners_choice(spec, key)
        widgets.button("Take it out", _choose, [], [name], key=f"drop {name}", type="tertiary", icon=":material/close:")


def _form_text(factors: list[Factor], levels: dict[str, Levels]) -> str:
    """Such as "log, curve" or "5 levels", for the terms that a predictor has to itself."""
    told = []
    for factor in factors:
        if factor.categorical or factor.key in levels:
            count = counted(len(levels[factor.key].names), "level") if factor.key in levels else "levels"
            told.append(factor.part or count)
        told += factor.form_words
        if factor.is_plain and factor.key not in levels and not any(other.is_power for other in factors):
            told.append("line")
    return ", ".join(dict.fromkeys(told))


def _partners_text(keys: list[str], present: list[Interaction]) -> str:
    names = list(dict.fromkeys(name for key in keys for name in partners(present, key)))
    if len(names) > 1:
        return f" × {len(names)} others"
    return f" × {names[0]}" if names else ""


def _open(name: str) -> None:
    state.tab().journal.views[_OPEN] = name


def _choose(added: list[str], removed: list[str]) -> None:
    frame, before = current_data().table.data, state.plan().spec

    def change(spec: ModelSpec) -> ModelSpec:
        new = [name for name in added if name not in spec.predictors]
        return edits.with_predictors(edits.without_predictors(spec, *removed), new, frame) if new or removed else spec

    editing.change_model(change)
    if added:
        _open(added[-1])
    if added and before and not before.terms and state.tab().page == "data":
        state.go_to("model")


def _blank_counts(frame: pd.DataFrame) -> dict[str, int]:
    return {name: int(frame[name].isna().sum()) for name in frame.columns}
