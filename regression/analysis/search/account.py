"""What there is to tell about a search: the models it found, its steps, and its error on rows that it never saw."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd

from regression.analysis.compare.folds import Split, Time, shared_positions
from regression.analysis.compare.held_out import actual_at, held_out_fairly, mean_at, weights_at
from regression.analysis.compare.related import split_related_rows
from regression.analysis.compare.scores import score_table
from regression.analysis.search.builder import find_model
from regression.analysis.search.rounds import Progress
from regression.design.spec import ModelSpec, Search, Term
from regression.messages import Note
from regression.models.fit import Fit

FOLDS = 5


class Gain(NamedTuple):
    term: Term
    explained: float  # With the terms before it.


@dataclass(frozen=True)
class Account:
    """It holds no rows, so it is cheap to keep."""

    spec: ModelSpec
    smaller: ModelSpec | None
    gains: tuple[Gain, ...]
    rows_searched: int
    notes: tuple[Note, ...]

    def tells_of(self, spec: ModelSpec) -> bool:
        """False once the data have changed so that the search finds something else."""
        return spec.search in [own.search for own in (self.spec, self.smaller) if own]


@dataclass(frozen=True)
class FairError:
    split: Split
    error: float  # By the family's score, in the response's own units.
    plain_error: float  # Of the training rows' mean.
    log_error: float  # The root mean square of log(actual / predicted). NaN unless all are positive.
    chances: tuple[float, ...]  # For yes/no: the mean prediction among the events, and among the rest.


def account_of(data: pd.DataFrame, start: ModelSpec, recipe: Search, progress: Progress) -> Account:
    found = find_model(start, data, recipe, progress)
    gains = tuple(Gain(step.term, step.explained) for step in found.steps)
    return Account(found.spec, found.smaller, gains, len(found.ground.positions), found.notes)


def fair_error(fit: Fit, time: Time, most_rows: int, progress: Progress) -> FairError:
    """On the folds of the contest with KNN, so that both give one figure."""
    design, positions = fit.design, shared_positions([fit.design])
    split = split_related_rows([fit], positions, FOLDS, 0, time, most_rows)
    means = np.array([mean_at(design, fold.train) for fold in split.folds])[split.homes]
    predictions = np.column_stack([held_out_fairly(fit, positions[0], split, progress).predictions, means])
    actual, weights, own = actual_at(design, split.tested), weights_at(design, split.tested), predictions[:, 0]
    error, plain_error = score_table(predictions, actual, weights, fit.family.score.measures[:1]).iloc[:, 0]
    is_positive = min(actual.min(), own.min()) > 0
    log_error = float(np.sqrt(np.mean(weights * np.log(actual / own) ** 2))) if is_positive else np.nan
    has_chances = fit.family.predicts_chances and np.ptp(actual) > 0
    chances = tuple(float(own[actual == outcome].mean()) for outcome in (1, 0)) if has_chances else ()
    return FairError(split, error, plain_error, log_error, chances)
