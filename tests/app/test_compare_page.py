import numpy as np
import pandas as pd
import pytest

import regression as rg
from regression.analysis.plans.plan import Pin
from regression.reading.preparation import Derived, Preparation
from tests.app.driver import charts, click, labelled, open_tab, plan, run, set_plan, start, text
from tests.benchmarks.contest_calibration import simulate
from tests.data import A, close, sample
from tests.wording import verdict_text

TABS = ("KNN curve", "Predicted against actual", "Each K", "My models")
DATA = sample(n=150)[["x", "z", "g", "y", "event"]].round(6)
DATED = DATA.assign(day=pd.date_range("2020-01-01", periods=150))


@pytest.mark.parametrize("model", ["log(y) ~ x + g", "y ~ g", "event ~ x + z", "y ~ day"])
def test_every_tab_draws(model):
    app = start(DATED, "compare", model=model)
    for tab in TABS:
        assert not open_tab(app, tab).error
        assert "The best K is" in text(app)


def test_the_page_agrees_with_the_library_and_sends_every_k():
    app = start(DATA, "compare", model="y ~ x")
    assert verdict_text(rg.compare_knn(rg.ols("y ~ x", DATA))) in text(app)
    steps = charts(app)[1]["layout"]["sliders"][0]["steps"]
    drawn = steps[6]["args"][0]["y"][0]
    grid = pd.DataFrame({"x": np.linspace(DATA.x.min(), DATA.x.max(), len(drawn))})
    assert len(steps) == 50
    close(drawn, rg.knn("y ~ x", DATA, k=7).predict(grid).prediction)


def test_standardising_can_be_turned_off():
    app = start(DATA, "compare", model="y ~ x + z")
    run(labelled(app.toggle, "standardise").set_value(False))
    assert verdict_text(rg.compare_knn(rg.ols("y ~ x + z", DATA), standardize=False)) in text(app)


def test_a_date_behind_a_derived_column_tests_on_later_rows():
    app = start(DATED, "compare", model="y ~ x")
    assert "random folds" in text(app)
    preparation = Preparation(derived=(Derived("weekday", "day", name="weekday"),))
    set_plan(app, preparation=preparation, spec=rg.parse_formula("y ~ weekday"))
    assert "later 75 rows by day" in text(run(app))
    assert "Random folds let KNN copy" in text(
        run(labelled(app.selectbox, "Test on").set_value("Test on random folds"))
    )


def test_drift_by_a_day_number_starts_on_later_rows_and_can_be_switched():
    data = simulate("strong line", "drifting, by day number", 2, 120, 0).design.data.drop(columns="group").round(6)
    app = start(data, "compare", model="y ~ x0 + x1")
    assert "misses drift along “day”" in text(app)
    assert verdict_text(rg.compare_knn(rg.ols("y ~ x0 + x1", data))) in text(app)
    shown = text(run(labelled(app.selectbox, "Test on").set_value("Test on random folds")))
    assert "Random folds let KNN copy" in shown
    assert "misses drift" not in shown


def test_pin_change_compare_and_go_back():
    app = open_tab(start(DATA[["x", "z", "y"]], "compare", model="y ~ x"), "My models")
    click(app, "Pin this model", "My models")
    set_plan(app, spec=rg.parse_formula("y ~ x + z"))
    open_tab(app, "My models")
    assert "Current has the lowest held-out error" in text(app)
    assert "Model 1 Current F 1" in text(app)
    click(app, "Go back to this", "My models")
    assert plan(app).spec.formula == "y ~ x"
    assert not plan(click(app, "Unpin", "My models")).pins


def test_pinned_models_that_no_longer_fit_do_not_hide_the_rest():
    app = start(DATA, "compare", model="y ~ x + z")
    formulas = enumerate(("y ~ u", "z ~ x", "y ~ x"), start=1)
    set_plan(app, pins=tuple(Pin(number, rg.parse_formula(text), Preparation()) for number, text in formulas))
    shown = text(open_tab(app, "My models"))
    assert shown.count("Left out") == 2
    assert "Measure Model 3 Current" in shown


def test_too_few_rows_for_a_contest_is_explained():
    app = start(A, "compare", model="y ~ x + x^2 + x^3")
    assert "once some rows are held out" in text(app)
    assert "Pin this model" in text(app)
