"""Groups and drift are found from the values."""

import pytest

import regression as rg
from regression.analysis.diagnostics.dependence import Dependence, find_dependence


@pytest.mark.parametrize(
    ("file", "model", "formula", "without", "expected"),
    [
        ("shops", rg.ols, "sales ~ area + promo", [], Dependence(groups="shop")),
        ("shops", rg.ols, "sales ~ area + promo", ["shop"], Dependence(groups="area")),
        ("shop_codes", rg.ols, "sales ~ refitted + promo", [], Dependence(groups="shop")),
        ("shops_yes_no", rg.logit, "hit ~ refitted + promo", [], Dependence(groups="shop")),
        ("daily", rg.ols, "sales ~ price + index", [], Dependence(time="date")),
        ("day_numbers", rg.ols, "sales ~ day", [], Dependence(time="day")),
        ("drift_beside_counters", rg.ols, "y ~ x", [], Dependence(time="year")),
        ("funnel", rg.ols, "cost ~ size", [], Dependence()),
        ("calibration", rg.ols, "density ~ conc", [], Dependence()),
    ],
)
def test_dependence_in_files(reference, file, model, formula, without, expected):
    data = rg.read_table(reference / f"advice/{file}.csv").data.drop(columns=without)
    assert find_dependence(model(formula, data)) == expected
