import numpy as np
import pandas as pd
import pytest
from sklearn import metrics
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.model_selection import PredefinedSplit, cross_val_predict
from sklearn.neighbors import KNeighborsRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import regression as rg
from regression.analysis.compare.held_out import held_out_errors
from tests.benchmarks.contest_calibration import verdicts
from tests.data import A, close, sample
from tests.wording import verdict_text


def peer(model, data, result, response="y"):
    return cross_val_predict(model, data[["x", "z", "u"]], data[response], cv=PredefinedSplit(result.predictions.fold))


def nearest(k):
    return make_pipeline(StandardScaler(), KNeighborsRegressor(k))


def dated(n=240):
    return (
        sample(n=n)
        .assign(day=pd.Timestamp("2020-01-01") + pd.to_timedelta(np.arange(n) // 3, "D"))
        .sample(frac=1, random_state=0)
    )


def test_scores_match_scikit_learn_with_scaling_learned_in_each_fold():
    data = sample()
    result = rg.compare_knn(rg.ols("y ~ x + z + u", data), max_k=20)

    def scored(predicted):
        names = metrics.root_mean_squared_error, metrics.mean_absolute_error, metrics.r2_score
        return [score(data.y, predicted) for score in names]

    for k in (1, 7, 20):
        close(result.curve.loc[k], scored(peer(nearest(k), data, result)))
    close(result.scores.loc["regression"], scored(peer(LinearRegression(), data, result)))
    assert result.best_k == result.curve.rmse.idxmin()
    assert result.scores.r_squared["mean"] < 0
    close(held_out_errors([result.fit]), [result.scores.rmse["regression"]])


def test_yes_no_folds_are_stratified_and_scores_match_scikit_learn():
    data = sample()
    result = rg.compare_knn(rg.logit("event ~ x + z + u", data))
    assert np.ptp(result.predictions.groupby("fold").actual.sum()) <= 1
    shares = peer(nearest(7), data, result, "event")
    expected = metrics.brier_score_loss(data.event, shares), np.mean(data.event == (shares > 0.5))
    close(result.curve.loc[7], [*expected, metrics.roc_auc_score(data.event, shares.round(12))])
    train, test = (data[(result.predictions.fold == 1) == side] for side in (False, True))
    model = LogisticRegression(C=np.inf, tol=1e-10).fit(train[["x", "z", "u"]], train.event)
    close(result.predictions.regression[test.index], model.predict_proba(test[["x", "z", "u"]])[:, 1], 1e-5)


def test_a_tied_vote_favours_neither_outcome():
    results = [rg.compare_knn(rg.logit("event ~ x", sample(), event=event), max_k=2, folds=300) for event in (0, 1)]
    close(results[0].curve, results[1].curve)


def test_a_fold_does_not_choose_its_own_k():
    data = sample()
    result = rg.compare_knn(rg.ols("y ~ x + z + u", data), max_k=12)
    by_k = np.column_stack([peer(nearest(k), data, result) for k in range(1, 13)])
    for fold in range(1, 6):
        own = (result.predictions.fold == fold).to_numpy()
        best = ((by_k - data.y.to_numpy()[:, None])[~own] ** 2).sum(axis=0).argmin()
        close(result.predictions.knn[own], by_k[own, best])


def test_seeds_subsamples_and_blanks():
    data = sample().assign(x=lambda data: data.x.where(data.index % 10 > 0))
    fit = rg.ols("y ~ x", data)
    first, again, other = (rg.compare_knn(fit, seed=seed, max_rows=100) for seed in (1, 1, 2))
    assert first.predictions.equals(again.predictions)
    assert not first.predictions.index.equals(other.predictions.index)
    assert "100 of the 270" in str(first.notes[0])
    close(first.predictions.actual, data.dropna().y[first.predictions.index])


@pytest.mark.parametrize("formula", ["y ~ x + g", "y ~ x * g", 'y ~ x + C(g, baseline="z")', "y ~ x + g - 1"])
def test_a_level_missing_from_training_is_predicted_without_its_terms(formula):
    data = sample()
    data.loc[5, "g"] = "z"
    predictions = rg.compare_knn(rg.ols(formula, data)).predictions
    without = rg.ols("y ~ x", data[predictions.fold != predictions.fold[5]])
    close(predictions.regression[5], without.predict(data.loc[[5]]).prediction.item())
    assert predictions.notna().all(axis=None)


def test_an_empty_cell_is_predicted_without_the_interaction():
    data = sample()
    cell = data.index[(data.g == "c") & (data.h == "high")]
    data = data.drop(cell[1:])
    predictions = rg.compare_knn(rg.ols("y ~ g * h", data)).predictions
    without = rg.ols("y ~ g + h", data[predictions.fold != predictions.fold[cell[0]]])
    close(predictions.regression[cell[0]], without.predict(data.loc[cell[:1]]).prediction.item())


@pytest.mark.parametrize("events", [[*range(10, 20), 3], [8]])
def test_a_fold_that_separates_or_has_no_events_still_predicts(events):
    result = rg.compare_knn(rg.logit("y ~ x", pd.DataFrame({"x": range(20), "y": np.isin(range(20), events)})))
    assert result.predictions.regression.between(0, 1).all()
    assert len(events) == 1 or "Firth" in str(result.notes[0])


def test_a_cluster_stays_in_one_fold():
    data = sample()
    for fit in (rg.ols("y ~ x", data, cluster="school"), rg.logit("event ~ x", data, cluster="g")):
        assert (rg.compare_knn(fit).predictions.fold.groupby(data[fit.spec.cluster]).nunique() == 1).all()


def test_a_date_is_tested_on_later_rows_only():
    data = dated()
    for fit, options in (
        (rg.ols("y ~ day", data), {}),
        (rg.ols("y ~ x", data), {"time": "day"}),
        (rg.ols("y ~ x", data, time="day"), {}),
    ):
        folds = rg.compare_knn(fit, **options).split.folds
        assert len(folds) == 5
        assert all(data.day.iloc[fold.train].max() < data.day.iloc[fold.test].min() for fold in folds)
    assert len(rg.compare_knn(rg.ols("y ~ day", data), time=False).predictions) == len(data)


def test_short_lived_clusters_stay_whole_in_time_too():
    data = dated().assign(week=lambda data: data.day.dt.day_of_year // 7)
    for fold in rg.compare_knn(rg.ols("y ~ day", data, cluster="week")).split.folds:
        assert set(data.week.iloc[fold.train]).isdisjoint(data.week.iloc[fold.test])


def test_weights_count_in_neighbours_and_scores():
    data = sample()
    result = rg.compare_knn(rg.ols("y ~ x", data, weights="w"), max_k=5)
    table = result.predictions
    close(
        result.scores.rmse["regression"],
        metrics.root_mean_squared_error(data.y, table.regression, sample_weight=data.w),
    )
    parts = [rg.knn("y ~ x", data.drop(test.index), weights="w").predict(test) for _, test in data.groupby(table.fold)]
    predicted = pd.concat(parts).prediction.sort_index()
    close(result.curve.rmse[5], metrics.root_mean_squared_error(data.y, predicted, sample_weight=data.w))


@pytest.mark.parametrize(("transform", "inverse"), [("log", np.exp), ("sqrt", lambda values: (values + 6) ** 2)])
def test_a_transformed_response_is_scored_in_its_own_units_without_bias(transform, inverse):
    x, noise = np.random.default_rng(0).normal(size=(2, 4000))
    data = pd.DataFrame({"x": x, "y": inverse(0.5 * x + noise)})
    result, plain = (rg.compare_knn(rg.ols(f"{left} ~ x", data)) for left in (f"{transform}(y)", "y"))
    close(result.curve, plain.curve)
    assert result.predictions.regression.mean() == pytest.approx(data.y.mean(), rel=0.005)
    assert result.verdict != "knn"


def test_identical_or_exact_methods_tie():
    data = sample().assign(exact=lambda data: (data.g == "a") * 3.0)
    for response in ("y", "exact"):
        assert rg.compare_knn(rg.ols(f"{response} ~ g", data), max_k=20).verdict == "tie"


def test_tiny_data_and_extreme_units():
    assert len(rg.compare_knn(rg.ols("y ~ x", A)).curve) == 4
    data = sample()
    plain, huge = (rg.compare_knn(rg.ols("y ~ x", rows)) for rows in (data, data.assign(y=data.y * 1e200)))
    close(huge.scores.rmse / 1e200, plain.scores.rmse)


def test_verdicts_on_simulated_data():
    assert verdicts(("weak line", "normal", 10, 100), 20)["knn"] <= 1
    assert verdicts(("strong line", "normal", 1, 10), 20)["knn"] <= 1
    assert verdicts(("parabola", "normal", 2, 200), 20)["knn"] >= 18


def test_knn_beats_a_line_through_auto_but_not_a_parabola(reference):
    auto = rg.read_table(reference / "islr/Auto.csv").data
    line = rg.compare_knn(rg.ols("mpg ~ horsepower", auto))
    assert line.verdict == "knn"
    assert (
        f"{line.scores.rmse['knn']:.3f} against the regression's {line.scores.rmse['regression']:.3f}"
        in verdict_text(line)
    )
    assert verdict_text(rg.compare_knn(rg.ols("mpg ~ horsepower + horsepower^2", auto))).startswith("Too close to call")


def test_knn_cannot_win_on_daily_temperatures_by_copying_yesterday(reference):
    fit = rg.ols("最高气温 ~ 日期", rg.read_table(reference / "files/zh_weather_gbk.csv").data)
    assert rg.compare_knn(fit, time=False).verdict == "knn"
    assert rg.compare_knn(fit).verdict != "knn"


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"folds": 1}, "folds"),
        ({"max_k": 0}, "max_k"),
        ({"seed": -1}, "seed"),
        ({"time": "g"}, "no order"),
        ({"time": "xx"}, "Did you mean"),
    ],
)
def test_refusals(options, message):
    with pytest.raises(rg.RegressionError, match=message):
        rg.compare_knn(rg.ols("y ~ x", sample()), **options)
