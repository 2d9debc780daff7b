import numpy as np
import pandas as pd
import pytest

import regression as rg
from regression.present.compare.findings import headline
from tests.benchmarks.contest_calibration import simulate, verdicts
from tests.data import sample


def is_whole(result, groups):
    return (result.predictions.fold.groupby(groups).nunique() == 1).all()


@pytest.mark.parametrize("kind", ["wandering, by date", "drifting, by day number"])
def test_drift_is_tested_on_later_rows_unless_told_otherwise(kind):
    fit = simulate("strong line", kind, 2, 200, 0)
    for result in (rg.compare_knn(fit), rg.compare([fit, rg.ols("y ~ x0", fit.design.data)])):
        assert all(fold.train.max() < fold.test.min() for fold in result.split.folds)
        assert "drift along “day”" in str(result.notes[0])
    assert rg.compare_knn(fit, time=False).split.time is None
    assert rg.compare_knn(fit, time="x1").split.time == "x1"


def test_knn_is_not_crowned_by_drift_but_is_by_a_curve():
    assert verdicts(("strong line", "wandering, by date", 2, 365), 40)["knn"] <= 2
    assert verdicts(("parabola", "independent, by date", 2, 200), 20)["knn"] >= 19


@pytest.mark.parametrize(("name", "formula"), [("daily", "sales ~ price + index"), ("day_numbers", "sales ~ day")])
def test_knn_does_not_win_on_daily_sales(reference, name, formula):
    fit = rg.ols(formula, rg.read_table(reference / f"advice/{name}.csv").data)
    assert rg.compare_knn(fit, time=False).verdict == "knn"
    assert rg.compare_knn(fit).verdict != "knn"


def test_groups_that_the_model_does_not_name_stay_whole():
    data = simulate("strong line", "unnamed groups", 2, 200, 0).design.data.drop(columns="day")
    data.loc[:2, "group"] = np.nan
    result = rg.compare_knn(rg.ols("y ~ x0 + x1", data))
    assert is_whole(result, data.group)
    assert len(result.predictions) == len(data)
    assert "same “group” miss alike" in str(result.notes[0])


@pytest.mark.parametrize(("model", "formula"), [(rg.ols, "y ~ x + z"), (rg.logit, "event ~ x"), (rg.ols, "y ~ count")])
def test_duplicates_stay_in_one_fold_whatever_their_ids(model, formula):
    rows = sample(n=150)
    data = pd.concat([rows, rows[:30]]).sample(frac=1, random_state=0).reset_index(drop=True).assign(id=range(180))
    result = rg.compare_knn(model(formula, data))
    assert is_whole(result, data.x)
    assert "30 exact duplicate rows" in str(result.notes[0])


@pytest.mark.parametrize("response", ["event", "rounded", "exact"])
def test_rows_that_match_by_chance_are_not_duplicates(response):
    data = sample(n=600).assign(rounded=lambda d: d.y.round(), exact=lambda d: (d.g == "a") * 1.0)
    right = ["g", "h"] if response == "exact" else ["g", "h", "many"]
    data = data[[response, *right]].assign(restated=data[response] * 2)
    result = rg.compare_knn(rg.ols(f"{response} ~ {' + '.join(right)}", data))
    assert result.split.units.max() + 1 == len(data)


def test_the_headline_says_when_neither_beats_the_mean():
    assert "Neither" in headline(rg.compare_knn(rg.ols("v ~ x", sample())))
    assert "Neither" not in headline(rg.compare_knn(rg.ols("y ~ x + z", sample())))
