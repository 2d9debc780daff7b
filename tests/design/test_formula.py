import contextlib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import regression as rg
from regression.design.spec import Factor, ModelSpec
from tests.data import formulas

COLUMNS = ["y", "a", "b", "c", "net sales", "2016", "C"]


@pytest.mark.parametrize(
    ("text", "expanded"),
    [
        ("y ~ a * b", "y ~ a + b + a:b"),
        ("y ~ (a + b):c + a:a", "y ~ a:c + b:c + a"),
        ("y~a*b*c-a:b:c-c:b", "y ~ a + b + a:b + c + a:c"),
        ("y ~ . - `2016` - C", "y ~ a + b + c + `net sales`"),
        ("log(y) ~ 0 + I(a**2) + I(b^2) + log(c)^3", "log(y) ~ a^2 + b^2 + log(c)^3 - 1"),
        ("y ~ -1 + center(log(a))^2:b", "y ~ center(log(a))^2:b - 1"),
        ("y ~ C(a, baseline=4) * C", 'y ~ C(a, baseline="4") + C + C(a):C'),
        ("sqrt(y) ~\n 1 ", "sqrt(y) ~ 1"),
    ],
)
def test_expansion(text, expanded):
    assert rg.parse_formula(text, COLUMNS).formula == expanded


@given(formulas)
def test_a_formula_reads_back_as_the_same_spec(right):
    spec = rg.parse_formula(f"y ~ {right}")
    assert rg.parse_formula(spec.formula) == spec


@given(st.text(), st.text())
def test_any_name_and_level_survive(name, level):
    spec = ModelSpec(Factor(name + "y"), ((Factor(name, categorical=True),),), baselines=((name, level),))
    assert rg.parse_formula(spec.formula) == spec


@settings(max_examples=500)
@given(st.lists(st.sampled_from([*"yab~+-*:()^012.,=`\"' ", "log", "C", "I", "baseline"])).map("".join))
def test_any_text_is_a_spec_or_a_clear_error(text):
    with contextlib.suppress(rg.RegressionError):
        assert rg.parse_formula(f"y ~ {text}", COLUMNS).response == Factor("y")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("y a", "needs a ~"),
        ("y ~ a +", "at its end: expected a column"),
        ("y ~ a b", r"at “b” \(character 7\)"),
        ("y ~ (a + b)^2", "a power applies to one column"),
        ("y ~ a^11", "whole number from 1 to 10"),
        ("y ~ a^0.5", "whole number from 1 to 10"),
        ("y ~ log(a * 2)", "no arithmetic"),
        ("y ~ __import__('os')", "not one of the functions"),
        ("y ~ net sales", "`net sales`"),
        ("y ~ 2016", "`2016`"),
        ("y^2 ~ a", "The response must be"),
        ('y ~ C(a, baseline="1") + C(a, baseline="2"):b', "two different baselines"),
        ("y ~ " + "(" * 1000 + "a" + ")" * 1000, "nested at most 50"),
        ("y ~ " + "a + " * 30_000, "at most 100,000 characters"),
    ],
    ids=lambda value: value[:30],
)
def test_errors(text, message):
    with pytest.raises(rg.RegressionError, match=message):
        rg.parse_formula(text, COLUMNS)


@pytest.mark.parametrize("joiner", ["*", "):(", ")*("])
def test_a_formula_that_would_explode_is_refused(joiner):
    with pytest.raises(rg.RegressionError, match="at most 5,000 coefficients"):
        rg.parse_formula("y ~ (" + joiner.join(f"a{i} + b{i}" if ")" in joiner else f"a{i}" for i in range(40)) + ")")
