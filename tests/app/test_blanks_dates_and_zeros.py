"""Filled blanks, parts of dates and log(x + 1), from the sidebar to every page."""

from datetime import datetime

import numpy as np
import pandas as pd
import pytest

import regression as rg
from regression.analysis.model.typical import typical_values
from regression.present import words
from regression.present.exports.saved import SavedAnalysis, from_json, to_json
from tests.app.driver import click, labelled, open_tab, plan, run, start, text
from tests.app.test_sidebar import type_formula, unfolded
from tests.data import sample


def messy(count=600):
    rng, data = np.random.default_rng(1), sample(1, count)[["event", "x", "z", "g", "h"]]
    d = pd.Timestamp("2022-01-01") + pd.to_timedelta(rng.integers(0, 700 * 24, count), "h")
    visits, is_blank = rng.poisson(2, count), rng.random(count) < 0.2
    y = np.floor(np.exp(0.8 * np.log1p(visits) + 0.5 * (d.month > 6) + 0.3 * data.z + rng.normal(0, 0.6, count)))
    data = data.assign(y=y, d=d, day=d.normalize(), visits=visits)
    return data.assign(**{name: data[name].mask(is_blank) for name in ("x", "g", "h")})


DATA = messy()


def pills(app, column):
    return app.button_group(key=f"form {column}")


def test_one_click_keeps_the_rows_and_the_sidebar_takes_it_back():
    app = start(DATA, "model", model="y ~ x + g + z")
    assert f"Using “x” and “g” drops {DATA.x.isna().sum()} rows" in text(app)
    app = click(app, "Keep these rows")
    assert "across 600 rows" in text(app)
    assert "suits prediction, but can bias an effect" in text(app)
    assert app.query_params["blanks"] in ("fill", ["fill"])
    app = run(labelled(app.checkbox, "Keep rows with blanks").uncheck())
    assert plan(app).spec.blanks == "drop"
    assert not type_formula(app, "y ~ z").sidebar.checkbox


def test_a_blank_time_is_not_offered_for_keeping():
    app = start(DATA, "model", model="y ~ x", time="x")
    assert "Using “x” drops" in text(app)
    assert not app.sidebar.checkbox
    assert "Keep these rows" not in [button.label for button in app.button]


def test_logs_add_one_where_there_are_zeros_and_say_so():
    app = unfolded(start(DATA, "model", model="y ~ visits"))
    app = unfolded(run(pills(app, "visits").set_value(["Log(x + 1)"])))
    app = run(app.selectbox(key="response scale").select("Its log, as log(y + 1)"))
    assert plan(app).spec.formula == "log(y + 1) ~ log(visits + 1)"
    low, high = rg.ols(plan(app).spec.formula, DATA).predict(pd.DataFrame({"visits": [0, 4]}), True).prediction
    assert f"y is {words.number(high - low, 2)} higher when visits are 4 rather than 0" in text(app)


def test_a_remedy_adds_one_where_there_are_zeros():
    app = click(start(DATA, "diagnostics", model="y ~ visits + z"), "(variance)")
    assert plan(click(app, "Use log(y + 1), as y has zeros")).spec.formula == "log(y + 1) ~ visits + z"


def test_a_date_offers_the_parts_that_vary():
    app = start(DATA, "model", model="y ~ day")
    assert pills(app, "day").options == ["Squared", "Curve", "Dummies", "Month", "Weekday"]
    for toggles, right in [
        (["Month"], "day + month(day)"),
        (["Month", "Trend", "Squared"], "day + month(day) + day^2"),
        (["Month", "Squared"], "month(day)"),
        ([], "day"),
    ]:
        app = run(pills(app, "day").set_value(toggles))
        assert plan(app).spec.formula == f"y ~ {right}"


def test_a_part_has_a_baseline_and_a_sentence_of_its_own():
    app = start(DATA, "model", model="y ~ weekday(d)")
    box = app.selectbox(key="baseline weekday(d)")
    app = run(box.select(box.options[-1]))
    assert plan(app).spec.formula == 'y ~ weekday(d, baseline="Sunday")'
    assert "weekday[Sunday] (baseline)" in text(app)
    assert "weekday[Saturday]" in text(app)
    assert "rather than Sunday" in text(app)
    assert "Did you mean “March”?" in text(type_formula(app, 'y ~ month(d, baseline="Marc")'))


def test_a_typical_date_agrees_with_its_parts():
    case = typical_values(rg.ols("y ~ d + month(d) + weekday(d)", DATA)).case
    date = pd.Timestamp(case["d"], unit="D")
    assert (case["month(d)"], case["weekday(d)"]) == (date.month_name(), date.day_name())


def test_a_pin_keeps_its_choice_for_blanks_also_when_saved():
    app = open_tab(start(DATA, "compare", model="y ~ x + g", blanks="fill"), "My models")
    app = click(app, "Pin", "My models")
    labelled(app.checkbox, "Keep rows with blanks").uncheck()
    told = text(open_tab(app, "My models"))
    assert "Blanks are filled. Uses 600 rows" in told
    assert f"Uses {DATA.x.notna().sum()} rows" in told
    assert from_json(to_json(SavedAnalysis("a.csv", "", plan(app))).encode()).plan == plan(app)


def test_what_if_asks_for_the_date_alone():
    formula, moment = "y ~ d + month(d) + hour(d)", datetime(2023, 8, 9, 17)
    app = start(DATA, "predict", model=formula)
    assert [box.key for box in app.main.selectbox if box.key.startswith("case") and "along" not in box.key] == []
    app = run(app.datetime_input[0].set_value(moment))
    expected = rg.ols(formula, DATA).predict(pd.DataFrame({"d": [moment]})).prediction[0]
    assert f"Predicted y: {words.number(expected, 3)}" in text(app)


@pytest.mark.parametrize(
    "formula",
    ["log(y + 1) ~ log(visits + 1) + x * g + h + d + month(d)", "event ~ x + g + h + weekday(d) * z + hour(d)"],
)
def test_every_tab_of_every_page_draws(formula):
    app = start(DATA.assign(d=DATA.d.mask(DATA.index % 15 == 0)), model=formula, blanks="fill")
    for page in ("model", "diagnostics", "compare", "predict", "report"):
        tabs = [tab.label for tab in run(app.switch_page(f"pages/{page}.py")).tabs]
        assert tabs
        for tab in tabs:
            assert [own.label for own in open_tab(app, tab).tabs] == tabs
