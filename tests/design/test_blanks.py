import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm

import regression as rg
from regression.analysis.model.importance import importance
from regression.models.knn import KnnFit
from tests.data import close, coefficient_table, sample

WHOLE = sample(3, 400)[["y", "event", "v", "z", "g"]].astype({"g": "str"})
PLACE = np.arange(len(WHOLE))
DATA = WHOLE.assign(v=WHOLE.v.mask(PLACE % 7 == 0), g=WHOLE.g.mask(PLACE % 9 == 1))
FAMILIES = {"ols": ("y", sm.families.Gaussian()), "logit": ("event", sm.families.Binomial())}


@pytest.fixture(params=FAMILIES)
def model(request):
    return request.param


def filled(model, right, data=DATA):
    return getattr(rg, model)(f"{FAMILIES[model][0]} ~ {right}", data, blanks="fill")


def by_hand(data):
    columns = {"Intercept": 1, "log(v)": np.log(data.v.fillna(DATA.v.median())), "z": data.z}
    columns |= {"g[b]": data.g == "b", "g[c]": data.g == "c", "g[(blank)]": data.g.isna(), "v[blank]": data.v.isna()}
    return pd.DataFrame(columns).astype(float)


def twin(model, matrix):
    response, family = FAMILIES[model]
    return sm.GLM(DATA[response].astype(float), matrix, family).fit(tol=1e-14, use_t=model == "ols")


def test_filling_equals_statsmodels_on_the_hand_filled_frame(model):
    fit, oracle = filled(model, "log(v) + z + g"), twin(model, by_hand(DATA))
    assert list(fit.coefficients.index) == list(oracle.params.index)
    close(fit.coefficients, coefficient_table(oracle), 1e-6)
    close(fit.predict(DATA).prediction, oracle.fittedvalues, 1e-7)
    assert fit.formula.endswith("~ log(v) + z + g")
    (note,) = [note for note in fit.notes if note.code == "filled"]
    assert (note.columns, len(note.rows)) == (("v", "g"), len(DATA) - len(DATA.dropna()))
    assert "can bias an effect" in note.text


def test_the_response_still_drops_rows_and_they_do_not_move_the_median():
    fit = filled("ols", "v", DATA.assign(y=DATA.y.mask(DATA.v > 3)))
    assert fit.statistics.n == (~(DATA.v > 3)).sum()
    close(fit.design.median("v"), DATA.v[DATA.v <= 3].median())


@pytest.mark.parametrize("term", ["log(v)", "v[blank]"])
def test_a_term_test_leaves_out_that_term_alone(model, term):
    whole, without = twin(model, by_hand(DATA)), twin(model, by_hand(DATA).drop(columns=term))
    close(rg.anova(filled(model, "log(v) + z + g")).statistic[term], (without.deviance - whole.deviance) / whole.scale)


def test_an_indicator_counts_with_its_column_in_importance(model):
    whole, without = twin(model, by_hand(DATA)), twin(model, by_hand(DATA).drop(columns=["log(v)", "v[blank]"]))
    lost = importance(filled(model, "log(v) + z + g")).fit_lost
    assert set(lost.index) == {"v", "z", "g"}
    close(lost["v"], (without.deviance - whole.deviance) / whole.null_deviance, 1e-6)


def test_columns_blank_on_the_same_rows_raise_no_warning_and_block_no_case(model):
    data = DATA.assign(z=DATA.z.mask(DATA.v.isna()), g=WHOLE.g.mask(DATA.v.isna()))
    fit = filled(model, "v * g + z", data)
    assert not [note for note in fit.notes if note.warning]
    told = fit.predict(pd.DataFrame({"v": [np.nan, 2], "z": [0, np.nan], "g": ["a", None]}), flags=False)
    assert told.prediction.notna().all()
    assert set(told.note) == {""}


@pytest.mark.parametrize("levels", [3, 40])
def test_an_unknown_level_gets_the_average_over_the_training_levels(levels):
    data = WHOLE.assign(h=[f"h{i % levels}" for i in PLACE**2 // 7])
    fit = filled("ols", "v * g + h + v:h" if levels > 3 else "v * g * h", data)
    new = pd.DataFrame({"v": 2.0, "g": ["new", None, "b"], "h": ["h1", "other", "h1"]})
    told = fit.predict(new, flags=False)
    g, h = data.g.value_counts(normalize=True), data.h.value_counts(normalize=True)
    cells = pd.MultiIndex.from_product([g.index, h.index], names=["g", "h"])
    each = fit.predict(cells.to_frame().assign(v=2.0)).prediction.unstack().loc[g.index, h.index]
    close(told.prediction, [g @ each["h1"], g @ each @ h, each.loc["b", "h1"]])
    assert [bool(note) for note in told.note] == [True, True, False]


def test_an_average_level_has_the_interval_of_that_average():
    shares = WHOLE.g.value_counts(normalize=True)
    oracle = sm.OLS(WHOLE.y, by_hand(WHOLE)[["Intercept", "z", "g[b]", "g[c]"]]).fit()
    told = filled("ols", "z + g", WHOLE).predict(pd.DataFrame({"z": [np.nan], "g": "new"}))
    close(told[["conf_low", "conf_high"]], oracle.t_test([1, WHOLE.z.median(), shares.b, shares.c]).conf_int())
    assert "its median is used" in told.note[0]
    assert "has not seen “new”" in told.note[0]


def test_a_level_already_called_blank_takes_the_blanks():
    fit = filled("ols", "g", DATA.assign(g=DATA.g.replace("c", "(blank)")))
    assert sorted(fit.design.levels["g"].names) == ["(blank)", "a", "b"]


def test_blanks_that_share_one_outcome_get_a_finite_coefficient():
    data = DATA.assign(event=DATA.event.mask(DATA.v.isna(), DATA.event.max()))
    fit = filled("logit", "v", data)
    assert 2 < fit.coefficients.estimate["v[blank]"] < 10
    assert fit.predict(data[data.v.isna()]).prediction.between(0.9, 1, inclusive="neither").all()


def test_knn_treats_a_blank_as_the_median_and_a_category():
    by_columns = DATA.assign(v=DATA.v.fillna(DATA.v.median()), was=DATA.v.isna(), g=DATA.g.fillna("none"))
    fit = rg.knn("y ~ v + z + g", DATA, blanks="fill")
    close(fit.predict(DATA).prediction, rg.knn("y ~ v + z + g + was", by_columns).predict(by_columns).prediction)
    assert fit.predict(DATA[:3].assign(g="new", z=np.nan)).prediction.notna().all()


def test_knn_learns_the_median_from_its_training_rows():
    train, test = PLACE[~(DATA.v > 3)], PLACE[::7]
    part = KnnFit(rg.knn("y ~ v + z", DATA, blanks="fill").design, 5, positions=train)
    alone = rg.knn("y ~ v + z", DATA.iloc[train], blanks="fill")
    close(part.predict_rows(test)[:, -1], alone.predict(DATA.iloc[test]).prediction)


def test_another_choice_is_refused():
    with pytest.raises(rg.RegressionError, match="must be “drop” or “fill”"):
        rg.ols("y ~ v", DATA, blanks="mean")
