"""Verdicts, root causes and remedies, on planted faults and on real data."""

import numpy as np
import pandas as pd
import pytest

import regression as rg
from regression.analysis.diagnostics.checks.strays import find_strays
from regression.analysis.diagnostics.diagnosis import by_urgency
from regression.analysis.diagnostics.evidence import Evidence
from regression.analysis.diagnostics.remedies import advice_on
from regression.analysis.diagnostics.sensitivity import sensitivity
from regression.models.fitting import fit_model
from regression.present.diagnostics.findings import check_sentences
from tests.analysis import planted as simulated
from tests.analysis.planted import CORRECT, FAULTY, linear
from tests.data import B, close, sample


def problems(fit):
    checks = rg.diagnose(fit)
    return [name for name in by_urgency(checks) if checks[name].verdict == "problem"]


def best(fit, worry):
    return advice_on(fit, rg.diagnose(fit), worry).remedies[0]


def planted(name, n=400):
    return FAULTY[name][1](np.random.default_rng(1), n)


def test_the_names_of_the_checks():
    names = ["linearity", "variance", "independence", "normality", "outliers", "leverage", "collinearity"]
    assert list(rg.diagnose(rg.ols("y ~ x", sample()))) == names
    assert "normality" not in rg.diagnose(rg.logit("y ~ group", B))


@pytest.mark.parametrize("name", CORRECT)
def test_correct_models_seldom_have_a_problem(name):
    counts = simulated.problems(CORRECT[name], 200, 20)
    assert counts["any"] <= 0.1 * counts["runs"]


@pytest.mark.parametrize("name", FAULTY)
def test_a_planted_fault_is_named(name):
    worry, scenario = FAULTY[name]
    assert simulated.problems(scenario, 200, 10)[worry] >= 9
    assert problems(planted(name, 50_000))[0] == worry


@pytest.mark.parametrize("name", ["harmless wiggle", "sorted by the response", "groups, clustered"])
def test_many_rows_do_not_make_a_problem(name):
    assert problems(CORRECT[name](np.random.default_rng(0), 200_000)) == []


@pytest.mark.parametrize(("column", "worry"), [("y", "outliers"), ("x", "leverage"), ("idle", "leverage")])
@pytest.mark.parametrize("n", [30, 200_000])
def test_one_mistyped_value_is_found_and_named_once(column, worry, n):
    rng = np.random.default_rng(0)
    data = pd.DataFrame(rng.normal(50, 5, (n, 2)), columns=["x", "idle"])
    data["y"] = data.x + rng.normal(size=n)
    data.loc[n - 7, column] *= 10
    fit = rg.ols("y ~ x + idle", data)
    assert problems(fit) == [worry]
    assert best(fit, worry).rows == (n - 7,)


def test_a_wild_row_does_not_implicate_the_others_in_its_level():
    data = sample().assign(level=lambda d: np.where(d.index < 3, "few", "many"))
    data.loc[1, "y"] += 500
    assert rg.diagnose(rg.ols("y ~ x * z + level", data))["outliers"].positions.tolist() == [1]


def test_a_code_for_missing_is_found_in_every_row():
    data = sample().assign(v=lambda d: d.v.mask(d.index % 30 == 0, -999))
    found = rg.diagnose(rg.ols("y ~ x * z + v", data))["leverage"]
    assert (found.column, sorted(found.positions)) == ("v", list(range(0, 300, 30)))


def test_a_curve_is_the_one_problem_even_in_a_sorted_file():
    fit = linear(lambda d: 3 * d.x**2, after=lambda d, r: d.sort_values("x"))(np.random.default_rng(0), 500)
    assert problems(fit) == ["linearity"]
    assert rg.diagnose(fit)["independence"].cause == "linearity"


@pytest.mark.parametrize("order", [["y"], ["x"], ["site"], ["g", "y"], ["site", "y"]])
@pytest.mark.parametrize("n", [500, 60_000])
def test_sorting_a_file_makes_no_time_series(order, n):
    fit = linear(after=lambda d, r: d.sort_values(order).assign(id=range(n)))(np.random.default_rng(0), n)
    assert rg.diagnose(fit)["independence"].verdict == "ok"


def test_a_file_sorted_by_a_forgotten_group_is_told_to_add_it():
    fit = linear(lambda d: 2.0 * (d.g == "b"), after=lambda d, r: d.sort_values("g"), formula="y ~ x + z")
    assert str(best(fit(np.random.default_rng(0), 500), "independence")) == "Add g"


def test_a_rising_series_is_still_a_time_series():
    rng = np.random.default_rng(0)
    data = pd.DataFrame({"year": np.arange(1800, 2000)})
    data["y"] = 9 * data.year + simulated.drift(data, rng)
    assert best(rg.ols("y ~ year", data), "independence").edit.spec.time == "year"


def assert_same_checks(fit, other_data):
    before, after = rg.diagnose(fit), rg.diagnose(fit_model(fit.spec, other_data))
    assert [check.verdict for check in before.values()] == [check.verdict for check in after.values()]
    close([check.size for check in before.values()], [check.size for check in after.values()], 1e-8)


@pytest.mark.parametrize("name", ["curve", "funnel", "groups", "one wild predictor", "near copy", "skewed errors"])
def test_units_never_matter(name):
    fit = planted(name)
    other = fit.design.data.assign(x=lambda d: 1e14 + d.x * 1e12, z=lambda d: d.z * -1e-90, y=lambda d: d.y * 1e-60)
    assert_same_checks(fit, other)


