"""The contest for an Analysis, run once, with the visitor's choice of folds and the app's of how many rows to use."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

import numpy as np
import streamlit as st

from regression.analysis.compare.contest import Contest, compare_knn
from regression.analysis.compare.related import dependence_of
from regression.analysis.search.leakage import TimeChoice, time_columns, usual_time
from regression.models.fit import Fit
from regression.numerics.neighbours.search import MOST_INDICATORS, width_of
from regression.ui import state
from regression.ui.cache import Analysis

Progress = Callable[[float], object]

# A search slows with each predictor and level. These keep the contest to a few seconds.
NARROW_WIDTH, NARROW_COEFFICIENTS, NARROW_ROWS = 4, 50, 100_000
MIDDLING_PREDICTORS, MIDDLING_ROWS = 30, 25_000
WIDE_ROWS = 10_000


class Options(NamedTuple):
    time: TimeChoice
    standardize: bool


class Times(NamedTuple):
    usual: TimeChoice
    offered: list[str]


def times_of(analysis: Analysis) -> Times:
    about = (analysis.fit.spec, analysis.data.table.data, analysis.data.preparation)
    offered, drift = time_columns(*about), dependence_of(analysis.fit).time
    if drift and drift not in offered:
        offered.append(drift)
    return Times(usual_time(*about) or drift or False, offered)


def chosen_options(analysis: Analysis) -> Options:
    """As set on the Compare page, so that every page and the report tell of the same contest."""
    settings, times = state.plan().settings, times_of(analysis)
    time = settings.test_on
    return Options(time if time is False or (time and time in times.offered) else times.usual, settings.standardize)


def contest(analysis: Analysis, options: Options, progress: Progress = lambda share: None) -> Contest:
    """Reads no session state, so a download can call it."""
    return analysis.get(_run, analysis.fit, options, progress=progress)


def contest_with_progress(analysis: Analysis) -> Contest:
    with progress_bar("Testing KNN and the regression on held-out rows…") as progress:
        return contest(analysis, chosen_options(analysis), progress)


def rows_in_good_time(fit: Fit) -> int:
    design = fit.design
    levels = np.array([len(own.names) for own in design.levels.values()])
    if width_of(len(design.numbers), levels) <= NARROW_WIDTH and design.matrix.p <= NARROW_COEFFICIENTS:
        return NARROW_ROWS
    is_middling = len(design.spec.predictors) <= MIDDLING_PREDICTORS and np.sum(levels > MOST_INDICATORS) <= 1
    return MIDDLING_ROWS if is_middling else WIDE_ROWS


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
