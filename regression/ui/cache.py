"""Tables, fits and what follows from them, computed once for each visitor and freed when they leave."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field, replace
from threading import Lock
from typing import Any, TypeVar

import streamlit as st

from regression.analysis.search.again import Searches, share_searches
from regression.design.names import Names, names_for
from regression.design.spec import ModelSpec
from regression.messages import RegressionError
from regression.models.fit import Fit
from regression.models.fitting import fit_model
from regression.reading.preparation import Preparation
from regression.reading.read import parse, prepare
from regression.reading.table import Table
from regression.ui import state
from regression.ui.samples import SAMPLES
from regression.ui.visit.work import Source

Result = TypeVar("Result")
MOST_RESULTS = 64


@dataclass(frozen=True, eq=False)
class Memo:
    """Downloads use it from other threads."""

    _results: dict[Hashable, Any] = field(default_factory=dict, kw_only=True, repr=False)
    _lock: Lock = field(default_factory=Lock, kw_only=True, repr=False)

    def get(self, function: Callable[..., Result], *arguments: Hashable, **options: Any) -> Result:
        """function(*arguments, **options), computed once. `options`, such as a progress bar, are not in the key."""
        key = (function, arguments)
        with self._lock:
            found = [self._results[key]] if key in self._results else []
        # Outside the lock, so that a slow report holds up no page.
        result: Result = found[0] if found else function(*arguments, **options)
        with self._lock:
            result = self._results[key] = self._results.pop(key, result)
            while len(self._results) > MOST_RESULTS:
                del self._results[next(iter(self._results))]
        return result

    def forget(self) -> None:
        """Results refer back to their memo, and such a cycle would wait for the garbage collector."""
        with self._lock:
            self._results.clear()


@dataclass(frozen=True, eq=False)
class Data(Memo):
    source: Source
    preparation: Preparation
    parsed: Table  # Before merges, new columns, filters and exclusions.
    table: Table
    searches: Searches = field(default_factory=dict, repr=False)

    def of_frame(self, function: Callable[..., Result], *arguments: Hashable, **options: Any) -> Result:
        """function(table.data, *arguments), computed once."""
        return self.get(_call_on_frame, function, self.table, *arguments, **options)  # type: ignore[no-any-return]

    @property
    def title(self) -> str:
        """The file's name, and the sheet's if there is a choice."""
        has_choice = len(self.parsed.sheets) > 1
        return f"{self.source.name}, sheet “{self.parsed.choices.sheet}”" if has_choice else self.source.name


@dataclass(frozen=True, eq=False)
class Analysis(Memo):
    data: Data
    fit: Fit


def load(source: Source, preparation: Preparation) -> Data:
    return _data(source.digest, source.name, repr(preparation), source, preparation)


def sheets_of(source: Source) -> tuple[str, ...]:
    """Empty unless it is a workbook that can be read."""
    try:
        return load(source, Preparation()).parsed.sheets
    except RegressionError:
        return ()


def current_data() -> Data:
    work = state.work()
    assert work.source is not None
    return load(work.source, work.plan.preparation)


def analyse(data: Data, spec: ModelSpec) -> Analysis:
    settings = state.plan().settings
    model = repr((spec, settings.names, settings.focus, data.source.sample))
    named = replace(spec, names=names_of(data), focus=settings.focus if settings.focus in spec.inputs else None)
    return _analysis(data.source.digest, data.source.name, repr(data.preparation), model, data, named)


def names_of(data: Data) -> Names:
    """Every column's label and unit."""
    given = SAMPLES[data.source.sample].names if data.source.sample else ()
    return data.get(_names, data.table, (*given, *state.plan().settings.names))


def clear() -> None:
    """This visitor's only."""
    for cached in (_analysis, _data, _parsed):
        cached.clear()


def _names(table: Table, chosen: Names) -> Names:
    return names_for(table.data.columns, {**table.stated_units, **table.units}, chosen)


def _call_on_frame(function: Callable[..., Any], table: Table, *arguments: Hashable, **options: Any) -> Any:
    return function(table.data, *arguments, **options)


# Keys are a digest of the bytes and the text of the settings. Streamlit does not hash arguments named with "_".
@st.cache_resource(scope="session", max_entries=2, show_spinner="Reading the file…", show_time=True)
def _parsed(digest: str, options: str, _source: Source, _reading: Preparation) -> Table:
    return parse(_source.content, _reading)


@st.cache_resource(scope="session", max_entries=2, show_spinner=False, on_release=Memo.forget)
def _data(digest: str, name: str, steps: str, _source: Source, _preparation: Preparation) -> Data:
    reading = _preparation.reading()
    parsed = _parsed(digest, repr(reading), _source, reading)
    return Data(_source, _preparation, parsed, prepare(parsed, _preparation))


@st.cache_resource(
    scope="session", max_entries=4, show_spinner="Fitting the model…", show_time=True, on_release=Memo.forget
)
def _analysis(digest: str, name: str, steps: str, model: str, _data: Data, _spec: ModelSpec) -> Analysis:
    fit = fit_model(_spec, _data.table.data)
    share_searches(fit, _data.searches)
    return Analysis(_data, fit)
