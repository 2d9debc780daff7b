import numpy as np
import pandas as pd
import pytest

from regression.ui.samples import SAMPLES
from tests.app.driver import charts, click, labelled, open_other, open_tab, plan, run, start, text
from tests.data import A, B, sample

TABS = ["Effects", "What matters most", "Fit statistics", "Term tests", "Residuals", "Surface", "Rows"]


def formula(app):
    return app.text_area(key="formula").value


@pytest.mark.parametrize("name", SAMPLES)
def test_a_sample_opens_with_its_model(name):
    app = click(start(), f"Open {name}")
    assert SAMPLES[name].question in text(app)
    assert " higher " in text(app)
    assert not app.error
    assert len(charts(app)) == 1


def test_two_choices_lead_from_upload_to_a_line():
    app = run(start(A).selectbox(key="response").select("y"))
    app = run(app.multiselect(key="predictors").select("x"))
    assert "y = 9.50 + 0.500·x" in text(app)


def test_toggles_and_formula_stay_in_step():
    app = start(sample(), "model", model="y ~ u")
    commonest = sample().g.mode()[0]
    run(app.multiselect(key="predictors").select("g"))
    run(app.button_group(key="form u").set_value(["Squared", "Log"]))
    run(app.multiselect(key="interactions").set_value(["u × g"]))
    assert formula(app) == f'y ~ log(u) + log(u)^2 + C(g, baseline="{commonest}") + log(u):C(g)'
    run(app.text_area(key="formula").set_value('y ~ x + x^2 + C(count, baseline="3")'))
    assert app.multiselect(key="predictors").value == ["x", "count"]
    assert app.button_group(key="form x").value == ["Squared"]
    assert app.selectbox(key="baseline count").value.startswith("3 (")
    assert "count[3] (baseline) 0" in text(app)
    assert formula(click(app, "Undo")).startswith("y ~ log(u)")


def test_a_mistyped_formula_changes_nothing():
    app = run(start(sample(), "model", model="y ~ x").text_area(key="formula").set_value("y ~ x + mayn"))
    assert "Did you mean “many”" in text(app)
    assert (formula(app), plan(app).spec.formula) == ("y ~ x + mayn", "y ~ x")


def test_the_url_carries_every_option():
    parameters = {"model": "g ~ x", "kind": "logit", "level": "0.9", "cluster": "school", "event": "b", "firth": "True"}
    app = start(sample(), "model", **parameters)
    assert {name: app.query_params[name] for name in parameters} == parameters
    assert "90% interval" in text(app)


def test_a_file_of_the_same_name_and_model_never_shows_the_old_results():
    app = start(A, "model", model="y ~ x")
    assert "y = 9.50 + 0.500·x" in text(app)
    open_other(app, A.assign(y=A.y * 2))
    assert "y = 19.0 + 1.00·x" in text(run(app.switch_page("pages/model.py")))


def test_separation_offers_firth():
    app = start(B.assign(y=[1, 0, 0, 0, 1, 1, 1, 1]), "model", model="y ~ group", kind="logit")
    assert "Separation by “group”" in text(app)
    assert "Wald intervals" in text(click(app, "Use Firth's fit"))


def test_a_response_with_more_levels_asks_for_the_event():
    app = start(sample(), "model", model="g ~ x")
    assert "Choose which is the event" in text(app)
    assert "chance that g is b" in text(run(app.selectbox(key="event g").select("b")))


def test_the_cut_off_moves_the_confusion_matrix():
    app = open_tab(start(B, "model", model="y ~ group", kind="logit"), "Classification")
    assert "y is 1 3 1 It is not 1 3" in text(app)
    labelled(app.slider, "cut-off").set_value(0.1)
    assert "y is 1 4 0 It is not 4 0" in text(open_tab(app, "Classification"))


def test_risky_predictors_bring_a_warning():
    data = sample().assign(id=range(300), pounds=lambda d: d.y * 2.2, gappy=lambda d: d.x.where(d.y > 10))
    words = text(start(data, "model", model="y ~ id + pounds + gappy"))
    assert "“id” looks like an ID" in words
    assert "“pounds” is a copy of the response" in words
    assert "They are unlike the rest" in words


@pytest.mark.parametrize(
    "model",
    [
        "y ~ 1",
        "y ~ flat",
        "y ~ same",
        "y ~ g * h",
        "y ~ x - 1",
        "y ~ x + twice + g",
        "y ~ region + many + x",
        "y ~ C(count) + count:h",
        "y ~ day + day^2 + x",
        "y ~ C(day) * h",
        "twice ~ x + z",
        "log(u) ~ sqrt(v) * x * g",
        "h ~ 1",
        "h ~ x * g + day",
        "h ~ many",
        "h ~ x + twice + flat",
    ],
)
def test_every_tab_draws_for_awkward_models(model):
    data = sample().assign(
        flat=2.0, same="k", twice=lambda d: 2 * d.x, region=lambda d: np.where(d.many < "m4", "n", "s")
    )
    app = start(
        data.assign(day=pd.Timestamp("2024-01-01") + pd.to_timedelta(data.index % 9, "D")), "model", model=model
    )
    for tab in TABS + ["Classification"] * model.startswith("h"):
        assert "Undo the last change" not in [button.label for button in open_tab(app, tab).button]
    assert "nan" not in text(app).lower()
