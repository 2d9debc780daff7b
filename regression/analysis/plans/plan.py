"""Plan: every choice that changes a number or a word, as one frozen value. Standard library only."""

from dataclasses import dataclass, field, replace
from typing import Literal

from regression.design.spec import ModelSpec
from regression.messages import RegressionError
from regression.reading.preparation import Preparation

MOST_PINS = 6


@dataclass(frozen=True)
class Pin:
    """A model set aside together with the steps behind it, so that later filters leave it as it was."""

    number: int
    spec: ModelSpec
    steps: Preparation

    @property
    def name(self) -> str:
        return f"Model {self.number}"


@dataclass(frozen=True)
class Settings:
    """The choices that change an answer without changing the fit."""

    cutoff: float = 0.5
    standardize: bool = True
    test_on: str | Literal[False] | None = None  # A column of time, False for random folds, or None for the usual.
    ruled_out: tuple[str, ...] = ()  # Of the search, beside the columns that would give the response away.
    allowed: tuple[str, ...] = ()  # Those of the latter that may be tried all the same.
    case: tuple[tuple[str, float | str], ...] = ()  # Typed under "What if": a number, a date in days, or a level.

    def __post_init__(self) -> None:
        if not 0 <= self.cutoff <= 1:
            raise RegressionError(f"The cut-off must lie between 0 and 1; it is {self.cutoff!r}.")


@dataclass(frozen=True)
class Plan:
    preparation: Preparation = field(default_factory=Preparation)
    spec: ModelSpec | None = None
    pins: tuple[Pin, ...] = ()
    settings: Settings = field(default_factory=Settings)

    def pinned(self) -> "Plan":
        """With its own model among the pins. A pin keeps its number when others go."""
        if self.spec is None:
            return self
        steps = steps_behind(self.spec, self.preparation)
        if any((pin.spec, pin.steps) == (self.spec, steps) for pin in self.pins):
            return self
        if len(self.pins) >= MOST_PINS:
            raise RegressionError(f"At most {MOST_PINS} models can be pinned. Unpin one first.")
        number = max((pin.number for pin in self.pins), default=0) + 1
        return replace(self, pins=(*self.pins, Pin(number, self.spec, steps)))

    def back_at(self, pin: Pin) -> "Plan":
        """The pin's model on the pin's rows. Steps that have no bearing on it stay."""
        own, used = self.preparation, _columns_behind(pin.spec, pin.steps)
        preparation = own.changed(
            merges=[*pin.steps.merges, *(merge for merge in own.merges if merge.column not in used)],
            derived=[*pin.steps.derived, *(made for made in own.derived if str(made) not in used)],
            filters=pin.steps.filters,
            excluded_rows=pin.steps.excluded_rows,
        )
        return replace(self, spec=pin.spec, preparation=preparation)

    def without_exclusions(self) -> "Plan":
        """For another file or sheet, where row numbers mean nothing."""
        pins = tuple(replace(pin, steps=pin.steps.changed(excluded_rows=())) for pin in self.pins)
        return replace(self, preparation=self.preparation.changed(excluded_rows=()), pins=pins)

    @property
    def has_exclusions(self) -> bool:
        return self != self.without_exclusions()


def steps_behind(spec: ModelSpec, preparation: Preparation) -> Preparation:
    """The steps that bear on this model's numbers."""
    used = _columns_behind(spec, preparation)
    return Preparation(
        merges=tuple(merge for merge in preparation.merges if merge.column in used),
        derived=tuple(made for made in preparation.derived if str(made) in used),
        filters=preparation.filters,
        excluded_rows=preparation.excluded_rows,
    )


def with_steps(reading: Preparation, steps: Preparation) -> Preparation:
    """The first one's reading options, and the second one's steps."""
    return reading.changed(
        merges=steps.merges, derived=steps.derived, filters=steps.filters, excluded_rows=steps.excluded_rows
    )


def _columns_behind(spec: ModelSpec, preparation: Preparation) -> set[str]:
    return preparation.sources_of({*spec.columns, *(rule.column for rule in preparation.filters)})
