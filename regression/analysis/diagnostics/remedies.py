"""Changes that might mend a fault, each tried before it is offered."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import islice
from typing import NamedTuple

import numpy as np
import pandas as pd

from regression.analysis.compare.held_out import held_out_errors
from regression.analysis.diagnostics.checks.check import NO_ROWS, SEVERITY, Check, RowCheck, Unchecked, wild_positions
from regression.analysis.diagnostics.checks.sample import is_wide, sample_positions
from regression.analysis.diagnostics.diagnosis import Checks, by_urgency, diagnose
from regression.analysis.diagnostics.registry import entry_of
from regression.analysis.diagnostics.shapes import misfit, price_of_turns
from regression.design import edits
from regression.design.edit import Edit
from regression.messages import RegressionError
from regression.models.fit import Fit
from regression.models.fitting import fit_model
from regression.numerics.arrays import Array, root_mean_square

MOST_OFFERED, MOST_TRIED = 3, 5
NO_WORSE, NO_LOSS = 1.05, 1.01  # A held-out error, as a multiple of what it was. The second is for a removal.
LEAST_GAIN = 2.0  # In twice the log-likelihood.
LEAST_ROOM = 0.02
MUCH_SMALLER = 0.75  # A fault's size, as a share of what it was.
KEEP_THE_PREDICTIONS = ("errors", "exclude", "firth")  # Kinds of edit that no held-out error can judge.


class HeldOutErrors(NamedTuple):
    """On held-out rows."""

    before: float
    after: float


@dataclass(frozen=True, eq=False, repr=False)
class Remedy:
    edit: Edit
    worry: str
    before: Check
    after: Check  # The same check, once the edit is made.
    problems: tuple[str, ...]  # Left in all.
    errors: HeldOutErrors
    on_fewer_rows: bool  # Tried on a sample, or without the wild rows.
    given_on: Fit = field(repr=False)

    @property
    def rows(self) -> tuple[int, ...]:
        """To exclude, as the data's index names them."""
        return self.edit.rows

    @cached_property
    def fit(self) -> Fit:
        """The model after it, on the rows that remain."""
        design = self.given_on.design
        return fit_model(
            self.edit.spec, _without(design.data, design.matrix.input_rows(_excluded(self.edit, self.before)))
        )

    def __str__(self) -> str:
        return self.edit.label

    def __repr__(self) -> str:
        return f"<Remedy: {self}>"


@dataclass(frozen=True, eq=False)
class Advice:
    remedies: list[Remedy]  # The best first.
    no_log: dict[str, Array]  # Columns whose log is ruled out, and the positions of the rows that are not positive.


def advise(fit: Fit) -> list[Remedy]:
    """The remedies for the fit's problems, with the one to do first at the head. Empty if there is none."""
    checks = diagnose(fit)
    return list(in_order(checks, lambda worry: advice_on(fit, checks, worry)))


def in_order(checks: Checks, advice: Callable[[str], Advice]) -> Iterator[Remedy]:
    """The most basic problem's first. Each problem's are tried only when they are reached."""
    seen = set()
    for worry in (worry for worry in by_urgency(checks) if checks[worry].verdict == "problem"):
        for remedy in advice(worry).remedies:
            if remedy.edit not in seen:
                seen.add(remedy.edit)
                yield remedy


def advice_on(fit: Fit, checks: Checks, worry: str) -> Advice:
    """The remedies for one worry that can be fitted and that help. They are tried on the rows that were judged."""
    check, rule = checks[worry], entry_of(worry).rule
    if check.verdict == "ok" or check.cause or isinstance(check, Unchecked):
        return Advice([], {})
    changes, no_log = [], {}
    for change in dict.fromkeys(rule.remedies(fit, check)):
        if len(undefined := _undefined(fit, change)):
            no_log[change.columns[0]] = undefined
        elif change.rows or change.spec != fit.spec:
            changes.append(change)
    try:
        trial = _Trial.of(fit, checks, worry)
    except RegressionError:
        return Advice([], no_log)
    fits = trial.fitted(changes)
    if rule.judged_by_fit:
        fits = trial.best_supported(fits)
    tried = (trial.judged(change, after) for change, after in fits[:MOST_TRIED])
    helpful = (remedy for remedy in tried if remedy is not None)
    if rule.judged_by_fit:
        return Advice(list(islice(helpful, 1 if is_wide(fit) else MOST_OFFERED)), no_log)
    return Advice(sorted(helpful, key=_rank)[:MOST_OFFERED], no_log)


