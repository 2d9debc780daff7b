import numpy as np
import pytest

from regression.design.formula import parse_formula
from regression.ui.shell.address import model_parameters
from tests.app.driver import charts, click, labelled, open_tab, plan, run, start, text
from tests.data import sample

TABS = ["Influential rows", "Overlap (VIF)", "Test statistics", "Checklist as a table"]


def test_the_first_remedy_is_one_click_and_can_be_undone():
    app = start(sample().assign(y=lambda d: d.y + d.x**2), "diagnostics", model="y ~ x + z + g")
    assert "curves" in text(app)
    assert "Held-out error (RMSE)" in text(app)
    assert [item.value for item in app.markdown].count("**Do this first**") == 1
    click(app, "Add the square of x")
    assert "x^2" in plan(app).spec.formula
    assert "x^2" not in plan(click(app, "Undo")).spec.formula


def test_a_wild_row_is_shown_by_its_number_in_the_file_and_excluded():
    data = sample().assign(y=lambda d: d.y.mask(d.index == 10, 5000), x=lambda d: d.x.mask(d.index == 2))
    app = start(data, "diagnostics", model="y ~ x * z + g")
    assert "Row 12 (y = 5000)" in text(app)
    assert charts(app)[0]["data"][1]["hovertext"][0].startswith("Row 12<br>y: 5000<br>x: ")
    assert plan(click(app, "Exclude row 12")).preparation.excluded_rows == (12,)
    assert "1 row excluded: 12" in text(app)
    assert "No problem found" in text(app) or "Every check passes" in text(app)


@pytest.mark.parametrize("model", ["ols", "logit"])
def test_every_check_has_a_figure_and_every_tab_a_table(model):
    app = start(sample(), "diagnostics", **model_parameters(parse_formula("event ~ x + z + g", model=model)))
    assert plan(app).spec.model == model
    click(app, "(linearity)")
    run(labelled(app.main.selectbox, "Along").set_value("g"))
    assert charts(app)[0]["layout"]["xaxis"]["ticktext"] == ["a", "b", "c"]
    for key in [button.key for button in app.button if str(button.key).startswith("check ")]:
        assert len(charts(run(app.button(key).click()))) == 1
    assert "Without influential rows" in text(app)
    for tab, heading in zip(TABS, ["Cook's distance", "Generalised VIF", "Statistic", "Verdict"], strict=True):
        assert heading in text(open_tab(app, tab))


def test_rows_that_rule_out_a_log_are_named():
    data = sample().assign(y=lambda d: np.exp(d.y - 10).mask(d.index == 8, -0.1))
    app = click(start(data, "diagnostics", model="y ~ x + z"), "(variance)")
    assert "The log of y is not offered: it is zero or negative in 1 row (row 10)" in text(app)


def test_names_stay_text():
    data = sample().assign(y=lambda d: d.y + d.x**2).rename(columns={"x": "<b>*x*</b>"})
    app = start(data, "diagnostics", model="y ~ `<b>*x*</b>` + z")
    assert "<b>" not in str(charts(app))
    assert r"\*x\*" in labelled(app.button, "Add the square of <b>*x*</b>").label
