"""rg.ols and rg.logit, each with its coefficient table, beside their peers on the same DataFrame."""

import numpy as np
import pyfixest
import statsmodels.formula.api as smf
from glum import GeneralizedLinearRegressor
from sklearn.compose import make_column_transformer
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.preprocessing import OneHotEncoder

import regression as rg
from tests.benchmarks.timing import against, frame, heading, names, race

MOST_DENSE_LEVELS = 50  # Beyond this, statsmodels' matrix does not fit in memory.


def runners(model, data, numbers, category=None):
    """Each returns the numeric predictors' coefficients. Only ours and statsmodels also make standard errors."""
    columns, k = numbers + [category] * bool(category), len(numbers)
    response, family = ("y", "normal") if model == "ols" else ("event", "binomial")
    formula = f"{response} ~ {' + '.join(columns)}"

    def statsmodels():
        fit = smf.ols(formula, data).fit() if model == "ols" else smf.logit(formula, data).fit(disp=0)
        return fit.params[numbers], fit.pvalues, fit.conf_int()

    def scikit_learn(estimator):
        matrix = data[columns]
        if category:
            encoder = (OneHotEncoder(drop="first"), [category])
            matrix = make_column_transformer(("passthrough", numbers), encoder).fit_transform(matrix)
        return estimator.fit(matrix, data[response]).coef_.ravel()[:k]

    def glum():
        estimator = GeneralizedLinearRegressor(family=family, alpha=0, drop_first=True)
        return estimator.fit(data[columns], data[response]).coef_[:k]

    absorbed = f"y ~ {' + '.join(numbers)}" + (f" | {category}" if category else "")
    everyone = {
        "ours": lambda: getattr(rg, model)(formula, data).coefficients.estimate[numbers],
        "statsmodels": lambda: statsmodels()[0],
        "glum": glum,
    }
    if model == "ols":
        everyone["pyfixest"] = lambda: pyfixest.feols(absorbed, data, lean=True, copy_data=False).coef()[numbers]
        everyone["scikit-learn"] = lambda: scikit_learn(LinearRegression())
    else:
        everyone["scikit-learn lbfgs"] = lambda: scikit_learn(LogisticRegression(C=np.inf))
        everyone["scikit-learn newton"] = lambda: scikit_learn(LogisticRegression(C=np.inf, solver="newton-cholesky"))
    return everyone


def compete(job, contestants, rounds):
    seconds, answers = race(contestants, rounds)
    for name, answer in answers.items():
        # At their default tolerances the iterative peers stop after about three digits.
        np.testing.assert_allclose(answer, answers["ours"], atol=2e-3, err_msg=name)
    against(job, seconds)


def large():
    heading("Fits to 1,000,000 rows", "Job", "Ours", "Peers")
    for model, count, levels in (("ols", 20, 0), ("ols", 5, 50), ("ols", 5, 1000), ("logit", 20, 0)):
        data = frame(1_000_000, count, [levels] * bool(levels))
        contestants = runners(model, data, names(count), f"g{levels}" if levels else None)
        if levels > MOST_DENSE_LEVELS:
            del contestants["statsmodels"]
        compete(f"`rg.{model}`, {count} numeric" + f" + {levels:,} levels" * bool(levels), contestants, 5)


def small():
    heading("Small fits", "Job", "Ours", "Peers")
    for model in ("ols", "logit"):
        for rows in (200, 10_000):
            for count, category in ((1, None), (5, "g4"), (20, None)):
                contestants = runners(model, frame(rows, count, [4]), names(count), category)
                job = f"`rg.{model}`, {rows:,} rows, {count} numeric" + " + 4 levels" * bool(category)
                compete(job, {name: contestants[name] for name in ("ours", "statsmodels")}, 21)
