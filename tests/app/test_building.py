import numpy as np

import regression as rg
from tests.analysis.test_builder import table
from tests.app.driver import click, labelled, open_tab, plan, run, start, text

DATA = table(lambda d: 5 * d.a + 3 * np.sin(2 * d.b) + 0.2 * (d.c + d.d + d.e), n=1_500).round(6)


def empty(data=DATA):
    return start(data, "model", model="y ~ 1")


def test_the_empty_page_ranks_the_columns_and_adds_one_in_its_form():
    app = empty(DATA.assign(id=range(len(DATA)), **{"<b>x</b>": DATA.b + DATA.f}))
    shown = text(app)
    assert f"a {rg.screen('y', DATA).score['a']:.0%} b " in shown
    assert "Left out “id”: it looks like an ID." in shown
    assert "<b>x</b>" in shown
    assert plan(run(app.button(key="add b").click())).spec.formula == "y ~ curve(b)"


def test_use_all_keeps_every_row_and_no_id():
    app = click(empty(DATA.assign(id=range(len(DATA)), c=DATA.c.mask(DATA.a > 1))), "Use all")
    assert set(plan(app).spec.predictors) == set(DATA) - {"y"}
    assert plan(app).spec.fills_blanks


def test_build_take_the_smaller_model_and_undo():
    app, built = click(empty(), "Build a model for me"), rg.build("y", DATA)
    assert plan(app).spec == built.spec
    assert f"{rg.compare_knn(built).scores.rmse['regression']:.3g}" in text(app)
    assert "b as a curve" in text(app)
    assert text(open_tab(app, "Suggest terms")).count("optimistic") == 1
    click(open_tab(app, "How it was built"), "Use the smaller model", "How it was built")
    assert len(plan(app).spec.terms) < len(built.spec.terms)
    assert plan(click(app, "Undo")).spec == built.spec
    assert plan(click(app, "Undo")).spec.formula == "y ~ 1"


def test_columns_are_kept_in_and_ruled_out():
    app = empty()
    run(labelled(app.multiselect, "Keep in").set_value(["g", "a"]))
    run(labelled(app.multiselect, "Rule out").set_value(["a"]))
    predictors = plan(click(app, "Build a model for me")).spec.predictors
    assert "g" in predictors
    assert "a" not in predictors


def test_a_leak_is_queried_and_ruled_out_in_one_click():
    app = click(empty(DATA.assign(after=DATA.y + DATA.f / 10)), "Build a model for me")
    assert "“after” alone predicts" in text(app)
    assert "after" not in plan(click(app, "Rule it out")).spec.predictors
    assert "a" in plan(app).spec.predictors


def test_noise_says_that_nothing_was_found():
    assert "found nothing" in text(click(empty(table(n=200)), "Build a model for me"))


def test_a_suggestion_is_applied_beside_the_model():
    app = open_tab(start(DATA, "model", model="y ~ a + b"), "Suggest terms")
    assert "optimistic" in text(app)
    assert plan(click(app, "Use b as a curve")).spec.formula == "y ~ a + curve(b)"


def test_compare_offers_the_builder_when_knn_wins():
    app = click(start(DATA.assign(y=DATA.y - 5 * DATA.a), "compare", model="y ~ b"), "Build a model for me")
    assert "curve(b)" in plan(app).spec.formula
