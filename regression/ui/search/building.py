"""Build a model for me: the button, the wait, and the account of a built model."""

from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st

from regression.analysis.search.account import Account, FairError, account_of, fair_error
from regression.analysis.search.again import is_as_built, question_behind
from regression.analysis.search.builder import recipe_for, with_fallback
from regression.analysis.search.rounds import Progress
from regression.design.spec import ModelSpec, Search
from regression.messages import RegressionError
from regression.present.blocks import Alert, Block, Text
from regression.present.search import answer as parts
from regression.ui import blocks, editing, state, text, widgets
from regression.ui.cache import Analysis, Data, analyse
from regression.ui.compare import running
from regression.ui.inbox import Action
from regression.ui.search import limits


def build_button(label: str = "Build a model for me", **look: Any) -> None:
    about = "Chooses columns, curves and interactions. You can edit the result, or undo it."
    widgets.button(label, _start, key=f"build {label}", help=about, **look)


def build_if_asked(data: Data) -> None:
    """Any other change to the work calls the search off, as Stop does."""
    tab, spec = state.tab(), state.plan().spec
    if tab.building != tab.step.name or spec is None:
        tab.building = None
        return
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        waiting = st.container()
        widgets.button("Stop", _stop, key="stop building")
    with waiting, running.progress_bar("Trying columns, curves and interactions…") as progress:
        try:
            recipe = recipe_for(spec, data.table.data, limits.kept_in(data), limits.ruled_out(data))
            built = with_fallback(_account(data, spec, recipe, progress).spec, lambda own: analyse(data, own).fit).spec
            action: Action = partial(editing.take_advice, spec, built)
        except RegressionError as error:
            action = partial(state.tell, str(error), "error")
    with tab.inbox.lock:
        if tab.building == tab.step.name:  # Or it was called off at the last moment.
            tab.inbox.actions.append(action)
        tab.building = None
    st.rerun()


def show_fair_error(analysis: Analysis) -> None:
    """With any doubt about a column that the search chose."""
    spec = analysis.fit.spec
    with running.progress_bar("Searching again without some rows, to test the model fairly…") as progress:
        queried = parts.queries(_account_of_fit(analysis, progress), spec)
        for note in (block.note for block in queried if isinstance(block, Alert)):
            with st.container(horizontal=True, vertical_alignment="center", wrap=False):
                with st.container():
                    text.alert(note)
                widgets.button("Rule it out and build again", _build_without, note.columns, key=f"without {note.text}")
        blocks.draw([_fair_error(analysis, running.chosen_options(analysis), progress)], "fair error")


def show_account(analysis: Analysis) -> None:
    spec, account = analysis.fit.spec, _account_of_fit(analysis)
    steps, choices = st.columns([3, 2], gap="medium")
    with choices:
        if account.smaller and account.tells_of(spec) and is_as_built(spec):
            assert spec.search is not None
            is_smaller = spec.search.smaller
            text.prose(f"A smaller model is nearly as good. {parts.smaller_text(account)}")
            label, other = (
                ("Use every step", account.spec) if is_smaller else ("Use the smaller model", account.smaller)
            )
            widgets.button(label, editing.take_advice, spec, replace(other, firth=spec.firth))
        limits.controls(analysis.data)
        build_button("Build again")
    with steps:
        blocks.draw(parts.account_blocks(analysis.fit, account), "account")


def report_blocks(analysis: Analysis, options: running.Options) -> list[Block]:
    """Reads no session state, so a download can call it."""
    fit = analysis.fit
    if fit.spec.search is None:
        return []
    account = _account_of_fit(analysis)
    return [*parts.queries(account, fit.spec), _fair_error(analysis, options), *parts.account_blocks(fit, account)]


def _fair_error(analysis: Analysis, options: running.Options, progress: Progress = lambda share: None) -> Block:
    fit = analysis.fit
    try:
        fair: FairError = analysis.get(fair_error, fit, options.time, running.rows_in_good_time(fit), progress=progress)
    except RegressionError as error:
        return Text(f"This model came from a search, and could not be tested on other rows. {error}")
    return parts.fair_error_text(fit, fair)


def _account_of_fit(analysis: Analysis, progress: Progress = lambda share: None) -> Account:
    spec = analysis.fit.spec
    assert spec.search is not None
    return _account(analysis.data, spec, spec.search, progress)


def _account(data: Data, spec: ModelSpec, recipe: Search, progress: Progress) -> Account:
    return data.of_frame(account_of, *question_behind(spec, recipe), progress=progress)


def _start() -> None:
    state.tab().building = state.tab().step.name
    state.go_to("model")


def _stop() -> None:
    state.tab().building = None


def _build_without(columns: tuple[str, ...]) -> None:
    limits.rule_out(list(columns), [])
    _start()
