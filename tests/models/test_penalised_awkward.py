"""Curves and shrinking on data that is hard for them. Every fit is also told, in words and tables."""

import re

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import regression as rg
from regression.analysis.model.importance import importance
from regression.analysis.model.typical import typical_values
from regression.design.formula import parse_formula
from regression.design.registry import MODELS
from regression.models.fitting import fit_model
from regression.models.separation import SeparationError
from regression.present.model import answer, plots, tables
from regression.present.model.effects import effects_table
from regression.present.model.findings import equation, findings
from tests.models import poisson
from tests.models.penalised_data import survey

DATA = survey()
NOISE = np.random.default_rng(1).normal(size=len(DATA))
BOTH = "curve(x) + z + shrink(g)"
FAMILIES = pytest.mark.parametrize(("model", "y"), [(rg.ols, "wave"), (rg.logit, "event")])


def told(fit):
    """All that the Model page says of it."""
    typical = typical_values(fit)
    texts = [equation(fit), answer.summary(fit, fit.design.n)[0].text, *map(str, fit.notes), str(importance(fit).index)]
    texts += [text for own in findings(typical, 9) for text in (own.lead, *own.details, *own.remarks)]
    texts += [" ".join(row) for row in effects_table(typical).text_rows()]
    texts += [answer.picture(typical, along, None).caption for along in typical.case]
    makers = tables.coefficient_table, tables.statistics_table, tables.term_table
    texts += [" ".join(row) for make in makers for row in make(fit).text_rows()]
    text = "\n".join([*texts, *plots.coefficient_plot(fit).layout.yaxis.ticktext])
    assert not re.search(r"curve\([^\s]*( \d)?\)\[\d|\bnan\b", text)
    return text


def miss(fit, truth):
    return np.sqrt(np.mean((fit.fitted - truth) ** 2))


def test_doubling_doses():
    dose = np.resize(2.0 ** np.arange(12), len(DATA))
    fit = rg.ols("y ~ curve(dose)", pd.DataFrame({"dose": dose, "y": np.log2(dose) + 0.5 * NOISE}))
    assert miss(fit, np.log2(dose)) < 0.15
    assert "from 1 to 2048, y rises" in told(fit)
    assert "turns" not in told(fit)


def test_mostly_zeros():
    x = np.where(np.arange(len(DATA)) % 8, 0, DATA.x)
    data = pd.DataFrame({"x": x, "y": np.sin(x * 0.6) + 0.1 * NOISE})
    for term in ("curve(x)", "curve(x, 5)"):
        assert miss(fit := rg.ols(f"y ~ {term}", data), np.sin(x * 0.6)) < 0.04
        assert "turns down when x is about" in told(fit)


@pytest.mark.parametrize("term", ["curve(x)", "curve(x, 6)"])
@pytest.mark.parametrize("count", [1, 2, 3, 4])
def test_few_distinct_values(term, count):
    x = np.arange(len(DATA)) % count
    data = pd.DataFrame({"x": x, "z": DATA.z, "y": 5 * (x == 1) + 0.1 * NOISE})
    fit = rg.ols(f"y ~ {term} + z", data)
    assert_allclose(fit.fitted, rg.ols("y ~ C(x) + z", data).fitted, atol=1e-3)
    assert fit.df_model == pytest.approx(count, abs=0.01)
    assert (f"“{term}” is redundant" in told(fit)) == (count == 1)


@FAMILIES
@pytest.mark.parametrize("wild", [1e3, 1e6, -1e9])
def test_one_wild_value_leaves_the_rest_of_the_curve(model, y, wild):
    fit = model(f"{y} ~ curve(x)", DATA.assign(x=DATA.x.mask(DATA.index == 0, wild)))
    usual = model(f"{y} ~ curve(x)", DATA[1:]).fitted
    assert np.std(fit.fitted[1:] - usual) < 0.15 * np.std(usual)
    assert re.search("turns up when x is about [67]", told(fit))


