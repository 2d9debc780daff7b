"""Changes that might mend a fault, each tried before it is offered."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from regression.analysis.compare.held_out import held_out_errors
from regression.analysis.diagnostics.checks.check import SEVERITY, Check
from regression.analysis.diagnostics.checks.independence import Independence
from regression.analysis.diagnostics.checks.linearity import Linearity, Missing
from regression.analysis.diagnostics.checks.sample import sample_positions
from regression.analysis.diagnostics.checks.unusual import Leverage, Outliers, RowCheck
from regression.analysis.diagnostics.collinearity import Collinearity
from regression.analysis.diagnostics.diagnosis import Checks, diagnose, wild_positions, with_missing
from regression.analysis.model.curves import row_numbers
from regression.design import edits
from regression.design.columns import column_in, kind_of
from regression.design.spec import Factor, ModelSpec
from regression.design.variables import FUNCTIONS
from regression.messages import RegressionError
from regression.models.fit import Fit
from regression.models.fitting import fit_model
from regression.models.robust import FEW_CLUSTERS
from regression.numerics.arrays import Array

MOST_OFFERED = 3
Action = Literal[
    "power", "log", "sqrt", "categories", "interaction", "intercept", "add", "drop",
    "HC3", "cluster", "newey-west", "model", "firth", "exclude",
]  # fmt: skip


@dataclass(frozen=True)
class Remedy:
    action: Action
    spec: ModelSpec
    columns: tuple[str, ...] = ()
    rows: tuple[int, ...] = ()  # To exclude, as the data's index numbers them.


@dataclass(frozen=True, eq=False)
class Trial:
    remedy: Remedy
    after: Check  # The same check, once the remedy is applied.
    problems: int  # Left in all.
    errors: tuple[float, float]  # Held out, before and after.
    on_fewer_rows: bool  # Tried on a sample, or without the wild rows.


@dataclass(frozen=True, eq=False)
class Advice:
    trials: list[Trial]  # The best first.
    no_log: dict[str, Array]  # Columns whose log is ruled out, and the positions of the rows that are not positive.


def advise(fit: Fit, checks: Checks, worry: str) -> Advice:
    """The remedies for one worry that can be fitted and that help. They are tried on the rows that were judged."""
    check, trials = checks[worry], []
    no_log: dict[str, Array] = {}
    if check.verdict == "ok" or check.cause:
        return Advice([], {})
    if isinstance(check, RowCheck):
        positions = np.unique(np.concatenate([sample_positions(fit), check.positions, wild_positions(checks)]))
    else:
        positions = np.setdiff1d(sample_positions(fit), wild_positions(checks))
    for remedy in dict.fromkeys(_candidates(fit, worry, check)):
        if remedy.action in FUNCTIONS and len(undefined := _undefined(fit, remedy)):
            no_log |= {remedy.columns[0]: undefined} if remedy.action == "log" else {}
        elif (trial := _tried(fit, positions, worry, remedy)) and _helps(check, trial):
            trials.append(trial)
    trials = [trial for trial in trials if not any(_makes_needless(other, trial) for other in trials)]
    return Advice(sorted(trials, key=lambda trial: _rank(worry, trial))[:MOST_OFFERED], no_log)


def _makes_needless(simpler: Trial, trial: Trial) -> bool:
    """A cube is not offered where a square will do, nor a square root where the log will."""
    first, second = simpler.remedy, trial.remedy
    is_lower = first.action == second.action == "power" and len(first.spec.terms) < len(second.spec.terms)
    is_simpler = first.columns == second.columns and (is_lower or (first.action, second.action) == ("log", "sqrt"))
    is_as_good = SEVERITY[simpler.after.verdict] <= max(SEVERITY[trial.after.verdict], is_lower)
    return is_simpler and is_as_good and simpler.errors[1] < 1.05 * trial.errors[1]


def _undefined(fit: Fit, remedy: Remedy) -> Array:
    design = fit.design
    values = design.numbers.get(remedy.columns[0], design.response.raw.values)
    return np.flatnonzero(FUNCTIONS[remedy.action].is_undefined(values[design.rows]))


def _tried(fit: Fit, positions: Array, worry: str, remedy: Remedy) -> Trial | None:
    design = fit.design
    data = design.data if len(positions) == design.n else design.data.take(design.matrix.input_rows(positions))
    try:
        # A baseline changes neither checks nor errors, and these rows may lack it.
        before = fit if data is design.data else fit_model(replace(fit.spec, baselines=()), data)
        after = fit_model(replace(remedy.spec, baselines=()), data.drop(index=list(remedy.rows)))
        checks = diagnose(after)
        if remedy.rows or after.spec.model != fit.spec.model:
            errors = [*held_out_errors([before]), *held_out_errors([after])]
        else:
            errors = held_out_errors([before] if remedy.action in ("HC3", "cluster", "newey-west") else [before, after])
    except RegressionError:
        return None
    problems = sum(check.verdict == "problem" for check in checks.values())
    # Another family's score is put on this one's scale.
    last = errors[-1] ** (fit.family.score.power / after.family.score.power)
    return Trial(remedy, checks.get(worry, Check(verdict="ok")), problems, (errors[0], last), data is not design.data)


def _helps(before: Check, trial: Trial) -> bool:
    after, (error_before, error_after) = trial.after, trial.errors
    if trial.remedy.rows or trial.remedy.action == "firth":
        return True
    if error_after > 1.25 * error_before:
        return False
    if SEVERITY[after.verdict] < SEVERITY[before.verdict] and not after.cause:
        return True
    # Mending one curve often uncovers the next, so only the error can show progress there.
    return error_after < 0.98 * error_before if isinstance(before, Linearity) else after.size < 0.75 * before.size


def _rank(worry: str, trial: Trial) -> tuple[float, ...]:
    error = np.nan_to_num(trial.errors[1], nan=np.inf)
    if worry == "linearity":
        return trial.after.verdict == "problem", error
    return trial.after.verdict == "problem", trial.problems, SEVERITY[trial.after.verdict], error


def _candidates(fit: Fit, worry: str, check: Check) -> Iterator[Remedy]:
    spec = fit.spec
    if isinstance(check, Linearity):
        for missing in [missing for missing in check.missing if missing.kind != "scale"][:2]:
            yield from _additions(fit, missing)
        yield from _rescalings(fit)
    elif isinstance(check, Independence):
        yield from _for_dependence(fit, check)
    elif isinstance(check, RowCheck):
        yield from _for_rows(fit, check)
    elif isinstance(check, Collinearity) and check.column is not None:
        for name in (check.column, *check.partners[:1]):
            yield Remedy("drop", edits.without_predictors(spec, name), (name,))
    elif worry == "events" and spec.takes("firth") and not spec.firth:
        yield Remedy("firth", replace(spec, firth=True))
    elif worry in ("variance", "normality") and check.size:
        if worry == "variance":
            yield Remedy("HC3", replace(spec, errors="HC3"))
        yield from _rescalings(fit)


def _additions(fit: Fit, missing: Missing) -> Iterator[Remedy]:
    spec, design = fit.spec, fit.design
    if missing.kind in ("interaction", "intercept"):
        yield Remedy("interaction" if missing.columns else "intercept", with_missing(spec, missing), missing.columns)
        return
    name = missing.columns[0]
    if (curved := with_missing(spec, missing)) != spec:
        yield Remedy("power", curved, (name,))
        # An S shape gains nothing from the square alone.
        yield Remedy("power", with_missing(spec, missing, 2), (name,))
    yield from _log_of(fit, name)
    if missing.kind == "categories":
        yield Remedy("categories", edits.as_categories(spec, name, design.data), (name,))


def _log_of(fit: Fit, name: str) -> Iterator[Remedy]:
    form = edits.forms(fit.spec)[name]
    if not form.transform and fit.design.kinds[name] == "number":
        yield Remedy("log", edits.with_form(fit.spec, replace(form, transform="log")), (name,))


def _rescalings(fit: Fit) -> Iterator[Remedy]:
    spec, name = fit.spec, fit.spec.response.column
    response = column_in(fit.design.data, name)
    if better := fit.family.better_model(response):
        switched = edits.with_model(spec, better)
        if switched.weights == spec.weights:
            yield Remedy("model", switched)
    elif spec.takes("transform") and not spec.response.transform and kind_of(response) == "number":
        yield Remedy("log", replace(spec, response=Factor(name, "log")), (name,))
        yield Remedy("sqrt", replace(spec, response=Factor(name, "sqrt")), (name,))


def _for_dependence(fit: Fit, check: Independence) -> Iterator[Remedy]:
    spec, name = fit.spec, check.column
    if check.pattern == "order" and not check.handled:
        yield Remedy("newey-west", replace(spec, errors="newey-west", cluster=None, time=name))
    if name is None or check.pattern == "order":
        return
    if check.pattern == "groups":
        yield Remedy("cluster", replace(spec, errors="classical", cluster=name), (name,))
    if name not in spec.predictors and (check.pattern == "sorted" or check.groups < FEW_CLUSTERS):
        added = edits.with_predictors(spec, [name], fit.design.data)
        yield Remedy("add", edits.as_categories(added, name, fit.design.data) if check.groups else added, (name,))


def _for_rows(fit: Fit, check: RowCheck) -> Iterator[Remedy]:
    if isinstance(check, Outliers) and check.long_tail and check.verdict != "problem":
        yield from _rescalings(fit)
        return
    yield Remedy("exclude", fit.spec, rows=tuple(row_numbers(fit, check.positions).tolist()))
    if isinstance(check, Leverage) and check.column is not None and check.verdict != "problem":
        yield from _log_of(fit, check.column)
