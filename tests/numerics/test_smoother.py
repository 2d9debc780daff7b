import numpy as np
from statsmodels.nonparametric.smoothers_lowess import lowess as reference_lowess

from regression.numerics.smoother import lowess
from tests.data import close


def test_matches_statsmodels_in_any_units():
    rng = np.random.default_rng(0)
    x = rng.uniform(0, 9, 200)
    y, at = np.sin(x) + rng.normal(size=200), np.linspace(0.5, 8.5, 20)
    expected = reference_lowess(y, x, frac=0.3, it=0, xvals=at)
    close(lowess(x, y, at, 0.3), expected)
    close(lowess(x * 1e-200, y, at * 1e-200, 0.3), expected)


def test_tied_points_give_their_mean():
    x, y = np.repeat([0.0, 1.0], 10), np.arange(20.0)
    close(lowess(x, y, np.array([0.0, 0.5, 1.0]), 0.3), [4.5, 9.5, 14.5])
