"""The Diagnostics page: the checklist, the chosen check's figure and remedies, and the tables behind them."""

import numpy as np
import streamlit as st

from regression.analysis.diagnostics.checks.check import Check
from regression.analysis.diagnostics.checks.unusual import NO_ROWS, Leverage, RowCheck
from regression.analysis.diagnostics.diagnosis import Checks, by_urgency, diagnose
from regression.analysis.diagnostics.sensitivity import Sensitivity, sensitivity
from regression.analysis.model.curves import row_numbers
from regression.models.fit import Fit
from regression.numerics.arrays import Array
from regression.present.diagnostics import answer as parts
from regression.present.diagnostics import plots, tables
from regression.present.diagnostics.findings import TITLES, VERDICTS, check_sentence, checklist_table
from regression.ui import blocks, editing, text, widgets
from regression.ui.cache import Analysis
from regression.ui.diagnostics import remedies

_BADGES = {"ok": ("green", "check"), "caution": ("orange", "warning"), "problem": ("red", "error")}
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
        worry = first or next(iter([*by_urgency(checks), *checks]))
    left, right = st.columns(2, gap="medium")
    with left, st.container(gap="xsmall"):
        for name in checks:
            _checklist_line(analysis, checks, name, name == worry, version)
        text.caption("Click a check to see its plot.")
        blocks.draw(parts.scope(analysis.fit, checks), "scope")
    with right:
        _listed_rows(analysis.fit, checks[worry], _figure(analysis, checks, worry, version))
        remedies.other_remedies(analysis, worry, skip_best=worry == first)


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
    colour, icon = _BADGES[check.verdict]
    title = f"**{TITLES[worry]}** :material/arrow_forward:" if is_open else TITLES[worry]
    with st.container(gap=None):
        st.button(
            f":{colour}-badge[:material/{icon}: {VERDICTS[check.verdict]}] {title}",
            key=f"check {worry}",
            type="tertiary",
            on_click=lambda: st.session_state.update({_CHOSEN: (version, worry)}),
        )
        text.caption(check_sentence(analysis.fit, check))


def _view(fit: Fit, checks: Checks, worry: str, version: str) -> str | None:
    """Which of a check's figures to draw. None is its main one."""
    if worry == "normality":
        return "histogram" if st.toggle("Show a histogram") else None
    if worry not in ("linearity", "variance"):
        return None
    usual = plots.usual_column(fit, checks, worry) or _FITTED
    choices = list(dict.fromkeys([_FITTED, *fit.spec.predictors, usual]))
    return st.selectbox(
        "Along",
        choices,
        choices.index(usual),
        lambda name: f"Along {name or 'the fitted values'}",
        f"along {worry} {version}",
        label_visibility="collapsed",
    )


def _figure(analysis: Analysis, checks: Checks, worry: str, version: str) -> Array:
    """Draw it, and return the positions of the rows selected in it."""
    view = _view(analysis.fit, checks, worry, version)
    figure, caption = analysis.get(_plot, analysis, worry, view)
    if all(trace.customdata is None for trace in figure.data):
        widgets.chart(figure, "check", caption)
        return NO_ROWS
    key, caption = f"check {worry} {view} {version}", f"{caption} To list rows, click a dot or use Box Select."
    points = widgets.chart(figure, key, caption, on_select="rerun").selection.points
    # A smoother's marks can be selected too, and stand for no row.
    return np.unique([point["customdata"] for point in points if "customdata" in point]).astype(int)


def _listed_rows(fit: Fit, check: Check, selected: Array) -> None:
    if len(selected):
        rows = row_numbers(fit, selected).tolist()
        label = f"Exclude the {len(rows):,} selected rows" if rows[1:] else "Exclude the selected row"
        widgets.button(label, lambda: editing.add_to_preparation(excluded_rows=rows))
        widgets.table(tables.rows_table(fit, selected, "Selected rows"))
    elif isinstance(check, RowCheck) and len(check.positions):
        column = check.column if isinstance(check, Leverage) else None
        widgets.table(tables.rows_table(fit, check.positions, "Flagged rows", column))


def _plot(analysis: Analysis, worry: str, view: str | None) -> plots.Plot:
    fit, checks = analysis.fit, analysis.get(diagnose, analysis.fit)
    if view is None:
        return plots.check_figure(fit, checks, worry)
    return plots.histogram(fit) if worry == "normality" else plots.plot_along(fit, checks, worry, view or None)


def _sensitivity(analysis: Analysis) -> None:
    with st.spinner("Refitting…"):
        found = analysis.get(_refits, analysis)
    text.prose(tables.sensitivity_sentence(found))
    widgets.table(tables.sensitivity_table(analysis.fit, found))


def _refits(analysis: Analysis) -> Sensitivity:
    return sensitivity(analysis.fit, analysis.get(diagnose, analysis.fit))
