"""The sidebar shows the model that is fitted, and no choice outlives its reason."""

import io

import pandas as pd
import pytest

from tests.app.driver import click, labelled, open_tab, plain, plan, run, start, text
from tests.data import B, sample

SEPARATED = B.assign(y=[1, 0, 0, 0, 1, 1, 1, 1], x=[1, 4, 2, 3, 4, 1, 3, 2])


def type_formula(app, formula):
    return run(app.text_area(key="formula").set_value(formula))


def unfolded(app):
    app.session_state["more options"] = True
    return run(app)


def test_the_baseline_box_counts_the_rows_that_the_fit_uses():
    data = sample().assign(x=lambda d: d.x.mask(d.g == "a"))
    app = start(data, "model", model="y ~ x + g")
    assert app.selectbox(key="baseline g").value == f"b ({(data.g == 'b').sum()})"
    assert "g[b] (baseline)" in text(app)


def test_a_new_predictor_whose_blanks_take_the_baseline_away_moves_it():
    data = sample().assign(x=lambda d: d.x.mask(d.g == "a"))
    app = type_formula(start(data, "model", model='y ~ C(g, baseline="a")'), 'y ~ C(g, baseline="a") + x')
    assert "No row used has “a” in “g”" in text(app)
    assert "(baseline)" in text(app)


def test_a_mistyped_baseline_changes_nothing():
    app = type_formula(start(sample(), "model", model="y ~ x"), 'y ~ C(g, baseline="bb")')
    assert "Did you mean “b”? The model is unchanged." in text(app)
    assert plan(app).spec.formula == "y ~ x"


@pytest.mark.parametrize(
    ("before", "toggles", "after"),
    [
        ("u + log(u)", ["Log", "Squared"], "u + log(u) + u^2"),
        ("u + log(u) + u^2", ["Log"], "u + log(u)"),
        ("u + log(u)", [], "u"),
        ("center(u) + sqrt(u)", ["Squared"], "center(u) + sqrt(u) + center(u)^2"),
    ],
)
def test_a_toggle_leaves_a_predictors_other_forms(before, toggles, after):
    app = run(start(sample(), "model", model=f"y ~ {before}").button_group(key="form u").set_value(toggles))
    assert plan(app).spec.formula == f"y ~ {after}"


def test_firths_fit_ends_with_the_separation():
    app = click(start(SEPARATED, "model", model="y ~ group + x", kind="logit"), "Use Firth's fit")
    assert plan(type_formula(app, "y ~ group")).spec.firth
    assert not plan(type_formula(app, "y ~ x")).spec.firth
    assert "Firth's fit is off again" in text(app)


def test_firths_fit_stays_if_it_was_not_for_separation():
    app = start(sample(), "model", model="event ~ x + z", kind="logit", firth="True")
    assert plan(type_formula(app, "event ~ x")).spec.firth


def test_a_cut_off_belongs_to_one_response():
    app = open_tab(start(sample(), "model", model="event ~ x"), "Classification")
    labelled(app.slider, "cut-off").set_value(0.2)
    assert plan(type_formula(open_tab(app, "Classification"), "event ~ x + z")).settings.cutoff == 0.2
    assert plan(type_formula(app, "h ~ x + z")).settings.cutoff == 0.5


