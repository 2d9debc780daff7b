"""The Model page's details, one tab at a time."""

from functools import partial

import streamlit as st

from regression.analysis.model.classification import Roc, calibration, roc
from regression.analysis.model.importance import importance
from regression.analysis.model.typical import typical_values
from regression.models.fit import Fit
from regression.present.model import plots, tables
from regression.present.model.answer import long_equation, sentences
from regression.present.model.effects import effects_table
from regression.present.model.findings import MOST_FINDINGS, NO_CAUSES, findings
from regression.present.model.fit_plot import surface_plot
from regression.present.names import heading
from regression.present.words import case_text
from regression.ui import blocks, bound, editing, state, text, widgets
from regression.ui.cache import Analysis
from regression.ui.search import building, suggestions

MOST_TOLD_IN_VIEW = 6  # Predictors. With more, the table of effects comes first.


def details(analysis: Analysis) -> None:
    fit = analysis.fit
    tabs = {
        **({"How it was built": building.show_account} if fit.spec.search and fit.spec.terms else {}),
        "Coefficients": _coefficients,
        "Effects": _effects,
        "What matters most": _importance,
        **({"Suggest terms": suggestions.show} if fit.spec.terms else {}),
        "Fit statistics": lambda _: widgets.table(tables.statistics_table(fit)),
        "Term tests": lambda _: widgets.table(analysis.get(tables.term_table, fit)),
        **({"Classification": _classification} if fit.family.has_cutoff else {}),
        "Residuals": _residuals,
        "Surface": _surface,
        "Rows": _rows,
    }
    widgets.tabs(tabs, "model", analysis)


def cutoff_slider(fit: Fit) -> float:
    """One value for every page."""
    label = text.literal(f"Predict “{fit.design.event}” when the chance is at least (cut-off)")
    cutoff = float(state.plan().settings.cutoff)
    with bound.group("cutoff"):
        scale = {"min_value": 0.0, "max_value": 1.0, "step": 0.01}
        bound.field(st.slider, label, key="cutoff", value=cutoff, on_edit=_set_cutoff, **scale)
    return cutoff


def _set_cutoff(cutoff: float) -> None:
    editing.set_settings(cutoff=cutoff)


def _coefficients(analysis: Analysis) -> None:
    with st.container():
        blocks.draw(long_equation(analysis.fit), "equation")
    table = analysis.get(tables.coefficient_table, analysis.fit)
    widgets.table(table)
    for levels in analysis.get(tables.shrunk_levels_tables, analysis.fit):
        if st.toggle("Show each shrunk level"):
            widgets.table(levels)
    if analysis.fit.spec.terms and st.toggle("Show them as a plot"):
        caption = "Each is in its predictor's own units, so a longer distance need not matter more."
        if len(table.values) > plots.MOST_BARS:
            caption = f"At most the first {plots.MOST_BARS} are drawn. {caption}"
        widgets.chart(plots.coefficient_plot(analysis.fit), "coefficients", caption)


def _effects(analysis: Analysis) -> None:
    typical = analysis.get(typical_values, analysis.fit)
    with st.spinner("Averaging over the rows…"):
        told = sentences(analysis.get(findings, typical, MOST_FINDINGS))
        if len(typical.case) <= MOST_TOLD_IN_VIEW:
            blocks.draw(told, "effects")
        widgets.table(analysis.get(effects_table, typical))
    if len(typical.case) > MOST_TOLD_IN_VIEW:
        with st.expander("The clearest, in sentences"):
            blocks.draw(told, "effects")
    text.caption(NO_CAUSES)


def _importance(analysis: Analysis) -> None:
    with st.spinner("Leaving out each predictor in turn…"):
        ranking = analysis.get(importance, analysis.fit)
    widgets.chart(plots.importance_plot(analysis.fit, ranking), "importance")
    widgets.table(tables.importance_table(analysis.fit, ranking))


def _classification(analysis: Analysis) -> None:
    fit = analysis.fit
    curve = analysis.get(_roc, fit)
    gains, counts = st.columns(2)
    with gains:
        figure, caption = plots.gains_plot(curve)
        text.prose(caption)
        widgets.chart(figure, "gains")
    with counts:
        cutoff = cutoff_slider(fit)
        widgets.table(tables.confusion_table(fit, curve.confusion(cutoff)))
    left, right = st.columns(2)
    with left:
        meaning = f"AUC {curve.auc:.3f}: how often an event gets a higher chance than a non-event. 0.5 is guessing."
        widgets.chart(plots.roc_plot(curve, cutoff), "roc", meaning)
    with right:
        groups = calibration(fit.fitted, fit.design.y, fit.spec.level)
        meaning = "Dots near the diagonal mean that the predicted chances can be taken at face value."
        widgets.chart(plots.calibration_plot(groups), "calibration", meaning)


def _roc(fit: Fit) -> Roc:
    return roc(fit.fitted, fit.design.y)


def _residuals(analysis: Analysis) -> None:
    figure, caption = analysis.get(plots.residual_plot, analysis.fit)
    widgets.chart(figure, "residuals", caption)


def _surface(analysis: Analysis) -> None:
    typical = analysis.get(typical_values, analysis.fit)
    names, called = list(typical.spreads), partial(heading, analysis.fit)
    if len(names) < 2:
        text.prose("With two numeric predictors, the fit is a surface that you can turn around here.")
        return
    with st.container(horizontal=True):
        first = st.selectbox("Across", names, format_func=called)
        second = st.selectbox("Deep", [name for name in names if name != first], format_func=called)
    held = {name: value for name, value in typical.case.items() if name not in (first, second)}
    where = f" Drawn where {case_text(typical.fit.design, held)}." if held else ""
    widgets.chart(analysis.get(surface_plot, typical, first, second), "surface", f"Drag to turn it.{where}")


def _rows(analysis: Analysis) -> None:
    widgets.table(tables.rows_table(analysis.fit, analysis.data.table.rows_read))
    text.prose([note.text for note in analysis.fit.notes if not note.warning])
