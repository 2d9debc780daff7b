"""The scenarios that were in view while the rules were written. Their figures flatter the rules."""

from functools import partial

import numpy as np
import pandas as pd
from scipy.signal import lfilter
from scipy.special import expit

import regression as rg
from tests.benchmarks.journeys import journey as goals
from tests.benchmarks.journeys.journey import Case, Scenario

ALL, FROM_40, FROM_200 = (15, 40, 200, 1_000, 10_000), (40, 200, 1_000, 10_000), (200, 1_000, 10_000)

SPACINGS = (
    lambda rng, n: rng.uniform(0.5, 100, n),
    lambda rng, n: np.linspace(1, 100, n),
    lambda rng, n: np.sort(rng.uniform(0, 100, n)).round(1),
    lambda rng, n: 15 * rng.lognormal(0, 0.7, n),
    lambda rng, n: np.resize(100 / 2.0 ** np.arange(8), n),
    lambda rng, n: np.resize(np.linspace(0, 100, 11), n),
)
CURVES = (  # Of values from 0 to 1.
    lambda u: np.log(u + 0.01),
    np.sqrt,
    lambda u: u / (0.1 + u),
    lambda u: 1 - np.exp(-5 * u),
    lambda u: np.exp(3 * u),
    lambda u: np.exp(-4 * u),
    lambda u: expit(12 * (u - 0.45)),
    lambda u: u**2.5,
)


def one_of(rng, choices):
    return choices[rng.integers(len(choices))]


def predictor(rng, n):
    """Its name, and its values."""
    return one_of(rng, ("x", "dose", "size", "time", "age", "spend")), one_of(rng, SPACINGS)(rng, n)


def drifting(rng, n, carried):
    return lfilter([np.sqrt(1 - carried**2)], [1, -carried], rng.normal(size=n + 100))[100:]