@pytest.mark.parametrize("column", ["x", "y"])
@pytest.mark.parametrize("formula", ["y ~ x + z", "y ~ x + z - 1"])
@pytest.mark.parametrize("n", [161, 500, 4_501])
@pytest.mark.parametrize("spacing", ["random", "even", "few values", "mostly zero"])
def test_a_sign_never_matters(spacing, n, formula, column):
    rng = np.random.default_rng(n)
    x = {
        "random": rng.normal(size=n),
        "even": rng.permutation(np.linspace(-2, 2, n)),
        "few values": rng.integers(-2, 4, n) * 1.0,
        "mostly zero": rng.exponential(size=n) * (rng.random(n) < 0.3),
    }[spacing]
    data = pd.DataFrame({"x": x, "z": rng.normal(size=n)})
    data["y"] = data.z + np.sin(2 * x) + np.exp(0.3 * x) * rng.normal(size=n)
    assert_same_checks(rg.ols(formula, data), data.assign(**{column: -data[column]}))


def test_a_stray_value_is_as_far_on_either_side():
    for seed in range(40):
        data = pd.DataFrame(np.random.default_rng(seed).lognormal(size=(14, 2)), columns=["x", "y"])
        fits = rg.ols("y ~ x", data), rg.ols("y ~ x", data.assign(x=-data.x))
        assert find_strays(Evidence(fits[0])) == find_strays(Evidence(fits[1]))


def test_the_right_weights_mend_a_funnel():
    fit = planted("funnel")
    assert problems(rg.ols(fit.spec.formula, fit.design.data.assign(w=lambda d: np.exp(-d.x)), weights="w")) == []


@pytest.mark.parametrize(
    ("name", "label"),
    [
        ("curve", "Add the square of x"),
        ("interaction", "Add the interaction x × z"),
        ("funnel", "Allow for unequal spread (HC3)"),
        ("drift in row order", "Allow for the order of the rows (Newey-West)"),
        ("drift by date, rows shuffled", "Allow for the order of date (Newey-West)"),
        ("groups", "Allow for groups of site (clustered errors)"),
        ("logistic: curve", "Add the square of z"),
    ],
)
def test_the_best_remedy_mends_the_fault(name, label):
    fit = planted(name)
    trial = best(fit, FAULTY[name][0])
    assert (str(trial), trial.after.verdict) == (label, "ok")
    assert not trial.errors.after > trial.errors.before
    assert problems(trial.fit) == []


def test_no_log_of_a_column_with_a_negative_value():
    data = sample().assign(y=lambda d: np.exp(d.y - 10))
    fit = rg.ols("y ~ x + z", data)
    assert str(best(fit, problems(fit)[0])) == "Use the log of y"
    fit = rg.ols("y ~ x + z", data.assign(y=data.y.mask(data.index == 8, -0.1)))
    advice = advice_on(fit, rg.diagnose(fit), "variance")
    assert advice.no_log["y"].tolist() == [8]
    assert "log" not in [trial.edit.kind for trial in advice.remedies]


def test_sensitivity_refits_and_marks_what_rests_on_one_row():
    data = sample(n=80)
    data.loc[5, ["v", "y"]] = 60, 40
    fit = rg.ols("y ~ x + z + v", data)
    found = sensitivity(fit, rg.diagnose(fit))
    assert found.dropped.tolist() == [5]
    close(found.robust, rg.ols("y ~ x + z + v", data, errors="HC3").coefficients[1:])
    close(found.trimmed, rg.ols("y ~ x + z + v", data.drop(index=5)).coefficients[1:])
    assert found.changes.trimmed["v"] in ("lost", "sign")
    assert found.changes.loc["x"].tolist() == ["", ""]


@pytest.mark.parametrize(
    ("file", "formula", "said", "label"),
    [
        ("islr/Auto.csv", "mpg ~ horsepower", "curves", "Use a curve for horsepower"),
        ("islr/Advertising.csv", "Sales ~ TV + Radio", "TV depends on Radio", "Add the interaction TV × Radio"),
        ("files/ru_milk_cp1251.csv", "удой ~ эке + протеин + спо", "Row 15 (удой = 613,100)", "Exclude row 15"),
        ("files/seoul_bike_latin1.csv", "`Rented Bike Count` ~ Hour", "a curve in Hour", "Use a curve for Hour"),
    ],
)
def test_the_first_problem_in_real_data(reference, file, formula, said, label):
    fit = rg.ols(formula, rg.read_table(reference / file).data)
    worry = problems(fit)[0]
    assert said in check_sentences(fit, rg.diagnose(fit))[worry]
    assert str(best(fit, worry)) == label


def test_near_copies_time_order_and_a_sound_logistic_model_in_real_data(reference):
    credit = rg.ols("Balance ~ Limit + Rating", rg.read_table(reference / "islr/Credit.csv").data)
    assert "Limit and Rating are near copies" in check_sentences(credit, rg.diagnose(credit))["collinearity"]
    bikes = rg.read_table(reference / "files/seoul_bike_latin1.csv").data
    for formula in ("C(Hour)", "C(Hour) + `Temperature(°C)` + Seasons"):
        assert best(rg.ols(f"`Rented Bike Count` ~ {formula}", bikes), "independence").edit.columns == ("Date",)
    assert problems(rg.logit("default ~ balance + student", rg.read_table(reference / "islr/Default.csv").data)) == []
