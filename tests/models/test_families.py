"""One contract for every registered family, and for a Poisson family that the package has never heard of."""

import re

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm

import regression as rg
from regression.analysis.diagnostics.checks.check import Unchecked
from regression.analysis.diagnostics.sensitivity import sensitivity
from regression.analysis.model.curves import curves
from regression.analysis.model.importance import importance
from regression.analysis.model.typical import typical_values
from regression.analysis.search.suggestions import suggest
from regression.design import edits
from regression.design.registry import MODELS
from regression.design.response import natural_model
from regression.models.family import families, family_named
from regression.models.fitting import fit_model
from regression.present import words
from regression.present.compare import findings as contest_words
from regression.present.compare import plots as contest_plots
from regression.present.compare.tables import side_by_side_table
from regression.present.diagnostics import tables as check_tables
from regression.present.diagnostics.plots import check_figure
from regression.present.model import tables
from regression.present.model.effects import effects_table
from regression.present.model.findings import equation, findings
from regression.present.model.fit_plot import fit_caption, fit_plot, surface_plot
from regression.present.model.summary import fit_summary
from tests.data import close, coefficient_table, columns_from_labels, sample
from tests.models import poisson

# For each family: how to draw a response at a linear predictor, and its twin in statsmodels.
CASES = {
    "ols": (lambda rng, linear: linear + rng.normal(size=len(linear)), sm.families.Gaussian()),
    "logit": (lambda rng, linear: rng.binomial(1, 1 / (1 + np.exp(-linear))), sm.families.Binomial()),
    "poisson": (lambda rng, linear: rng.poisson(np.exp(linear)), sm.families.Poisson()),
}


@pytest.fixture(autouse=True)
def with_poisson(monkeypatch):
    monkeypatch.setitem(MODELS, "poisson", poisson.ENTRY)


@pytest.fixture(params=[*MODELS, "poisson"])
def model(request):
    return request.param


def drawn(model, n=600, curve=0.0):
    data = sample(3, n)[["x", "z", "g", "many", "school"]]
    linear = 0.3 * data.x + 0.4 * data.z + 0.5 * (data.g == "b") + curve * (data.z + 1) ** 2
    return data.assign(y=CASES[model][0](np.random.default_rng(1), linear.to_numpy()))


def fitted(model, right="x + z + g", data=None, **options):
    data = drawn(model) if data is None else data
    return fit_model(rg.parse_formula(f"y ~ {right}", data.columns, model=model, **options), data)


def twin(fit, **options):
    data, family = fit.design.data, CASES[fit.spec.model][1]
    matrix = columns_from_labels(fit.coefficients.index, data)
    return sm.GLM(data.y.to_numpy(float), matrix, family).fit(tol=1e-14, use_t=fit.family.estimates_spread, **options)


@pytest.mark.parametrize("right", ["x + z + g", "x * g + z + z^2", "x + many", "x + z - 1"])
def test_the_fit_agrees_with_statsmodels(model, right):
    fit = fitted(model, right)
    oracle = twin(fit)
    close(fit.coefficients, coefficient_table(oracle), 1e-6)
    close([fit.statistics.log_likelihood, fit.statistics.aic], [oracle.llf, oracle.aic])
    expected = oracle.get_prediction(oracle.model.exog[:20]).summary_frame().drop(columns="mean_se")
    close(fit.predict(fit.design.data[:20])[["prediction", "conf_low", "conf_high"]], expected, 1e-6)
    close(fit.family.deviances(fit.design.y, fit.fitted).sum(), oracle.deviance)
    close(fit.scaled_deviance, oracle.deviance / oracle.scale)
    assert (fit.formula, fit.rank, fit.has_constant) == (fit.spec.formula, len(oracle.params), "- 1" not in right)


def test_many_rows_start_from_a_sample_and_end_in_the_same_place(model):
    fit = fitted(model, data=drawn(model, 45_000))
    close(fit.coefficients[["estimate", "std_error"]], coefficient_table(twin(fit))[:, :2], 1e-7)


def test_rows_agree_with_statsmodels(model):
    fit = fitted(model)
    oracle = twin(fit)
    influence = oracle.get_influence()
    close(fit.observations.fitted, oracle.fittedvalues)
    close(fit.observations.residual, oracle.resid_response)
    close(fit.observations.leverage, influence.hat_matrix_diag, 1e-7)
    close(fit.observations.cooks_distance, influence.cooks_distance[0], 1e-7)
    close(fit.pearson_residuals, oracle.resid_pearson / np.sqrt(oracle.scale))
    close(fit.working_weights, fit.family.variance(fit.fitted))