@pytest.mark.parametrize(
    ("model", "kind", "label", "choice", "wanted", "shown"),
    [
        ("y ~ x", "selectbox", "Confidence level", "90%", {"level": 0.9}, "90% interval"),
        ("y ~ x", "selectbox", "Standard errors", "Allow for unequal spread (HC3)", {"errors": "HC3"}, "HC3"),
        ("y ~ x", "selectbox", "groups", "school", {"cluster": "school", "errors": "CR2"}, "groups of school"),
        ("y ~ x", "selectbox", "Time order", "z", {"time": "z"}, "for each rise of"),
        ("y ~ x", "selectbox", "weights", "u", {"weights": "u"}, "eighted"),
        ("y ~ x", "checkbox", "intercept", False, {"formula": "y ~ x - 1"}, "uncentred"),
        ("u ~ x", "selectbox", "Model the response", "Its log", {"formula": "log(u) ~ x"}, "log(u) ="),
        ("y ~ x + u", "multiselect", "centre", ["x", "u"], {"formula": "y ~ center(x) + center(u)"}, "center(x)"),
        ("y ~ x + u", "multiselect", "square root of", ["u"], {"formula": "y ~ x + sqrt(u)"}, "sqrt(u)"),
        ("event ~ x", "selectbox", "Kind of model", "A straight line (least squares)", {"model": "ols"}, "event ="),
        ("event ~ x", "checkbox", "Firth", True, {"firth": True}, "Firth"),
    ],
)
def test_each_of_more_options_changes_the_fit_and_is_undone(model, kind, label, choice, wanted, shown):
    app = unfolded(start(sample(), "model", model=model))
    before = plan(app).spec
    labelled(getattr(app.sidebar, kind), label).set_value(choice)
    spec = plan(unfolded(app)).spec
    assert {name: getattr(spec, name) for name in wanted} == wanted
    assert shown in text(app)
    labelled(app.button, "Undo").click()
    assert plan(unfolded(app)).spec == before
    assert labelled(getattr(app.sidebar, kind), label).value != choice


def test_kept_subtotals_are_announced_on_every_page_though_their_column_is_not_in_the_model():
    rows = pd.DataFrame({"Region": ["North"] * 6 + ["South"] * 6, "Price": range(1, 13), "Sales": range(30, 18, -1)})
    rows["Sales"] += rows.Price % 3
    totals = rows.groupby("Region", as_index=False).sum().assign(Region=lambda d: d.Region + " Total")
    app = start(pd.concat([rows[:6], totals[:1], rows[6:], totals[1:]]), model="Sales ~ Price")
    for page in ("model", "diagnostics", "compare", "predict", "report"):
        assert "may be totals of other rows" in text(run(app.switch_page(f"pages/{page}.py")))
    assert "may be totals" not in text(click(app, "Filter them out"))


MANY = "y ~ x + x^2 + curve(z) + log(u) + g + shrink(many) + x:g"


def lines(app):
    return [plain(button.label) for button in app.sidebar.button if button.key.startswith("line ")]


def test_many_predictors_get_a_line_each_that_shows_their_form():
    assert lines(start(sample(), "model", model=MANY)) == [
        "x :gray[squared × g]",
        "z :gray[curve]",
        "u :gray[log]",
        "g :gray[3 levels × x]",
        f"many :gray[{sample().many.nunique()} levels, shrunk]",
    ]


def test_a_line_opens_its_predictors_controls():
    app = run(start(sample(), "model", model=MANY).button(key="line u").click())
    run(app.button_group(key="form u").set_value([]))
    run(app.multiselect(key="partners u").select("g"))
    assert "u :gray[line × g]" in lines(app)
    assert "u" not in plan(click(app, "Take it out")).spec.predictors
    assert not lines(app)


def test_the_box_above_the_list_adds_a_predictor_or_finds_one():
    app = run(start(sample(), "model", model=MANY).multiselect(key="predictors").select("h"))
    assert plan(app).spec.predictors == ("x", "z", "u", "g", "many", "h")
    before = plan(app)
    assert plan(run(app.multiselect(key="predictors").select("z"))) == before
    assert app.button_group(key="form z").value == ["Curve"]


def test_the_log_beside_the_response():
    app = start(sample(), "model", model="u ~ x")
    assert plan(run(app.button_group(key="response log").set_value(["Log"]))).spec.formula == "log(u) ~ x"
    assert plan(run(app.button_group(key="response log").set_value([]))).spec.formula == "u ~ x"
    assert "response log" not in [group.key for group in type_formula(app, "x ~ u").button_group]


def test_the_open_sheet_is_named_among_the_others():
    book = io.BytesIO()
    with pd.ExcelWriter(book) as writer:
        sample().to_excel(writer, sheet_name="This year", index=False)
        sample()[:50].to_excel(writer, sheet_name="Last year", index=False)
    box = labelled((app := start(book.getvalue())).sidebar.selectbox, "one of 2")
    assert box.value == "This year"
    run(box.select("Last year"))
    assert plan(app).preparation.sheet == "Last year"
