"""The single changes to a model that keep its hierarchy, most promising first within each kind."""

from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import combinations

import numpy as np
import pandas as pd

from regression.design import edit, edits
from regression.design.columns import codes_of, numbers_of
from regression.design.edit import Edit
from regression.design.spec import ModelSpec
from regression.models.fit import Fit
from regression.numerics.arrays import Array, root_mean_square
from regression.reading.hints import is_copy, is_identifier
from regression.reading.table import kind_of

MOST_LEVELS = 100  # Of a text column worth adding.
MOST_VALUES = 31  # Of a number worth trying as categories.
FEWEST_ROWS_PER_VALUE = 3
BINS, BINS_IN_PAIRS = 8, 3  # For a number alone, and in an interaction.
MOST_CELLS = BINS_IN_PAIRS * MOST_LEVELS


@dataclass(frozen=True)
class _Lead:
    """A change that is not yet written out, since a wide table has thousands."""

    promise: float
    write: Callable[[ModelSpec], Edit]


def candidates(
    spec: ModelSpec, fit: Fit, data: pd.DataFrame, ruled_out: Collection[str], most_of_a_kind: int
) -> tuple[list[Edit], int]:
    """The changes to try, and how many more there were. `fit` is `spec` fitted to all the rows of `data`."""
    free = [key for key, form in edits.forms(spec).items() if form.column not in ruled_out]
    taken = {spec.response.column, spec.weights, spec.cluster, *spec.predictors, *ruled_out}
    unused = [name for name in data.columns if name not in taken]
    residuals = fit.residuals / (root_mean_square(fit.residuals) or 1.0)
    kinds = (
        _additions(fit, residuals, data, unused),
        _shapes(fit, residuals, data, free),
        _interactions(fit, residuals, free),
        _removals(fit),
    )
    ranked = [sorted(leads, key=lambda lead: -lead.promise) for leads in kinds]
    changes = [lead.write(spec) for leads in ranked for lead in leads[:most_of_a_kind]]
    return changes, sum(map(len, ranked)) - len(changes)


def _additions(fit: Fit, residuals: Array, data: pd.DataFrame, names: list[str]) -> Iterator[_Lead]:
    for name in names:
        column = data[name]
        if is_identifier(column) or is_copy(column, data[fit.spec.response.column]):
            continue
        is_text = kind_of(column) == "text"
        if 1 < column.nunique() <= (MOST_LEVELS if is_text else np.inf):
            groups = codes_of(column)[0].astype(int) + 1 if is_text else _bins(numbers_of(column))
            yield _Lead(_pattern(residuals, groups), partial(edit.add_predictor, column=name, data=data))


def _shapes(fit: Fit, residuals: Array, data: pd.DataFrame, names: list[str]) -> Iterator[_Lead]:
    forms = edits.forms(fit.spec)
    for name in (name for name in names if name not in fit.design.levels):
        values = fit.design.numbers[name]
        count, promise = len(np.unique(values)), _pattern(residuals, _bins(values))
        if count > 2 and forms[name].can_be_squared:
            yield _Lead(promise, partial(edit.add_powers, column=name))
        if 2 < count <= min(MOST_VALUES, len(values) // FEWEST_ROWS_PER_VALUE) and fit.design.kinds[name] == "number":
            yield _Lead(promise, partial(edit.treat_as_categories, column=name, data=data))


def _interactions(fit: Fit, residuals: Array, names: list[str]) -> Iterator[_Lead]:
    design, present = fit.design, edits.interactions(fit.spec)
    groups = {
        name: design.codes(name) if name in design.levels else _bins(design.numbers[name], BINS_IN_PAIRS)
        for name in names
    }
    for pair in combinations(names, 2):
        first, second = (groups[name].astype(int, copy=False) for name in pair)
        width = second.max() + 1
        if pair not in present and (first.max() + 1) * width <= MOST_CELLS:
            yield _Lead(_pattern(residuals, first * width + second), partial(edit.add_interaction, columns=pair))


def _removals(fit: Fit) -> Iterator[_Lead]:
    """Only what nothing else rests on: a highest power, a highest interaction, or a predictor with neither."""
    groups, forms = edits.interactions(fit.spec), edits.forms(fit.spec)
    statistics = fit.coefficients.statistic.abs().fillna(0).to_numpy()
    evidence = {
        frozenset(factor.key for factor in term.factors): statistics[term.columns].max(initial=0)
        for term in fit.design.terms
        if not term.marks_blanks
    }
    for columns in (*((name,) for name in forms), *groups):
        promise = -evidence.get(frozenset(columns), 0.0)
        is_rested_on = any(set(columns) < set(group) for group in groups)
        if len(columns) == 1 and forms[columns[0]].is_power:
            yield _Lead(promise, partial(edit.remove_highest_power, column=columns[0]))
        elif not is_rested_on and (len(forms) > 1 or fit.spec.intercept):
            yield _Lead(promise, partial(edit.remove, columns=columns))


def _bins(values: Array, count: int = BINS) -> Array:
    finite = values[np.isfinite(values)]
    edges = np.quantile(finite, np.arange(1, count) / count) if len(finite) else finite
    # Both sides, so that a value which fills a whole bin, such as the 0 of a 0/1 column, is set apart.
    return np.unique(np.searchsorted(edges, values) + np.searchsorted(edges, values, "right"), return_inverse=True)[1]


def _pattern(residuals: Array, groups: Array) -> float:
    """How much more of the standardised residuals the groups' means explain than chance would, in standard errors."""
    counts, sums = np.bincount(groups), np.bincount(groups, residuals)
    filled = np.count_nonzero(counts)
    return float((np.sum(sums**2 / np.maximum(counts, 1)) - filled) / np.sqrt(2 * filled))
