import numpy as np
import pytest
import statsmodels.formula.api as smf
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.metrics import roc_auc_score

import regression as rg
from regression.analysis.model.classification import calibration, roc
from regression.analysis.model.importance import importance
from tests.data import B, close, columns_from_labels, formulas, sample, seeds, twin


@settings(max_examples=40)
@given(formulas, seeds, st.sampled_from(["ols", "logit"]))
def test_effects_and_errors_equal_numerical_derivatives(right, seed, model):
    data = sample(seed, 600).assign(v=lambda d: d.v + 1)
    fit = getattr(rg, model)(f"{'y' if model == 'ols' else 'event'} ~ {right}", data)
    oracle, effects = twin(fit, data), rg.marginal_effects(fit)

    def mean_and_gradient(frame):
        matrix = columns_from_labels(fit.coefficients.index, frame, data)
        means = oracle.predict(matrix)
        return np.append(means.mean(), (means * (1 - means) if model == "logit" else np.ones(600)) @ matrix / 600)

    for label, row in effects.iterrows():
        name, _, level = label.rstrip("]").partition("[")
        if level:
            levels = fit.design.levels[name]
            ends, distance = (levels.names[levels.baseline], level), 1
        else:
            ends, distance = (data[name] - 1e-5, data[name] + 1e-5), 2e-5
        change = np.diff([mean_and_gradient(data.assign(**{name: end})) for end in ends], axis=0)[0] / distance
        error = np.sqrt(change[1:] @ oracle.cov_params() @ change[1:])
        np.testing.assert_allclose([row.estimate, row.std_error], [change[0], error], rtol=1e-6, atol=1e-8)


def test_logistic_effects_agree_with_statsmodels():
    data = sample()
    theirs = smf.logit("event ~ x + z", data).fit(disp=0, tol=1e-13).get_margeff().summary_frame()
    close(rg.marginal_effects(rg.logit("event ~ x + z", data)), theirs)


@pytest.mark.parametrize("errors", ["classical", "HC3"])
def test_without_curves_or_interactions_effects_are_the_coefficients(errors):
    fit = rg.ols("y ~ x + many", sample(), errors=errors)
    close(rg.marginal_effects(fit), fit.coefficients[1:])


def test_an_effect_that_needs_an_empty_cell_gets_no_number():
    effects = rg.marginal_effects(rg.ols("y ~ x + g * h", sample().query("g != 'c' or h != 'high'")))
    assert effects.estimate.notna().to_dict() == {"x": True, "g[b]": True, "g[c]": False, "h[high]": False}


@pytest.mark.parametrize("errors", ["classical", "HC3"])
def test_importance_is_the_fit_lost_without_all_of_a_predictors_terms(errors):
    data = sample()
    table = importance(rg.ols("y ~ x * g + x^2 + z", data, errors=errors))
    whole, *smaller = (rg.ols(f"y ~ {r}", data).statistics.r_squared for r in ("x*g + x^2 + z", "g + z", "x + x^2 + z"))
    close(table.fit_lost[["x", "g"]], whole - np.array(smaller))
    assert table.fit_lost.is_monotonic_decreasing
    close(importance(rg.ols("y ~ x", data)).standardised, data.x.corr(data.y))
    whole, smaller = (rg.logit(f"event ~ {right}", data).statistics.mcfadden_r_squared for right in ("x + z", "z"))
    close(importance(rg.logit("event ~ x + z", data)).fit_lost["x"], whole - smaller)


def test_roc_never_descends_and_counts_ties_half():
    curve = roc(rg.logit("y ~ group", B).fitted, B.y.to_numpy())
    assert (curve.auc, curve.events.tolist(), curve.non_events.tolist()) == (0.75, [0, 3, 4], [0, 1, 4])
    fit = rg.logit("event ~ C(count) + h", sample())
    close(roc(fit.fitted, fit.design.y).auc, roc_auc_score(fit.design.y, fit.fitted))
    groups = calibration(fit.fitted, fit.design.y, 0.95)
    close(groups.rows @ groups[["predicted", "observed"]], [fit.statistics.events] * 2)
