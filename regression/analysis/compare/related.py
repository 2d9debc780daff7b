"""Folds that allow for the groups and drift which the checks find, whether or not the model names them."""

from collections.abc import Sequence
from dataclasses import replace
from weakref import WeakKeyDictionary

from regression.analysis.compare.folds import LEAST_STRETCHES, Split, Time, split_rows
from regression.analysis.diagnostics.dependence import Dependence, find_dependence
from regression.messages import Note
from regression.models.fit import Fit
from regression.numerics.arrays import Array

REASON = "related_rows"  # The code of a note that says why the folds are as they are.

_found: WeakKeyDictionary[Fit, Dependence] = WeakKeyDictionary()


def dependence_of(fit: Fit) -> Dependence:
    """The page's options, the contest and the pins all ask, so it is found once for each fit."""
    if fit not in _found:
        _found[fit] = find_dependence(fit)
    return _found[fit]


def split_related_rows(
    fits: Sequence[Fit], positions: Sequence[Array], folds: int, seed: int, time: Time, most_rows: int
) -> Split:
    """As split_rows. A `time` that is given, or a model's own time or groups, comes before what the checks find."""
    designs, found = [fit.design for fit in fits], [dependence_of(fit) for fit in fits]
    drifts, groups = [own.time for own in found], [own.groups for own in found]
    split = split_rows(designs, positions, folds, seed, time, most_rows, found_times=drifts, found_groups=groups)
    reasons = []
    if split.time is not None and split.time in drifts:
        text = (
            f"The regression's misses drift along “{split.time}”, so the test is on later rows. "
            "Random folds would reward copying from rows close in time."
        )
        reasons.append(Note(text, code=REASON, columns=(split.time,)))
        # All of a fold's rows share whatever drift has happened since its training ended.
        units = split.homes if len(split.folds) >= LEAST_STRETCHES else split.units
        split = replace(split, units=units, drifts=True)
    if split.cluster is not None and all(design.spec.cluster is None for design in designs):
        text = (
            f"Rows with the same “{split.cluster}” miss alike, so each such group is tested whole. "
            "Splitting one would reward copying from its other rows."
        )
        reasons.append(Note(text, code=REASON, columns=(split.cluster,)))
    return replace(split, notes=(*reasons, *split.notes))
