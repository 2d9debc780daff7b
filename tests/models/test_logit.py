import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.optimize import linprog

import regression as rg
from regression.models.separation import SeparationError
from tests.data import B, close, coefficient_table, columns_from_labels, formulas, sample, seeds, twin


@settings(max_examples=40)
@given(formulas, seeds, st.sampled_from([600, 600, 45_000]))
def test_agrees_with_statsmodels(right, seed, n):
    data = sample(seed, n)
    fit = rg.logit(f"event ~ {right}", data)
    oracle = twin(fit, data)
    close(fit.coefficients.drop(columns="p_value"), np.delete(coefficient_table(oracle), 3, axis=1))
    close([fit.statistics.log_likelihood, fit.statistics.aic], [oracle.llf, oracle.aic])
    expected = oracle.get_prediction(oracle.model.exog[:20]).summary_frame().drop(columns="mean_se")
    close(fit.predict(data[:20]).drop(columns="note"), expected)


def test_observations_and_statistics():
    data = sample()
    fit = rg.logit("event ~ x + g", data)
    oracle = twin(fit, data)
    influence = oracle.get_influence()
    close(fit.observations.residual, oracle.resid_response)
    close(fit.observations.leverage, influence.hat_matrix_diag)
    close(fit.observations.cooks_distance, influence.cooks_distance[0])
    close(fit.statistics.chi_squared, oracle.null_deviance - oracle.deviance)
    close(fit.statistics.mcfadden_r_squared, oracle.pseudo_rsquared("mcf"))
    close(fit.statistics.tjur_r_squared, pd.Series(oracle.fittedvalues).groupby(data.event).mean().diff()[1])


def test_there_is_no_hidden_penalty():
    fit = rg.logit("y ~ group", B)
    close(fit.odds_ratios.odds_ratio["group[b]"], 9, 1e-13)
    close(fit.coefficients.std_error["group[b]"], (8 / 3) ** 0.5)


@pytest.mark.parametrize(
    ("no", "yes", "event"),
    [
        ("no", "YES", "YES"),
        ("no", "Yes", "Yes"),
        (False, True, "True"),
        ("cat", "dog", "dog"),
        (2, 1, "1"),
        (3, 7.0, "7"),
    ],
)
def test_default_event(no, yes, event):
    fit = rg.logit("y ~ group", B.assign(y=B.y.map({0: no, 1: yes})))
    assert fit.event == event
    close(fit.odds_ratios.odds_ratio["group[b]"], 9)


def test_event_can_be_chosen_and_must_be_with_more_levels():
    close(rg.logit("y ~ group", B, event=0).odds_ratios.odds_ratio["group[b]"], 1 / 9)
    data = sample()
    with pytest.raises(rg.RegressionError, match="Choose which is the event"):
        rg.logit("g ~ x", data)
    close(rg.logit("g ~ x", data, event="b").coefficients, rg.logit("g ~ x", data.assign(g=data.g == "b")).coefficients)


@pytest.mark.parametrize(
    ("formula", "data", "term"),
    [
        ("y ~ group", B.assign(y=[1, 0, 0, 0, 1, 1, 1, 1]), "“group”"),
        ("y ~ x", pd.DataFrame({"x": range(1, 7), "y": [0, 0, 0, 1, 1, 1]}), "“x”"),
        ("y ~ x", pd.DataFrame({"x": [1, 2, 3, 3, 4, 5], "y": [0, 0, 0, 1, 1, 1]}), "“x”"),
        ("y ~ u + x + z", sample().assign(y=lambda d: d.x + d.z > 1), "“x” and “z”"),
        ("y ~ x + g * h", sample().assign(y=lambda d: d.event | ((d.g == "c") & (d.h == "high"))), "“g:h”"),
        ("y ~ x + g", sample(0, 50_000).assign(y=lambda d: d.event * (d.g != "a")), "“g”"),
    ],
)
def test_separation_names_the_term_and_firth_stays_finite(formula, data, term):
    with pytest.raises(SeparationError, match=f"by {term}:"):
        rg.logit(formula, data)
    assert np.isfinite(rg.logit(formula, data, firth=True).coefficients).all(axis=None)


