"""Several regressions side by side, on the rows that they share."""

from collections.abc import Iterable, Mapping
from dataclasses import astuple, dataclass
from itertools import permutations
from typing import Any

import numpy as np
import pandas as pd

from regression.analysis.compare.folds import Split, Time, shared_positions
from regression.analysis.compare.held_out import actual_at, errors_on, held_out_fairly, sample_size
from regression.analysis.compare.nesting import nested_test
from regression.analysis.compare.related import split_related_rows
from regression.design.registry import MODELS, model_names
from regression.messages import Note, RegressionError, counted, listing
from regression.models.fit import Fit
from regression.models.fitting import refit
from regression.numerics.arrays import Array


@dataclass(frozen=True, eq=False, repr=False)
class Comparison:
    fits: dict[str, Fit]  # On the shared rows.
    coefficients: pd.DataFrame  # A column a model; NaN where it lacks the coefficient.
    statistics: pd.DataFrame  # A column a model.
    tests: pd.DataFrame  # A row a nested pair: smaller, larger, test, df, statistic, p_value.
    split: Split  # Behind held_out_error.
    notes: tuple[Note, ...]

    def __repr__(self) -> str:
        formulas = [f"{name}: {fit.formula}" for name, fit in self.fits.items()]
        tables = [repr(table) for table in (self.coefficients, self.statistics, self.tests) if len(table)]
        return "\n".join([*formulas, *tables, *map(str, self.notes)])


def compare(fits: Iterable[Fit] | Mapping[str, Fit], folds: int = 5, seed: int = 0, *, time: Time = None) -> Comparison:
    """A mapping names the models. held_out_error is the family's score, in the response's own units."""
    given = _fits_by_name(fits)
    designs = [fit.design for fit in given.values()]
    positions = shared_positions(designs)
    _require_one_response(given, positions)
    named, notes = _on_shared_rows(given, positions)
    split = split_related_rows(list(given.values()), positions, folds, seed, time, sample_size(designs))
    statistics = _statistics(named, notes)
    statistics.loc["held_out_error"] = errors_on(list(given.values()), positions, split, held_out_fairly)
    if statistics.loc["held_out_error"].isna().any():
        notes.append(Note("A model has no held-out error if it cannot be fitted once some rows are held out."))

    # Each refitted model keeps its own order of the shared rows.
    orders = {name: own.argsort() for name, own in zip(named, positions, strict=True)}
    tests = [
        (small, large, *astuple(found))
        for small, large in permutations(named, 2)
        if (found := nested_test(named[small], named[large], orders[small].argsort()[orders[large]]))
    ]
    return Comparison(
        named,
        pd.concat({name: fit.coefficients.estimate for name, fit in named.items()}, axis=1, sort=False),
        statistics,
        pd.DataFrame(tests, columns=["smaller", "larger", "test", "df", "statistic", "p_value"]),
        split,
        (*notes, *_coding_notes(named), *(Note(f"Held-out error: {note}") for note in split.notes)),
    )


def _fits_by_name(fits: Iterable[Fit] | Mapping[str, Fit]) -> dict[str, Fit]:
    listed = fits if isinstance(fits, Iterable) else ()
    named: dict[str, Any] = (
        dict(fits) if isinstance(fits, Mapping) else {f"Model {i}": fit for i, fit in enumerate(listed, start=1)}
    )
    if not named or not all(isinstance(fit, Fit) for fit in named.values()):
        raise RegressionError(f"compare needs a list of fits from {model_names()}. For KNN, use compare_knn.")
    used = {fit.spec.model for fit in named.values()}
    if len(used) > 1:
        first, second, *_ = (model.adjective for name, model in MODELS.items() if name in used)
        raise RegressionError(
            f"A {first} and a {second} model have no likelihood in common. Compare models of one kind."
        )
    return named


def _on_shared_rows(named: dict[str, Fit], positions: list[Array]) -> tuple[dict[str, Fit], list[Note]]:
    shared, losses = {}, []
    for (name, fit), own in zip(named.items(), positions, strict=True):
        lost = fit.design.n - len(own)
        try:
            shared[name] = refit(fit, np.sort(own)) if lost else fit
        except RegressionError as error:
            raise RegressionError(
                f"{name} cannot be fitted to the {counted(len(own), 'shared row')}. {error}"
            ) from None
        if lost:
            losses.append(f"{name} loses {lost:,}")
    if not losses:
        return shared, []
    text = f"The models use different rows, so they were refitted on the {len(own):,} they share: {listing(losses)}."
    return shared, [Note(text, warning=True)]


def _require_one_response(named: dict[str, Fit], positions: list[Array]) -> None:
    first = next(iter(named))
    actual = actual_at(named[first].design, positions[0])
    for (name, fit), own in zip(named.items(), positions, strict=True):
        if not np.array_equal(actual, actual_at(fit.design, own)):
            raise RegressionError(
                f"{first} and {name} explain different values, so they cannot be compared. Use the same data, "
                "response and event, and write a log as log(y) in the formula."
            )


def _statistics(named: dict[str, Fit], notes: list[Note]) -> pd.DataFrame:
    is_mixed = len({fit.spec.response.scale for fit in named.values()}) > 1
    columns = {name: _statistics_of(name, fit, is_mixed, notes) for name, fit in named.items()}
    if is_mixed:
        text = (
            "The models take the response on different scales. AIC, BIC and held-out error are all on its own scale "
            "and can be compared; R², RSE and the coefficients cannot."
        )
        notes.append(Note(text, warning=True))
    if len({fit.spec.weights for fit in named.values()}) > 1:
        text = "The models weigh the rows differently, so R² and RSE cannot be compared. Held-out error is unweighted."
        notes.append(Note(text, warning=True))
    return pd.concat(columns, axis=1, sort=False)


def _statistics_of(name: str, fit: Fit, on_own_scale: bool, notes: list[Note]) -> pd.Series:
    keys = ("n", "df_residual", *fit.family.compared, "log_likelihood", "aic", "bic")
    own = {key: float(getattr(fit.statistics, key)) for key in keys}
    if on_own_scale:
        shift = _log_jacobian(fit)
        own["log_likelihood"] += shift
        own |= {key: own[key] - 2 * shift for key in ("aic", "bic")}
        if np.isnan(shift):
            notes.append(Note(f"{name} has no AIC or BIC on the response's own scale, as the response has zeros."))
    if not fit.has_constant:
        # Measured from zero, so it gets a line of its own, where it cannot be ranked against the usual one.
        own |= {f"uncentred_{key}": own.pop(key) for key in fit.family.measured_from_constant}
        notes.append(Note(f"{name} has no intercept, so its R² is uncentred and is not comparable with the usual."))
    return pd.Series(own)


def _log_jacobian(fit: Fit) -> float:
    """Added to the log-likelihood of log(y) or sqrt(y), it gives that of y."""
    with np.errstate(divide="ignore"):
        total = float(np.log(fit.spec.response.scale.slope(actual_at(fit.design, np.arange(fit.design.n)))).sum())
    return total if np.isfinite(total) else np.nan  # A square root is infinitely steep at zero.


def _coding_notes(named: dict[str, Fit]) -> list[Note]:
    baselines: dict[str, set[str | None]] = {}
    for fit in named.values():
        for column, levels in fit.design.levels.items():
            baseline = None if column in fit.design.shrunk else levels.names[levels.baseline]
            baselines.setdefault(column, set()).add(baseline)
    return [
        Note(f"“{column}” has different baselines in these models, so its coefficients measure different things.", True)
        for column, names in baselines.items()
        if len(names) > 1
    ]