def test_clustered_errors_agree_with_statsmodels(model):
    fit = fitted(model, cluster="school")
    oracle = twin(fit, cov_type="cluster", cov_kwds={"groups": fit.design.data.school})
    close(fit.coefficients.std_error, oracle.bse, 1e-7)


def test_slopes_are_those_of_the_mean(model):
    family, linear, step = family_named(model), np.linspace(-3, 3, 13), 1e-5
    first, second = family.slopes(linear)
    close(first, (family.mean(linear + step) - family.mean(linear - step)) / (2 * step), 1e-7)
    close(second, (family.slopes(linear + step)[0] - family.slopes(linear - step)[0]) / (2 * step), 1e-7)


def test_term_tests_and_nested_tests_are_the_change_in_deviance(model):
    larger, smaller = fitted(model), fitted(model, "x + z")
    chi_squared = (twin(smaller).deviance - twin(larger).deviance) / twin(larger).scale
    expected = chi_squared / 2 if larger.family.estimates_spread else chi_squared
    close(rg.anova(larger).statistic["g"], expected)
    comparison = rg.compare([smaller, larger])
    close(comparison.tests.statistic, [expected])
    assert comparison.tests.test.item() == larger.family.classical_test
    assert np.isfinite(comparison.statistics).all(axis=None)
    assert f"Held-out error ({larger.family.score.name})" in side_by_side_table(comparison).html()


def test_marginal_effects_are_changes_in_the_average_prediction(model):
    fit = fitted(model, "x * g + z")
    data, effects = fit.design.data, rg.marginal_effects(fit).estimate

    def average(**changes):
        return fit.predict(data.assign(**changes)).prediction.mean()

    close(effects["x"], (average(x=data.x + 1e-5) - average(x=data.x - 1e-5)) / 2e-5, 1e-7)
    close(effects["g[b]"], average(g="b") - average(g="a"))


def test_the_order_of_rows_the_units_and_a_redundant_column_change_nothing(model):
    data, plain = drawn(model), fitted(model)
    shuffled = fitted(model, data=data.sample(frac=1, random_state=0))
    close(shuffled.coefficients, plain.coefficients)
    close(shuffled.observations.sort_index(), plain.observations)
    close(fitted(model, data=data.assign(x=1e6 + 1e3 * data.x)).observations, plain.observations, 1e-8)
    redundant = fitted(model, "x + z + g + twice", data.assign(twice=2 * data.x))
    close(redundant.observations, plain.observations)
    assert redundant.estimated.tolist() == [True] * 5 + [False]


def test_a_blank_is_a_deleted_row(model):
    data = drawn(model)
    gappy, deleted = fitted(model, data=data.assign(x=data.x.drop(4))), fitted(model, data=data.drop(4))
    close(gappy.observations.drop(4), deleted.observations)
    assert gappy.observations.loc[4].isna().all()


def test_a_true_model_passes_its_own_checks_and_each_has_words_and_a_figure(model):
    fit = fitted(model)
    checks = rg.diagnose(fit)
    assert tuple(checks) == fit.family.checks
    assert not [name for name, check in checks.items() if check.verdict == "problem" or isinstance(check, Unchecked)]
    assert all(rg.check_sentences(fit, checks).values())
    assert all(check_figure(fit, checks, worry)[0].data for worry in checks)
    assert sensitivity(fit, checks).trimmed.estimate.notna().all()
    assert fit.wording.fitted in check_tables.influential_table(fit).values
    assert len(check_tables.tests_table(fit, checks).values)


def test_a_missing_curve_is_found_named_and_mended(model):
    data = drawn(model, 2_000, curve=-0.4)[["x", "z", "g", "y"]]
    fit = fitted(model, data=data)
    checks = rg.diagnose(fit)
    assert f"The relation of {fit.wording.linear_scale} to z curves" in rg.check_sentences(fit, checks)["linearity"]
    assert "z^2" in rg.advise(fit)[0].fit.formula
    assert suggest(fit).best[0].change.label == "Use z as a curve"


def test_the_contest_scores_by_the_family(model):
    fit = fitted(model)
    contest, score = rg.compare_knn(fit, max_k=10), fit.family.score
    assert tuple(contest.scores) == tuple(contest.curve) == score.measures
    rows = contest.predictions
    close(contest.scores.iloc[0, 0], np.mean((rows.regression - rows.actual) ** 2) ** score.power)
    assert contest.scores.iloc[0, 0] < contest.scores.iloc[2, 0]
    assert f"KNN's error ({score.name})" in contest_words.evidence(contest)
    assert contest_plots.predicted_plot(contest, "knn").data


