"""Changes that might mend a fault, each tried before it is offered."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from regression.analysis.compare.held_out import held_out_errors
from regression.analysis.diagnostics.checks.check import NO_ROWS, SEVERITY, Check, RowCheck, Unchecked, wild_positions
from regression.analysis.diagnostics.checks.sample import sample_positions
from regression.analysis.diagnostics.diagnosis import Checks, diagnose
from regression.analysis.diagnostics.registry import entry_of
from regression.design import edits
from regression.design.edit import Edit
from regression.messages import RegressionError
from regression.models.fit import Fit
from regression.models.fitting import fit_model
from regression.numerics.arrays import Array

MOST_OFFERED = 3
# Held-out errors, as multiples of another model's.
MUCH_WORSE, NO_WORSE, BETTER = 1.25, 1.05, 0.98
MUCH_SMALLER = 0.75  # A fault's size, as a share of what it was.


class HeldOutErrors(NamedTuple):
    """On held-out rows."""

    before: float
    after: float


@dataclass(frozen=True, eq=False)
class Trial:
    remedy: Edit
    after: Check  # The same check, once the remedy is applied.
    problems: int  # Left in all.
    errors: HeldOutErrors
    on_fewer_rows: bool  # Tried on a sample, or without the wild rows.


@dataclass(frozen=True, eq=False)
class Advice:
    trials: list[Trial]  # The best first.
    no_log: dict[str, Array]  # Columns whose log is ruled out, and the positions of the rows that are not positive.


def advise(fit: Fit, checks: Checks, worry: str) -> Advice:
    """The remedies for one worry that can be fitted and that help. They are tried on the rows that were judged."""
    check, rule = checks[worry], entry_of(worry).rule
    if check.verdict == "ok" or check.cause or isinstance(check, Unchecked):
        return Advice([], {})
    if isinstance(check, RowCheck):
        positions = np.unique(np.concatenate([sample_positions(fit), check.positions, wild_positions(checks)]))
    else:
        positions = np.setdiff1d(sample_positions(fit), wild_positions(checks))
    trials, no_log = [], {}
    for remedy in dict.fromkeys(rule.remedies(fit, check)):
        if len(undefined := _undefined(fit, remedy)):
            if remedy.kind == "log":
                no_log[remedy.columns[0]] = undefined
        elif (trial := _tried(fit, positions, worry, remedy)) and _helps(check, trial, rule.judged_by_error):
            trials.append(trial)
    trials = [trial for trial in trials if not any(_makes_needless(other, trial) for other in trials)]
    return Advice(sorted(trials, key=lambda trial: _rank(trial, rule.judged_by_error))[:MOST_OFFERED], no_log)


def _makes_needless(simpler: Trial, trial: Trial) -> bool:
    """A cube is not offered where a square will do, nor a square root where the log will."""
    first, second = simpler.remedy, trial.remedy
    is_as_accurate = simpler.errors.after < NO_WORSE * trial.errors.after
    if first.columns != second.columns or not is_as_accurate:
        return False
    is_as_sound = SEVERITY[simpler.after.verdict] <= SEVERITY[trial.after.verdict]
    if first.kind == second.kind == "power" and len(first.spec.terms) < len(second.spec.terms):
        # A higher power is not worth it merely to lose a caution.
        return is_as_sound or simpler.after.verdict != "problem"
    return (first.kind, second.kind) == ("log", "sqrt") and is_as_sound


def _undefined(fit: Fit, remedy: Edit) -> Array:
    """The positions of the rows that have no value on the scale that a remedy brings in."""
    if remedy.kind not in ("log", "sqrt"):
        return NO_ROWS
    design, [name] = fit.design, remedy.columns
    if name == fit.spec.response.column:
        form, values = remedy.spec.response, design.response.raw.values
    else:
        form, values = edits.forms(remedy.spec)[name], design.numbers[name]
    undefined = form.kind.undefined
    return np.flatnonzero(undefined.at(values[design.rows])) if undefined else NO_ROWS


def _tried(fit: Fit, positions: Array, worry: str, remedy: Edit) -> Trial | None:
    design = fit.design
    data = design.data if len(positions) == design.n else design.data.take(design.matrix.input_rows(positions))
    try:
        # A baseline changes neither checks nor errors, and these rows may lack it.
        before = fit if data is design.data else fit_model(replace(fit.spec, baselines=()), data)
        after = fit_model(replace(remedy.spec, baselines=()), data.drop(index=list(remedy.rows)))
        checks, errors = diagnose(after), _errors(before, after, remedy)
    except RegressionError:
        return None
    problems = sum(check.verdict == "problem" for check in checks.values())
    # Another family may not have this worry at all.
    return Trial(remedy, checks.get(worry, Check(verdict="ok")), problems, errors, data is not design.data)


def _errors(before: Fit, after: Fit, remedy: Edit) -> HeldOutErrors:
    if remedy.kind == "errors":  # The predictions stay as they are.
        [error] = held_out_errors([before])
        return HeldOutErrors(error, error)
    if remedy.kind in ("exclude", "model"):  # The two cannot share their folds.
        [error_before], [error_after] = held_out_errors([before]), held_out_errors([after])
    else:
        error_before, error_after = held_out_errors([before, after])
    # Another family's score is put on this one's scale.
    return HeldOutErrors(error_before, error_after ** (before.family.score.power / after.family.score.power))


def _helps(before: Check, trial: Trial, judged_by_error: bool) -> bool:
    after, errors = trial.after, trial.errors
    if trial.remedy.kind in ("exclude", "firth"):
        return True
    if errors.after > MUCH_WORSE * errors.before:
        return False
    if SEVERITY[after.verdict] < SEVERITY[before.verdict] and not after.cause:
        return True
    if judged_by_error:
        return errors.after < BETTER * errors.before
    return after.size < MUCH_SMALLER * before.size


def _rank(trial: Trial, judged_by_error: bool) -> tuple[float, ...]:
    is_unmended, error = trial.after.verdict == "problem", np.nan_to_num(trial.errors.after, nan=np.inf)
    if judged_by_error:
        return is_unmended, error
    return is_unmended, trial.problems, SEVERITY[trial.after.verdict], error
