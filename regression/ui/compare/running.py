"""The contest for an Analysis, run once, with the app's choice of folds and of how many rows to use."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Literal, NamedTuple

import numpy as np
import streamlit as st

from regression.analysis.compare.contest import Contest, compare_knn
from regression.analysis.compare.folds import default_time
from regression.design.columns import kind_of
from regression.models.fit import Fit
from regression.numerics.neighbours.search import MOST_INDICATORS, width_of
from regression.ui.cache import Analysis

TimeChoice = str | Literal[False]
Progress = Callable[[float], object]


class Options(NamedTuple):
    time: TimeChoice
    standardize: bool


def chosen_options(analysis: Analysis) -> Options:
    """As set on the Compare page, so that every page and the report tell of the same contest."""
    usual, choices = usual_time(analysis), [False, *time_columns(analysis)]
    time = st.session_state.get(_time_key(analysis), usual)
    return Options(time if time in choices else usual, st.session_state.get("contest standardize", True))


def choose(analysis: Analysis, options: Options) -> None:
    st.session_state.update({_time_key(analysis): options.time, "contest standardize": options.standardize})


def contest(analysis: Analysis, options: Options, progress: Progress = lambda share: None) -> Contest:
    """Reads no session state, so a download can call it."""
    return analysis.get(_run, analysis.fit, options, progress=progress)


def contest_with_progress(analysis: Analysis) -> Contest:
    with progress_bar("Testing KNN and the regression on held-out rows…") as progress:
        return contest(analysis, chosen_options(analysis), progress)


def _time_key(analysis: Analysis) -> str:
    """A choice of random folds is forgotten when a date enters the model."""
    return f"contest time {analysis.data.source.digest} {usual_time(analysis)}"


def usual_time(analysis: Analysis) -> TimeChoice:
    """The model's own time, or else the date behind a predictor such as a month or a previous value."""
    design, dates = analysis.fit.design, time_columns(analysis)
    behind = sources_of(analysis, set(design.spec.predictors))
    return default_time(design) or next((name for name in dates if name in behind), False)


def time_columns(analysis: Analysis) -> list[str]:
    data, spec = analysis.data.table.data, analysis.fit.spec
    dates = [name for name in data if kind_of(data[name]) == "date" and name != spec.response.column]
    orders = [step.order_by for step in analysis.data.preparation.derived if step.order_by]
    named = [spec.time, *dates, *(name for name in orders if kind_of(data[name]) != "text")]
    return [name for name in dict.fromkeys(named) if name is not None]


def sources_of(analysis: Analysis, columns: set[str]) -> set[str]:
    """These columns, and all that they were derived from."""
    for step in reversed(analysis.data.preparation.derived):
        columns = columns | set(step.sources) if str(step) in columns else columns
    return columns


def rows_in_good_time(fit: Fit) -> int:
    """How many rows keep the contest to a few seconds. A search slows with each predictor and level."""
    design = fit.design
    levels = np.array([len(own.names) for own in design.levels.values()])
    if width_of(len(design.numbers), levels) <= 4 and design.matrix.p <= 50:
        return 100_000
    return 25_000 if len(design.spec.predictors) <= 30 and np.sum(levels > MOST_INDICATORS) <= 1 else 10_000


@contextmanager
def progress_bar(label: str) -> Iterator[Progress]:
    """Appears only once there is progress to report, so a remembered result shows none."""
    slot = st.empty()
    try:
        yield lambda share: slot.progress(share, label)
    finally:
        slot.empty()


def _run(fit: Fit, options: Options, progress: Progress) -> Contest:
    progress(0.0)
    return compare_knn(fit, **options._asdict(), max_rows=rows_in_good_time(fit), progress=progress)
