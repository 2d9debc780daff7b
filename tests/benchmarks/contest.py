"""rg.compare_knn, fit included, beside scikit-learn on the same folds."""

from functools import partial

import numpy as np
from sklearn.model_selection import GridSearchCV, PredefinedSplit
from sklearn.neighbors import KNeighborsRegressor, NearestNeighbors
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import regression as rg
from tests.benchmarks.timing import against, frame, heading, names, once, race

KS = np.arange(1, 51)


def one_query_a_fold(x, y, split, algorithm):
    squares = 0
    for train, test in split.split():
        scaler = StandardScaler().fit(x[train])
        search = NearestNeighbors(n_neighbors=KS[-1], algorithm=algorithm, n_jobs=-1).fit(scaler.transform(x[train]))
        means = y[train][search.kneighbors(scaler.transform(x[test]), return_distance=False)].cumsum(axis=1) / KS
        squares += ((means - y[test, None]) ** 2).sum(axis=0)
    return np.sqrt(squares / len(y))


def knn():
    heading("KNN contest: K = 1..50, 5 folds, 20,000 rows", "Job", "Ours", "Peers")
    for count in (3, 12):
        data, formula = frame(20_000, count), f"y ~ {' + '.join(names(count))}"
        x, y = data[names(count)].to_numpy(), data.y.to_numpy()

        def ours(formula=formula, data=data):
            return rg.compare_knn(rg.ols(formula, data))

        split = PredefinedSplit(ours().predictions.fold)
        runners = {
            f"scikit-learn {name}": partial(one_query_a_fold, x, y, split, name) for name in ("kd_tree", "brute")
        }
        seconds, answers = race({"ours": lambda run=ours: run().curve.rmse, **runners})
        for answer in answers.values():
            np.testing.assert_allclose(answer, answers["ours"], rtol=1e-9)
        pipeline = make_pipeline(StandardScaler(), KNeighborsRegressor(algorithm="kd_tree" if count == 3 else "brute"))
        grid = GridSearchCV(pipeline, {"kneighborsregressor__n_neighbors": KS}, cv=split)
        against(f"{count} predictors", seconds | {"GridSearchCV": once(partial(grid.fit, x, y))})
