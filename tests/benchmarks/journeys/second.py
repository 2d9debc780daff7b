"""The published scenarios. They were written after the rules, without sight of the rules' code or the `tuning` set.

Change none of them to improve a figure: once a rule has been tuned on them, write a new set.
"""

from functools import partial

import numpy as np
import pandas as pd
from scipy.special import expit

import regression as rg
from tests.benchmarks.journeys import tables
from tests.benchmarks.journeys.journey import (
    Case,
    Scenario,
    allows_for_spread,
    covers,
    excludes,
    follows,
    has_inputs,
    left_alone,
)
from tests.benchmarks.journeys.tables import fitted, measured, mistype, named, pick

LARGEST_TURN = 0.05  # Of the truth's range.
WILD = 8  # A typo moves a value by at least this many standard deviations.


def sound(rng, n):
    data, response, columns, signal = tables.linear(rng, n)
    return Case(fitted(data, response, 20 + signal + rng.uniform(0.4, 2) * rng.normal(size=n), columns), (left_alone,))


def sound_yes_no(rng, n):
    data, response, columns, signal = tables.linear(rng, n)
    outcome = np.where(rng.random(n) < expit(0.7 * signal - rng.uniform(0, 1)), "Yes", "No")
    return Case(fitted(data, response, outcome, columns, rg.logit), (left_alone,))


def curved(rng, n, spacings=(tables.even, tables.skewed, tables.doubling), beside=None):
    response, column = named(rng, 1)
    data = pd.DataFrame({column: measured(rng, n, spacings)})
    errors = rng.normal(size=n)
    if beside == "groups":
        member, data[pick(rng, tables.GROUPS)] = tables.membership(rng, n)
        errors = 0.7 * errors + 0.7 * rng.normal(size=member.max() + 1)[member]

    def noise(mean):
        return errors * mean / mean.mean() if beside == "funnel" else errors

    truth, data[response] = tables.curve(rng, data[column].to_numpy(), noise)
    smallest = WILD * (data[response] - truth(data[column].to_numpy())).std()
    typos = [mistype(rng, data, response, smallest)] if beside == "typo" else []
    fit = fitted(data, response, data[response], [column])
    return Case(fit, (excludes(*typos), follows(column, truth, turn=LARGEST_TURN)))


def grouped(rng, n, has_typo=False):
    data, response, shared, own, signal = tables.grouped(rng, n, rng.uniform(0.35, 1.2))
    data[response] = 20 + signal + rng.normal(size=n)
    typos = [mistype(rng, data, response, WILD)] if has_typo else []
    return Case(fitted(data, response, data[response], [shared, own]), (covers(shared, 0.5), excludes(*typos)))


def grouped_yes_no(rng, n):
    spread = rng.uniform(0.6, 1.3)
    data, response, shared, own, signal = tables.grouped(rng, n, spread)
    # The model estimates the effect averaged over groups, which is smaller (Zeger, Liang and Albert, 1988).
    averaged = 0.5 / np.sqrt(1 + 0.346 * spread**2)
    outcome = (rng.random(n) < expit(signal - 0.3)).astype(int)
    return Case(fitted(data, response, outcome, [shared, own], rg.logit), (covers(shared, averaged),))


def funnel(rng, n, has_typo=False, must_mend=False):
    response, column = named(rng, 1)
    data = pd.DataFrame({column: measured(rng, n, [tables.skewed])})
    size = data[column] / data[column].median()
    mean, share = 100 * (rng.uniform(0, 0.5) + size), rng.uniform(0.12, 0.3)
    normal = rng.normal(size=n)
    data[response] = pick(rng, [mean + 100 * share * size * normal, mean * np.exp(share * normal)])
    typos = [mistype(rng, data, response, WILD * share * mean)] if has_typo else []
    goals = (excludes(*typos), allows_for_spread) if must_mend else (excludes(*typos),)
    return Case(fitted(data, response, data[response], [column]), goals)


def mistyped(rng, n, in_predictor=False):
    data, response, columns, signal = tables.linear(rng, n)
    spread = rng.uniform(0.4, 1.2)
    data[response] = 20 + signal + spread * rng.normal(size=n)
    column, usual = (columns[0], data[columns[0]].std()) if in_predictor else (response, spread)
    row = mistype(rng, data, column, WILD * usual)
    return Case(fitted(data, response, data[response], columns), (excludes(row),))


