"""Tables like those that analysts bring, for the `second` set. The truth is drawn afresh for each."""

import numpy as np
import pandas as pd
from scipy.optimize import least_squares
from scipy.special import expit

import regression as rg
from tests.benchmarks.journeys.journey import CLOSE_ENOUGH

RESPONSES = ["revenue", "yield_pct", "Score", "absorbance", "cost_eur", "output", "y", "Weight"]
MEASURES = ["dose", "spend", "Temp", "area_m2", "conc", "income", "x1", "Pressure", "distance", "load_kg"]
GROUPS = ["clinic", "School", "site_no", "batch", "farm", "branch_code", "Line", "team", "loc", "v7"]
DATES = ["date", "Day", "period", "recorded", "when"]

# Each shape on 0 to 1, with the range of each parameter.
SHAPES = {
    "saturating": (lambda u, half: u / (half + u), [(0.08, 0.5)]),
    "levelling": (lambda u, rate: 1 - np.exp(-rate * u), [(2, 6)]),
    "exponential": (lambda u, rate: np.exp(rate * u), [(1.5, 4)]),
    "logistic": (lambda u, middle, rate: expit(rate * (u - middle)), [(0.35, 0.65), (7, 14)]),
    "hill": (lambda u, half, power: u**power / (half**power + u**power), [(0.15, 0.45), (1.5, 3)]),
    "power": (lambda u, power: u**power, [(1.6, 3)]),
    "root": (lambda u, power: u**power, [(0.3, 0.6)]),
    "logarithm": (lambda u, offset: np.log(u + offset), [(0.02, 0.15)]),
}


def pick(rng, options):
    return options[rng.integers(len(options))]


def named(rng, measures):
    """A response's name, then those of this many measurements."""
    return pick(rng, RESPONSES), *map(str, rng.choice(MEASURES, measures, replace=False))


def even(rng, n):
    return np.linspace(1, 20, n) if rng.random() < 0.5 else rng.uniform(1, 20, n)


def skewed(rng, n):
    return rng.lognormal(2, rng.uniform(0.5, 0.9), n)


def bell(rng, n):
    return rng.normal(25, 5, n)


def doubling(rng, n):
    """Six to eight dilutions, each repeated."""
    return np.sort(np.resize(0.25 * 2.0 ** np.arange(rng.integers(6, 9)), n))


def settings(rng, n):
    """Five to ten even steps, each repeated."""
    return np.sort(np.resize(np.arange(1.0, rng.integers(6, 12)), n))


def measured(rng, n, spacings=(even, skewed, bell)):
    return np.round(pick(rng, spacings)(rng, n), 2) * 10.0 ** rng.integers(-1, 3)


def linear(rng, n):
    """One to three measurements and perhaps a category, beside an ID and a region that do not matter."""
    response, *columns = named(rng, rng.integers(1, 3 if n < 30 else 4))
    data = pd.DataFrame({column: measured(rng, n) for column in columns})
    signal = sum(pick(rng, [-1, 1]) * rng.uniform(0.5, 1.5) * (x - x.mean()) / x.std() for _, x in data.items())
    if rng.random() < 0.5:
        data["plan"] = rng.permutation(np.resize(["basic", "plus", "pro"], n))
        signal += 0.7 * (data.plan == "pro")
        columns.append("plan")
    data["record"] = 1001 + np.arange(n)
    data["region"] = rng.choice(list("ABCDEFGHIJ"), n)
    return data, response, columns, signal


def curve(rng, x, noise):
    """A rising or falling truth, and a response. The noise is halved until a fit of the true form is close enough."""
    form, ranges = SHAPES[pick(rng, list(SHAPES))]
    parameters = [rng.uniform(*own) for own in ranges]
    ends = form(np.array([x.min() / x.max(), 1]), *parameters)
    height = 10.0 ** rng.integers(0, 4)
    first, last = rng.permutation(height * (rng.uniform(0.15, 1) + np.array([0, 1])))
    slope = (last - first) / (ends[1] - ends[0])
    true = [first - slope * ends[0], slope, *parameters]

    def at(values, numbers=true):
        return numbers[0] + numbers[1] * form(values / x.max(), *numbers[2:])

    grid, size = np.linspace(x.min(), x.max(), 200), height * rng.uniform(0.02, 0.06)
    lowest = [-np.inf, -np.inf] + [0] * len(parameters)
    while True:
        y = at(x) + size * noise(at(x))
        informed = least_squares(lambda numbers, y=y: at(x, numbers) - y, true, bounds=(lowest, np.inf), x_scale="jac")
        if np.abs(at(grid, informed.x) - at(grid)).max() <= CLOSE_ENOUGH * height:
            return at, y
        size /= 2


def membership(rng, n):
    """Each row's group, of 12 to 40 with uneven sizes, and its code as text or a number."""
    count = rng.integers(12, min(40, n // 4) + 1)
    spare = rng.choice(count, n - 2 * count, p=rng.dirichlet(np.full(count, 6)))
    member = np.concatenate([np.arange(count), np.arange(count), spare])
    member = np.sort(member) if rng.random() < 0.6 else rng.permutation(member)
    text = np.array([f"K-{place:02}" for place in range(count)])
    codes = pick(rng, [text, text, 1 + np.arange(count), rng.choice(np.arange(100, 9999), count, replace=False)])
    return member, codes[member]


def grouped(rng, n, spread):
    """A predictor that is constant within groups, with a slope of 0.5, and one that is not."""
    response, shared, own = named(rng, 2)
    member, codes = membership(rng, n)
    count = member.max() + 1
    values = np.round(rng.normal(6, 1, count), 2)
    if rng.random() < 0.5:
        shared, values = pick(rng, ["treated", "urban", "new_process"]), rng.permutation(np.arange(count) % 2)
    data = pd.DataFrame({pick(rng, GROUPS): codes, shared: values[member], own: np.round(rng.normal(10, 2, n), 1)})
    effects = spread * rng.normal(size=count)[member]
    signal = 0.5 * (data[shared] - values.mean()) + 0.25 * (data[own] - 10) + effects
    return data, response, shared, own, signal


def wandering(rng, n, memory):
    """First-order autoregressive noise, with a standard deviation of 1."""
    values = rng.normal(size=n)
    for place in range(1, n):
        values[place] = memory * values[place - 1] + np.sqrt(1 - memory**2) * values[place]
    return values


def dates(rng, n, step):
    return pd.date_range(f"{rng.integers(1995, 2015)}-{rng.integers(1, 13):02}-01", periods=n, freq=step)


def mistype(rng, data, column, smallest):
    """Slips the decimal point of one value, which moves it by more than `smallest`. Returns its row."""
    values, factor = data[column], pick(rng, [10, 10, 100, 0.1])
    if not (values.abs() * abs(factor - 1) > smallest).any():
        factor = 100
    row = pick(rng, values.index[values.abs() * abs(factor - 1) > smallest])
    data.loc[row, column] *= factor
    return row


def fitted(data, response, values, columns, model=rg.ols):
    data[response] = values
    return model(f"{response} ~ {' + '.join(columns)}", data)
