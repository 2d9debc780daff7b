"""The figures are from R's clubSandwich 0.5.8: vcovCR(type = "CR2"), coef_test and Wald_test.

Weighted and logistic fits were given to it as their working models, with each row times the root of its weight.
"""

import numpy as np
import pandas as pd
import pytest

import regression as rg
from regression.design import edit, edits
from regression.models import few_groups
from tests.benchmarks.few_groups import outcomes
from tests.data import sample

CR2 = {"errors": "CR2", "cluster": "shop"}
DATA = sample().assign(shop=lambda d: d.school**2 // 100, size=lambda d: np.sqrt(d.shop))


def close(ours, theirs, rtol=1e-6):
    np.testing.assert_allclose(np.array(ours, dtype=float), theirs, rtol=rtol)


@pytest.mark.parametrize(
    ("fit", "errors", "p_values", "joint"),
    [
        (
            lambda: rg.ols("y ~ x + size + g", DATA, **CR2),
            [0.063179329, 0.029181733, 0.03868073, 0.080147482, 0.12158601],
            [2.1954327e-06, 0.00019417774, 0.94435256, 0.0061035899, 0.7000561],
            [14.576272, 0.019466488],
        ),
        (
            lambda: rg.ols("y ~ x + size + g", DATA, weights="w", **CR2),
            [0.09753668, 0.036999458, 0.059487705, 0.16764478, 0.16717398],
            [6.8582031e-06, 0.00052762207, 0.34991405, 0.047274813, 0.56429059],
            [10.428938, 0.02903514],
        ),
        (
            lambda: rg.logit("event ~ x + size + g", DATA, **CR2),
            [0.28725917, 0.070133122, 0.10509402, 0.26785885, 0.26159931],
            [0.77507117, 0.096607661, 0.7282952, 0.82565251, 0.77896121],
            [0.18349552, 0.83974061],
        ),
    ],
)
def test_errors_and_tests_agree_with_r(fit, errors, p_values, joint):
    fit = fit()
    close(fit.coefficients.std_error, errors)
    close(fit.coefficients.p_value, p_values)
    close(rg.anova(fit).loc["g", ["statistic", "p_value"]], joint)
    assert not any(note.warning for note in fit.notes)


def test_bands_effects_and_nested_tests_follow():
    fit = rg.ols("y ~ x + size + g", DATA, **CR2)
    case = pd.DataFrame({"x": [3], "size": [2], "g": ["b"]})
    close(fit.predict(case)[["conf_low", "conf_high"]].iloc[0], [10.5717947, 11.0688845])
    close(rg.marginal_effects(fit).p_value, fit.coefficients.p_value[1:])
    close(rg.compare([rg.ols("y ~ x + size", DATA, **CR2), fit]).tests.p_value, [0.019466488])


def test_a_dummy_for_each_group():
    fit = rg.ols("y ~ x + g + C(shop)", DATA, **CR2)
    close(fit.coefficients.p_value[1:4], [0.00027616705, 0.0060533067, 0.58442376])
    close(rg.anova(fit).p_value["g"], 0.019790051)
    assert fit.coefficients.std_error[4:].isna().all()


def test_redundant_columns_and_units_change_nothing():
    plain = rg.ols("y ~ x + size", DATA, **CR2).coefficients.p_value
    data = DATA.assign(y=DATA.y * 1e100, x=DATA.x * 1e-80, twice=2 * DATA["size"])
    close(rg.ols("y ~ x + size + twice", data, **CR2).coefficients.p_value, [*plain, np.nan])


def test_two_arms_of_one_row_groups_give_welch_errors():
    data = DATA[:25].assign(shop=range(25))
    arms = data.groupby("h").y
    close(rg.ols("y ~ h", data, **CR2).coefficients.std_error.iloc[1], np.sqrt((arms.var() / arms.size()).sum()))


def test_a_few_treated_groups_among_many_keep_their_few_df(monkeypatch):
    data = sample(1, 4000).assign(shop=lambda d: d.index // 4, treated=lambda d: 1.0 * (d.shop < 3))
    quick = rg.ols("y ~ x + treated", data, **CR2).coefficients
    monkeypatch.setattr(few_groups, "MANY_GROUPS", 1000)
    exact = rg.ols("y ~ x + treated", data, **CR2).coefficients
    close(quick.conf_high - quick.estimate, exact.conf_high - exact.estimate, rtol=0.005)
    assert (quick.conf_high - quick.estimate).treated > 4 * quick.std_error.treated


def test_a_model_too_large_to_adjust_says_so(monkeypatch):
    monkeypatch.setattr(few_groups, "MOST_CELLS", 40)
    assert "only 4 of the 9 groups" in str(rg.ols("y ~ x + size", DATA, **CR2).notes[-1])


@pytest.mark.parametrize("right", ["curve(x) + size", "x + size + shrink(many)", "x + size + shrink(shop)"])
def test_penalised_fits_get_wider_intervals_than_under_cr1(right):
    fit, narrow = rg.ols(f"y ~ {right}", DATA, **CR2), rg.ols(f"y ~ {right}", DATA, cluster="shop")
    assert fit.coefficients.conf_high["size"] > narrow.coefficients.conf_high["size"]
    assert (fit.predict(DATA).conf_high > narrow.predict(DATA).conf_high).mean() > 0.9
    assert rg.anova(fit).p_value.iloc[0] < 0.01


def test_intervals_and_joint_tests_hold_with_twelve_unequal_groups():
    covered, rejected = np.mean([outcomes(rg.ols, 12, seed, "CR2") for seed in range(150)], axis=0)
    assert covered >= 0.9
    assert rejected <= 0.08


def test_cr2_comes_and_goes_with_the_groups():
    with pytest.raises(rg.RegressionError, match="name the column of groups"):
        rg.ols("y ~ x", DATA, errors="CR2")
    spec = edit.allow_for_groups(rg.ols("y ~ x", DATA, errors="HC3").spec, "shop").spec
    assert spec.options == CR2
    assert edits.carried_over(spec, DATA, DATA.drop(columns="shop")).options == {}
    assert "Choose CR2" in str(rg.ols("y ~ x", DATA, cluster="shop").notes[-1])