@FAMILIES
@pytest.mark.parametrize("change", [lambda x: x * 1e-60, lambda x: x * 1e60, lambda x: 1e9 - x])
def test_units_do_not_matter(model, y, change):
    fit = model(f"{y} ~ {BOTH}", DATA.assign(x=change(DATA.x)))
    assert_allclose(fit.fitted, model(f"{y} ~ {BOTH}", DATA).fitted, atol=1e-4)
    assert "turns up" in told(fit)


@pytest.mark.parametrize("unit", [1e-60, 1e60])
def test_nor_do_the_responses(unit):
    fit, usual = rg.ols(f"wave ~ {BOTH}", DATA.assign(wave=DATA.wave * unit)), rg.ols(f"wave ~ {BOTH}", DATA)
    assert_allclose(fit.fitted / unit, usual.fitted, atol=1e-5)
    assert_allclose(rg.anova(fit).p_value, rg.anova(usual).p_value, rtol=1e-3)
    assert "turns down" in told(fit)


def test_dates():
    days = (DATA.x * 100).round()
    dated = DATA.assign(d=pd.Timestamp("2020-01-01") + pd.to_timedelta(days, unit="D"))
    assert_allclose(rg.ols("wave ~ curve(d)", dated).fitted, rg.ols("wave ~ curve(x)", DATA.assign(x=days)).fitted)
    assert re.search(
        r"turns down when d is about 2020-0[78]-\d\d and", told(rg.ols("wave ~ curve(d) + shrink(month(d))", dated))
    )


@pytest.mark.parametrize("right", ["curve(x)", "shrink(h)", "curve(x) + shrink(h)"])
@pytest.mark.parametrize("n", [3, 4, 6, 10])
def test_a_handful_of_rows(right, n):
    fit = rg.ols(f"wave ~ {right}", DATA[:n])
    found = fit.predict(DATA[:n])
    assert 0 < fit.df_residual < n
    assert np.isfinite(found.prediction).all() and (found.pred_high > found.pred_low).all()
    assert "wave" in told(fit)


def test_too_few_rows():
    with pytest.raises(rg.RegressionError, match="Too few rows"):
        rg.ols("wave ~ curve(x)", DATA[:2])


@pytest.mark.parametrize(
    ("right", "truth", "words"),
    [
        ("curve(x)", 2 * DATA.x + 1, "came out nearly straight"),
        ("curve(x)", -((DATA.x - 4) ** 2), "turns down when x is about 4 "),
        ("shrink(h)", DATA.h.str[1].astype(float), "y is 4.0 lower when h is h0 rather than h4"),
    ],
)
def test_no_noise(right, truth, words):
    fit = rg.ols(f"y ~ {right}", DATA.assign(y=truth))
    assert miss(fit, truth) < 0.003 * truth.std()
    assert re.search(words.replace("4.0", r"4\.0+"), told(fit))


def test_no_intercept():
    fit = rg.ols("wave ~ h + curve(x) - 1", DATA)
    assert_allclose(fit.fitted, rg.ols("wave ~ h + curve(x)", DATA).fitted, atol=1e-5)
    assert "turns down" in told(fit)
    assert "uncentred" in told(rg.ols("grouped ~ shrink(g) + curve(x) - 1", DATA))


@FAMILIES
@pytest.mark.parametrize(
    ("right", "note"),
    [("twin + curve(x)", "Part of “curve(x)” is redundant"), ("curve(x) + twin", "“twin” is redundant")],
)
def test_a_redundant_line(model, y, right, note):
    fit = model(f"{y} ~ {right}", DATA.assign(twin=2 * DATA.x))
    assert_allclose(fit.fitted, model(f"{y} ~ curve(x)", DATA).fitted, atol=1e-3)
    assert note in told(fit)


