import numpy as np
import pandas as pd
import pytest
from scipy import stats

import regression as rg
from regression.analysis.learn.lessons import ladder, pair_of, race
from regression.analysis.learn.simulated import NOISE, duel, repeated_samples
from tests.data import A, close, sample

DATA = sample()[["x", "y"]]
PAIR = pair_of(DATA, "x", "y")
UNITS = [(1, 0), (10, 2000), (1e3, 1.7e12), (1e-90, 0), (-1e90, 1e92)]


def test_the_formulas_give_the_fitted_line():
    pair = pair_of(pd.concat([A, pd.DataFrame({"x": [9, np.inf], "y": [None, 4]})]), "x", "y")
    close([pair.covariance, pair.x.sd**2, pair.x.mean, pair.y.mean], [1.25, 2.5, 3, 11])
    close([pair.intercept, pair.slope, pair.left_out], [9.5, 0.5, 2])


@pytest.mark.parametrize(("scale", "offset"), UNITS)
def test_the_sum_of_squares_is_that_of_every_row(scale, offset):
    data = sample(n=2000).assign(x=lambda rows: rows.x * scale + offset)
    pair, slope = pair_of(data, "x", "y"), -0.7 / scale
    assert len(pair.rows) < 600
    assert pair.y.dots.max() == data.y.max()
    close(pair.squared_errors(9, slope), ((data.y - 9 - slope * (data.x - pair.pivot)) ** 2).sum(), 1e-7)


@pytest.mark.parametrize(("scale", "offset"), UNITS)
def test_the_step_slider_spans_convergence_and_divergence(scale, offset):
    pair = pair_of(DATA.assign(x=DATA.x * scale + offset), "x", "y")
    gentle, wild = race(pair, 0.45), race(pair, 0.75)
    best = np.array([pair.fitted(pair.valley.pivot), pair.slope])
    np.testing.assert_allclose(gentle.newton.coefficients[1], best, rtol=1e-7)
    np.testing.assert_allclose(gentle.descent.coefficients[-1], best, rtol=1e-3)
    close(gentle.errors.min(), pair.statistics.mse)
    assert gentle.arrival > 5
    assert (wild.descent.outcome, wild.arrival) == ("diverged", None)


def test_dates_count_as_days():
    pair = pair_of(A.assign(x=pd.date_range("2024-03-01", periods=5, freq="2D")), "x", "y")
    assert pair.x.name == "x (days since 2024-03-01)"
    close([pair.intercept, pair.slope], [10, 0.25])


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"x": 4}, "“x” has the same value"),
        ({"y": 0.1}, "“y” has the same value"),
        ({"x": list("abcde")}, "“x” holds text"),
        ({"x": [1, 2, None, None, None]}, "has 2 such rows"),
        ({"y": A.y * 1e200}, "“y” are too large or too small"),
        ({"x": A.x * 1e-200}, "“x” are too large or too small"),
    ],
)
def test_unusable_columns_are_named(change, message):
    with pytest.raises(rg.RegressionError, match=message):
        pair_of(A.assign(**change), "x", "y")


def test_a_ladder_has_round_rungs():
    assert ladder(1013, 100, 4) == list(range(920, 1121, 20))


def test_a_simulated_sample_is_judged_as_ols_would():
    samples = repeated_samples(PAIR, 12, 0.3, 2.0, seed=4)
    fit = rg.ols("y ~ x", pd.DataFrame({"x": samples.x, "y": samples.first}))
    close(samples.slopes.iloc[0], fit.coefficients.loc["x"])
    close(samples.means[0], samples.first.mean())


def test_samples_vary_as_the_lesson_says():
    draws = [repeated_samples(PAIR, 10, 0.0, 3.0, seed) for seed in range(100)]
    slopes = pd.concat([samples.slopes for samples in draws])
    assert np.mean([samples.covers for samples in draws]) == pytest.approx(0.95, abs=0.007)
    assert slopes.estimate.std() == pytest.approx(draws[0].slope_error, rel=0.03)
    assert np.std([samples.means for samples in draws]) == pytest.approx(draws[0].mean_error, rel=0.03)
    assert stats.kstest(slopes.p_value, "uniform").pvalue > 0.01


def test_knn_needs_a_curve_and_few_predictors():
    straight, curved = duel(0, 7, 0).misses, duel(0.6, 7, 0).misses
    assert (straight.line < straight.knn).all()
    assert straight.line[0] == pytest.approx(NOISE, rel=0.1)
    assert curved.knn[0] < 0.8 * curved.line[0]
    assert curved.knn[20] > curved.line[20]
