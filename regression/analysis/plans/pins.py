"""The pinned models beside the current one, each fitted to the rows that it was pinned with."""

from dataclasses import dataclass, replace

from regression.analysis.compare.comparison import Comparison, compare
from regression.analysis.plans.plan import Pin, steps_behind
from regression.analysis.search.leakage import TimeChoice
from regression.design.spec import ModelSpec
from regression.messages import RegressionError
from regression.models.fit import Fit
from regression.models.fitting import fit_model
from regression.reading.preparation import Preparation
from regression.reading.steps import prepare
from regression.reading.table import Table

CURRENT = "Current"


@dataclass(frozen=True, eq=False)
class Contender:
    spec: ModelSpec
    steps: Preparation
    pin: Pin | None
    is_current: bool
    fit: Fit | None
    trouble: str = ""  # Why it is in no table.

    @property
    def name(self) -> str:
        return self.pin.name if self.pin else CURRENT


@dataclass(frozen=True, eq=False)
class Lineup:
    contenders: list[Contender]
    on_own_rows: dict[str, Fit]  # Empty unless their filters or exclusions differ.
    comparison: Comparison | None  # On the rows that they share. None without two models that differ there.


def line_up(fit: Fit, parsed: Table, preparation: Preparation, pins: tuple[Pin, ...], time: TimeChoice) -> Lineup:
    """A pinned model that no longer suits the data, or explains something else, must not hide the others."""
    steps = steps_behind(fit.spec, preparation)
    contenders = [
        Contender(pin.spec, steps, pin, True, fit)
        if (pin.spec, pin.steps) == (fit.spec, steps)
        else _refitted(pin, parsed, fit)
        for pin in pins
    ]
    if not any(own.is_current for own in contenders):
        contenders.append(Contender(fit.spec, steps, None, True, fit))
    usable = [own for own in contenders if not own.trouble]
    fits = {own.name: own.fit for own in usable if own.fit}
    row_choices = {(own.steps.filters, own.steps.excluded_rows) for own in usable}
    on_own_rows = fits if len(row_choices) > 1 else {}
    # With and without a row, one model is still one model on the rows that both have.
    if len({(own.spec, own.steps.merges) for own in usable}) < 2:
        return Lineup(contenders, on_own_rows, None)
    try:
        return Lineup(contenders, on_own_rows, compare(fits, time=time))
    except RegressionError as error:
        told = [replace(own, trouble=str(error)) if own.is_current else own for own in contenders]
        return Lineup(told, on_own_rows, None)


def _refitted(pin: Pin, parsed: Table, current: Fit) -> Contender:
    try:
        fit = fit_model(pin.spec, prepare(parsed, pin.steps).data)
    except RegressionError as error:
        return Contender(pin.spec, pin.steps, pin, False, None, f"Left out. {error}")
    if _question(fit) != _question(current):
        trouble = "Left out, as its response or kind of model differs from the current one."
        return Contender(pin.spec, pin.steps, pin, False, fit, trouble)
    return Contender(pin.spec, pin.steps, pin, False, fit)


def _question(fit: Fit) -> tuple[str, str, str | None]:
    return fit.spec.response.column, fit.spec.model, fit.design.event
