import pytest

from regression.design import edits
from regression.design.formula import parse_formula
from regression.design.spec import Factor


def test_a_square_keeps_the_predictors_other_forms():
    spec = edits.with_form(parse_formula("y ~ x + log(x)"), Factor("x", power=2))
    assert spec.formula == "y ~ x + log(x) + x^2"


def test_a_form_has_its_own_highest_power():
    assert edits.forms(parse_formula("y ~ x + log(x) + log(x)^2")) == {"x": Factor("x")}


@pytest.mark.parametrize(
    ("before", "after"),
    [("x + log(x) + log(x)^2", "x + log(x)"), ("x^2 + z", "x + z"), ("x + x^2 + z + x^2:z", "x + z")],
)
def test_removing_powers_keeps_the_predictor(before, after):
    assert edits.without_powers(parse_formula(f"y ~ {before}"), "x").formula == f"y ~ {after}"


def test_categories_replace_every_form():
    spec = edits.with_baseline(parse_formula("y ~ x + log(x) + x^2 + x:z"), "x", "3")
    assert spec.formula == 'y ~ C(x, baseline="3") + C(x):z'
