"""Newton's loop on a likelihood that is not the binomial: gamma responses with a log link."""

import numpy as np
import pytest
import statsmodels.api as sm

from regression.numerics.matrix import ModelMatrix, TermBlock, Variable
from regression.numerics.newton import Start, minimise, warm_start
from regression.numerics.objective import Objective, RowTerms
from tests.data import close


class Gamma:
    def row_terms(self, y, linear):
        ratio = y * np.exp(-linear)
        return RowTerms(losses=ratio - 1 - np.log(ratio), roots=np.ones(len(y)), residuals=ratio - 1)

    def linear_of(self, mean):
        return np.log(mean)

    def open_sides(self, y):
        return np.zeros(len(y))


def problem(n, levels=1):
    """A slope, and an intercept for each level."""
    rng = np.random.default_rng(0)
    x, codes = rng.normal(size=n), rng.integers(0, levels, n)
    y = rng.gamma(4, np.exp(1 + 0.5 * x + codes / 10) / 4)
    blocks = TermBlock((0,), (), np.array(0)), TermBlock((), (0,), 1 + np.arange(levels))
    matrix = ModelMatrix((Variable(x),), (codes,), blocks, 1 + levels, n, constant=np.append(0.0, np.ones(levels)))
    return Objective(matrix, y, Gamma()), np.column_stack([x, np.eye(levels)[codes]])


@pytest.mark.parametrize(("n", "levels"), [(200, 1), (500, 12), (60_000, 12)])
def test_it_finds_the_maximum_and_leaves_the_response_alone(n, levels):
    objective, columns = problem(n, levels)
    y = objective.y.copy()
    found = minimise(objective, warm_start(objective), 50)
    oracle = sm.GLM(y, columns, sm.families.Gamma(sm.families.links.Log())).fit(method="newton", tol=1e-13, disp=0)
    assert found.converged
    close(found.coefficients, oracle.params, 1e-8)
    close(2 * found.loss, oracle.deviance)
    np.testing.assert_array_equal(objective.y, y)


def test_a_step_that_overshoots_is_shortened():
    objective, _ = problem(200)
    far = minimise(objective, Start(np.array([0.0, -4.0])), 100)
    assert far.converged
    close(far.coefficients, minimise(objective, warm_start(objective), 50).coefficients)


@pytest.mark.parametrize("levels", [1, 12])
def test_the_one_pass_step_is_the_least_squares_step(levels):
    objective, _ = problem(500, levels)
    start = warm_start(objective).coefficients
    general = objective.at(start)
    quick = objective.at(start, general.step.span)
    close(quick.step.change, general.step.change)
    close([quick.loss, quick.worst_loss, quick.step.size], [general.loss, general.worst_loss, general.step.size])
    close(quick.step.span.root @ quick.step.span.root.T, general.step.span.root @ general.step.span.root.T)
