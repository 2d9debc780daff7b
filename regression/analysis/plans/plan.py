"""Plan: every choice that changes a number or a word, as one frozen value. Standard library only."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Literal

from regression.design.names import Names
from regression.design.spec import ModelSpec
from regression.messages import RegressionError
from regression.reading.preparation import BY_COLUMN, STEPS, Preparation

MOST_PINS = 6
# Reading options that say where one file keeps its table and how it spells it. They may be wrong for any other file.
FILE_OPTIONS = {
    "encoding": "encoding",
    "delimiter": "separator",
    "decimal": "decimal mark",
    "column_decimals": "decimal marks of single columns",
    "day_first": "order of day and month",
    "header_row": "header row",
    "first_data_row": "first row of data",
    "row_names": "row names",
    "quotes": "quotes",
    "keep_totals": "totals kept",
    "keep_footnotes": "footnotes kept",
    "keep_misfits": "uneven rows kept",
}
_ABOUT_COLUMNS = (*BY_COLUMN, "merges", "derived")


@dataclass(frozen=True)
class Pin:
    """A model set aside together with how its data was read and prepared, so that later choices leave it as it was."""

    number: int
    spec: ModelSpec
    preparation: Preparation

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
    kept_in: tuple[str, ...] = ()  # Of a built model.
    names: Names = ()  # The labels and units that were typed. The others come from the file.
    focus: str | None = None  # The predictor that the user cares about.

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
        pin = Pin(
            number=max((pin.number for pin in self.pins), default=0) + 1,
            spec=self.spec,
            preparation=preparation_behind(self.spec, self.preparation),
        )
        if any((own.spec, own.preparation) == (pin.spec, pin.preparation) for own in self.pins):
            return self
        if len(self.pins) >= MOST_PINS:
            raise RegressionError(f"At most {MOST_PINS} models can be pinned. Unpin one first.")
        return replace(self, pins=(*self.pins, pin))

    def back_at(self, pin: Pin) -> "Plan":
        """The pin's model on the pin's rows. Choices about columns that have no bearing on it stay."""
        used = _columns_behind(pin.spec, pin.preparation)
        others = about_columns(self.preparation, lambda column: column not in used)
        kept = {name: getattr(pin.preparation, name) + getattr(others, name) for name in _ABOUT_COLUMNS}
        return replace(self, spec=pin.spec, preparation=pin.preparation.changed(**kept))

    def moved_to(self, reading: Preparation) -> "Plan":
        """For another file or sheet, which has its own layout, and where row numbers mean nothing."""
        there = {name: getattr(reading, name) for name in ("sheet", *FILE_OPTIONS)} | {"excluded_rows": ()}
        pins = tuple(replace(pin, preparation=pin.preparation.changed(**there)) for pin in self.pins)
        return replace(self, preparation=self.preparation.changed(**there), pins=pins)

    @property
    def has_exclusions(self) -> bool:
        return any(own.excluded_rows for own in (self.preparation, *(pin.preparation for pin in self.pins)))


def preparation_behind(spec: ModelSpec, preparation: Preparation) -> Preparation:
    """Only the choices that bear on this model's numbers."""
    return about_columns(preparation, _columns_behind(spec, preparation).__contains__)


def about_columns(preparation: Preparation, is_wanted: Callable[[str], bool]) -> Preparation:
    """Without the merges, new columns and reading choices of the other columns."""
    chosen = {name: [pair for pair in getattr(preparation, name) if is_wanted(pair[0])] for name in BY_COLUMN}
    return preparation.changed(
        **chosen,
        merges=[merge for merge in preparation.merges if is_wanted(merge.column)],
        derived=[made for made in preparation.derived if is_wanted(str(made))],
    )


def with_steps(reading: Preparation, steps: Preparation) -> Preparation:
    """The first one's reading options, and the second one's steps."""
    return reading.changed(**{name: getattr(steps, name) for name in STEPS})


def _columns_behind(spec: ModelSpec, preparation: Preparation) -> set[str]:
    return preparation.sources_of({*spec.columns, *(rule.column for rule in preparation.filters)})
