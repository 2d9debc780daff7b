"""The Model page before there is a model: what matters here, and the builder."""

from dataclasses import replace
from typing import NamedTuple

import pandas as pd
import streamlit as st

from regression.analysis.search.again import question_behind
from regression.analysis.search.eligible import left_out_notes
from regression.analysis.search.glimpses import Glimpse, glimpses
from regression.analysis.search.screen import screening
from regression.design import edit, edits
from regression.design.spec import Factor, ModelSpec, Search
from regression.messages import counted
from regression.present import names
from regression.present.search import answer as parts
from regression.present.search.ranking import MEANING, ranking_line
from regression.present.words import outcome_name
from regression.ui import editing, text, widgets
from regression.ui.cache import Analysis, current_data
from regression.ui.search import building, limits

IN_VIEW, MOST_SHOWN = 8, 60


class Ranking(NamedTuple):
    table: pd.DataFrame
    forms: dict[str, Factor]
    glimpses: dict[str, Glimpse]


def what_matters(analysis: Analysis) -> None:
    spec, data = analysis.fit.spec, analysis.data
    response = names.label(analysis.fit, spec.response.column)
    ranked, choices = st.columns([5, 2], gap="large")
    with choices:
        building.build_button(type="primary", width="stretch")
        if spec.search:
            text.alert(parts.NOTHING_FOUND.format(response=response), "info")
        limits.controls(data)
    with ranked:
        text.prose(f"What matters here for {response}?", style="equation")
        with st.spinner("Trying each column on held-out rows…"):
            ranking = data.of_frame(_ranking, question_behind(spec, Search(()))[0], limits.ruled_out(data))
        _list(ranking)
        text.caption(MEANING.format(outcome=outcome_name(analysis.fit.design)))
    if ranking.forms:
        with choices:
            label = (
                f"Use all {counted(len(ranking.forms), 'column')}" if len(ranking.forms) > 1 else "Use the one column"
            )
            about = "Each in its plainest form. No row is dropped for a blank."
            widgets.button(
                label, _use_all, spec.response.column, ranking.forms, key="use all", help=about, width="stretch"
            )


def _ranking(frame: pd.DataFrame, spec: ModelSpec, ruled_out: tuple[str, ...]) -> Ranking:
    found = screening(frame, spec, ruled_out)
    return Ranking(found.table, found.forms, glimpses(found, tuple(found.table.index[:MOST_SHOWN])))


def _list(ranking: Ranking) -> None:
    scored, refused = (ranking.table[ranking.table.score.isna() == is_refused] for is_refused in (False, True))
    _lines(ranking, scored[:IN_VIEW])
    if len(scored) > IN_VIEW:
        folder = st.expander(f"The next {len(scored[IN_VIEW:MOST_SHOWN])}", key="more columns", on_change="rerun")
        if folder.open:
            with folder:
                _lines(ranking, scored[IN_VIEW:MOST_SHOWN])
    text.caption(" ".join(note.text for note in left_out_notes(dict(zip(refused.index, refused.note, strict=True)))))


def _lines(ranking: Ranking, table: pd.DataFrame) -> None:
    with st.container(gap="xxsmall"):
        for name, score, blanks, note in table.itertuples():
            with st.container(horizontal=True, vertical_alignment="center", wrap=False):
                st.html(ranking_line(name, score, blanks, note, ranking.glimpses.get(name)))
                widgets.button("Add", _add, ranking.forms.get(name, Factor(name)), key=f"add {name}")


def _add(form: Factor) -> None:
    """In the form that earned its score."""
    frame = current_data().table.data

    def change(spec: ModelSpec) -> ModelSpec:
        is_taken = form.column in (spec.response.column, *spec.predictors)
        return spec if is_taken else edit.add_term(spec, (form,), frame).spec

    editing.change_model(change)


def _use_all(response: str, forms: dict[str, Factor]) -> None:
    """Lines, and dummies unless the levels needed shrinking."""
    frame = current_data().table.data

    def change(spec: ModelSpec) -> ModelSpec:
        if spec.response.column != response:
            return spec
        new = [name for name in frame.columns if name in forms and name not in spec.predictors]
        spec = edits.with_predictors(spec, [name for name in new if not forms[name].shrunk], frame)
        spec = edits.with_terms(spec, [*spec.terms, *((forms[name],) for name in new if forms[name].shrunk)])
        return replace(spec, blanks="fill") if frame[new].isna().any(axis=None) else spec

    editing.change_model(change)
