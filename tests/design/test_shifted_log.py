import numpy as np
import pandas as pd
import pytest

import regression as rg
from regression.design.choices import suitable_log
from tests.data import close, sample

DATA = sample(4, 300)[["v", "z"]].assign(y=lambda d: np.floor(d.v * np.exp(d.z / 4) / 2))


@pytest.mark.parametrize(("typed", "written"), [("v+1", "v + 1"), ("v -0.5", "v - 0.5"), ("v + 0", "v")])
def test_a_shift_is_written_in_one_way(typed, written):
    spec = rg.parse_formula(f"log(y + 1) ~ log({typed})")
    assert spec.formula == f"log(y + 1) ~ log({written})"
    assert rg.parse_formula(spec.formula) == spec


def test_a_shifted_response_is_the_log_of_a_shifted_column():
    fit, by_column = rg.ols("log(y + 1) ~ v", DATA), rg.ols("log(more) ~ v", DATA.assign(more=DATA.y + 1))
    close(fit.coefficients, by_column.coefficients)
    close(fit.predict(DATA, True).iloc[:, :5] + 1, by_column.predict(DATA, True).iloc[:, :5])
    ours, theirs = (rg.compare_knn(own, max_k=3).predictions.regression for own in (fit, by_column))
    close(ours + 1, theirs)


@pytest.mark.parametrize(
    ("formula", "message"),
    [
        ("log(y) ~ v", r"Use log\(y \+ 1\) or the column as it is"),
        ("v ~ log(z)", "Use the column as it is"),
        ("v ~ log(y - 2)", r"log\(y - 2\) does not exist where “y” is 2 or less"),
        ("v ~ log(y + z)", "expected a number"),
    ],
)
def test_a_log_that_does_not_exist_names_the_way_out(formula, message):
    with pytest.raises(rg.RegressionError, match=message):
        rg.ols(formula, DATA)


@pytest.mark.parametrize(
    ("values", "text"),
    [([1, None, 2], "log(x)"), ([0, 2], "log(x + 1)"), ([-1, 2], None), (["a"], None), ([np.nan], None)],
)
def test_the_log_that_suits_a_column(values, text):
    log = suitable_log(pd.Series(values, name="x"))
    assert (log and log.text()) == text
