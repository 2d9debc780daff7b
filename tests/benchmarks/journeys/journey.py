"""One journey, and what makes its end right. A set of scenarios is a module with SCENARIOS, built from these."""

from collections.abc import Callable
from dataclasses import dataclass
from zlib import crc32

import numpy as np
import pandas as pd

import regression as rg

MOST_STEPS = 25
FIRST_SEED = 1_000  # Move it on after changing a rule in the light of a run, so that figures come from unseen draws.
CLOSE_ENOUGH = 0.1  # Of the truth's range.
SMALLEST_TURN = 0.03  # Likewise.


@dataclass(frozen=True)
class Journey:
    start: object
    steps: list
    end: object

    @property
    def excluded(self):
        return {row for step in self.steps for row in step.rows}


@dataclass(frozen=True)
class Case:
    """The model that someone starts from, and the tests that their journey must pass."""

    fit: object
    goals: tuple[Callable[[Journey], bool], ...]


@dataclass(frozen=True)
class Scenario:
    draw: Callable[[np.random.Generator, int], Case]
    sizes: tuple[int, ...]  # Rows.


def follow(fit):
    steps, end = [], fit
    while remedies := rg.advise(end):
        steps.append(remedies[0])
        end = remedies[0].fit
        assert len(steps) <= MOST_STEPS, f"The advice does not end: {steps}"
    return Journey(fit, steps, end)


def journeys(name, scenario, n, runs):
    """Each seeded journey, and whether it ended right."""
    for seed in range(FIRST_SEED, FIRST_SEED + runs):
        try:
            case = scenario.draw(np.random.default_rng([crc32(name.encode()), n, seed]), n)
        except rg.RegressionError:  # Separated outcomes.
            continue
        journey = follow(case.fit)
        yield journey, all(goal(journey) for goal in case.goals)


def share_right(name, scenario, n, runs):
    return float(np.mean([is_right for _, is_right in journeys(name, scenario, n, runs)]))


def left_alone(journey):
    return not journey.steps


def excludes(*rows):
    """These rows and no others."""
    return lambda journey: journey.excluded == set(rows)


def covers(label, truth):
    def goal(journey):
        table = journey.end.coefficients
        is_same_scale = journey.end.spec.response == journey.start.spec.response and label in table.index
        return is_same_scale and table.conf_low[label] <= truth <= table.conf_high[label]

    return goal


def follows(column, truth, turn=SMALLEST_TURN, **others):
    """Close to a rising or falling curve over the whole range, between the observed values too, with no turn."""

    def goal(journey):
        seen = journey.end.design.data[column]
        grid = np.union1d(np.linspace(seen.min(), seen.max(), 200), seen)
        found = journey.end.predict(pd.DataFrame({column: grid, **others}), original_units=True).prediction.to_numpy()
        true = truth(grid)
        rising = found * np.sign(true[-1] - true[0])
        reversal = np.max(np.maximum.accumulate(rising) - rising)
        return np.abs(found - true).max() <= CLOSE_ENOUGH * np.ptp(true) and reversal <= turn * np.ptp(true)

    return goal


def has_inputs(*keys):
    return lambda journey: set(keys) <= set(journey.end.spec.inputs)


def allows_for_drift(journey):
    return journey.end.spec.errors == "newey-west"


def allows_for_groups(journey):
    return journey.end.spec.cluster is not None


def allows_for_spread(journey):
    return journey.end.spec.is_robust or journey.end.spec.response.is_transformed
