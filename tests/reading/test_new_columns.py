"""Sums, products and bands, under a name of the user's, from the file to the scoring of another."""

import numpy as np
import pandas as pd
import pytest

import regression as rg
from regression.analysis.plans.plan import Plan
from regression.analysis.search.leakage import giveaways
from regression.present.exports.saved import SavedAnalysis, from_json, to_json
from regression.present.exports.script import python_script
from regression.reading.cases import read_cases
from tests.data import close, sample

MADE = rg.Preparation(
    derived=[
        rg.Derived("sum", "x", "z", name="Both"),
        rg.Derived("product", "x", "u"),
        rg.Derived("bands", "u", edges=[2, 1.5], name="Size"),
    ]
)
FORMULA, CONTENT = "y ~ Both + `x times u` + Size", sample().to_csv(index=False).encode()


def test_a_band_holds_its_lower_edge_and_a_blank_has_none():
    table = rg.read_table(b"n,m\n1,0\n5,0\n,0\n10,0\n9.5,0\n", derived=[rg.Derived("bands", "n", edges=[10, 5])])
    bands = table.data["n band"]
    assert bands.cat.categories.tolist() == ["under 5", "5 to under 10", "10 or more"]
    assert bands.cat.codes.tolist() == [0, 1, -1, 2, 1]


def test_a_product_of_whole_numbers_does_not_overflow():
    table = rg.read_table(b"a,b\n5000000000,4000000000\n1,2\n", derived=[rg.Derived("product", "a", "b")])
    close(table.data["a times b"], [2e19, 2])


@pytest.mark.parametrize("edges", [(), ["5"], [np.nan], range(200)])
def test_bands_need_a_few_numbers(edges):
    with pytest.raises(rg.RegressionError, match="numbers at which a band starts"):
        rg.Derived("bands", "n", edges=edges)


def test_they_are_saved_and_give_their_sources_away():
    assert from_json(to_json(SavedAnalysis("a.csv", "", Plan(MADE))).encode()).plan.preparation == MADE
    assert giveaways("u", MADE) == ["Size", "x times u"]
    assert giveaways("Both", MADE) == ["x", "z"]


def test_the_script_makes_them(tmp_path, monkeypatch):
    (path := tmp_path / "a.csv").write_bytes(CONTENT)
    monkeypatch.setattr("sys.argv", ["analysis.py"])
    exec(python_script(str(path), MADE, rg.parse_formula(FORMULA)), script := {})
    pd.testing.assert_frame_equal(script["table"].data, rg.read_table(CONTENT, MADE).data)


def test_new_cases_get_the_same_bands():
    data = rg.read_table(CONTENT, MADE).data
    close(data.Both, sample().x + sample().z)
    fit = rg.ols(FORMULA, data)
    cases = read_cases(sample()[["x", "z", "u"]][:4].to_csv(index=False).encode(), rg.read_table(CONTENT), MADE)
    close(fit.predict(cases.table.data).prediction, fit.fitted[:4])
