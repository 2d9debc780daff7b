"""The ways in which one predictor can be switched. Each touches its own part of the model and leaves the rest."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import pandas as pd

from regression.design import edits
from regression.design.spec import Factor, ModelSpec


@dataclass(frozen=True)
class Toggle:
    label: str
    shows_in: Callable[[Factor], bool]
    turned_on: Callable[[ModelSpec, str, pd.DataFrame], ModelSpec]
    turned_off: Callable[[ModelSpec, str], ModelSpec]

    def is_on(self, spec: ModelSpec, column: str) -> bool:
        return any(map(self.shows_in, edits.factors_of(spec, column)))


def _as_number(spec: ModelSpec, column: str) -> Factor:
    """The predictor's form if that can take a power, else the column as it is."""
    form = edits.forms(spec)[column]
    return form if form.kind.takes_powers else Factor(column)


def _transform(label: str, name: str) -> Toggle:
    def without(factor: Factor) -> Factor:
        return factor.rescaled("") if factor.transform == name else factor

    return Toggle(
        label,
        lambda factor: factor.transform == name,
        lambda spec, column, _: edits.with_form(spec, _as_number(spec, column).rescaled(name)),
        lambda spec, column: edits.with_each_factor(spec, column, without),
    )


def _centred(spec: ModelSpec, column: str, centred: bool) -> ModelSpec:
    return edits.with_each_factor(spec, column, lambda own: replace(own, centred=centred and own.kind.takes_powers))


SQUARED = Toggle(
    "Squared",
    lambda factor: factor.is_power,
    lambda spec, column, _: edits.with_form(spec, replace(_as_number(spec, column), power=2)),
    edits.without_powers,
)
LOG = _transform("Log", "log")
SQUARE_ROOT = _transform("Use the square root of", "sqrt")
DUMMIES = Toggle(
    "Dummies",
    lambda factor: factor.categorical,
    edits.as_categories,
    lambda spec, column: edits.with_each_factor(spec, column, lambda own: replace(own, categorical=False)),
)
CENTRED = Toggle(
    "Measure from the mean (centre)",
    lambda factor: factor.centred,
    lambda spec, column, _: _centred(spec, column, True),
    lambda spec, column: _centred(spec, column, False),
)
