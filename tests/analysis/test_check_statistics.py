"""Each statistic behind a verdict, against statsmodels or SciPy."""

import numpy as np
import pytest
import statsmodels.api as sm
from scipy import stats
from statsmodels.stats.diagnostic import het_breuschpagan, linear_reset
from statsmodels.stats.oneway import anova_oneway
from statsmodels.stats.outliers_influence import variance_inflation_factor
from statsmodels.stats.stattools import durbin_watson, jarque_bera

import regression as rg
from regression.analysis.diagnostics.checks.groups import compare_groups
from regression.analysis.diagnostics.checks.normality import check_normality
from regression.analysis.diagnostics.checks.textbook import textbook_tests
from regression.analysis.diagnostics.checks.unusual import outlier_limit
from tests.data import RIGHT_SIDES, close, columns_from_labels, sample, twin

DUMMIES_FOR_INTERCEPT = ["g + x - 1", "many + h + x - 1", "g:h - 1"]


def tried(fit, kind, *columns):
    """The last, which for a curve is the freer."""
    return [t for t in rg.diagnose(fit)["linearity"].tried if (t.kind, t.columns) == (kind, columns)][-1]


@pytest.mark.parametrize("right", ["x + z + many", "x * g", "x + z - 1"])
@pytest.mark.parametrize("weights", [None, "w"])
def test_textbook_tests(right, weights):
    data = sample().drop(index=[3, 50])
    fit = rg.ols(f"y ~ {right}", sample().assign(y=data.y), weights=weights)
    peer, found = twin(fit, data), textbook_tests(fit)
    pagan = het_breuschpagan(peer.wresid, sm.add_constant(peer.model.exog))
    close(found.loc["Breusch-Pagan", "statistic"], pagan[0])
    close(found.loc["Breusch-Pagan", "p_value"], pagan[1])
    close(found.loc["Durbin-Watson", "statistic"], durbin_watson(peer.wresid))
    close(found.loc["Jarque-Bera", ["statistic", "p_value"]], jarque_bera(peer.wresid)[:2])
    if not weights and fit.spec.intercept:
        close(found.loc["Lag-1 autocorrelation", "statistic"], sm.tsa.acf(peer.resid, nlags=1)[1])


@pytest.mark.parametrize("weights", [None, "w"])
@pytest.mark.parametrize(
    ("added", "key"),
    [("x^2 + x^3", ("curve", "x")), ("x:z", ("interaction", "x", "z")), ("z:many", ("interaction", "z", "many"))],
)
def test_additions_are_f_tests(added, key, weights):
    data = sample(n=140)
    small, large = (rg.ols(f"y ~ x + z + many{more}", data, weights=weights) for more in ("", f" + {added}"))
    found = tried(small, *key)
    close([found.statistic, found.p_value, found.df], twin(large, data).compare_f_test(twin(small, data)), 1e-8)


def test_the_curve_in_fitted_values_is_ramseys_reset():
    data = sample()
    fit = rg.ols("y ~ x + z + g", data)
    peer = sm.OLS(data.y.to_numpy(), twin(fit, data).model.exog).fit()
    close(tried(fit, "scale").p_value, linear_reset(peer, power=2, use_f=True).pvalue, 1e-7)


def test_a_logistic_addition_is_the_score_test():
    data = sample()
    fit = rg.logit("event ~ x + z", data)
    statistic, p_value = twin(fit, data).score_test(exog_extra=(data.x * data.z).to_numpy()[:, None])
    found = tried(fit, "interaction", "x", "z")
    close([found.statistic, found.p_value], np.ravel([statistic, p_value]), 1e-6)


def test_binned_residuals_are_the_deviance_of_ten_groups():
    data = sample()
    fit = rg.logit("event ~ x + z", data)
    chances = twin(fit, data).fittedvalues
    groups = np.argsort(chances).reshape(10, -1)
    observed, expected = data.event.to_numpy()[groups].mean(axis=1), chances[groups].mean(axis=1)
    deviance = sm.families.Binomial().deviance(observed, expected, var_weights=30)
    close(rg.diagnose(fit)["binned_residuals"].statistic, deviance, 1e-6)


def test_groups_are_compared_by_one_way_anova():
    data = sample()
    expected = anova_oneway(data.y, data.school, use_var="equal").pvalue
    close(compare_groups(data.y.to_numpy(), 2 * data.school.to_numpy()).p_value, expected)


def test_row_statistics():
    data = sample()
    fit = rg.ols("y ~ x + z + g", data)
    peer = sm.OLS(data.y, twin(fit, data).model.exog).fit()
    checks, worst = rg.diagnose(fit), peer.outlier_test().sort_values("unadj_p").iloc[0]
    close(checks["leverage"].cooks_distance, peer.get_influence().cooks_distance[0].max())
    close(checks["outliers"].distance, abs(worst.student_resid))
    close(outlier_limit(fit, 300 * worst.unadj_p), abs(worst.student_resid))


def test_normality_measures_the_qq_plot_and_keeps_its_level():
    rng = np.random.default_rng(0)
    values = rng.exponential(size=200)
    scores = stats.norm.ppf(stats.mstats.plotting_positions(values, 3 / 8, 3 / 8))
    close(check_normality(values).misfit, 1 - np.corrcoef(values, scores)[0, 1] ** 2)
    assert stats.kstest([check_normality(rng.normal(size=80)).p_value for _ in range(500)], "uniform").pvalue > 0.01


def test_vif_of_numbers():
    data = sample()
    fit = rg.ols("y ~ x * z + x^2 + u", data)
    matrix = columns_from_labels(fit.coefficients.index, data)
    close(rg.vif(fit).vif, [variance_inflation_factor(matrix, j) for j in range(1, 6)], 1e-8)


@pytest.mark.parametrize("right", [right for right in RIGHT_SIDES if right not in DUMMIES_FOR_INTERCEPT])
@pytest.mark.parametrize("model", ["ols", "logit"])
def test_generalised_vif_is_fox_and_monettes(right, model):
    data = sample(n=600)
    fit = rg.ols(f"y ~ {right}", data, weights="w") if model == "ols" else rg.logit(f"event ~ {right}", data)
    first = int(fit.spec.intercept)
    covariance = twin(fit, data).cov_params()[first:, first:]
    expected = []
    for term in fit.design.terms[first:]:
        own = np.isin(np.arange(len(covariance)) + first, term.columns)
        volumes = [
            np.linalg.slogdet(part)[1] for part in (covariance[own][:, own], covariance[~own][:, ~own], covariance)
        ]
        expected.append((own.sum(), np.exp(volumes[0] + volumes[1] - volumes[2])))
    close(rg.vif(fit), expected, 1e-6)


def test_vif_ignores_units_and_leaves_a_redundant_term_blank():
    data = sample().assign(huge=lambda d: 1e14 + d.x * 1e13, tiny=lambda d: d.u * 1e-150, twice=lambda d: 2 * d.z)
    found = rg.vif(rg.ols("y ~ huge + tiny + z + twice + g", data))
    close(found.drop(index="twice"), rg.vif(rg.ols("y ~ x + u + z + g", data)))
    assert np.isnan(found.vif["twice"])


@pytest.mark.parametrize("right", DUMMIES_FOR_INTERCEPT)
def test_dummies_that_stand_in_for_the_intercept_inflate_nothing(right):
    assert rg.vif(rg.ols(f"y ~ {right} + u", sample())).vif.between(1, 1.1).all()
