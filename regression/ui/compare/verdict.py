"""The Compare page: the verdict first, then the pictures and the user's own models in tabs."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from regression.analysis.compare.contest import Contest
from regression.analysis.model.curves import MOST_POINTS
from regression.analysis.model.typical import typical_values
from regression.messages import RegressionError
from regression.present.compare import findings, plots
from regression.ui import text, widgets
from regression.ui.cache import Analysis
from regression.ui.compare import pins, running, suggestions
from regression.ui.compare.running import TimeChoice
from regression.ui.model.answer import choose_along


def show(analysis: Analysis) -> None:
    answer, options = st.container(), st.container(horizontal=True, vertical_alignment="center", gap="medium")
    with options:
        time = _options(analysis).time
    views: dict[str, Callable[[], None]] = {}
    with answer:
        try:
            result = running.contest_with_progress(analysis)
        except RegressionError as error:
            text.alert(error)
        else:
            _answer(analysis, result)
            views = {
                "KNN curve": lambda: _curve(analysis, result),
                "Predicted against actual": lambda: _predicted(result),
                "Each K": lambda: widgets.table(findings.curve_table(result)),
            }
    views["My models"] = lambda: pins.show(analysis, time)
    views["Suggest terms"] = lambda: suggestions.show(analysis, time)
    widgets.tabs(views, "compare")


def _options(analysis: Analysis) -> running.Options:
    chosen = running.chosen_options(analysis)

    def option(widget: Callable[..., object], field: str, *arguments: object, **more: object) -> None:
        def on_edit(value: Any) -> None:
            running.choose(analysis, chosen._replace(**{field: value}))

        widgets.bound(widget, *arguments, key=f"compare {field}", value=getattr(chosen, field), on_edit=on_edit, **more)

    def describe(time: TimeChoice) -> str:
        return f"Test on later rows, by {time}" if time else "Test on random folds"

    if times := running.time_columns(analysis):
        look = {"format_func": describe, "label_visibility": "collapsed", "width": 330}
        option(st.selectbox, "time", "Test on", [False, *times], **look)
    meaning = "Off, a predictor in large units decides alone which rows are near."
    option(st.toggle, "standardize", "Put numbers on one scale for KNN (standardise)", help=meaning)
    return chosen


def _answer(analysis: Analysis, result: Contest) -> None:
    words, picture = st.columns(2, gap="medium")
    with words:
        text.prose(findings.headline(result), style="equation")
        text.prose(findings.evidence(result))
        if not result.split.time and (usual := running.usual_time(analysis)):
            text.alert(f"Random folds let KNN copy from rows close in {usual}. That says little about the future.")
        widgets.table(findings.scores_table(result))
    with picture:
        figure, caption = plots.error_plot(result)
        meaning = "KNN (K nearest neighbours) predicts the average of the K most similar rows."
        widgets.chart(figure, "error by k", f"{meaning} {caption}")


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
    sample = "" if result.is_yes_no or len(result.actual) <= MOST_POINTS else " A sample of the rows is drawn."
    dot = "a group of held-out rows with similar chances" if result.is_yes_no else "a held-out row"
    text.caption(f"Each dot is {dot}. The nearer the diagonal, the better.{sample}")
