"""The six lessons. Each is a fragment, so that a slider redraws its lesson and nothing else."""

from collections.abc import Callable
from functools import partial

import numpy as np
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from regression.analysis.learn.lessons import Pair, ladder, race
from regression.analysis.learn.simulated import IRRELEVANT, duel, repeated_samples, usual_scatter
from regression.messages import RegressionError
from regression.present.learn import plots, words
from regression.ui import text, widgets
from regression.ui.learn.columns import kept

SAMPLE_SIZES = (5, 10, 20, 30, 50, 100, 200, 400, 1000)


def lessons(pair: Pair | RegressionError) -> None:
    on_columns = {
        "1. Fit a line": _fit_a_line,
        "2. The formula": _formula,
        "3. Walk downhill": _downhill,
        "4. How good is it?": _variation,
        "5. How sure is it?": _sampling,
    }
    views = {label: partial(_on_pair, lesson, pair) for label, lesson in on_columns.items()}
    widgets.lasting_tabs({**views, "6. When KNN wins": _rivalry}, "lesson")


def _on_pair(lesson: Callable[[Pair], None], pair: Pair | RegressionError) -> None:
    if isinstance(pair, RegressionError):
        text.alert(pair)
    else:
        lesson(pair)


@st.fragment
def _fit_a_line(pair: Pair) -> None:
    story, controls, picture = _layout()
    with controls:
        label = f"Intercept: the line's height {words.place(pair, pair.pivot)}"
        height = _slider(label, ladder(pair.y.mean, 3 * pair.y.sd, 100), pair.y.mean)
        slope = _slider("Slope: the rise in y for each 1 of x", ladder(0, 1.5 * pair.y.sd / pair.x.sd, 100), 0)
        introduction, verdict = words.your_line(pair, height, slope)
        text.prose(words.line_equation(pair, height - slope * pair.pivot, slope), verdict, style="equation")
        show_best = st.toggle("Show the least-squares line", **kept("best line"))
        if show_best:
            text.prose(words.line_equation(pair, pair.intercept, pair.slope))
    with story:
        text.prose(introduction)
    with picture:
        widgets.chart(plots.squares_plot(pair, height, slope, show_best), "squares")
        caption = f"Squares are drawn for {len(pair.marked)} rows, and summed over all."
        widgets.chart(plots.sums_plot(pair, height, slope), "sums", f"{caption} {words.rows_caption(pair)}")


def _formula(pair: Pair) -> None:
    steps, picture = st.columns([6, 5], gap="medium")
    with steps, st.container(gap="xxsmall"):
        for sentence, formula in words.derivation(pair):
            text.prose(sentence)
            st.latex(formula)
    with picture:
        widgets.chart(plots.covariance_plot(pair), "covariance", words.rows_caption(pair))


@st.fragment
def _downhill(pair: Pair) -> None:
    story, controls, picture = _layout()
    step = controls.slider("Step size (learning rate)", 0.01, 0.75, 0.45, 0.01, **kept("step"))
    paths = race(pair, step)
    with story:
        *paragraphs, verdict = words.downhill(pair, paths, step)
        text.prose(*paragraphs)
    with controls:
        text.prose(verdict, style="equation")
    with picture:
        caption = "Steps are taken with the columns scaled to one size, so the step size has no units."
        widgets.chart(plots.valley_plot(pair, paths), "valley", caption)


@st.fragment
def _variation(pair: Pair) -> None:
    story, controls, picture = _layout()
    with story:
        text.prose(*words.variation(pair))
    marked = pair.marked
    fitted = pair.fitted(pair.x.dots[marked])
    clearest = np.argmax((fitted - pair.y.mean) / pair.y.sd * (pair.y.dots[marked] - fitted))
    dot = controls.select_slider(
        "Follow one row, from left to right",
        marked.tolist(),
        int(marked[clearest]),
        lambda at: f"Row {pair.rows[at]}",
        **kept("row", marked.tolist(), int(clearest)),
    )
    with picture:
        widgets.chart(plots.split_plot(pair, dot), "split")
        widgets.chart(plots.shares_plot(pair), "shares", words.rows_caption(pair))


@st.fragment
def _sampling(pair: Pair) -> None:
    # Every sentence follows the sliders, which would jump about if they stood below.
    controls, story, picture = _layout()
    scatter = usual_scatter(pair)
    with controls:
        first, second = st.columns(2)
        n = first.select_slider("Rows in a sample (n)", SAMPLE_SIZES, 30, **kept("n"))
        with second:
            slope = _slider("True slope", ladder(0, 1.2 * pair.y.sd / pair.x.sd, 12), pair.slope)
        first, second = st.columns(2, vertical_alignment="center")
        with first:
            sigma = _slider("Scatter (σ)", [rung for rung in ladder(0, 3 * scatter, 15) if rung > 0], scatter)
        if second.button("Draw new samples", width="stretch"):
            st.session_state["draws"] = st.session_state.get("draws", 0) + 1
    samples = repeated_samples(pair, n, slope, sigma, st.session_state.get("draws", 0))
    with story:
        text.prose(*words.sampling(samples))
    with picture:
        widgets.chart(plots.samples_plot(pair, samples), "samples")
        caption = "Made-up samples, with the averages of the two columns and the spread of x."
        widgets.chart(plots.intervals_plot(pair, samples), "intervals", caption)


@st.fragment
def _rivalry() -> None:
    story, controls, picture = _layout()
    with controls:
        curvature = st.slider("Curvature of the truth", 0.0, 1.0, 0.6, 0.05, **kept("curvature"))
        k = st.slider("Neighbours (K)", 1, 50, 7, **kept("k"))
        result = duel(curvature, k, st.select_slider("Irrelevant predictors", IRRELEVANT, **kept("irrelevant")))
        *paragraphs, verdict = words.rivalry(result)
        text.prose(verdict, style="equation")
    with story:
        text.prose(*paragraphs)
    with picture:
        widgets.chart(plots.duel_plot(result), "duel")
        widgets.chart(plots.misses_plot(result), "misses", words.duel_caption(result))


def _layout() -> tuple[DeltaGenerator, DeltaGenerator, DeltaGenerator]:
    """Two places on the left, one above the other, and one for the picture."""
    left, picture = st.columns([3, 4], gap="medium")
    return left.container(), left.container(), picture.container(gap="xxsmall")


def _slider(label: str, rungs: list[float], start: float) -> float:
    """Over values of any size, which a plain slider would round or refuse. Other rungs make a new slider."""
    nearest, spacing = min(rungs, key=lambda rung: abs(rung - start)), rungs[1] - rungs[0]
    return st.select_slider(label, rungs, nearest, partial(words.rung, spacing=spacing), **kept(label, rungs, nearest))