@dataclass(frozen=True, eq=False)
class _Trial:
    """The rows on which one worry's remedies are tried."""

    whole: Fit
    checks: Checks
    worry: str
    positions: Array
    before: Fit

    @classmethod
    def of(cls, fit: Fit, checks: Checks, worry: str) -> "_Trial":
        check, design = checks[worry], fit.design
        if isinstance(check, RowCheck):
            positions = np.unique(np.concatenate([sample_positions(fit), check.positions, wild_positions(checks)]))
        else:
            positions = np.setdiff1d(sample_positions(fit), wild_positions(checks))
        if len(positions) == design.n:
            return cls(fit, checks, worry, positions, fit)
        # A baseline changes neither checks nor errors, and these rows may lack it.
        data = design.data.take(design.matrix.input_rows(positions))
        return cls(fit, checks, worry, positions, fit_model(replace(fit.spec, baselines=()), data))

    def fitted(self, changes: list[Edit]) -> list[tuple[Edit, Fit]]:
        design, fits = self.before.design, []
        for change in changes:
            excluded = np.searchsorted(self.positions, _excluded(change, self.checks[self.worry]))
            with suppress(RegressionError):
                data = _without(design.data, design.matrix.input_rows(excluded))
                fits.append((change, fit_model(replace(change.spec, baselines=()), data)))
        return fits

    def best_supported(self, fits: list[tuple[Edit, Fit]]) -> list[tuple[Edit, Fit]]:
        """Those that the data support better than the model as it is, the best first."""
        usual = misfit(self.before) - LEAST_GAIN
        better = [(change, after) for change, after in fits if change.kind == "model" or misfit(after) < usual]
        shaped = tuple(dict.fromkeys(name for change, _ in better if change.kind == "curve" for name in change.columns))

        def price(pair: tuple[Edit, Fit]) -> float:
            change, after = pair
            if change.kind == "model":
                return -np.inf
            # Effects are easier to read in their own units.
            is_rescaled = change.kind == "curve" and edits.forms(change.spec)[change.columns[0]].is_transformed
            is_logged = change.spec.response != self.whole.spec.response
            return misfit(after, more_df=is_rescaled + is_logged) + price_of_turns(after, shaped)

        return sorted(better, key=price)

    def judged(self, change: Edit, after: Fit) -> Remedy | None:
        try:
            errors = _errors(self.before, after, change)
            if change.kind not in KEEP_THE_PREDICTIONS and errors.after > _allowance(change) * errors.before:
                return None
            checks = diagnose(after)
        except RegressionError:
            return None
        problems = tuple(name for name, check in checks.items() if check.verdict == "problem")
        # Another family may not have this worry at all.
        before, now = self.checks[self.worry], checks.get(self.worry, Check(verdict="ok"))
        remedy = Remedy(change, self.worry, before, now, problems, errors, self.before is not self.whole, self.whole)
        return remedy if self._helps(remedy) else None

    def _helps(self, remedy: Remedy) -> bool:
        before, after, kind, rule = remedy.before, remedy.after, remedy.edit.kind, entry_of(self.worry).rule
        if kind in ("exclude", "firth"):
            return True
        new = [name for name in remedy.problems if name in self.checks and self.checks[name].verdict != "problem"]
        if kind == "add" and "collinearity" in remedy.problems:
            return False  # The next advice would be to take it out again.
        if rule.judged_by_fit:
            if remedy.edit.spec.response != self.whole.spec.response and before.is_still_in(after):
                return False  # It changes what every effect means, so it must mend the very fault.
            return not remedy.errors.after > remedy.errors.before or SEVERITY[after.verdict] < SEVERITY[before.verdict]
        if kind != "errors" and any(entry_of(name).rule.urgency < rule.urgency for name in new):
            return False
        if SEVERITY[after.verdict] < SEVERITY[before.verdict] and not (after.cause and kind != "errors"):
            return True
        if kind == "errors" or after.cause:
            return False
        return after.size < MUCH_SMALLER * before.size or not before.is_still_in(after)


def _allowance(change: Edit) -> float:
    return NO_LOSS if change.kind == "remove" else NO_WORSE


def _excluded(change: Edit, check: Check) -> Array:
    """By position, since an index may repeat."""
    return check.positions if change.rows and isinstance(check, RowCheck) else NO_ROWS


def _without(data: pd.DataFrame, rows: Array) -> pd.DataFrame:
    return data.take(np.delete(np.arange(len(data)), rows)) if len(rows) else data


def _undefined(fit: Fit, change: Edit) -> Array:
    """The positions of the rows that have no value on the scale that an edit brings in."""
    if change.kind not in ("log", "curve"):
        return NO_ROWS
    design, name = fit.design, change.columns[0]
    if name == fit.spec.response.column:
        form, values = change.spec.response, design.response.raw.values
    else:
        form, values = edits.forms(change.spec)[name], design.numbers[name]
    undefined = form.kind.undefined
    return np.flatnonzero(undefined.at(values[design.rows])) if undefined else NO_ROWS


def _errors(before: Fit, after: Fit, change: Edit) -> HeldOutErrors:
    if change.kind == "errors":  # The predictions stay as they are.
        return HeldOutErrors(np.nan, np.nan)
    if is_wide(before):
        error_before, error_after = _left_out_error(before), _left_out_error(after)
    elif change.kind in ("exclude", "model"):  # The two cannot share their folds.
        [error_before], [error_after] = held_out_errors([before]), held_out_errors([after])
    else:
        error_before, error_after = held_out_errors([before, after])
    # Another family's score is put on this one's scale.
    return HeldOutErrors(error_before, error_after ** (before.family.score.power / after.family.score.power))


def _left_out_error(fit: Fit) -> float:
    """Each row is left out in turn, by way of its leverage. Folds would take many slow refits."""
    room, scale, y = 1 - fit.leverage, fit.spec.response.scale, fit.design.y
    is_known = room > LEAST_ROOM  # A row with a level to itself cannot be predicted from the others.
    if not is_known.any():
        return np.nan
    y, misses = y[is_known], fit.residuals[is_known] / room[is_known]
    return float(root_mean_square(scale.inverse(y) - scale.inverse(y - misses)) ** (2 * fit.family.score.power))


def _rank(remedy: Remedy) -> tuple[float, ...]:
    ratio = np.nan_to_num(remedy.errors.after / (remedy.errors.before or np.nan), nan=1.0)
    return remedy.after.verdict == "problem", len(remedy.problems), SEVERITY[remedy.after.verdict], ratio
