from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from sklearn.neighbors import KNeighborsRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import regression as rg
from tests.data import close, sample


def table(numbers, levels=(), n=400, values=None, seed=0):
    rng = np.random.default_rng(seed)
    drawn = rng.normal(size=(n, numbers)) if values is None else rng.integers(0, values, (n, numbers))
    data = pd.DataFrame(drawn * (1 + np.arange(numbers))).add_prefix("x")
    for place, count in enumerate(levels):
        data[f"g{place}"] = rng.integers(0, count, n).astype(str)
    return data.assign(y=rng.normal(size=n))


def by_definition(data, case, k, standardize, weights=None):
    """In exact fractions, for whole-number predictors."""
    squares = np.zeros(len(data), dtype=object)
    for name, column in data.filter(regex="^x").items():
        values = column.to_numpy().astype(object)
        variance = Fraction(len(values) * (values @ values) - values.sum() ** 2, len(values) ** 2)
        squares += (values - int(case[name])) ** 2 / (variance if standardize else Fraction(1))
    for name, column in data.filter(regex="^g").items():
        squares += 2 * (column != case[name]).to_numpy().astype(object)
    kth = sorted(squares)[k - 1]
    shares = (squares < kth) + (squares == kth) * (k - np.sum(squares < kth)) / np.sum(squares == kth)
    return np.average(data.y, weights=shares * (1 if weights is None else data[weights]))


@pytest.mark.parametrize("numbers", [1, 3, 12, 80])
@pytest.mark.parametrize("k", [1, 7, 150, 1500])
def test_matches_scikit_learn_without_ties(numbers, k):
    data, new = table(numbers, n=1500), table(numbers, n=200, seed=1).drop(columns="y")
    peer = make_pipeline(StandardScaler(), KNeighborsRegressor(k)).fit(data[new.columns], data.y)
    close(rg.knn("y ~ .", data, k).predict(new).prediction, peer.predict(new))
    close(
        rg.knn("y ~ .", data, k, standardize=False).predict(new).prediction,
        peer[1].fit(data[new.columns], data.y).predict(new),
    )


@pytest.mark.parametrize(
    ("numbers", "levels", "values"),
    [
        (1, (), 4),
        (3, (), 6),
        (10, (), 2),
        (0, (3,), 0),
        (2, (3, 2), 5),
        (0, (150,), 0),
        (0, (90, 70), 0),
        (1, (60, 20), 3),
    ],
)
@pytest.mark.parametrize(("k", "standardize", "weights"), [(1, True, None), (9, False, None), (40, True, "w")])
def test_ties_follow_the_definition(numbers, levels, values, k, standardize, weights):
    data = table(numbers, levels, values=values or 2).assign(w=lambda data: np.exp(data.y / 2))
    new = data.apply(lambda column: column.sample(8, random_state=sum(map(ord, column.name))).to_numpy())
    model = rg.knn("y ~ . - w", data, k, standardize=standardize, weights=weights)
    expected = [by_definition(data, case, k, standardize, weights) for _, case in new.iterrows()]
    close(model.predict(new).prediction, expected)
    listed = model.neighbours(new.iloc[:1])
    close(listed.weight @ data.y[listed.index], expected[0])


def test_tied_neighbours_share_the_place():
    data = pd.DataFrame({"x": [1, 3], "y": [10, 20]})
    for rows in (data, data[::-1]):
        assert rg.knn("y ~ x", rows, k=1).predict(pd.DataFrame({"x": [2]})).prediction.item() == 15


def test_a_tied_vote_is_an_even_chance():
    data = pd.DataFrame({"x": [1, 2, 9], "y": ["no", "yes", "no"]})
    assert rg.knn("y ~ x", data, k=2).predict(pd.DataFrame({"x": [1.2]})).prediction.item() == 0.5


@pytest.mark.parametrize("numbers", [2, 9])
@pytest.mark.parametrize(("offset", "unit"), [(0, 0.1), (1e6, 0.1), (1e14, 1e13), (0, 1e-200), (0, 1e200)])
def test_units_and_the_order_of_rows_and_columns_change_nothing(numbers, offset, unit):
    data = table(numbers, (3,), values=4)
    moved = data.assign(**(data.filter(like="x") * unit + offset))
    shuffled = moved.sample(frac=1, random_state=0).iloc[:, ::-1]
    close(rg.knn("y ~ .", shuffled).predict(moved).prediction, rg.knn("y ~ .", data).predict(data).prediction)


@pytest.mark.parametrize("numbers", [2, 9])
def test_one_huge_value_does_not_blur_the_rest(numbers):
    data = table(numbers)
    wild = pd.concat([data, data[:1].assign(x0=1e12)])
    close(*(rg.knn("y ~ .", rows, standardize=False).predict(data).prediction for rows in (wild, data)))
    assert np.isfinite(rg.knn("y ~ .", data).predict(data[:1].assign(x0=1e300)).prediction).all()


def test_coarsely_stored_values_do_not_all_tie():
    data = pd.DataFrame({"x": 2**52 + np.arange(100), "y": np.arange(100.0) ** 2})
    close(rg.knn("y ~ x", data, k=1).predict(data).prediction, data.y)


def test_only_the_underlying_columns_count():
    data = sample().assign(same=7.0)
    plain = rg.knn("y ~ x + u + g", data).predict(data).prediction
    shaped = rg.knn('y ~ x + x^2 + log(u) + x:C(g, baseline="c") + same', data)
    close(shaped.predict(data).prediction, plain)
    assert "x^2" in str(shaped.notes[0])
    close(rg.knn("y ~ same", data).predict(data).prediction, np.full(len(data), data.y.mean()))


def test_a_log_response_is_averaged_on_the_scale_asked_for():
    data = sample()
    model = rg.knn("log(y) ~ x", data)
    close(model.predict(data).prediction, rg.knn("y ~ x", data.assign(y=np.log(data.y))).predict(data).prediction)
    close(model.predict(data, original_units=True).prediction, rg.knn("y ~ x", data).predict(data).prediction)


def test_unusable_cases_get_a_reason_and_no_prediction():
    model = rg.knn("y ~ x + g", sample())
    new = pd.DataFrame({"x": [1, None, 1], "g": ["a", "a", "z"]}, index=[7, 8, 9])
    predicted = model.predict(new)
    assert predicted.prediction.isna().to_dict() == {7: False, 8: True, 9: True}
    assert "has not seen “z”" in predicted.note[9]
    assert model.predict(new[:0]).empty


@pytest.mark.parametrize(
    ("formula", "k", "message"),
    [("y ~ x", 0, "whole"), ("y ~ x", 2.5, "whole"), ("y ~ x", 301, "only 300"), ("y ~ 1", 5, "needs a predictor")],
)
def test_refusals(formula, k, message):
    with pytest.raises(rg.RegressionError, match=message):
        rg.knn(formula, sample(), k)
