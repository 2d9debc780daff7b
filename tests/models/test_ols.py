import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from hypothesis import given
from hypothesis import strategies as st

import regression as rg
from tests.data import RIGHT_SIDES, A, close, coefficient_table, columns_from_labels, formulas, sample, seeds, twin


@given(formulas, seeds, st.sampled_from([150, 12_000]), st.sampled_from([None, "w"]), st.sampled_from([0.95, 0.8]))
def test_agrees_with_statsmodels(right, seed, n, weights, level):
    data = sample(seed, n)
    fit = rg.ols(f"y ~ {right}", data, weights=weights, level=level)
    oracle, ours = twin(fit, data), fit.statistics
    close(fit.coefficients, coefficient_table(oracle, level))
    close([ours.n, ours.df_residual, ours.rss, ours.mse], [n, oracle.df_resid, oracle.ssr, oracle.ssr / n])
    close([ours.r_squared, ours.adj_r_squared, ours.rse**2], [oracle.rsquared, oracle.rsquared_adj, oracle.scale])
    close([ours.f_statistic, ours.f_p_value], [oracle.fvalue, oracle.f_pvalue])
    close([ours.log_likelihood, ours.aic, ours.bic], [oracle.llf, oracle.aic, oracle.bic])

    new = sample(seed + 1, 20)
    matrix = columns_from_labels(fit.coefficients.index, new, data)
    expected = oracle.get_prediction(matrix, weights=new.w.to_numpy() if weights else 1).summary_frame(1 - level)
    close(fit.predict(new).drop(columns="note"), expected.drop(columns="mean_se"))


@pytest.mark.parametrize("right", RIGHT_SIDES)
def test_observations_agree_with_statsmodels(right):
    data = sample(1, 120)
    fit = rg.ols(f"y ~ {right}", data, weights="w")
    weighted = twin(fit, data)
    influence = sm.OLS(weighted.model.wendog, weighted.model.wexog).fit().get_influence()
    expected = [weighted.fittedvalues, weighted.resid, influence.hat_matrix_diag, influence.resid_studentized_external]
    close(fit.observations, np.column_stack([*expected, influence.cooks_distance[0]]))


def test_leverage_with_many_levels_and_rows():
    data = sample(2, 30_000).assign(shop=lambda d: d.index % 90)
    fit = rg.ols("y ~ x * many + C(shop)", data)
    orthonormal = np.linalg.qr(columns_from_labels(fit.coefficients.index, data))[0]
    close(fit.observations.leverage, (orthonormal**2).sum(axis=1))


def test_worked_example_names_its_statistics_apart():
    fit = rg.ols("y ~ x", A)
    close(fit.coefficients.estimate, [9.5, 0.5])
    assert fit.coefficients.p_value["x"] == pytest.approx(0.3910, abs=5e-5)
    assert (fit.statistics.rse, fit.statistics.rmse) == pytest.approx((1.5811, 1.2247), abs=5e-5)


def test_r_squared_is_uncentred_only_when_no_constant_is_spanned():
    fit = rg.ols("y ~ x - 1", A)
    assert fit.statistics.r_squared == pytest.approx(0.8544, abs=5e-5)
    assert "uncentred" in str(fit.notes[0])
    for n in (50, 30_000):
        data = sample(0, n).assign(male=lambda d: d.event, female=lambda d: 1 - d.event)
        spanned, usual = rg.ols("y ~ male + female - 1", data).statistics, rg.ols("y ~ male", data).statistics
        close([spanned.r_squared, spanned.f_statistic], [usual.r_squared, usual.f_statistic])


def test_results_stay_with_their_rows():
    data = pd.DataFrame({"x": [1, 7, 2, 3, 4, 5, np.inf], "y": [11, None, 9, 12, 10, 13, 1]}, index=range(2, 9))
    fit = rg.ols("y ~ x", data)
    close(fit.observations.residual, [1, np.nan, -1.5, 1, -1.5, 1, np.nan])
    assert [str(note) for note in fit.notes] == [
        "Left out 1 row where “y” is missing or infinite: row 3.",
        "Left out 1 row where “x” is missing or infinite: row 8.",
    ]


