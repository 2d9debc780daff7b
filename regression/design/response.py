"""The response as numbers: itself, or 1 for the event and 0 otherwise. Each family chooses among these readings."""

from dataclasses import dataclass
from typing import Protocol

import numpy as np
import pandas as pd

from regression.design.columns import answer_of, are_yes_and_no, codes_of, level_name, numbers_of, recode
from regression.design.registry import DEFAULT_MODEL, MODELS
from regression.design.spec import ModelSpec
from regression.messages import RegressionError, listing, unknown_name
from regression.numerics.arrays import Array, scattered
from regression.reading.table import count_levels, kind_of

# More values than this in a few rows cannot all be spellings of yes and no.
GLANCED_ROWS, MOST_SPELLINGS = 100, 8


@dataclass(frozen=True)
class Response:
    values: Array  # One for each input row, before any log or square root; NaN if missing.
    event: str | None = None


class ResponseRules(Protocol):
    """What this layer asks of a family."""

    def read_response(self, column: pd.Series, spec: ModelSpec) -> Response: ...

    def is_natural_for(self, column: pd.Series) -> bool: ...


def read_response(column: pd.Series, spec: ModelSpec) -> Response:
    response = _rules(spec.model).read_response(column, spec)
    if spec.response.is_transformed and not spec.takes("transform"):
        raise RegressionError(
            f"{spec.response.text()} cannot be used for {MODELS[spec.model].outcome}. Use “{column.name}” as it is."
        )
    return response


def natural_model(column: pd.Series) -> str:
    """The model to start from: the first whose family claims this response."""
    return next((model for model in MODELS if _rules(model).is_natural_for(column)), DEFAULT_MODEL)


def _rules(model: str) -> ResponseRules:
    rules: ResponseRules = MODELS[model].load()
    return rules


def refuse_transform(column: pd.Series, spec: ModelSpec) -> None:
    if spec.response.is_transformed:
        raise RegressionError(f"{spec.response.text()} needs numbers, but “{column.name}” is taken as yes/no or text.")


def read_events(column: pd.Series, spec: ModelSpec) -> Response:
    """1 for the spec's event, or for the default one, and 0 for every other value."""
    refuse_transform(column, spec)
    if spec.event in (None, "1") and _is_zero_or_one(column):
        return Response(numbers_of(column), "1")
    names = outcomes_of(column)
    event = default_event(names) if spec.event is None else spec.event
    if event is None:
        raise RegressionError(
            f"The response “{column.name}” has {len(names):,} values ({listing(names)}). Choose which is the event."
        )
    is_answer = are_yes_and_no(names)
    is_event = [answer_of(name) == answer_of(event) if is_answer else name == event for name in names]
    if names and not any(is_event):
        raise unknown_name(f"value of “{column.name}” called", event, names)
    spelling = event if event in names or not names else names[is_event.index(True)]
    return Response(np.array([*is_event, np.nan])[recode(column, names)], spelling)


def outcomes_of(column: pd.Series) -> tuple[str, ...]:
    """The names of the values that occur, in order."""
    codes, values = codes_of(column)
    return tuple(map(level_name, values[np.flatnonzero(count_levels(codes))]))


def is_two_valued(column: pd.Series) -> bool:
    # A few rows settle it for most columns, without sorting millions of numbers.
    if len(outcomes_of(column.iloc[scattered(len(column), GLANCED_ROWS)])) > MOST_SPELLINGS:
        return False
    names = outcomes_of(column)
    return len(names) == 2 or (len(names) > 2 and are_yes_and_no(names))


def default_event(names: tuple[str, ...]) -> str | None:
    """1, True or Yes in any letter case, else the later of two levels. With more levels the user must choose."""
    if len(names) > 2 and not are_yes_and_no(names):
        return None
    return next((name for name in names if answer_of(name)), names[-1] if names else "")


def _is_zero_or_one(column: pd.Series) -> bool:
    if kind_of(column) != "number":
        return False
    values = numbers_of(column)
    return bool(((values == 0) | (values == 1) | np.isnan(values)).all())
