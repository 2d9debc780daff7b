"""Awkward shapes of data, and every question and export, on small and large inputs."""

from functools import partial

import numpy as np
import pandas as pd

import regression as rg
from regression.analysis.model.importance import importance
from regression.analysis.model.typical import typical_values
from regression.present.compare.answer import error_picture, verdict
from regression.present.exports.csv_file import csv_bytes
from regression.present.exports.excel_file import excel_bytes
from regression.present.exports.html_file import html_bytes
from regression.present.exports.report import build_report, per_row_results
from regression.present.exports.word_file import word_bytes
from regression.present.model.findings import findings
from tests.benchmarks.timing import frame, heading, names, once, race, row, shown

FIVE = " + ".join(names(5))


def fits():
    heading(
        "Other shapes, with the coefficient table (5 numeric predictors and 1,000,000 rows unless said)",
        "Job",
        "`rg.ols`",
        "`rg.logit`",
    )
    rng, data = np.random.default_rng(5), frame(1_000_000, 5, [50, 500, 1000], seed=5)
    data = data.assign(
        near=data.x0 + 1e-5 * rng.normal(size=len(data)),
        twice=2 * data.x0,
        year=rng.integers(1950, 2025, len(data)),
        text=data.g50.astype("str"),
        gappy=data.x0.mask(rng.random(len(data)) < 0.1),
        weight=rng.uniform(0.5, 2, len(data)),
        region=data.g1000.cat.codes // 100,
    )
    jobs = {
        "plain": (FIVE, {}),
        "500 predictors, 100,000 rows": (" + ".join(names(500)), {"data": frame(100_000, 500, seed=5)}),
        "50 levels × a number": (f"{FIVE} + g50 * x0", {}),
        "1,000 levels × a number": (f"{FIVE} + g1000 * x0", {}),
        "500 and 1,000 levels": (f"{FIVE} + g500 + g1000", {}),
        "two columns equal to five digits": (f"{FIVE} + near", {}),
        "a redundant column": (f"{FIVE} + twice", {}),
        "1,000 levels nested in 10": (f"{FIVE} + C(region) + g1000", {}),
        "powers of a year up to 4": (f"{FIVE} + year + year^2 + year^3 + year^4", {}),
        "a text column, 50 levels": (f"{FIVE} + text", {}),
        "10% blank": (FIVE.replace("x0", "gappy"), {}),
        "weights": (FIVE, {"weights": "weight"}),
        "HC3": (FIVE, {"errors": "HC3"}),
        "HC3, 1,000 levels": (f"{FIVE} + g1000", {"errors": "HC3"}),
        "1,000 clusters": (FIVE, {"cluster": "g1000"}),
        "Newey-West": (FIVE, {"errors": "newey-west"}),
    }
    for job, (right, options) in jobs.items():

        def fit(model, response, right=right, options=options):
            return model(f"{response} ~ {right}", **{"data": data, **options}).coefficients

        runners = {"ols": partial(fit, rg.ols, "y")}
        runners |= {} if "weights" in options else {"logit": partial(fit, rg.logit, "event")}
        row(job, *(shown(own) for own in race(runners, 1)[0].values()), *["–"] * ("weights" in options))


def _questions(model, response, data):
    """Seconds for each job, on a fit that has computed nothing yet."""
    formula = f"{response} ~ {FIVE} + g4"
    ready, smaller = model(formula, data), model(f"{response} ~ {FIVE}", data)
    parts = "data.csv", rg.Table(data, (), rg.Preparation(), (), len(data)), rg.Preparation()
    checks, result = rg.diagnose(ready), rg.compare_knn(ready, max_rows=25_000)
    contest = [*verdict(result, False), error_picture(result)]
    report = build_report(*parts, ready, checks, contest, [])
    tied = data.assign(**data[names(5)].div(4).round())
    jobs = {
        "`observations`": lambda fit: fit.observations,
        "`predict`, every row": lambda fit: fit.predict(data),
        "`rg.anova`": rg.anova,
        "`rg.marginal_effects`": rg.marginal_effects,
        "`rg.vif`": rg.vif,
        "`rg.diagnose`": rg.diagnose,
        "`rg.compare`": lambda fit: rg.compare([smaller, fit]),
        "`rg.knn`, predicting 1,000 cases": lambda _: rg.knn(formula, data).predict(data[:1000]),
        "`rg.compare_knn`": rg.compare_knn,
        "`rg.compare_knn`, heavy ties": lambda _: rg.compare_knn(model(formula, tied)),
        "Sentences": lambda fit: findings(typical_values(fit), 6),
        "What matters most": importance,
        "Report content, given checks and contest": lambda fit: build_report(*parts, fit, checks, contest, []),
        "HTML": lambda _: html_bytes(report),
        "Word": lambda _: word_bytes(report),
        "Excel": lambda fit: excel_bytes(report, per_row_results(fit, [response])),
        "Per-row CSV": lambda fit: csv_bytes(per_row_results(fit, fit.spec.columns)),
    }
    if model is rg.logit and len(data) > 100_000:
        del jobs["Excel"]  # As slow as for ols.
    return pd.Series({job: once(partial(run, model(formula, data))) for job, run in jobs.items()})


def questions():
    columns = [f"{model}, {rows:,} rows" for rows in (1_000, 1_000_000) for model in ("ols", "logit")]
    heading("Questions and exports (5 numeric predictors + 4 levels; single runs)", "Job", *columns)
    frames = [frame(rows, 5, [4], seed=6) for rows in (1_000, 1_000_000)]
    table = pd.concat(
        [_questions(*pair, data) for data in frames for pair in ((rg.ols, "y"), (rg.logit, "event"))], axis=1
    )
    for job, seconds in table.iterrows():
        row(job, *map(shown, seconds))