@settings(max_examples=150)
@given(seeds, st.sampled_from(["x + z", "count + v", "x * h", "g + count + x"]), st.integers(10, 30))
def test_separation_is_found_exactly_when_linear_programming_finds_it(seed, right, n):
    data = sample(seed, n).round(0).assign(event=lambda d: (d.x + d["count"] / 3 + d.y - 13.5 > 0).astype(int))
    if data.event.nunique() < 2:
        return
    labels = rg.ols(f"y ~ {right}", data).coefficients.index
    margins = columns_from_labels(labels, data) * (2 * data.event.to_numpy()[:, None] - 1)
    separated = -linprog(-margins.sum(axis=0), -margins, np.zeros(n), bounds=(-1, 1)).fun > 1e-7
    if separated:
        with pytest.raises(SeparationError):
            rg.logit(f"event ~ {right}", data)
    else:
        fit = rg.logit(f"event ~ {right}", data)
        np.testing.assert_allclose(columns_from_labels(labels, data).T @ fit.residuals, 0, atol=1e-9)


def test_strong_effects_rare_events_and_wild_values_are_not_separation():
    rng = np.random.default_rng(0)
    x = rng.normal(size=20_000)
    strong, rare = (rng.random(len(x)) < 1 / (1 + np.exp(-linear)) for linear in (60 * x, x - 8.5))
    assert rg.logit("y ~ x", pd.DataFrame({"x": x, "y": strong})).coefficients.estimate["x"] == pytest.approx(
        60, rel=0.2
    )
    assert rg.logit("y ~ x", pd.DataFrame({"x": x, "y": rare})).statistics.events == rare.sum()
    data = sample()
    wild = pd.concat([data, data[:1].assign(x=1e12, event=1)])
    close(rg.logit("event ~ x", wild).coefficients, rg.logit("event ~ x", data).coefficients)


def test_firth_adds_a_half_to_each_cell_of_a_two_by_two_table():
    fit = rg.logit("y ~ group", B.assign(y=[1, 0, 0, 0, 1, 1, 1, 1]), firth=True)
    close(fit.odds_ratios.odds_ratio, [1.5 / 3.5, (4.5 / 0.5) / (1.5 / 3.5)])
    assert fit.statistics.test == "Wald"


def test_offsets_and_redundancy():
    data = sample().assign(t=lambda d: d.index % 50)
    plain = rg.logit("event ~ t + t^2 + x", data)
    fit = rg.logit("event ~ t + t^2 + x + twice", data.assign(t=data.t + 1.7e9, twice=2 * data.x))
    close(fit.observations, plain.observations)
    assert np.isnan(fit.coefficients.estimate["twice"])


@pytest.mark.parametrize(("n", "levels", "overall"), [(60_000, 300, 0.25), (100_000, 40, 0.002), (70_000, 3, 0.001)])
def test_small_levels_with_very_different_chances(n, levels, overall):
    rng = np.random.default_rng(0)
    codes = np.where(np.arange(n) < 30 * levels, np.arange(n) % levels, 0)
    data = pd.DataFrame({"g": codes, "y": rng.random(n) < np.append(overall, rng.uniform(0, 1, levels - 1))[codes]})
    data.loc[: 2 * levels - 1, "y"] = np.arange(2 * levels) < levels
    close(rg.logit("y ~ C(g)", data).observations.fitted, data.groupby("g").y.transform("mean"))


def test_nearly_equal_columns_still_converge():
    data = sample().assign(near=lambda d: d.x + 1e-9 * d.z)
    fitted = rg.logit("event ~ x + near", data).observations.fitted
    np.testing.assert_allclose(fitted, rg.logit("event ~ x + z", data).observations.fitted, rtol=1e-4)


@pytest.mark.parametrize("extra", ["twice", "near"])
def test_the_likelihood_is_right_when_many_rows_need_extra_precision(extra):
    data = sample(0, 60_000).assign(twice=lambda d: 2 * d.x, near=lambda d: d.x + 1e-4 * d.z)
    fit, plain = rg.logit(f"event ~ x + {extra}", data), rg.logit("event ~ x" + " + z" * (extra == "near"), data)
    close(fit.statistics.aic, plain.statistics.aic)
