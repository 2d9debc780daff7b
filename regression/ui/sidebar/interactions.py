"""The sidebar's choice of interactions: all of them in one box, or those of one predictor."""

from itertools import combinations

import streamlit as st

from regression.design import edits
from regression.design.spec import ModelSpec
from regression.ui import bound, editing, text

MOST_FOR_PAIRS, MOST_FOR_TRIPLES = 40, 8

Interaction = tuple[str, ...]


def interactions(spec: ModelSpec) -> None:
    names, present = spec.inputs, edits.interactions(spec)
    if len(names) < 2:
        return
    offered = [*combinations(names[:MOST_FOR_PAIRS], 2), *combinations(names[:MOST_FOR_TRIPLES], 3), *present]
    bound.some_of(
        st.multiselect,
        "Let one depend on another (interactions)",
        {group: " × ".join(group) for group in offered},
        key="interactions",
        value=present,
        on_edit=_choose,
        placeholder="None",
        select_all=False,
    )


def partners_choice(spec: ModelSpec, key: str) -> None:
    def pairs(names: list[str]) -> list[Interaction]:
        return [(key, name) for name in names]

    bound.some_of(
        st.multiselect,
        text.literal(f"Let {key} depend on"),
        [name for name in spec.inputs if name != key],
        key=f"partners {key}",
        value=partners(edits.interactions(spec), key),
        on_edit=lambda added, removed: _choose(pairs(added), pairs(removed)),
        placeholder="None",
        select_all=False,
    )


def partners(present: list[Interaction], key: str) -> list[str]:
    return list(dict.fromkeys(name for group in present if key in group for name in group if name != key))


def _choose(added: list[Interaction], removed: list[Interaction]) -> None:
    def change(spec: ModelSpec) -> ModelSpec:
        for group in removed:
            spec = edits.without_interaction(spec, group)
        for group in (group for group in added if set(group) <= set(spec.inputs)):
            spec = edits.with_interaction(spec, group)
        return spec

    editing.change_model(change)
