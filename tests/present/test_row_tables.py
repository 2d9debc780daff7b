"""A table of rows holds all that its download seems to, or says what it leaves out."""

import numpy as np
import pandas as pd

import regression as rg
from regression.present.diagnostics.tables import influential_table, rows_table
from tests.data import A, sample


def test_rows_have_every_column_of_the_model():
    data = pd.DataFrame(np.random.default_rng(0).normal(size=(60, 15))).add_prefix("x")
    table = rows_table(rg.ols("x0 ~ .", data), np.array([7, 3]), "Rows", first="x12").values
    assert list(table)[:3] == ["Row", "x0", "x12"]
    np.testing.assert_array_equal(table[data.columns], data.loc[[7, 3]])


def test_the_most_influential_rows_say_how_many_there_are():
    table = influential_table(rg.ols("y ~ x", sample()))
    assert len(table.values) == 10
    assert table.caption.startswith("The 10 rows with the largest Cook's distance, out of 300.")
    assert influential_table(rg.ols("y ~ x", A)).caption.startswith("Every row used")