def groups(rng, n):
    """Each row's group among 12 to 40, and a column that names them."""
    count = rng.integers(12, min(40, n // 5) + 1)
    codes = one_of(rng, (np.arange(n) % count, np.arange(n) * count // n, rng.integers(0, count, n)))
    numbers = rng.choice(9_000, count, replace=False) + 1_000
    labels = one_of(rng, (numbers, np.arange(count), np.array([f"K{number}" for number in numbers])))
    return codes, {one_of(rng, ("shop", "ward", "litter", "batch", "v7")): labels[codes]}


def with_idle_columns(rng, data):
    """An ID, groups and a date that do not matter."""
    n = len(data)
    data = data.assign(id=np.arange(n), day=pd.date_range("2021-01-01", periods=n))
    return data.assign(**groups(rng, n)[1]) if n >= 60 else data


def mistyped(rng, data, column, anywhere=False):
    """Slips a decimal point, and returns the row. Unless `anywhere`, the value ends well beyond the others."""
    row = rng.choice(np.flatnonzero(data[column] > (0 if anywhere else data[column].max() / 4)))
    data.loc[row, column] *= 10
    return row


def sound(rng, n, typo=None, yes_no=False):
    name, x = predictor(rng, n)
    data = pd.DataFrame({name: x, "z": rng.normal(size=n), "kind": rng.choice(["a", "b"], n)})
    signal = rng.uniform(0.5, 3) * (x - x.mean()) / x.std() + 0.5 * data.z
    data["y"] = (rng.random(n) < expit(signal / 2)) * 1 if yes_no else 30 + signal + rng.normal(size=n)
    goal = goals.left_alone
    if typo == "shift":
        data.loc[(row := rng.integers(n)), "y"] += rng.choice([-10, 10])
        goal = goals.excludes(row)
    elif typo:
        goal = goals.excludes(mistyped(rng, data, name if typo == "x" else "y"))
    formula = f"y ~ {name} + z" + one_of(rng, ("", " + kind" if n > 15 else ""))
    return Case((rg.logit if yes_no else rg.ols)(formula, with_idle_columns(rng, data)), (goal,))


def curved(rng, n, also=None):
    (name, x), curve, sign = predictor(rng, n), one_of(rng, CURVES), rng.choice([-1, 1])
    low, high = np.sort(sign * curve(np.array([x.min() / x.max(), 1])))

    def truth(values):
        return 20 + 50 * (sign * curve(values / x.max()) - low) / (high - low)

    data, noise = pd.DataFrame({name: x}), rng.normal(size=n)
    if also == "groups":
        codes, column = groups(rng, n)
        data, noise = data.assign(**column), 0.8 * noise + 0.6 * rng.normal(size=40)[codes]
    noise = {"funnel": noise * truth(x) / 45, "drift": drifting(rng, n, 0.6)}.get(also, noise)
    data["y"] = truth(x) + 50 * one_of(rng, (0.005, 0.02, 0.04)) * noise
    rows = [mistyped(rng, data, "y")] if also == "typo" else []
    return Case(rg.ols(f"y ~ {name}", data), (goals.follows(name, truth), goals.excludes(*rows)))


def curved_chance(rng, n):
    x = rng.uniform(0, 10, n)
    data = pd.DataFrame({"x": x, "y": (rng.random(n) < expit(1.5 - 0.16 * (x - 5) ** 2)) * 1})
    return Case(rg.logit("y ~ x", data), (lambda journey: journey.end.formula != "y ~ x", goals.excludes()))


def grouped(rng, n, yes_no=False, named=True, also=None):
    codes, column = groups(rng, n)
    trait = one_of(rng, (np.arange(40) % 2, rng.normal(size=40))) if named else rng.normal(size=40)
    data = pd.DataFrame({"trait": trait[codes], "z": rng.normal(size=n), **(column if named else {})})
    shared = rng.normal(size=40)[codes] * (rng.uniform(0.7, 1.5) if yes_no else rng.uniform(0.4, 2))
    if yes_no:  # With any effect, the average over groups would differ from that within one.
        data["y"] = (rng.random(n) < expit(0.5 * data.z + shared)) * 1
        return Case(rg.logit("y ~ trait + z", data), (goals.covers("trait", 0),))
    noise = rng.normal(size=n) * (np.exp(0.4 * data.z) if also == "funnel" else 1)
    data["y"] = 30 + data.trait + data.z + shared + noise
    rows = [mistyped(rng, data, "y")] if also == "typo" else []
    return Case(rg.ols("y ~ trait + z", data), (goals.covers("trait", 1), goals.excludes(*rows)))


def uneven(rng, n, typo=False):
    x = 100 * rng.lognormal(0, rng.uniform(0.5, 1.2), n)
    noises = (
        lambda: 0.25 * x * rng.normal(size=n),
        lambda: (10 + 0.3 * x) * rng.normal(size=n),
        lambda: 3 * np.sqrt(x) * rng.normal(size=n),
        lambda: (50 + 3 * x) * (rng.lognormal(0, 0.3, n) - 1),
        lambda: (50 + 3 * x) * (rng.gamma(12, 1 / 12, n) - 1),
    )
    data = pd.DataFrame({"size": x.round(), "y": 50 + 3 * x + one_of(rng, noises)()})
    rows = [mistyped(rng, data, "y", anywhere=True)] if typo else []
    return Case(rg.ols("y ~ size", data), (goals.excludes(*rows),))


def in_time(rng, n, drift=False, season=False, trend=False, typo=False):
    step, part, cycle = one_of(rng, (("MS", "month", 12), ("D", "weekday", 7), ("h", "hour", 24))[n > 1_000 :])
    name = one_of(rng, ("date", "when", "d"))
    data = pd.DataFrame({name: pd.date_range("1950-01-01", periods=n, freq=step), "x": rng.normal(size=n)})
    noise = drifting(rng, n, rng.uniform(0.55, 0.9)) if drift else rng.normal(size=n)
    data["y"] = 30 + data.x + noise + trend * np.linspace(0, 5, n)
    data["y"] += season * 2 * np.sin(2 * np.pi * np.arange(n) / cycle)
    wanted = [goals.has_inputs(*[name] * trend, *[f"{part}({name})"] * season)]
    wanted += [goals.allows_for_drift] * drift + [goals.excludes(*([mistyped(rng, data, "y")] if typo else []))]
    data = data.sample(frac=1, random_state=rng) if rng.random() < 0.5 else data
    return Case(rg.ols("y ~ x", data), tuple(wanted))


SCENARIOS = {
    "sound": Scenario(sound, ALL),
    "sound, yes/no": Scenario(partial(sound, yes_no=True), FROM_40),
    "curved": Scenario(curved, ALL),
    "curved, yes/no": Scenario(curved_chance, FROM_200),
    "curved and grouped": Scenario(partial(curved, also="groups"), FROM_200),
    "curved and drifting": Scenario(partial(curved, also="drift"), FROM_40),
    "curved and uneven": Scenario(partial(curved, also="funnel"), FROM_40),
    "curved and mistyped": Scenario(partial(curved, also="typo"), ALL),
    "grouped": Scenario(grouped, FROM_200),
    "grouped, with no ID column": Scenario(partial(grouped, named=False), FROM_200),
    "grouped, yes/no": Scenario(partial(grouped, yes_no=True), FROM_200),
    "grouped and uneven": Scenario(partial(grouped, also="funnel"), FROM_200),
    "grouped and mistyped": Scenario(partial(grouped, also="typo"), FROM_200),
    "uneven": Scenario(uneven, ALL),
    "uneven and mistyped": Scenario(partial(uneven, typo=True), FROM_40),
    "drifting": Scenario(partial(in_time, drift=True), FROM_200),
    "drifting and mistyped": Scenario(partial(in_time, drift=True, typo=True), FROM_200),
    "seasonal": Scenario(partial(in_time, season=True), FROM_200),
    "seasonal and drifting": Scenario(partial(in_time, season=True, drift=True), FROM_200),
    "seasonal, with a trend": Scenario(partial(in_time, season=True, trend=True), FROM_200),
    "mistyped response": Scenario(partial(sound, typo="y"), ALL),
    "mistyped by ten deviations": Scenario(partial(sound, typo="shift"), ALL),
    "mistyped predictor": Scenario(partial(sound, typo="x"), ALL),
}