@FAMILIES
@pytest.mark.parametrize("options", [{"errors": "HC1"}, {"errors": "HC3"}, {"errors": "newey-west"}, {"cluster": "c"}])
def test_robust_errors_are_near_the_classical_ones_where_those_hold(model, y, options):
    data = DATA.assign(c=np.arange(len(DATA)) // 4)
    fit, usual = model(f"{y} ~ {BOTH}", data, **options), model(f"{y} ~ {BOTH}", data)
    assert_allclose(fit.fitted, usual.fitted)
    assert_allclose(fit.coefficients.std_error["z"], usual.coefficients.std_error["z"], rtol=0.25)
    assert fit.coefficients.p_value["curve(x)"] < 1e-4
    assert "turns up" in told(fit)


def test_errors_that_cannot_be_estimated_name_the_term():
    data = DATA.assign(k=np.where(DATA.index < 3, "few", "many"))
    assert "cannot be estimated for" in told(rg.ols("wave ~ k * curve(x, 2)", data, errors="HC1"))


def test_shrinking_and_firths_fit_each_end_a_separation():
    data = DATA.assign(g=DATA.g.mask(DATA.index == 0, "lone"))
    with pytest.raises(SeparationError, match="shrink the levels of “g”"):
        rg.logit("event ~ curve(x) + g", data)
    assert abs(rg.logit("event ~ curve(x) + shrink(g)", data).coefficients.estimate["g[lone]"]) < 1
    assert "turns up" in told(rg.logit("event ~ curve(x) + g", data, firth=True))


def test_a_curve_that_separates_the_outcomes_is_refused():
    data = DATA.assign(y=(DATA.x > 5).astype(int))
    with pytest.raises(SeparationError, match=r"by “curve\(x\)”"):
        rg.logit("y ~ curve(x)", data)
    assert "percentage points higher" in told(rg.logit("y ~ curve(x)", data, firth=True))


def test_a_penalty_on_one_term_does_not_hide_a_separation_by_others():
    data = DATA.assign(a=DATA.index % 2, b=DATA.index % 3 == 0)
    with pytest.raises(SeparationError):
        rg.logit("event ~ curve(x) + C(a) * C(b)", data.assign(event=data.event.mask(data.index % 6 == 3, 1)))


def test_a_band_of_one_outcome():
    fit = rg.logit("y ~ curve(x)", DATA.assign(y=DATA.x.between(3, 7).astype(int)))
    assert np.mean((fit.fitted > 0.5) == fit.design.y) > 0.98
    assert "y is 1" in told(fit)


@FAMILIES
def test_the_order_of_the_rows_does_not_matter(model, y):
    formula, data = f"{y} ~ {BOTH} + curve(x):curve(z) + z:shrink(g)", survey(700)
    shuffled = model(formula, data.sample(frac=1, random_state=0))
    assert_allclose(shuffled.predict(data).iloc[:, :3], model(formula, data).predict(data).iloc[:, :3], atol=1e-5)


def test_four_thousand_levels_match_the_balanced_formula():
    random, levels, each = np.random.default_rng(0), 4000, 3
    y = random.normal(size=(levels, 1)) + random.normal(size=(levels, each))
    fit = rg.ols("y ~ shrink(g)", pd.DataFrame({"y": y.ravel(), "g": np.arange(levels).repeat(each)}))
    kept = 1 - y.var(axis=1, ddof=1).mean() / (each * y.mean(axis=1).var(ddof=1))
    assert_allclose(fit.fitted[::each] - y.mean(), kept * (y.mean(axis=1) - y.mean()), atol=1e-5)
    assert len(tables.coefficient_table(fit).values) == 2
    (finding,) = findings(typical_values(fit), 1)
    assert (len(finding.details), len(finding.remarks)) == (1, 2)


def test_another_family_gets_both(monkeypatch):
    monkeypatch.setitem(MODELS, "poisson", poisson.ENTRY)
    truth = np.exp(1 + np.sin(DATA.x * 0.7))
    data = DATA.assign(y=np.random.default_rng(0).poisson(truth))
    fit = fit_model(parse_formula(f"y ~ {BOTH}", model="poisson"), data)
    assert miss(fit, truth) < 0.15 * truth.mean()
    assert "turns down when x is about 2" in told(fit)


def test_the_lessons_solvers_refuse_a_penalty():
    with pytest.raises(rg.RegressionError, match=r"cannot fit “curve\(x\)”"):
        rg.newton("wave ~ curve(x)", DATA)
