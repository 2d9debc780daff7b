"""Curves and shrinking against R's splines, mgcv and lme4. penalised_figures.R makes the figures."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import regression as rg
from regression.design.cases import encode_cases
from tests.models.penalised_data import survey

DATA = survey()
R = json.loads((Path(__file__).parents[1] / "fixtures" / "penalised.json").read_text())
NEW = pd.DataFrame({"x": [-3, 1, 3, 5, 7, 9, 14], "z": 0.5, "g": "new", "h": "h2"})
FAMILIES = pytest.mark.parametrize(("model", "y", "suffix"), [(rg.ols, "wave", ""), (rg.logit, "event", " logit")])


def linear_and_errors(fit, new):
    matrix = encode_cases(fit.design, new).matrix
    return fit.linear(matrix), fit.linear_errors(matrix)[0]


@FAMILIES
def test_a_curve_of_fixed_size_is_a_natural_spline(model, y, suffix):
    expected = R[f"ns{suffix}"]
    found = linear_and_errors(model(f"{y} ~ curve(x, 4) + z", DATA), NEW)
    assert_allclose(found, [expected["linear"], expected["errors"]], rtol=1e-7)


@FAMILIES
def test_an_automatic_curve_is_close_to_mgcv(model, y, suffix):
    """The penalties differ where knots are unevenly spaced, so they need only agree within a standard error."""
    fit, expected = model(f"{y} ~ curve(x) + z", DATA), R[f"gam{suffix}"]
    linear, errors = linear_and_errors(fit, NEW[1:6])
    assert np.abs((linear - expected["linear"]) / expected["errors"]).max() < 1
    assert_allclose(errors, expected["errors"], rtol=0.15)
    assert fit.df_used == pytest.approx(expected["df"][0], abs=0.5)


def test_shrunk_log_odds_are_close_to_mgcv():
    """mgcv also lets the weights move with the variance."""
    fit, expected = rg.logit("grouped_event ~ z + shrink(g)", DATA), R["gam logit levels"]
    table = fit.coefficients
    assert np.abs((table.estimate - expected["coefficients"]) / table.std_error).max() < 0.1
    assert fit.df_used == pytest.approx(expected["df"][0], abs=0.5)


@pytest.mark.parametrize(
    ("name", "formula", "weights"),
    [
        ("one group", "grouped ~ z + shrink(g)", None),
        ("crossed", "grouped ~ z + shrink(g) + shrink(h)", None),
        ("weights", "grouped ~ z + shrink(g)", "w"),
        ("boundary", "ungrouped ~ z + shrink(g)", None),
    ],
)
def test_shrinking_is_a_random_intercept(name, formula, weights):
    fit, expected = rg.ols(formula, DATA, weights=weights), R[name]
    assert_allclose(fit.coefficients.estimate[:14], expected["fixed"] + expected["levels"], atol=1e-5)
    assert_allclose(fit.coefficients.std_error[:2], expected["errors"], rtol=1e-4)
    assert fit.statistics.rse == pytest.approx(expected["sigma"][0], rel=1e-5)
    unseen = fit.predict(NEW[:1]).iloc[0]
    assert unseen.prediction == pytest.approx(expected["unseen"][0], abs=1e-5)
    assert "has not seen “new”" in unseen.note


def test_an_unseen_level_is_less_sure_than_a_known_one():
    found = rg.ols("grouped ~ z + shrink(g)", DATA).predict(pd.DataFrame({"z": 0, "g": ["g00", "new"]}))
    known, unseen = found.conf_high - found.conf_low
    assert unseen > 3 * known


@FAMILIES
@pytest.mark.parametrize("term", ["curve(x)", "curve(x, 5)"])
@pytest.mark.parametrize("beyond", [[10, 20, 30, 40], [0, -100, -200, -300]])
def test_a_curve_runs_straight_beyond_the_data(model, y, suffix, term, beyond):
    steps = np.diff(linear_and_errors(model(f"{y} ~ {term}", DATA), pd.DataFrame({"x": beyond}))[0])
    assert_allclose(steps, steps[0], rtol=1e-8)


def test_the_terms_degrees_of_freedom_add_up_to_the_leverages():
    fit = rg.ols("wave ~ curve(x) + z + shrink(g) + curve(x):curve(z)", DATA)
    assert sum(map(fit.df_of, fit.design.terms)) == pytest.approx(fit.df_used)
    assert fit.leverage.sum() == pytest.approx(fit.df_used)


@FAMILIES
def test_a_line_is_tested_against_its_curve(model, y, suffix):
    line, curve, fixed = (model(f"{y} ~ {term} + z", DATA) for term in ("x", "curve(x)", "curve(x, 4)"))
    test = rg.compare([line, curve]).tests.iloc[0]
    assert (test.smaller, test.df) == ("Model 1", pytest.approx(curve.df_model - 2))
    assert test.p_value < 1e-6
    assert rg.compare([fixed, curve]).tests.empty


@pytest.mark.parametrize("seed", range(12))
def test_nearly_separated_outcomes_on_long_tails_keep_the_penalties_in_bounds(seed):
    rng = np.random.default_rng(seed)
    data = pd.DataFrame({"a": rng.lognormal(0, 2.5, 300), "c": rng.normal(size=300)})
    data["y"] = 8 * np.log(data.a) * np.sign(data.c) + rng.logistic(size=300) > 0
    fit = rg.logit("y ~ curve(a) + curve(c) + curve(a):curve(c)", data)
    assert fit.deviance < fit.statistics.null_deviance / 4
    assert fit.df_model < 30
