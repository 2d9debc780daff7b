"""View: how a check is told and drawn. How it is measured and mended is its Rule."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from importlib import import_module
from typing import TYPE_CHECKING, Any, Generic, NamedTuple, TypeAlias

from regression.analysis.diagnostics.checks.check import C, Check
from regression.analysis.diagnostics.registry import entry_of
from regression.models.fit import Fit
from regression.numerics.arrays import Array

if TYPE_CHECKING:
    from plotly.graph_objects import Figure

Plot: TypeAlias = "tuple[Figure, str]"  # With its caption.


class Words(NamedTuple):
    found: str
    meaning: str = ""  # What follows from it.


class Statistic(NamedTuple):
    """A row of the table of tests."""

    name: str
    value: float
    df: float
    p_value: float


@dataclass(frozen=True)
class Along:
    """A plot that can be drawn along any predictor. None is the fitted values. The check may be Unchecked."""

    usual_column: Callable[[Fit, Check], str | None]  # The one that shows the fault best.
    draw: Callable[[Fit, Check, Array, str | None], Plot]

    def __call__(self, fit: Fit, check: Check, wild: Array) -> Plot:
        return self.draw(fit, check, wild, self.usual_column(fit, check))


@dataclass(frozen=True, kw_only=True)
class View(Generic[C]):
    title: str  # In plain words. It also names the check in the problem alert.
    term: str  # What a statistician calls it.
    words: Callable[[Fit, C], Words]  # The checklist's sentence, and the alert's.
    plot: Callable[[Fit, C, Array], Plot]  # Also gets the positions of the wild rows.

    unchecked_plot: Callable[[Fit, Check, Array], Plot] | None = None  # If the plain misses will not do.
    other_plots: Mapping[str, Callable[[Fit], Plot]] = field(default_factory=dict)  # By the label of their switch.
    statistics: Callable[[Fit, C], Iterable[Statistic]] | None = None
    as_cause: str = ""  # "This seems to come from …", under a check that it accounts for.
    mended: str = "This check then passes."  # Said of a remedy that leaves no fault.
    size_name: str = ""  # Has a remedy show the check's size before and after.
    what_is_left: Callable[[Fit, C], str] | None = None  # Said of a remedy, in place of the size.
    no_remedy: str = "No single change that we tried helps here. Mention this when you report the model."

    @property
    def heading(self) -> str:
        return f"{self.title} ({self.term})"


def view_of(worry: str) -> View[Any]:
    view: View[Any] = import_module(entry_of(worry).view_module).VIEW
    return view