def drifting(rng, n):
    response, column = named(rng, 1)
    x = 10 + tables.wandering(rng, n, rng.uniform(0.5, 0.9))
    data = pd.DataFrame({pick(rng, tables.DATES): tables.dates(rng, n, "D"), column: x})
    y = 20 + 1.5 * x + tables.wandering(rng, n, rng.uniform(0.4, 0.85))
    return Case(fitted(data, response, y, [column]), (covers(column, 1.5), excludes()))


def knn_is_not_crowned(journey):
    return rg.compare_knn(journey.start).verdict != "knn"


def drifting_contest(rng, n):
    response, *columns = named(rng, 2)
    data = pd.DataFrame({column: 10 + tables.wandering(rng, n, rng.uniform(0.95, 0.995)) for column in columns})
    y = 30 + data @ np.array([1.5, -1]) + 1.5 * tables.wandering(rng, n, rng.uniform(0.9, 0.99))
    data[pick(rng, tables.DATES)] = tables.dates(rng, n, "D")
    return Case(fitted(data, response, y, columns), (knn_is_not_crowned,))


def seasonal(rng, n, has_drift=False):
    response, column = named(rng, 1)
    date, step = pick(rng, tables.DATES), pick(rng, ["MS", "D", "h"] if n < 500 else ["D", "h"])
    when = tables.dates(rng, n, step)
    part, season = {
        "MS": ("month", np.sin(2 * np.pi * (when.month / 12 + rng.random()))),
        "D": ("weekday", 1.5 * (when.weekday >= 5) + rng.normal(0, 0.2, 7)[when.weekday]),
        "h": ("hour", np.sin(2 * np.pi * (when.hour - 9) / 24)),
    }[step]
    data = pd.DataFrame({date: when, column: np.round(rng.normal(10, 1, n), 2)})
    noise = tables.wandering(rng, n, 0.6 if has_drift else 0)
    trend = rng.uniform(2, 6) * np.arange(n) / n if has_drift or rng.random() < 0.5 else 0
    y = 30 + 1.5 * data[column] + rng.uniform(1.5, 3) * np.asarray(season) + trend + noise
    columns = [column, date] if rng.random() < 0.5 else [column]
    return Case(fitted(data, response, y, columns), (has_inputs(f"{part}({date})"), excludes()))


ANY, GROUPED, DATED = (15, 40, 150, 600, 10_000), (80, 150, 600, 10_000), (80, 150, 600, 10_000)
PAIRED = (40, 150, 600)
SCENARIOS = {
    "Sound": Scenario(sound, ANY),
    "Sound, yes/no": Scenario(sound_yes_no, (150, 600, 10_000)),
    "Curve, even spacing": Scenario(partial(curved, spacings=[tables.even, tables.settings]), ANY),
    "Curve, skewed spacing": Scenario(partial(curved, spacings=[tables.skewed]), ANY),
    "Curve, doubling spacing": Scenario(partial(curved, spacings=[tables.doubling]), (15, 40, 80)),
    "Groups": Scenario(grouped, GROUPED),
    "Groups, yes/no": Scenario(grouped_yes_no, (150, 300, 600, 10_000)),
    "Funnel": Scenario(funnel, ANY),
    "Funnel, mended": Scenario(partial(funnel, must_mend=True), PAIRED),
    "Typo in the response": Scenario(mistyped, ANY),
    "Typo in a predictor": Scenario(partial(mistyped, in_predictor=True), (15, *PAIRED)),
    "Drift": Scenario(drifting, DATED),
    "Drift, against KNN": Scenario(drifting_contest, (150, 300, 600)),
    "Season": Scenario(seasonal, DATED),
    "Curve and typo": Scenario(partial(curved, beside="typo"), PAIRED),
    "Curve and funnel": Scenario(partial(curved, beside="funnel"), PAIRED),
    "Curve and groups": Scenario(partial(curved, beside="groups"), (80, 150, 600)),
    "Groups and typo": Scenario(partial(grouped, has_typo=True), (80, 150, 600)),
    "Funnel and typo": Scenario(partial(funnel, has_typo=True), PAIRED),
    "Season and drift": Scenario(partial(seasonal, has_drift=True), (80, 150, 600)),
}
