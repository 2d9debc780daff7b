"""Family: every answer that differs between kinds of model. No other code asks which kind it has.

What has no default must be given, or the family cannot be created. A default is right for any model of a mean.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass
from types import MappingProxyType
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple, Protocol

import pandas as pd

from regression.design.design import Design
from regression.design.registry import MODELS, Option
from regression.design.response import Response
from regression.design.spec import ModelSpec
from regression.numerics.arrays import Array

if TYPE_CHECKING:
    from regression.models.fit import Fit


class Statistics(Protocol):
    """What every fit's statistics hold."""

    @property
    def n(self) -> int: ...
    @property
    def df_model(self) -> float: ...
    @property
    def df_residual(self) -> float: ...
    @property
    def log_likelihood(self) -> float: ...
    @property
    def aic(self) -> float: ...
    @property
    def bic(self) -> float: ...


class Line(NamedTuple):
    """One statistic in the table. Its meaning may name another in braces."""

    attribute: str
    name: str
    meaning: str


@dataclass(frozen=True)
class Score:
    """Held-out error: the mean squared miss, to a power."""

    name: str
    power: float
    measures: tuple[str, ...]  # The columns of a table of scores, this one first.


RMSE = Score("RMSE", 0.5, ("rmse", "mae", "r_squared"))
BRIER = Score("Brier score", 1.0, ("brier", "accuracy", "auc"))


@dataclass(frozen=True, kw_only=True)
class Wording:
    """A family's words for its units. Each may hold {response} and {event}."""

    label: str  # In a list of the kinds of model.
    switch: str  # The advice to change to it.
    fitted: str  # Over a column of fitted values.
    fitted_axis: str
    linear: str  # The left side of the equation.
    linear_scale: str  # "The relation of … to x curves"
    standardised_unit: str  # "the average change, in …"
    r_squared: str  # The name of what fit_lost_without measures.
    # Empty where effects add up in the response's own units:
    interaction_scale: str = ""  # "depends on x, in terms of …"
    ratio: str = ""  # The name of exp(coefficient).
    coefficients: str = ""  # A sentence on what they measure.

    def about(self, design: Design) -> Wording:
        names = {"response": design.spec.response.text(), "event": design.event}
        return Wording(**{field: text.format(**names) for field, text in vars(self).items()})


class Family(ABC):
    name: ClassVar[str]  # Its key in the registry.
    wording: ClassVar[Wording]
    statistic_lines: ClassVar[tuple[Line, ...]]  # Besides those of Statistics.
    compared: ClassVar[tuple[str, ...]]  # Those of them to set side by side.
    measured_from_constant: ClassVar[tuple[str, ...]]  # Those that mean something else without an intercept.
    classical_test: ClassVar[str]  # Its name.
    checks: ClassVar[tuple[str, ...]]  # In the order shown.
    misfit_shares: ClassVar[tuple[float, float]]  # Of the deviance: what makes a caution, and a problem.

    score: ClassVar[Score] = RMSE
    # Changes to the spec that may give a fit where some held-out rows' absence prevents one.
    fallback: ClassVar[Mapping[str, Any]] = MappingProxyType({})
    is_linear: ClassVar[bool] = False  # The mean is the linear predictor, so effects are the same in every row.
    estimates_spread: ClassVar[bool] = False  # The variance has a free scale, so tests are t and F.
    predicts_chances: ClassVar[bool] = False  # Means are told in percent, and rows are drawn as shares of groups.
    has_cutoff: ClassVar[bool] = False  # A prediction can become a class: ROC and a confusion matrix apply.

    def __init__(self) -> None:
        if missing := [name for name in Family.__annotations__ if not hasattr(self, name)]:
            raise TypeError(f"{type(self).__name__} must declare {', '.join(missing)}.")

    @property
    def label(self) -> str:
        return self.wording.label

    def takes(self, option: Option) -> bool:
        return option in MODELS[self.name].options

    @abstractmethod
    def suits(self, column: pd.Series) -> bool:
        """Whether to offer this family for a response."""

    def is_natural_for(self, column: pd.Series) -> bool:
        """Whether to choose it unasked, in place of the default model."""
        return False

    def better_model(self, column: pd.Series) -> str | None:
        """Another model to try as a remedy, when this one fits the response badly."""
        return None

    @abstractmethod
    def read_response(self, column: pd.Series, spec: ModelSpec) -> Response: ...

    @abstractmethod
    def mean(self, linear: Array) -> Array:
        """The inverse of the link. It must rise."""

    @abstractmethod
    def slopes(self, linear: Array) -> tuple[Array, Array]:
        """The first and second derivatives of the mean."""

    @abstractmethod
    def variance(self, mean: Array) -> Array:
        """Up to the scale, if that is estimated."""

    @abstractmethod
    def deviances(self, y: Array, mean: Array) -> Array:
        """Each row's part in the deviance."""

    @abstractmethod
    def fit(self, design: Design) -> Fit: ...

    def informative_share(self, y: Array) -> float:
        """The share of rows that a sample must hold enough of, such as those with a rare outcome."""
        return 1.0


def family_named(model: str) -> Family:
    family: Family = MODELS[model].load()
    return family


def families() -> list[Family]:
    return [family_named(model) for model in MODELS]
