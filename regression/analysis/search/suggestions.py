"""The search's best single changes to a model, ranked by held-out error."""

from collections.abc import Callable, Collection
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from regression.analysis.compare.folds import Split, Time, default_time, shared_positions, split_rows
from regression.analysis.compare.held_out import ROWS_PER_COEFFICIENT, actual_at, held_out, trained_on, weights_at
from regression.analysis.compare.scores import Gap, gap, squared_errors
from regression.analysis.model.effects import marginal_effects
from regression.analysis.search.candidates import candidates
from regression.design.edit import Edit
from regression.messages import Note, RegressionError, counted
from regression.models.fit import Fit
from regression.models.fitting import fit_model
from regression.numerics.arrays import Array, scattered

SAMPLE_ROWS = 10_000
MOST_TRIED, MOST_TRIED_IF_WIDE, WIDE_MODEL = 8, 4, 150  # The last is in coefficients.
FOLDS = 5
SHARP_MOVE = 0.5  # As a share of the effect.
MOVE_STANDARD_ERRORS = 2
CLEAR_EFFECT_P = 0.05
ROUNDING = 1e-9


@dataclass(frozen=True)
class Move:
    """An average effect without and with a change."""

    effect: str
    before: float
    after: float


@dataclass(frozen=True)
class Suggestion:
    change: Edit
    gap: Gap  # Its held-out error as a multiple of the current model's, on the rows that both use.
    share_lost: float  # Of the rows, to blanks in a new column.
    moves: tuple[Move, ...]


@dataclass(frozen=True)
class Suggestions:
    best: tuple[Suggestion, ...]  # Only changes that lower the error.
    notes: tuple[Note, ...]


def suggest(
    fit: Fit,
    ruled_out: Collection[str] = (),
    time: Time = None,
    progress: Callable[[float], object] = lambda share: None,
) -> Suggestions:
    """No new term will involve a column that is `ruled_out`."""
    design = fit.design
    rows = scattered(design.n, max(SAMPLE_ROWS, ROWS_PER_COEFFICIENT * design.matrix.p))
    data = design.frame(rows, map(str, design.data.columns))
    # A sample may lack a baseline, or separate where the whole does not.
    sampled = trained_on(fit, rows).spec
    options = {name: getattr(sampled, name) for name in ("baselines", "event", "firth")}
    base = fit_model(replace(fit.spec, **options), data)
    changes = candidates(fit.spec, base, data, ruled_out)
    changes = changes[: MOST_TRIED if design.matrix.p <= WIDE_MODEL else MOST_TRIED_IF_WIDE]
    judge = _Judge(base, (default_time(design) or False) if time is None else time)
    found, failed = [], 0
    for done, change in enumerate(changes):
        progress(done / len(changes))
        try:
            trial = fit_model(replace(change.spec, **options), data)
            own = judge.gap(trial)
        except RegressionError:
            failed += 1
            continue
        # A redundant term changes nothing but rounding: worth removing, and not worth adding.
        is_smaller = trial.design.matrix.p < base.design.matrix.p
        if own.ratio < (1 + ROUNDING if is_smaller else 1 - ROUNDING):
            found.append((own, change, trial))
    effects = marginal_effects(base)
    best = tuple(
        Suggestion(change, own, 1 - trial.design.n / base.design.n, _moves(effects, trial, change))
        for own, change, trial in sorted(found, key=lambda item: item[0].ratio)
    )
    notes = []
    if len(rows) < design.n:
        notes.append(Note(f"The search used {len(rows):,} of the {design.n:,} rows."))
    if failed:
        notes.append(Note(f"{counted(failed, 'change')} could not be fitted."))
    return Suggestions(best, tuple(notes))


class _Judge:
    """Scores trials against the base model. Most use all its rows, and so share one run of it."""

    def __init__(self, base: Fit, time: Time) -> None:
        self.base, self.time = base, time
        self.whole = self._run(np.arange(base.design.n))

    def gap(self, trial: Fit) -> Gap:
        in_base, in_trial = shared_positions([self.base.design, trial.design])
        split, losses = self.whole if len(in_base) == self.base.design.n else self._run(in_base)
        return gap(_losses(trial, in_trial, split), losses, split.units, trial.family.score.power)

    def _run(self, positions: Array) -> tuple[Split, Array]:
        split = split_rows([self.base.design], [positions], FOLDS, 0, self.time, len(positions))
        return split, _losses(self.base, positions, split)


def _losses(fit: Fit, positions: Array, split: Split) -> Array:
    tested = positions[split.tested]
    squares = squared_errors(held_out(fit, positions, split).predictions[:, None], actual_at(fit.design, tested))
    return np.asarray(squares[:, 0] * weights_at(fit.design, tested))


def _moves(effects: pd.DataFrame, trial: Fit, change: Edit) -> tuple[Move, ...]:
    """Other predictors' average effects that move by half or more, and by more than their own uncertainty."""
    before, after = effects.align(marginal_effects(trial), join="inner", axis=0)
    shift = (after.estimate - before.estimate).abs()
    is_sharp = (shift >= SHARP_MOVE * before.estimate.abs()) & (shift > MOVE_STANDARD_ERRORS * before.std_error)
    is_sharp &= np.minimum(before.p_value, after.p_value) < CLEAR_EFFECT_P
    labels = [label for label in before.index[is_sharp] if (label,) != change.columns]
    return tuple(Move(label, before.estimate[label], after.estimate[label]) for label in labels)
