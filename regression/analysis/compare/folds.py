"""Which rows train and which test, so that every method in a comparison meets the same ones."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import ceil
from typing import Literal

import numpy as np
import pandas as pd

from regression.design.columns import codes_of, require_time_order
from regression.design.design import Design
from regression.messages import Note, RegressionError, counted
from regression.models.knn import require_whole
from regression.numerics.arrays import Array

# A column to test on later rows by, False for random folds, or None for the model's own choice.
Time = str | Literal[False] | None
STRETCHES_OF_TIME = 12
LEAST_STRETCHES = 4


@dataclass(frozen=True)
class Fold:
    """Places among the rows that the models share."""

    train: Array
    test: Array


@dataclass(frozen=True, eq=False)
class Split:
    folds: tuple[Fold, ...]
    units: Array  # For each tested row: rows with the same number are not independent evidence.
    places: Array  # The rows that take part: all, or a subsample.
    time: str | None
    cluster: str | None
    notes: tuple[Note, ...]

    @property
    def tested(self) -> Array:
        """Held-out results come in this order."""
        return np.concatenate([fold.test for fold in self.folds])


def shared_positions(designs: Sequence[Design]) -> list[Array]:
    """For each design, the positions among its rows used of the rows that all of them use, in one order."""
    if all(design.data.index.equals(designs[0].data.index) for design in designs):
        used = np.zeros((len(designs), len(designs[0].data)), dtype=bool)
        for line, design in zip(used, designs, strict=True):
            line[design.rows] = True
        shared = np.asarray(used.all(axis=0))
        positions = [np.flatnonzero(shared[design.rows]) for design in designs]
    else:
        labels = [design.data.index[design.rows] for design in designs]
        if not all(own.is_unique for own in labels):
            raise RegressionError("The models' rows cannot be matched, as their index repeats. Fit them to one table.")
        places = np.array([own.get_indexer(labels[0]) for own in labels])
        positions = list(places[:, (places >= 0).all(axis=0)])
    if not len(positions[0]):
        raise RegressionError("The models have no rows in common. Fit them to the same data.")
    return positions


def default_time(design: Design) -> str | None:
    dates = (name for name, kind in design.kinds.items() if kind == "date")
    return design.spec.time or next(dates, None)


def split_rows(
    designs: Sequence[Design], positions: Sequence[Array], folds: int, seed: int, time: Time, most_rows: int
) -> Split:
    """`positions` are from shared_positions. A date, cluster or yes/no response in any design sets the rules."""
    require_whole("folds", folds, 2)
    require_whole("seed", seed, 0)
    generator, count = np.random.default_rng(seed), len(positions[0])
    places = np.arange(count) if count <= most_rows else np.sort(generator.choice(count, most_rows, replace=False))
    notes = []
    if count > most_rows:
        notes.append(Note(f"This uses a random {len(places):,} of the {count:,} rows, the same for all."))

    def first_column(names: Sequence[str | None]) -> pd.Series | None:
        chosen = (d.frame(own[places], [n])[n] for d, own, n in zip(designs, positions, names, strict=True) if n)
        return next(chosen, None)

    times = first_column([default_time(design) if time is None else time or None for design in designs])
    clusters = first_column([design.spec.cluster for design in designs])
    groups = None if clusters is None else pd.factorize(clusters)[0]
    if times is None:
        outcomes = (d.y[own[places]] for d, own in zip(designs, positions, strict=True) if d.event is not None)
        parts, units = _random_folds(groups, next(outcomes, np.zeros(len(places))), folds, generator)
    else:
        parts, units = _later_folds(times, folds, notes)
        parts = parts if groups is None else _without_tested_clusters(parts, groups, notes)
    if len(parts) < folds:
        notes.append(Note(f"The data allow only {counted(len(parts), 'fold')}, not {folds:,}."))
    return Split(
        folds=tuple(Fold(places[part.train], places[part.test]) for part in parts),
        units=pd.factorize(units[np.concatenate([part.test for part in parts])])[0],
        places=places,
        time=None if times is None else str(times.name),
        cluster=None if clusters is None else str(clusters.name),
        notes=tuple(notes),
    )


def _random_folds(
    groups: Array | None, outcomes: Array, count: int, generator: np.random.Generator
) -> tuple[list[Fold], Array]:
    """Rows or clusters are lined up by share of events and by size, then dealt out a round at a time."""
    units = np.arange(len(outcomes)) if groups is None else groups
    sizes = np.bincount(units)
    if len(sizes) < 2:
        raise RegressionError("There is only one row or cluster, so none can be held out. Use more data.")
    count, order = min(count, len(sizes)), generator.permutation(len(sizes))
    order = order[np.lexsort((-sizes[order], -(np.bincount(units, outcomes) / sizes)[order]))]
    rounds = np.tile(np.arange(count), (ceil(len(sizes) / count), 1))
    homes = np.empty(len(sizes), dtype=int)
    homes[order] = (rounds if groups is None else generator.permuted(rounds, axis=1)).ravel()[: len(sizes)]
    homes = homes[units]
    return [Fold(np.flatnonzero(homes != fold), np.flatnonzero(homes == fold)) for fold in range(count)], units


def _later_folds(times: pd.Series, count: int, notes: list[Note]) -> tuple[list[Fold], Array]:
    """The later half is cut into stretches, and each is predicted from all before it. No moment is cut in two."""
    require_time_order(times)
    moments = codes_of(times)[0].astype(int)
    known = np.sort(moments[moments >= 0])
    if not len(known) or known[0] == known[-1]:
        raise RegressionError(f"“{times.name}” never changes, so there are no later rows to test on. Use random folds.")
    if len(known) < len(moments):
        notes.append(Note(f"Left out {counted(len(moments) - len(known), 'row')} where “{times.name}” is missing."))

    def stretches(count: int) -> Array:
        """0 for the earlier half, then 1, 2, ..."""
        starts = known[(len(known) * (count + np.arange(count))) // (2 * count)]
        return np.searchsorted(np.unique(np.maximum(starts, known[known > known[0]][0])), moments, side="right")

    homes = stretches(min(count, len(known)))
    folds = [
        Fold(np.flatnonzero((homes < fold) & (moments >= 0)), np.flatnonzero(homes == fold))
        for fold in range(1, homes.max() + 1)
    ]
    units = stretches(STRETCHES_OF_TIME)
    # With a few moments only, such as two survey years, the rows are all the evidence there is.
    return folds, units if units.max() >= LEAST_STRETCHES else np.arange(len(moments))


def _without_tested_clusters(folds: list[Fold], groups: Array, notes: list[Note]) -> list[Fold]:
    """In a panel every cluster runs through all of time, and keeping it whole would leave nothing to train on."""
    apart = [Fold(fold.train[~np.isin(groups[fold.train], groups[fold.test])], fold.test) for fold in folds]
    if all(2 * len(new.train) >= len(old.train) for new, old in zip(apart, folds, strict=True)):
        return apart
    notes.append(Note("The clusters run through time, so this tests later rows of known clusters, not new clusters."))
    return folds
