"""The inputs of one made-up case. They are the file's own columns; the columns derived from them follow."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from regression.analysis.model.typical import SAMPLE_ROWS, Typical, Value
from regression.design.choices import values_behind
from regression.design.columns import dates_of, level_name, numbers_of
from regression.numerics.arrays import scattered
from regression.reading.cases import with_derived
from regression.reading.preparation import Derived, Preparation
from regression.reading.table import Kind, kind_of


@dataclass(frozen=True)
class Input:
    column: str
    kind: Kind
    usual: Value
    levels: tuple[str, ...] = ()  # Where the model knows only these values.
    step: float = 1.0
    has_time: bool = False  # The time of day matters too.

    def accepts(self, value: object) -> bool:
        return value in self.levels if self.levels else isinstance(value, int | float)


@dataclass(frozen=True, eq=False)
class Form:
    typical: Typical
    inputs: tuple[Input, ...]
    derived: tuple[Derived, ...]  # Worked out from the inputs, in this order.

    def values(self, typed: Mapping[str, Value]) -> dict[str, Value]:
        """What was typed, where it still suits the input, and otherwise the usual value."""
        return {
            own.column: typed[own.column] if own.accepts(typed.get(own.column)) else own.usual for own in self.inputs
        }

    def row(self, typed: Mapping[str, Value]) -> pd.DataFrame:
        """One row with every predictor."""
        values = self.values(typed)
        row = pd.DataFrame({own.column: _cell(own, values[own.column]) for own in self.inputs})
        return with_derived(row, Preparation(derived=self.derived))

    def case(self, row: pd.DataFrame) -> Typical:
        """The typical values moved to a row that the model could score."""
        parts = self.typical.fit.design.date_parts
        row = row.assign(**{key: values_behind(part, row) for key, part in parts.items()})
        case: dict[str, Value] = {
            name: float(numbers_of(row[name])[0]) if name in self.typical.spreads else level_name(row[name].iloc[0])
            for name in self.typical.case
        }
        return replace(self.typical, case=case)


def form_for(typical: Typical, data: pd.DataFrame, preparation: Preparation) -> Form:
    # A previous value cannot be worked out from one row, so it is typed like any other.
    recipes = {str(step): step for step in preparation.derived if step.kind != "previous"}

    def typed_columns(name: str) -> list[str]:
        return [own for source in recipes[name].sources for own in typed_columns(source)] if name in recipes else [name]

    predictors = typical.fit.spec.predictors
    names = dict.fromkeys(own for name in predictors for own in typed_columns(name))
    needed = Preparation(derived=tuple(recipes.values())).sources_of(set(predictors))
    derived = tuple(step for name, step in recipes.items() if name in needed)
    return Form(typical, tuple(_input(typical, data, name) for name in names), derived)


def _input(typical: Typical, data: pd.DataFrame, name: str) -> Input:
    design = typical.fit.design
    parts = [factor.part for factor in design.date_parts.values() if factor.column == name]
    if parts and name not in design.levels:
        return Input(name, "date", _middle(design.frame(None, [name])[name]), has_time="hour" in parts)
    if name in typical.spreads:
        step = typical.spreads[name].step
        return Input(name, design.kinds[name], typical.case[name], step=step if step == 1 else step / 10)
    if name in typical.case:
        return Input(name, design.kinds[name], typical.case[name], design.levels[name].names)
    # A source of derived columns that is not itself a predictor. The fit may hold the model's columns only.
    column = data[name].loc[design.data.index[design.rows]]
    return Input(name, kind_of(column), _middle(column))


def _middle(column: pd.Series) -> float:
    """An actual value, so that whatever is derived from it is a level that the model knows."""
    values = numbers_of(column.dropna())
    values = np.sort(values[scattered(len(values), SAMPLE_ROWS)])
    return float(values[len(values) // 2])


def _cell(own: Input, value: Value) -> Any:
    if own.kind == "date":
        return pd.to_datetime([value]) if isinstance(value, str) else dates_of([value])
    return pd.to_numeric([value]) if own.kind == "number" else [value]
