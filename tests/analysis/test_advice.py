"""Where the advice leads, when it is followed to its end."""

import numpy as np
import pandas as pd
import pytest

import regression as rg
from regression.analysis.diagnostics.sensitivity import sensitivity
from regression.present.diagnostics.findings import headline
from regression.present.diagnostics.tables import sensitivity_sentence, sensitivity_table
from tests.benchmarks.journeys.journey import follow, share_right
from tests.benchmarks.journeys.tuning import SCENARIOS
from tests.data import close, sample


@pytest.fixture
def read(reference):
    return lambda name: rg.read_table(reference / f"{name}.csv").data


@pytest.mark.parametrize("name", SCENARIOS)
def test_journeys_mostly_end_right(name):
    runs = 20 if "grouped" in name else 5  # Even an exact interval misses, so five runs would tell little.
    assert share_right(name, SCENARIOS[name], 200, runs) >= 0.8


def test_a_calibration_curve_rises_between_its_doses(read):
    journey = follow(rg.ols("density ~ conc", read("advice/calibration")))
    curve = journey.end.predict(pd.DataFrame({"conc": np.linspace(0.05, 12.5, 250)}), True).prediction
    assert curve.is_monotonic_increasing
    assert 1.35 < curve[199] < 1.72
    assert not journey.excluded


@pytest.mark.parametrize(
    ("file", "formula"), [("islr/Advertising", "Sales ~ TV + Radio + Newspaper"), ("advice/funnel", "cost ~ size")]
)
def test_the_end_of_a_curve_or_of_a_funnel_is_kept(read, file, formula):
    journey = follow(rg.ols(formula, read(file)))
    assert journey.steps
    assert not journey.excluded


def test_a_plane_through_a_dome_lacks_fit(read):
    fit = rg.ols("Yield ~ Time + Temp", read("advice/dome"))
    [test] = [missing for missing in rg.diagnose(fit)["linearity"].missing if missing.kind == "settings"]
    assert (round(test.statistic), round(test.p_value, 4)) == (58, 0.0008)
    [step] = follow(fit).steps
    peak = step.fit.predict(pd.DataFrame({"Time": [86.95], "Temp": [176.53]}))
    assert round(peak.prediction[0], 2) == 80.21


def test_a_counter_is_no_missing_predictor(read):
    end = follow(rg.ols("y ~ x", read("advice/drift_beside_counters"))).end
    assert (end.formula, end.spec.errors) == ("y ~ x", "newey-west")


def test_a_season_and_a_log_come_before_newey_west(read):
    steps = [str(step) for step in follow(rg.ols("sales ~ month", read("advice/air_passengers"))).steps]
    assert {"Add the month of the year", "Use the log of sales"} < set(steps[:-1])
    assert "Newey-West" in steps[-1]


def test_a_conclusion_is_tried_against_groups(read):
    fit = rg.ols("sales ~ refitted + promo", read("advice/shop_codes"))
    found = sensitivity(fit, rg.diagnose(fit))
    assert (
        sensitivity_sentence(found)
        == "The conclusion on refitted[yes] is not the same after allowing for groups of shop."
    )
    expected = rg.ols(fit.formula, fit.design.data, cluster="shop", errors="CR2").coefficients.p_value[1:]
    close(sensitivity_table(fit, found).values["p, after allowing for groups of shop"], expected)


def test_dummies_on_a_price_are_a_problem():
    data = sample(n=240).assign(price=lambda d: (10 * d.x).round(2))
    fit = rg.ols("y ~ C(price)", data)
    assert "coefficients on 240 rows, most of them on price" in rg.check_sentences(fit, rg.diagnose(fit))["leverage"]
    assert rg.advise(fit)[0].fit.formula == "y ~ price"


def test_a_check_that_could_not_see_is_not_a_pass():
    few, many = (rg.diagnose(rg.ols("y ~ x * z + g", sample(n=n))) for n in (24, 300))
    assert (few["variance"].verdict, few["variance"].not_checked) == ("ok", "too few rows")
    assert "Not checked: spread of the misses and related rows" in headline(few)
    assert not any(check.not_checked for check in many.values())


def test_an_exclusion_takes_one_row_though_the_index_repeats():
    data = sample().assign(y=lambda d: d.y.mask(d.index == 7, 900)).set_axis(np.arange(300) % 100)
    first = rg.advise(rg.ols("y ~ x * z + g", data))[0]
    assert (first.rows, first.fit.design.n) == ((7,), 299)


def test_curves_and_shrunk_levels_are_not_called_collinear():
    fit = rg.ols("y ~ curve(x) * curve(z) + shrink(many) + g", sample())
    checks = rg.diagnose(fit)
    assert checks["collinearity"].verdict == "ok"
    assert rg.vif(fit).vif.max() < 2
    assert sensitivity(fit, checks).fitted.index.tolist() == ["x", "z", "g[b]", "g[c]", "curve(x):curve(z)"]
