"""The Diagnostics page: the checklist, the chosen check's figure and remedies, and the tables behind them."""

import numpy as np
import streamlit as st

from regression.analysis.diagnostics.checks.check import NO_ROWS, Check, RowCheck, wild_positions
from regression.analysis.diagnostics.checks.leverage import Leverage
from regression.analysis.diagnostics.diagnosis import Checks, by_urgency, diagnose
from regression.analysis.diagnostics.sensitivity import Sensitivity, sensitivity
from regression.analysis.model.curves import row_numbers
from regression.models.fit import Fit
from regression.numerics.arrays import Array
from regression.present import names
from regression.present.diagnostics import answer as parts
from regression.present.diagnostics import plots, tables
from regression.present.diagnostics.findings import check_sentence, checklist_table, verdict_text
from regression.present.diagnostics.view import Along, Plot, view_of
from regression.ui import blocks, editing, text, widgets
from regression.ui.cache import Analysis
from regression.ui.diagnostics import remedies

_BADGES = {"ok": ("green", "check"), "caution": ("orange", "warning"), "problem": ("red", "error")}
_NOT_CHECKED = "gray", "help"
_FITTED = ""
_CHOSEN = "diagnostics worry"


def answer(analysis: Analysis) -> None:
    checks = analysis.get(diagnose, analysis.fit)
    with st.container():
        blocks.draw([parts.headline(checks)], "headline")
        first = remedies.first_remedy(analysis)
    # A choice holds for one model only: the next one opens on its own most urgent check.
    version = str(hash((analysis.fit.spec, analysis.data.preparation, analysis.data.source.digest)))
    chosen_for, worry = st.session_state.get(_CHOSEN, (None, None))
    if chosen_for != version:
        worry = first.worry if first else next(iter([*by_urgency(checks), *checks]))
    left, right = st.columns(2, gap="medium")
    with left, st.container(gap="xsmall"):
        for name in checks:
            _checklist_line(analysis, checks, name, name == worry, version)
        text.caption("Click a check to see its plot.")
        blocks.draw(parts.scope(analysis.fit, checks), "scope")
    with right:
        _listed_rows(analysis.fit, checks[worry], _figure(analysis, checks, worry, version))
        remedies.other_remedies(analysis, worry, first)


def details(analysis: Analysis) -> None:
    fit, checks = analysis.fit, analysis.get(diagnose, analysis.fit)
    views = {
        "Does my conclusion hold?": lambda: _sensitivity(analysis),
        "Influential rows": lambda: widgets.table(analysis.get(tables.influential_table, fit)),
        "Overlap (VIF)": lambda: widgets.table(analysis.get(tables.vif_table, fit)),
        "Test statistics": lambda: widgets.table(tables.tests_table(fit, checks)),
        "Checklist as a table": lambda: widgets.table(checklist_table(fit, checks)),
    }
    widgets.tabs(views, "diagnostics")


def _checklist_line(analysis: Analysis, checks: Checks, worry: str, is_open: bool, version: str) -> None:
    check = checks[worry]
    colour, icon = _NOT_CHECKED if check.not_checked else _BADGES[check.verdict]
    heading = view_of(worry).heading
    title = f"**{heading}** :material/arrow_forward:" if is_open else heading
    with st.container(gap=None):
        st.button(
            f":{colour}-badge[:material/{icon}: {verdict_text(check)}] {title}",
            key=f"check {worry}",
            type="tertiary",
            on_click=lambda: st.session_state.update({_CHOSEN: (version, worry)}),
        )
        text.caption(check_sentence(analysis.fit, worry, check))


def _chosen_plot(fit: Fit, check: Check, worry: str, version: str) -> tuple[str | None, str | None]:
    """The switch that is on, and the column to plot along. With neither, it is the check's main figure."""
    view = view_of(worry)
    switched_on = [label for label in view.other_plots if st.toggle(label)]
    if switched_on:
        return switched_on[0], None
    if isinstance(view.plot, Along):
        return None, _chosen_column(fit, view.plot.usual_column(fit, check) or _FITTED, f"along {worry} {version}")
    return None, None


def _chosen_column(fit: Fit, usual: str, key: str) -> str:
    choices = list(dict.fromkeys([_FITTED, *fit.spec.inputs, usual]))
    return st.selectbox(
        "Along",
        choices,
        choices.index(usual),
        lambda name: f"Along {names.label(fit, name) if name else 'the fitted values'}",
        key,
        label_visibility="collapsed",
    )


def _figure(analysis: Analysis, checks: Checks, worry: str, version: str) -> Array:
    """Draw it, and return the positions of the rows selected in it."""
    switch, column = _chosen_plot(analysis.fit, checks[worry], worry, version)
    figure, caption = analysis.get(_plot, analysis, worry, switch, column)
    if all(trace.customdata is None for trace in figure.data):
        widgets.chart(figure, "check", caption)
        return NO_ROWS
    key, caption = (
        f"check {worry} {switch or column} {version}",
        f"{caption} To list rows, click a dot or use Box Select.",
    )
    points = widgets.chart(figure, key, caption, on_select="rerun").selection.points
    # A smoother's marks can be selected too, and stand for no row.
    return np.unique([point["customdata"] for point in points if "customdata" in point]).astype(int)


def _listed_rows(fit: Fit, check: Check, selected: Array) -> None:
    if len(selected):
        rows = row_numbers(fit, selected).tolist()
        label = f"Exclude the {len(rows):,} selected rows" if len(rows) > 1 else "Exclude the selected row"
        widgets.button(label, lambda: editing.add_to_preparation(excluded_rows=rows))
        widgets.table(tables.rows_table(fit, selected, "Selected rows"))
    elif isinstance(check, RowCheck) and len(check.positions):
        column = check.column if isinstance(check, Leverage) else None
        widgets.table(tables.rows_table(fit, check.positions, "Flagged rows", column))


def _plot(analysis: Analysis, worry: str, switch: str | None, column: str | None) -> Plot:
    fit, checks, view = analysis.fit, analysis.get(diagnose, analysis.fit), view_of(worry)
    if switch is not None:
        return view.other_plots[switch](fit)
    if isinstance(view.plot, Along):
        return view.plot.draw(fit, checks[worry], wild_positions(checks), column or None)
    return plots.check_figure(fit, checks, worry)


def _sensitivity(analysis: Analysis) -> None:
    with st.spinner("Refitting…"):
        found = analysis.get(_refits, analysis)
    text.prose(tables.sensitivity_sentence(found))
    widgets.table(tables.sensitivity_table(analysis.fit, found))


def _refits(analysis: Analysis) -> Sensitivity:
    return sensitivity(analysis.fit, analysis.get(diagnose, analysis.fit))
