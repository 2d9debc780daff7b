"""The pinned models beside the current one, each fitted to the rows that it was pinned with."""

from dataclasses import dataclass, replace

from regression.analysis.compare.comparison import Comparison, compare
from regression.analysis.plans.plan import Pin, preparation_behind, with_steps
from regression.analysis.search.leakage import TimeChoice
from regression.design.spec import ModelSpec
from regression.messages import RegressionError
from regression.models.fit import Fit
from regression.models.fitting import fit_model
from regression.reading.preparation import Preparation
from regression.reading.read import parse
from regression.reading.steps import prepare
from regression.reading.table import Table

CURRENT = "Current"


@dataclass(frozen=True, eq=False)
class Contender:
    spec: ModelSpec
    preparation: Preparation
    pin: Pin | None
    is_current: bool
    fit: Fit | None
    is_read_otherwise: bool = False
    trouble: str = ""  # Why it is in no table.

    @property
    def name(self) -> str:
        return self.pin.name if self.pin else CURRENT


@dataclass(frozen=True, eq=False)
class Lineup:
    contenders: list[Contender]
    on_own_rows: dict[str, Fit]  # Empty unless the data, or the choice for blanks, has changed under a pin.
    comparison: Comparison | None  # On the rows that they share. None without two models that differ there.


def line_up(
    fit: Fit, content: bytes, parsed: Table, preparation: Preparation, pins: tuple[Pin, ...], time: TimeChoice
) -> Lineup:
    """`parsed` is `content` as `preparation` reads it."""
    current = Contender(fit.spec, preparation_behind(fit.spec, preparation), None, True, fit)
    contenders = [
        replace(current, pin=pin)
        if (pin.spec, pin.preparation) == (current.spec, current.preparation)
        else _refitted(pin, content, parsed, preparation, fit)
        for pin in pins
    ]
    if not any(own.is_current for own in contenders):
        contenders.append(current)
    usable = [own for own in contenders if not own.trouble]
    fits = {own.name: own.fit for own in usable if own.fit}
    row_choices = {
        (own.preparation.filters, own.preparation.excluded_rows, own.is_read_otherwise, own.spec.blanks)
        for own in usable
    }
    on_own_rows = fits if len(row_choices) > 1 else {}
    # With and without a row, one model is still one model on the rows that both have.
    if len({(own.spec, own.preparation.merges) for own in usable}) < 2:
        return Lineup(contenders, on_own_rows, None)
    try:
        return Lineup(contenders, on_own_rows, compare(fits, time=time))
    except RegressionError as error:
        told = [replace(own, trouble=str(error)) if own.is_current else own for own in contenders]
        return Lineup(told, on_own_rows, None)


def _refitted(pin: Pin, content: bytes, parsed: Table, now: Preparation, current: Fit) -> Contender:
    """One that no longer suits the data, or explains something else, must not hide the others."""
    is_read_otherwise = preparation_behind(pin.spec, with_steps(now, pin.preparation)) != pin.preparation
    own = Contender(pin.spec, pin.preparation, pin, False, None, is_read_otherwise)
    try:
        table = parse(content, pin.preparation) if is_read_otherwise else parsed
        fit = fit_model(pin.spec, prepare(table, pin.preparation).data)
    except RegressionError as error:
        return replace(own, trouble=f"Left out. {error}")
    if _question(fit) != _question(current):
        return replace(own, fit=fit, trouble="Left out, as its response or kind of model differs from the current one.")
    return replace(own, fit=fit)


def _question(fit: Fit) -> tuple[str, str, str | None]:
    return fit.spec.response.column, fit.spec.model, fit.design.event
