import numpy as np
import pandas as pd
import pytest

import regression as rg
from regression.analysis.learn.solvers import gradient_descent, newton
from tests.data import RIGHT_SIDES, A, close, sample

DATA = sample()


@pytest.mark.parametrize("right", RIGHT_SIDES)
@pytest.mark.parametrize("solver", [gradient_descent, newton])
def test_both_reach_least_squares(solver, right):
    fit, walk = rg.ols(f"y ~ {right}", DATA), solver(f"y ~ {right}", DATA)
    assert walk.outcome == "converged"
    assert list(walk.coefficients.index) == list(fit.coefficients.index)
    assert ((walk.coefficients - fit.coefficients.estimate).abs() < 1e-8 * fit.coefficients.std_error).all()
    close(walk.mse.iloc[-1], fit.statistics.mse)


@pytest.mark.parametrize("solver", [gradient_descent, newton])
def test_many_predictors_of_any_units_with_blanks(solver):
    rng = np.random.default_rng(1)
    z = rng.normal(size=(3000, 60)) + rng.normal(size=(3000, 1))
    data = pd.DataFrame((z + 1000) * np.geomspace(1e-40, 1e40, 60)).add_prefix("x")
    data["y"] = 1e20 * (z.sum(axis=1) + rng.normal(size=3000))
    data.loc[::50, "x3"] = np.nan
    expected = rg.ols("y ~ .", data).coefficients.estimate
    np.testing.assert_allclose(solver("y ~ .", data).coefficients, expected, rtol=1e-8)


def test_newton_takes_one_step():
    assert len(newton("y ~ x * g + z", DATA).path) == 2


def test_each_step_has_the_error_of_its_own_line():
    walk = gradient_descent("y ~ x + z", DATA, step=0.1, max_steps=5)
    assert (walk.outcome, len(walk.path)) == ("unfinished", 6)
    lines = walk.path.to_numpy() @ np.array([np.ones(len(DATA)), DATA.x, DATA.z])
    close(walk.mse, ((DATA.y.to_numpy() - lines) ** 2).mean(axis=1))
    assert walk.mse.is_monotonic_decreasing


@pytest.mark.parametrize("right", ["x", "x + z + u", "x * g"])
def test_descent_diverges_just_past_the_critical_step(right):
    critical = newton(f"y ~ {right}", DATA).critical_step
    below, above = (gradient_descent(f"y ~ {right}", DATA, step=share * critical) for share in (0.99, 1.01))
    assert (below.outcome, above.outcome) == ("converged", "diverged")
    assert above.mse.iloc[-1] > 1e6 * below.mse.iloc[-1]


def test_tiny_steps_are_not_mistaken_for_arrival():
    assert gradient_descent("y ~ x", A, step=1e-15, max_steps=50).outcome == "unfinished"


def test_an_exact_fit_converges():
    walk = gradient_descent("y ~ x", A.assign(y=3 - 2 * A.x))
    assert walk.outcome == "converged"
    close(walk.coefficients, [3, -2])


@pytest.mark.parametrize("step", [0, -1, np.nan, np.inf, 1e300])
def test_an_impossible_step_is_refused(step):
    with pytest.raises(rg.RegressionError, match="step size"):
        gradient_descent("y ~ x", A, step=step)


@pytest.mark.parametrize("twin", [2 * A.x, 7])
@pytest.mark.parametrize("solver", [gradient_descent, newton])
def test_redundant_terms_are_refused(solver, twin):
    with pytest.raises(rg.RegressionError, match="repeat the others"):
        solver("y ~ x + twin", A.assign(twin=twin))
