import pytest

import regression as rg


@pytest.mark.parametrize(
    ("name", "model", "formula", "decimals", "expected"),
    [
        ("Advertising", "ols", "Sales ~ TV + Radio + Newspaper", 3, [2.939, 0.046, 0.189, -0.001]),
        ("Auto", "ols", "mpg ~ horsepower + horsepower^2", 4, [56.9001, -0.4662, 0.0012]),
        ("Credit", "ols", "Balance ~ Gender", 2, [529.54, -19.73]),
        ("Credit", "ols", 'Balance ~ C(Gender, baseline="Male")', 2, [509.80, 19.73]),
        ("Boston", "ols", "medv ~ lstat", 2, [34.55, -0.95]),
        ("Default", "logit", "default ~ balance", 4, [-10.6513, 0.0055]),
    ],
)
def test_the_books_coefficients(reference, name, model, formula, decimals, expected):
    fit = getattr(rg, model)(formula, rg.read_table(reference / "islr" / f"{name}.csv").data)
    assert fit.coefficients.estimate.round(decimals).tolist() == expected
