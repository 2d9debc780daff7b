"""The Compare page: the verdict first, then the pictures and the user's own models in tabs."""

from collections.abc import Callable

import streamlit as st

from regression.analysis.compare.contest import Contest
from regression.analysis.model.curves import MOST_POINTS
from regression.analysis.model.typical import typical_values
from regression.analysis.search.again import is_as_built
from regression.messages import RegressionError
from regression.present.compare import answer as parts
from regression.present.compare import findings, plots
from regression.ui import blocks, bound, editing, text, widgets
from regression.ui.cache import Analysis
from regression.ui.compare import pins, running
from regression.ui.model.main_plot import choose_along
from regression.ui.search.building import build_button


def show(analysis: Analysis) -> None:
    answer, options = st.container(), st.container(horizontal=True, vertical_alignment="center", gap="medium")
    with options, bound.group("contest"):
        time = _options(analysis).time
    views: dict[str, Callable[[], None]] = {}
    with answer:
        try:
            result = running.contest_with_progress(analysis)
        except RegressionError as error:
            blocks.draw([parts.no_contest(error)], "verdict")
        else:
            _answer(analysis, result)
            views = {
                "KNN curve": lambda: _curve(analysis, result),
                "Predicted against actual": lambda: _predicted(result),
                "Each K": lambda: widgets.table(findings.curve_table(result)),
            }
    views["My models"] = lambda: pins.show(analysis, time)
    widgets.tabs(views, "compare")


def _options(analysis: Analysis) -> running.Options:
    chosen, times = running.chosen_options(analysis), running.times_of(analysis).offered
    if times:
        bound.one_of(
            "Test on",
            {False: "Test on random folds", **{time: f"Test on later rows, by {time}" for time in times}},
            key="compare time",
            value=chosen.time,
            on_edit=lambda time: editing.set_settings(test_on=time),
            label_visibility="collapsed",
            width=330,
        )
    bound.field(
        st.toggle,
        "Put numbers on one scale for KNN (standardise)",
        key="compare standardize",
        value=chosen.standardize,
        on_edit=lambda is_on: editing.set_settings(standardize=is_on),
        help="Off, a predictor in large units decides alone which rows are near.",
    )
    return chosen


def _answer(analysis: Analysis, result: Contest) -> None:
    words, picture = st.columns(2, gap="medium")
    with words:
        blocks.draw(parts.verdict(result, running.times_of(analysis).usual), "verdict")
        if result.verdict == "knn" and not is_as_built(analysis.fit.spec):
            text.prose("KNN has found a shape that your model lacks. The builder can look for it.")
            build_button(type="primary")
    with picture:
        blocks.draw([parts.error_picture(result)], "error by k")


def _curve(analysis: Analysis, result: Contest) -> None:
    typical = analysis.get(typical_values, analysis.fit)
    if not typical.case:
        text.prose("No predictor varies, so there is no curve to draw.")
        return
    along = choose_along(analysis, typical, "knn along")
    figure, caption = analysis.get(plots.knn_curve_plot, result, typical, along)
    widgets.chart(figure, "knn curve", caption)


def _predicted(result: Contest) -> None:
    for method, column in zip(plots.COLOURS, st.columns(2), strict=True):
        with column:
            widgets.chart(plots.predicted_plot(result, method), f"predicted {method}")
    if result.fit.family.predicts_chances:
        dot, sample = "a group of held-out rows with similar chances", ""
    else:
        dot, sample = "a held-out row", " A sample of the rows is drawn." if len(result.actual) > MOST_POINTS else ""
    text.caption(f"Each dot is {dot}. The nearer the diagonal, the better.{sample}")
