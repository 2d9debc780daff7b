"""The user's own models: pin one, change it or its rows, and see them side by side."""

from dataclasses import replace

import streamlit as st

from regression.analysis.plans.pins import Contender, Lineup, line_up
from regression.analysis.plans.plan import Pin, Plan
from regression.analysis.search.leakage import TimeChoice
from regression.present.compare import answer
from regression.ui import blocks, editing, state, text, widgets
from regression.ui.cache import Analysis


def lineup_of(analysis: Analysis, pins: tuple[Pin, ...], time: TimeChoice) -> Lineup:
    """Reads no session state, so a download can call it."""
    data = analysis.data
    return analysis.get(line_up, analysis.fit, data.source.content, data.parsed, data.preparation, pins, time)


def show(analysis: Analysis, time: TimeChoice) -> None:
    with st.spinner("Comparing the models…"):
        lineup = lineup_of(analysis, state.plan().pins, time)
    for contender in lineup.contenders:
        _line(contender)
    if tables := answer.lineup_tables(lineup):
        blocks.draw(tables, "pins")
    else:
        step = "Now change" if all(own.pin for own in lineup.contenders) else "Pin this model, change"
        text.prose(f"{step} the model in the sidebar or leave out some rows, and see the two side by side here.")


def _line(contender: Contender) -> None:
    pin = contender.pin
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        with st.container(gap=None):
            blocks.draw(answer.contender(contender), "pin")
        if pin is None:
            widgets.button("Pin this model", editing.change_plan, Plan.pinned, type="primary", icon=":material/keep:")
            return
        if not contender.is_current:
            widgets.button("Go back to this", editing.change_plan, lambda plan: plan.back_at(pin), key=f"to {pin.name}")
        widgets.button("Unpin", _unpin, pin, key=f"unpin {pin.name}", type="tertiary")


def _unpin(pin: Pin) -> None:
    editing.change_plan(lambda plan: replace(plan, pins=tuple(own for own in plan.pins if own != pin)))
