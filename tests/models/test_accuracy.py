"""Ill-conditioned problems, against least squares in exact fractions."""

from fractions import Fraction
from math import prod

import numpy as np
import pandas as pd
import pytest

import regression as rg
from tests.data import A, close, sample


def exact_fit(labels, data):
    def value(part, row):
        if part.endswith("]"):
            return int(row[part.split("[")[0]] == part[:-1].split("[")[1])
        name, _, power = part.partition("^")
        return 1 if part == "Intercept" else Fraction(row[name]) ** int(power or 1)

    records = data.to_dict("records")
    rows = np.array(
        [[prod(value(p, r) for p in label.split(":")) for label in [*labels, "y"]] for r in records], object
    )
    gram, p = rows.T @ rows, len(labels)
    system = np.hstack([gram[:p], np.eye(p, dtype=int)]) + Fraction(0)
    for j in range(p):
        system[j] /= system[j, j]
        system -= np.outer(system[:, j] * (np.arange(p) != j), system[j])
    variance = (gram[p, p] - gram[p, :p] @ system[:, p]) / (len(data) - p)
    return np.column_stack(
        [system[:, p].astype(float), (system[:, p + 1 :].diagonal() * variance).astype(float) ** 0.5]
    )


def hard_data(n):
    rng = np.random.default_rng(n)
    data = sample(n, n).assign(year=rng.integers(1990, 2025, n), stamp=1.7e9 + rng.uniform(0, 3600, n))
    data["near"] = data.x + 1e-7 * rng.normal(size=n)
    data["apart"] = data.x + 1e6 * (data.g == "b")
    return data


HARD = [
    "year + year^2 + year^3 + year^4 + year^5",
    "stamp^2 + stamp",
    "stamp * x * h",
    "g + g:stamp",
    "g * stamp - 1",
    "x + near + z",
    "apart * g",
    "year + year^3",
    "year + year^2 - 1",
]


@pytest.mark.parametrize("right", HARD)
def test_small_problems_keep_twelve_digits(right):
    data = hard_data(60)
    table = rg.ols(f"y ~ {right}", data).coefficients
    np.testing.assert_allclose(table[["estimate", "std_error"]], exact_fit(table.index, data), rtol=1e-12)


@pytest.mark.parametrize("right", ["year + year^2 + year^3", "x + near + z", "apart * h"])
def test_large_problems_keep_ten_digits(right):
    data = hard_data(7_000)
    table = rg.ols(f"y ~ {right}", data).coefficients
    np.testing.assert_allclose(table[["estimate", "std_error"]], exact_fit(table.index, data), rtol=1e-10)


@pytest.mark.parametrize("errors", ["classical", "HC3"])
@pytest.mark.parametrize(("x_unit", "y_unit"), [(1e-100, 1), (1e80, 1), (1, 1e-170), (1e6, 1e170), (1e-7, 1e9)])
def test_units_change_no_fitted_value_or_test(x_unit, y_unit, errors):
    data = sample()
    formula = "y ~ x * g + x^2"
    plain = rg.ols(formula, data, errors=errors)
    scaled = rg.ols(formula, data.assign(x=data.x * x_unit, y=data.y * y_unit), errors=errors)
    close(scaled.observations.fitted / y_unit, plain.observations.fitted)
    close(scaled.coefficients.p_value, plain.coefficients.p_value)
    close(*(rg.anova(fit).drop(columns="sum_of_squares") for fit in (scaled, plain)))
    close(scaled.statistics.f_statistic, plain.statistics.f_statistic)


def test_nanoseconds_keep_their_last_digits():
    data = sample().assign(t=lambda d: (d.v * 1e6).astype(int))
    plain, shifted = (rg.ols("y ~ t + t^2", frame) for frame in (data, data.assign(t=data.t + 1_700_000_000 * 10**9)))
    close(shifted.observations, plain.observations, 1e-12)


def test_an_offset_costs_nothing():
    close(rg.ols("y ~ x", A.assign(x=1e14 + A.x * 1e13)).observations, rg.ols("y ~ x", A).observations, 1e-13)
    data = sample().assign(t=lambda d: d.index % 97)
    plain, shifted = (rg.ols("y ~ t * x * g", frame) for frame in (data, data.assign(t=data.t + 1_700_000_000_000)))
    close(shifted.observations, plain.observations, 1e-12)
    close(rg.anova(shifted), rg.anova(plain), 1e-11)


@pytest.mark.parametrize("n", [50, 20_000])
@pytest.mark.parametrize("spread", [100, 3e7])
def test_a_duration_beside_its_timestamps_is_redundant(n, spread):
    rng = np.random.default_rng(0)
    start, duration = 1.7e9 + rng.uniform(0, spread, n), rng.uniform(0, 10, n)
    data = pd.DataFrame({"start": start, "end": start + duration, "duration": duration, "y": rng.normal(size=n)})
    fit = rg.ols("y ~ start + end + duration", data)
    assert fit.coefficients.estimate.isna().tolist() == [False, False, False, True]
    assert fit.predict(data).prediction.notna().all()
    assert fit.predict(data.assign(duration=duration + 1)).prediction.isna().all()


def test_tiny_noise_is_not_an_exact_fit():
    data = sample(0, 50).assign(y=lambda d: 1 + 2 * d.x + 1e-10 * d.z)
    table = rg.ols("y ~ x", data).coefficients
    np.testing.assert_allclose(table[["estimate", "std_error"]], exact_fit(table.index, data), rtol=1e-8)


@pytest.mark.parametrize("seed", range(20))
def test_a_redundant_column_is_found_among_nearly_redundant_ones(seed):
    rng = np.random.default_rng(seed)
    data = sample(seed, 100).assign(t=1.7e9 + rng.integers(0, 1000, 100), u=rng.lognormal(0, 5, 100))
    fit = rg.ols("y ~ event * u * many + t^2 - 1", data)
    assert round(fit.observations.leverage.sum()) == 100 - fit.statistics.df_residual


@pytest.mark.parametrize("weight", [0.1, 0.37, 1.7])
@pytest.mark.parametrize(("n", "levels"), [(20_000, 80), (250_000, 300)])
def test_long_sums_of_equal_weights_hide_no_exact_relation(n, levels, weight):
    shop = np.random.default_rng(0).integers(0, levels, n)
    data = pd.DataFrame({"shop": shop, "region": shop % 10, "w": weight, "y": 0.3 * shop, "odd": shop % 2})
    nested = rg.ols("y ~ C(region) + C(shop)", data, weights="w").statistics
    assert (nested.df_residual, nested.rss) == (n - levels, 0)
    assert rg.ols("y ~ odd + even - 1", data.assign(even=1 - data.odd), weights="w").statistics.centred
