"""The user's own models: pin one, change it, and see them side by side."""

from dataclasses import dataclass

import streamlit as st

from regression.analysis.compare.comparison import Comparison, compare
from regression.design.spec import ModelSpec
from regression.messages import RegressionError
from regression.models.fit import Fit
from regression.models.fitting import fit_model
from regression.present.compare import tables
from regression.present.tables import ResultTable
from regression.ui import state, text, widgets
from regression.ui.cache import Analysis
from regression.ui.compare.running import TimeChoice

MOST_PINNED = 6
CURRENT = "Current"


@dataclass(frozen=True)
class _Pinned:
    comparison: Comparison | None  # None with fewer than two models to compare.
    left_out: dict[ModelSpec, str]  # Why.


def pinned_tables(analysis: Analysis, pinned: tuple[ModelSpec, ...], time: TimeChoice) -> list[ResultTable]:
    """The current model beside the pinned ones; empty if there is nothing to compare it with."""
    comparison = analysis.get(_compared, analysis.fit, pinned, time).comparison
    return tables.comparison_tables(comparison) if comparison else []


def show(analysis: Analysis, time: TimeChoice) -> None:
    pinned, spec = state.work().pinned, analysis.fit.spec
    with st.spinner("Comparing the models…"):
        found = analysis.get(_compared, analysis.fit, pinned, time)
    for own, name in _names(pinned, spec).items():
        _line(name, own, own == spec, found.left_out.get(own, ""))
    if found.comparison is None:
        step = "Now change the model in the sidebar" if spec in pinned else "Pin this model, change it in the sidebar"
        text.prose(f"{step}, and see the two side by side here.")
        return
    text.prose(tables.comparison_text(found.comparison))
    for table in tables.comparison_tables(found.comparison)[1:]:
        widgets.table(table)
    if found.comparison.tests.empty:
        text.caption("No model is a special case of another (nested), so there is no test between them.")


def _line(name: str, spec: ModelSpec, is_current: bool, trouble: str) -> None:
    pinned, options = state.work().pinned, "".join(f", {key} = {value}" for key, value in spec.options.items())
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        with st.container():
            text.prose(f"{name}{' (current)' * (is_current and spec in pinned)}: {spec.formula}{options}")
            text.caption(trouble)
        if not is_current:
            widgets.button("Go back to this", _go_back, spec, key=f"back {name}")
        if spec in pinned:
            widgets.button("Unpin", _unpin, spec, key=f"unpin {name}", type="tertiary")
        else:
            widgets.button("Pin this model", _pin, spec, type="primary", icon=":material/keep:")


def _names(pinned: tuple[ModelSpec, ...], current: ModelSpec) -> dict[ModelSpec, str]:
    names = {spec: f"Model {place}" for place, spec in enumerate(pinned, start=1)}
    return names if current in names else names | {current: CURRENT}


def _compared(fit: Fit, pinned: tuple[ModelSpec, ...], time: TimeChoice) -> _Pinned:
    """A pinned model that no longer suits the data, or explains something else, must not hide the others."""
    fits, left_out = {}, {}
    for spec, name in _names(pinned, fit.spec).items():
        try:
            own = fit if spec == fit.spec else fit_model(spec, fit.design.data)
        except RegressionError as error:
            left_out[spec] = f"Left out. {error}"
            continue
        if len({(f.spec.response.column, f.spec.model, f.design.event) for f in (own, fit)}) == 1:
            fits[name] = own
        else:
            left_out[spec] = "Left out, as its response or kind of model differs from the current one."
    try:
        return _Pinned(compare(fits, time=time) if len(fits) > 1 else None, left_out)
    except RegressionError as error:
        return _Pinned(None, left_out | {fit.spec: str(error)})


def _pin(spec: ModelSpec) -> None:
    work = state.work()
    if len(work.pinned) >= MOST_PINNED:
        raise RegressionError(f"At most {MOST_PINNED} models can be pinned. Unpin one first.")
    work.pinned = tuple(dict.fromkeys([*work.pinned, spec]))


def _unpin(spec: ModelSpec) -> None:
    state.work().pinned = tuple(own for own in state.work().pinned if own != spec)


def _go_back(spec: ModelSpec) -> None:
    state.change(spec=spec)
