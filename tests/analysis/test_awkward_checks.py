"""Awkward models get true verdicts, and every sentence, figure, table and remedy can be made for them."""

import numpy as np
import pandas as pd
import pytest

import regression as rg
from regression.analysis.diagnostics.checks.check import wild_positions
from regression.analysis.diagnostics.remedies import advice_on
from regression.analysis.diagnostics.sensitivity import sensitivity
from regression.present.diagnostics import plots, remedies
from regression.present.diagnostics import tables as check_tables
from regression.present.diagnostics.findings import checklist_table
from regression.present.diagnostics.view import view_of
from tests.data import A, B, sample


def awkward():
    rng = np.random.default_rng(3)
    data = sample(3).assign(copy=lambda d: 2 * d.x + 1, flat=7.0, year=rng.integers(1990, 2025, 300))
    data["y"] = 10 + data.x + rng.normal(size=300)
    data["exact"] = 3 + 2 * data.x
    data["parabola"] = data.x**2
    data["typo"] = data.exact.mask(data.index == 5, 900)
    data["lonely"] = np.where(data.index < 4, data.index.astype(str), data.g)
    data["rare"] = np.where(data.index < 3, "a", rng.choice(["b", "c", "d"], 300))
    data["pairs"] = (data.index // 2).astype(str)
    data["once"] = (data.index == 9) * 1.0
    data["seldom"] = (rng.random(300) < 0.03) * 1
    data["day"] = pd.Timestamp("2021-03-01") + pd.to_timedelta(data.index, "W")
    data["gappy"] = data.x.mask(data.index % 7 == 0)
    data["lists"] = [[1]] * 300
    data["Row"] = data.z
    return data.set_axis([f"r{i}" for i in data.index])


DATA = awkward()
CASES = [
    ("exact ~ x", DATA, {}, []),
    ("parabola ~ x", DATA, {}, ["linearity"]),
    ("typo ~ x", DATA, {}, ["outliers"]),
    ("y ~ 1", DATA, {}, []),
    ("y ~ x + copy", DATA, {}, ["collinearity"]),
    ("y ~ x + flat + once", DATA, {}, []),
    ("y ~ x * lonely", DATA, {"errors": "HC3"}, []),
    ("y ~ x + rare + Row", DATA, {}, []),
    ("y ~ x + pairs", DATA, {}, []),
    ("y ~ x + year + year^2 + year^3 + year^4", DATA, {}, []),
    ("y ~ x + g - 1", DATA, {}, []),
    ("y ~ x + z - 1", DATA, {}, ["linearity"]),
    ("y ~ gappy * day", DATA, {"cluster": "school"}, []),
    ("y ~ x + g * h", DATA, {"errors": "newey-west", "time": "day"}, []),
    ("y ~ x", DATA, {"weights": "w"}, ["variance"]),
    ("seldom ~ z", DATA, {}, ["normality"]),
    ("y ~ x", A, {}, []),
    ("y ~ x", A[:3], {}, []),
    ("y ~ x + g", DATA[:11], {}, []),
    ("y ~ group", B, {"model": "logit"}, []),
    ("event ~ 1", DATA, {"model": "logit"}, []),
    ("event ~ gappy * z + day + lonely", DATA, {"model": "logit", "firth": True}, []),
    ("seldom ~ x + z + u + v + w + year", DATA, {"model": "logit"}, ["events"]),
]


@pytest.mark.parametrize(("formula", "data", "options", "expected"), CASES, ids=[case[0] for case in CASES])
def test_awkward_model(formula, data, options, expected):
    fit = getattr(rg, options.get("model", "ols"))(formula, data, **{k: v for k, v in options.items() if k != "model"})
    checks = rg.diagnose(fit)
    assert [name for name, check in checks.items() if check.verdict == "problem"] == expected
    said = checklist_table(fit, checks).values["What it means"].tolist()
    for worry in checks:
        said.append(plots.check_figure(fit, checks, worry)[1])
        for trial in advice_on(fit, checks, worry).remedies:
            said += [str(trial), remedies.what_improves(fit, trial)]
            assert len(trial.fit.design.data) == len(data) - len(trial.rows)
    along = view_of("linearity").plot
    said += [along.draw(fit, checks["linearity"], wild_positions(checks), name)[1] for name in fit.spec.predictors]
    assert not {"nan", "None", "inf", "–"} & {word.strip(".,()%") for text in said for word in text.split()}
    tables = [check_tables.influential_table(fit), check_tables.tests_table(fit, checks), check_tables.vif_table(fit)]
    for table in [*tables, check_tables.sensitivity_table(fit, sensitivity(fit, checks))]:
        assert ">nan<" not in table.html()
