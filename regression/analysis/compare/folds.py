"""Which rows train and which test, so that every method in a comparison meets the same ones."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import cycle
from math import ceil
from typing import Literal

import numpy as np
import pandas as pd

from regression.analysis.compare.copies import find_copies
from regression.analysis.search.leakage import usual_time
from regression.design.columns import codes_of, require_time_order
from regression.design.design import Design
from regression.messages import Note, RegressionError, counted
from regression.models.knn import require_whole
from regression.numerics.arrays import Array
from regression.reading.preparation import Preparation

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
    cluster: str | None  # The column whose groups stay whole.
    notes: tuple[Note, ...]
    drifts: bool = False  # Whether the misses were found to drift along `time`.

    @property
    def homes(self) -> Array:
        """The fold of each tested row, from 0."""
        return np.repeat(np.arange(len(self.folds)), [len(fold.test) for fold in self.folds])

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
    return usual_time(design.spec, design.data, Preparation()) or None


def split_rows(
    designs: Sequence[Design],
    positions: Sequence[Array],
    folds: int,
    seed: int,
    time: Time,
    most_rows: int,
    *,
    found_times: Sequence[str | None] = (),
    found_groups: Sequence[str | None] = (),
) -> Split:
    """`positions` are from shared_positions. A date, cluster or yes/no response in any design sets the rules.

    The columns that were found, one for each design, serve where no design names its own.
    """
    require_whole("folds", folds, 2)
    require_whole("seed", seed, 0)
    generator, count = np.random.default_rng(seed), len(positions[0])
    places = np.arange(count) if count <= most_rows else np.sort(generator.choice(count, most_rows, replace=False))
    notes = []
    if count > most_rows:
        notes.append(Note(f"This uses a random {len(places):,} of the {count:,} rows, the same for all."))

    def first_column(names: Sequence[str | None]) -> pd.Series | None:
        """`names` go round the designs once or more."""
        chosen = (
            d.frame(own[places], [n])[n] for (d, own), n in zip(cycle(zip(designs, positions, strict=True)), names) if n
        )
        return next(chosen, None)

    times = first_column([*map(default_time, designs), *found_times] if time is None else [time or None])
    clusters = first_column([*(design.spec.cluster for design in designs), *found_groups])
    groups = None if clusters is None else _group_codes(clusters)
    if times is None:
        # Copies share their group and their time, so only plain random folds could part them.
        groups = _copies(designs[0], positions[0][places], notes) if groups is None else groups
        outcomes = (d.y[own[places]] for d, own in zip(designs, positions, strict=True) if d.event is not None)
        parts, units = _random_folds(groups, next(outcomes, np.zeros(len(places))), folds, generator)
    else:
        parts, units = _later_folds(times, folds, notes)
        if groups is not None and (apart := _without_tested_clusters(parts, groups)):
            parts = apart
        elif clusters is not None:
            text = f"The groups of “{clusters.name}” run through time, so this tests known groups, not new ones."
            notes.append(Note(text))
            clusters = None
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


def _group_codes(column: pd.Series) -> Array:
    """A row with a blank is a group of its own."""
    codes, values = pd.factorize(column)
    codes[codes < 0] = len(values) + np.arange(np.sum(codes < 0))
    return np.asarray(codes)


def _copies(design: Design, positions: Array, notes: list[Note]) -> Array | None:
    if (codes := find_copies(design, positions)) is not None:
        extra = counted(len(codes) - int(codes.max()) - 1, "exact duplicate row")
        notes.append(Note(f"The data hold {extra}. Each stays in the same fold as its original."))
    return codes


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


def _without_tested_clusters(folds: list[Fold], groups: Array) -> list[Fold] | None:
    """In a panel every cluster runs through all of time, and keeping it whole would leave nothing to train on."""
    apart = [Fold(fold.train[~np.isin(groups[fold.train], groups[fold.test])], fold.test) for fold in folds]
    return apart if all(2 * len(new.train) >= len(old.train) for new, old in zip(apart, folds, strict=True)) else None