def test_a_sentence_gives_the_difference_of_two_predictions(model):
    fit = fitted(model, "g")
    low, high = fit.predict(pd.DataFrame({"g": ["a", "b"]})).prediction
    (finding,) = findings(typical_values(fit), 1)
    told = re.search(r"([\d.]+)( percentage points)? higher when g is b", " ".join([finding.lead, *finding.details]))
    scale = 100 if fit.family.predicts_chances else 1
    assert told[1] == words.number(scale * (high - low), 2)


def test_tables_and_plots_are_in_the_family_s_units(model):
    fit = fitted(model)
    wording, typical = fit.wording, typical_values(fit)
    assert equation(fit).startswith(f"{wording.linear} = ")
    assert "600 rows" in fit_summary(fit)
    assert effects_table(typical_values(fit)).values.Effect.notna().all()
    assert (wording.ratio or "95% low") in tables.coefficient_table(fit).values
    assert wording.standardised_unit in tables.importance_table(fit, importance(fit)).caption
    assert len(tables.term_table(fit).values) == 3 + fit.family.is_linear
    shown = tables.statistics_table(fit).values
    assert {line.name for line in fit.family.statistic_lines} < set(shown.Statistic)
    assert np.isfinite(shown.Value).all()

    along = curves(typical, "x", None)
    assert fit_plot(typical, along).data and surface_plot(typical, "x", "z").data
    assert ("single cases" in fit_caption(typical, along)) == ("pred_low" in fit.predict(fit.design.data[:1]))
    line = np.interp(along.points.x, along.lines.x, along.lines.prediction)
    assert np.average(along.points.y - line, weights=along.points.get("rows")) == pytest.approx(0, abs=0.02)


def test_importance_is_the_drop_in_the_family_s_r_squared(model):
    fit, without = fitted(model), fitted(model, "x + g")
    measure = fit.family.measured_from_constant[0]
    close(importance(fit).fit_lost["z"], getattr(fit.statistics, measure) - getattr(without.statistics, measure))


@pytest.mark.parametrize(("option", "value"), [("weights", "school"), ("event", "1"), ("firth", True)])
def test_an_option_is_taken_or_refused(model, option, value):
    if family_named(model).takes(option):
        assert fitted(model, **{option: value}).spec.options[option] == value
    else:
        with pytest.raises(rg.RegressionError, match="models only"):
            fitted(model, **{option: value})


def test_a_transformed_response_is_taken_or_refused(model):
    data = drawn(model).assign(y=lambda d: d.y.abs())
    spec = rg.parse_formula("sqrt(y) ~ x", model=model)
    if spec.takes("transform"):
        close(fit_model(spec, data).design.y, np.sqrt(data.y))
    else:
        with pytest.raises(rg.RegressionError, match=r"sqrt\(y\)"):
            fit_model(spec, data)


def test_a_constant_response_is_refused(model):
    with pytest.raises(rg.RegressionError, match="is constant"):
        fitted(model, data=drawn(model).assign(y=1))


def test_a_family_suits_its_own_response_and_any_spec_can_switch_to_it(model):
    family, data = family_named(model), drawn(model)
    assert family.name == model and family.suits(data.y)
    assert family_named(natural_model(data.y)).suits(data.y)
    assert len({other.label for other in families()}) == len(MODELS)
    for spec in (rg.parse_formula("sqrt(y) ~ x", weights="w"), rg.parse_formula("y ~ x", model="logit", firth=True)):
        switched = edits.with_model(spec, model)
        assert switched.model == model
        assert bool(switched.response.transform) <= family.takes("transform")


def test_families_are_not_compared_with_each_other():
    with pytest.raises(rg.RegressionError, match="A linear and a Poisson model"):
        rg.compare([fitted(model, data=drawn("poisson")) for model in ("poisson", "ols")])


def test_a_level_of_zero_counts_has_no_finite_fit():
    with pytest.raises(rg.RegressionError, match="Poisson fit has no finite best"):
        fitted("poisson", data=drawn("poisson").assign(y=lambda d: d.y * (d.g != "c")))


def test_a_family_that_leaves_out_an_answer_or_names_an_unknown_check_fails_loudly(monkeypatch):
    monkeypatch.setattr(poisson.Poisson, "checks", ("linearity", "overdispersion"))
    with pytest.raises(NotImplementedError, match="overdispersion"):
        rg.diagnose(fitted("poisson"))
    monkeypatch.delattr(poisson.Poisson, "wording")
    with pytest.raises(TypeError, match="Poisson must declare wording"):
        poisson.Poisson()
