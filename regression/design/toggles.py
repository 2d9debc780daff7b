"""The ways in which one predictor can be switched. Each touches its own part of the model and leaves the rest."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import pandas as pd

from regression.design import edits
from regression.design.choices import DATE_PARTS, date_part, suitable_log
from regression.design.columns import column_in
from regression.design.spec import Factor, ModelSpec


@dataclass(frozen=True)
class Toggle:
    label: str
    shows_in: Callable[[Factor], bool]
    turned_on: Callable[[ModelSpec, str, pd.DataFrame], ModelSpec]
    turned_off: Callable[[ModelSpec, str, pd.DataFrame], ModelSpec]
    reads_main_term: bool = False  # An interaction may be curved or shrunk where the predictor itself is not.

    def is_on(self, spec: ModelSpec, column: str) -> bool:
        if self.reads_main_term:
            return column in spec.inputs and self.shows_in(edits.forms(spec)[column])
        return any(self.shows_in(factor) for term in spec.terms for factor in term if factor.column == column)


def _with_trend(spec: ModelSpec, column: str) -> ModelSpec:
    """A date may be in the model through its parts alone."""
    return edits.with_input(spec, Factor(column))


def _transform(label: str, name: str) -> Toggle:
    def without(factor: Factor) -> Factor:
        return factor.rescaled("") if factor.transform == name else factor

    return Toggle(
        label,
        lambda factor: factor.transform == name,
        lambda spec, column, _: edits.with_form(spec, edits.as_number(spec, column).rescaled(name)),
        lambda spec, column, _: edits.with_each_factor(spec, column, without),
    )


def _logged(spec: ModelSpec, column: str, data: pd.DataFrame) -> ModelSpec:
    """Where no log suits, the plain one is taken, so that the fit can name the rows at fault."""
    log = suitable_log(column_in(data, column)) or Factor(column, "log")
    return edits.with_form(spec, edits.as_number(spec, column).on_scale_of(log))


def log_written(spec: ModelSpec, column: str, suitable: Factor | None) -> str:
    """'log(x + 1)' or the like, if the log that a column has, or would get, adds a constant. Otherwise empty."""
    own = [spec.response] if column == spec.response.column else edits.factors_of(spec, column)
    log = next(filter(LOG.shows_in, own), suitable)
    letter = "y" if column == spec.response.column else "x"
    return log.kind.label(letter) if log and log.arguments else ""


def _squared(spec: ModelSpec, column: str, _: pd.DataFrame) -> ModelSpec:
    spec = _with_trend(spec, column)
    return edits.with_form(spec, replace(edits.as_number(spec, column).straightened, power=2))


def _date_part(part: str) -> Toggle:
    def turned_off(spec: ModelSpec, column: str, _: pd.DataFrame) -> ModelSpec:
        key = [date_part(column, part).key]
        without = edits.without_interaction(spec, key)
        return without if column in without.predictors else edits.without_interaction(_with_trend(spec, column), key)

    return Toggle(
        part.capitalize(),
        lambda factor: factor.part == part,
        lambda spec, column, _: edits.with_input(spec, date_part(column, part)),
        turned_off,
    )


def _without_trend(spec: ModelSpec, column: str, _: pd.DataFrame) -> ModelSpec:
    """A toggle never removes its predictor."""
    without = edits.without_interaction(spec, [column])
    return without if column in without.predictors else spec


def _centred(spec: ModelSpec, column: str, centred: bool) -> ModelSpec:
    return edits.with_each_factor(spec, column, lambda own: replace(own, centred=centred and own.takes_powers))


def _without_dummies(spec: ModelSpec, column: str, _: pd.DataFrame) -> ModelSpec:
    return edits.with_each_factor(spec, column, lambda own: replace(own, categorical=False, shrunk=False))


SQUARED = Toggle(
    "Squared", lambda factor: factor.is_power, _squared, lambda spec, column, _: edits.without_powers(spec, column)
)
CURVE = Toggle(
    "Curve",
    lambda factor: factor.is_curve,
    lambda spec, column, _: edits.with_curve(spec, column),
    lambda spec, column, _: edits.with_each_factor(spec, column, lambda own: own.straightened),
    reads_main_term=True,
)
SHRINK = Toggle(
    "Shrink",
    lambda factor: factor.shrunk,
    lambda spec, key, _: edits.with_shrinking(spec, key),
    edits.without_shrinking,
    reads_main_term=True,
)
LOG = replace(_transform("Log", "log"), turned_on=_logged)
SQUARE_ROOT = _transform("Use the square root of", "sqrt")
DUMMIES = Toggle(
    "Dummies",
    lambda factor: factor.categorical and not factor.part,
    lambda spec, column, data: edits.as_categories(_with_trend(spec, column), column, data),
    _without_dummies,
)
TREND = Toggle(
    "Trend", lambda factor: not factor.part, lambda spec, column, _: _with_trend(spec, column), _without_trend
)
OF_DATE_PARTS = {part: _date_part(part) for part in DATE_PARTS}
CENTRED = Toggle(
    "Measure from the mean (centre)",
    lambda factor: factor.centred,
    lambda spec, column, _: _centred(spec, column, True),
    lambda spec, column, _: _centred(spec, column, False),
)
