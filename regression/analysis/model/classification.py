"""How well predicted probabilities sort and match yes/no outcomes."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from regression.models.inference import critical_value
from regression.numerics.arrays import Array

CUTOFF_ROUNDING = 1e-12  # A chance of exactly a half must not fall under a cut-off of 0.5.
RARE_EDGES = np.arange(0.2, 1, 0.2)


@dataclass(frozen=True)
class Confusion:
    true_positives: int
    false_positives: int
    false_negatives: int
    true_negatives: int


@dataclass(frozen=True)
class Roc:
    """The counts of events and non-events predicted at or above each distinct probability, from the highest down."""

    cutoffs: Array
    events: Array
    non_events: Array

    @property
    def auc(self) -> float:
        """Ties count half."""
        return float(np.trapezoid(self.events / self.events[-1], self.non_events / self.non_events[-1]))

    def gain(self, share_of_rows: Array | float) -> Array:
        """The share of the events among this share of the rows, taken from the highest probability down.

        Rows that tie at the boundary count in proportion.
        """
        rows = self.events + self.non_events
        return np.asarray(np.interp(share_of_rows, rows / rows[-1], self.events / self.events[-1]))

    def confusion(self, cutoff: float) -> Confusion:
        place = int(np.count_nonzero(self.cutoffs >= cutoff - CUTOFF_ROUNDING)) - 1
        hits, alarms = int(self.events[place]), int(self.non_events[place])
        return Confusion(hits, alarms, int(self.events[-1]) - hits, int(self.non_events[-1]) - alarms)


def roc(probabilities: Array, outcomes: Array) -> Roc:
    """Needs both outcomes to occur."""
    cutoffs = np.unique(probabilities)[::-1]
    events, non_events = (
        np.append(0, len(group) - np.searchsorted(group, cutoffs))
        for group in (np.sort(probabilities[outcomes == 1]), np.sort(probabilities[outcomes == 0]))
    )
    return Roc(np.append(np.inf, cutoffs), events, non_events)


def calibration(probabilities: Array, outcomes: Array, level: float, bins: int = 10) -> pd.DataFrame:
    """Rows in groups of similar probability: rows, predicted, observed, and Wilson's interval for observed."""
    edges = np.unique(np.quantile(probabilities, np.arange(1, bins) / bins))
    if probabilities.max() > 0.5 > edges[-1]:
        # With a rare event, equal groups would lump together all the cases that matter.
        edges = np.union1d(edges, RARE_EDGES[edges[-1] < RARE_EDGES])
    groups = np.searchsorted(edges, probabilities)
    counts = np.bincount(groups)
    rows = counts[counts > 0]
    predicted, observed = (np.bincount(groups, values)[counts > 0] / rows for values in (probabilities, outcomes))
    extra = critical_value(level, np.inf) ** 2 / rows
    centre = (observed + extra / 2) / (1 + extra)
    margin = np.sqrt(extra * observed * (1 - observed) + extra**2 / 4) / (1 + extra)
    return pd.DataFrame(
        {"rows": rows, "predicted": predicted, "observed": observed, "low": centre - margin, "high": centre + margin}
    )