def test_a_zero_weight_is_a_deleted_row():
    data = sample()
    data.loc[:9, "w"] = 0
    fit, without = rg.ols("y ~ x + g", data, weights="w"), rg.ols("y ~ x + g", data[10:], weights="w")
    close(fit.coefficients, without.coefficients)
    close(fit.statistics.aic, without.statistics.aic)


@pytest.mark.parametrize("n", [40, 30_000])
def test_the_later_redundant_column_is_named(n):
    data = sample(0, n).assign(male=lambda d: d.event, female=lambda d: 1 - d.event, flat=3.3)
    fit, plain = rg.ols("y ~ male + female + flat + x", data), rg.ols("y ~ male + x", data)
    assert fit.coefficients.loc[["female", "flat"]].isna().all(axis=None)
    close(fit.coefficients.dropna(), plain.coefficients)
    assert fit.statistics.df_residual == n - 3
    assert "“female” is redundant: it can be worked out from “male”" in str(fit.notes[0])
    assert "“flat” is redundant: it never varies" in str(fit.notes[1])


def test_a_redundant_column_passes_on_its_share_of_a_centred_square():
    data = sample().assign(copy=lambda d: 2 * d.x + 1)
    close(rg.ols("y ~ copy + x + x^2", data).coefficients.dropna(), rg.ols("y ~ copy + x^2", data).coefficients)


def test_an_exact_fit_has_a_line_and_no_tests():
    fit = rg.ols("y ~ x", A.assign(y=lambda d: 0.1 + 0.3 * d.x))
    close(fit.coefficients[["estimate", "std_error"]], [[0.1, 0], [0.3, 0]])
    assert fit.coefficients.p_value.isna().all()
    assert rg.anova(fit).p_value.isna().all()
    assert fit.statistics.r_squared == 1
    assert "exact fit" in str(fit.notes[0])


def test_editing_the_frame_later_does_not_change_the_fit():
    data = sample()
    fit, expected = rg.ols("y ~ x + h", data), rg.ols("y ~ x + h", data.copy()).observations
    data.loc[:, "x"] = 0.0
    data.loc[:, "h"] = "low"
    table = fit.coefficients
    table.loc["x", "estimate"] = 99
    close(fit.observations, expected)
    assert fit.coefficients.estimate["x"] != 99


def test_a_wrong_kind_of_argument_is_named():
    with pytest.raises(rg.RegressionError, match="name of one column"):
        rg.ols("y ~ x", A, weights=A.x)
    for question in (rg.anova, rg.vif, rg.diagnose, rg.marginal_effects, rg.compare_knn):
        with pytest.raises(rg.RegressionError, match="a fit from ols or logit"):
            question(rg.knn("y ~ x", A, k=1))


@pytest.mark.parametrize(
    ("formula", "data", "message"),
    [
        ("y ~ x", A[:2], "Too few rows"),
        ("y ~ x", A[:0], "no rows"),
        ("y ~ x", A.assign(x=np.nan), "“x” lacks 5"),
        ("y ~ x", A.assign(y=0.1), "“y” is constant"),
        ("y ~ log(x)", A.assign(x=[1, 0, 2, -1, 3]), "zero or negative: rows 1 and 3"),
        ("sqrt(y) ~ x", A.assign(y=[1, 0, 2, -1, 3]), "negative: row 3"),
        ("y ~ Prise", A.assign(price=1), "Did you mean “price”"),
        ("y ~ x + log(y)", A, "is the response"),
        ("y ~ x", A.assign(y=list("abcab")), "holds text"),
        ("y ~ x^2", A.assign(x=list("abcab")), "needs numbers"),
        ('y ~ C(x, baseline="9")', A, "no level"),
        ("y ~ 0", A, "neither an intercept"),
        ("y ~ x", pd.concat([A, A.x], axis=1), "Several columns"),
        ("y ~ x", A.to_dict(), "DataFrame"),
        ("y ~ C(x)", pd.DataFrame({"x": range(6000), "y": range(6000)}), "at most 5,000 coefficients"),
    ],
)
def test_errors_name_the_cause(formula, data, message):
    with pytest.raises(rg.RegressionError, match=message):
        rg.ols(formula, data)
