"""The Model page's main plot and its controls."""

import streamlit as st
from plotly.graph_objects import Figure

from regression.analysis.model.curves import Curves, curves
from regression.analysis.model.grouping import default_along, default_grouping
from regression.analysis.model.typical import Typical
from regression.present import names
from regression.present.model.fit_plot import fit_caption, fit_plot, held_text, response_plot
from regression.ui import state, text, widgets
from regression.ui.cache import Analysis

ONE_LINE = ""
HEIGHT, HEIGHT_UNDER_MENUS = 380, 335
MOST_HELD_NAMED = 2


def main_plot(analysis: Analysis, typical: Typical) -> None:
    if not typical.case:
        widgets.chart(response_plot(typical), "fit")
        return
    with st.container(gap="xxsmall", key="main-plot"):
        with st.container(horizontal=True, gap="xsmall") if len(typical.case) > 1 else st.empty():
            along = choose_along(analysis, typical, "along")
            by = _choose_groups(analysis, typical, along)
        picture = st.container(gap="xxsmall")
        with st.container(horizontal=True):
            raw, ranges = _switches(analysis.get(curves, typical, along, by), typical)
        with picture:
            figure, caption = analysis.get(_picture, analysis, typical, along, by, raw, ranges)
            widgets.chart(figure, "fit", caption)


def choose_along(analysis: Analysis, typical: Typical, key: str) -> str:
    """Which predictor is on the horizontal axis: at first the one that the user cares about, if there is one."""
    focus, choices = state.plan().settings.focus, list(typical.case)
    if len(choices) == 1:
        return choices[0]
    usual = focus if focus in choices else analysis.get(default_along, typical)
    return st.selectbox(
        "Along",
        choices,
        choices.index(usual),
        lambda name: f"Along {names.label(typical.fit, name)}",
        f"{key} {usual}",
        label_visibility="collapsed",
    )


def _choose_groups(analysis: Analysis, typical: Typical, along: str) -> str | None:
    choices = [ONE_LINE, *(name for name in typical.case if name != along)]
    if len(choices) == 1:
        return None
    usual = analysis.get(default_grouping, typical, along) or ONE_LINE
    chosen = st.selectbox(
        "A line for each",
        choices,
        choices.index(usual),
        lambda name: f"Split by {names.label(typical.fit, name)}" if name else "Not split",
        f"by {usual}",
        label_visibility="collapsed",
    )
    return chosen or None


def _switches(usual: Curves, typical: Typical) -> tuple[bool, bool]:
    """Whether to draw the raw dots, and the range of single cases. Each is offered only where there is one."""
    raw = ranges = False
    if usual.is_adjusted:
        held = text.literal(held_text(typical, usual))
        raw = st.checkbox("Raw dots", key="raw dots", help=f"Draw the rows as they are in the file. {held}")
    if usual.has_case_ranges:
        is_one = len(usual.groups) == 1
        ranges = st.checkbox("Range of single cases (prediction band)", is_one, key=f"case ranges {is_one}")
    return raw, ranges


def _picture(
    analysis: Analysis, typical: Typical, along: str, by: str | None, raw: bool, ranges: bool
) -> tuple[Figure, str]:
    drawn = curves(typical, along, by, raw=True) if raw else analysis.get(curves, typical, along, by)
    height = HEIGHT if len(typical.case) == 1 else HEIGHT_UNDER_MENUS
    return fit_plot(typical, drawn, height, ranges), fit_caption(typical, drawn, ranges, MOST_HELD_NAMED)
