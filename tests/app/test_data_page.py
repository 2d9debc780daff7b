import pandas as pd
import pytest

from tests.app.driver import charts, click, labelled, open_tab, plan, run, start, text
from tests.data import sample

READING = "How your file was read"
DAILY = sample().assign(day=pd.date_range("2024-01-01", periods=300))


@pytest.mark.parametrize("page", ["data", "model", "diagnostics", "compare", "predict", "report"])
def test_a_deep_link_before_any_data_asks_for_it(page):
    app = start(page=page)
    assert "Start by opening one" in text(app)
    assert app.file_uploader


def test_columns_and_correlations():
    app = open_tab(start(DAILY.assign(x=DAILY.x.mask(DAILY.index < 7))), "Columns")
    summary = app.dataframe[0].value.set_index("Column")
    assert summary.loc[["x", "g", "day"], ["Type", "Missing"]].to_numpy().tolist() == [
        ["number", 7],
        ["text", 0],
        ["date", 0],
    ]
    assert sum(summary.Distribution["x"]) == 293
    assert "“count” has only 9 different whole numbers" in text(app)
    assert charts(open_tab(app, "Correlations"))[0]["data"][0]["type"] == "heatmap"


def test_pasted_cells():
    app = start()
    labelled(app.text_area, "paste them here").set_value("x\ty\n1\t2,5\n2\t3,5\n")
    assert click(app, "Use these cells").dataframe[0].value.y.tolist() == [2.5, 3.5]


def test_a_missing_code_is_one_click_away():
    app = start(sample().assign(x=lambda d: d.x.mask(d.index < 5, -999)))
    assert click(app, "Treat -999 as missing").dataframe[0].value.x.isna().sum() == 5


def test_a_new_type_carries_the_model_along():
    app = open_tab(start(sample(), model="y ~ count + count^2"), READING)
    labelled(app.selectbox, "Column").select("count")
    labelled(open_tab(app, READING).selectbox, "Read it as").select("text")
    assert plan(open_tab(app, READING)).spec.formula.startswith("y ~ C(count, baseline=")
    assert plan(click(app, "Undo")).spec.formula == "y ~ count + count^2"


def test_a_new_column_can_be_used_and_removed():
    app = open_tab(start(DAILY, model="y ~ x"), "New columns")
    click(app, "Add column", "New columns").multiselect(key="predictors").select("day month")
    assert "day month" in plan(open_tab(app, "New columns")).spec.predictors
    assert plan(click(app, "Remove", "New columns")).spec.formula == "y ~ x"


def test_a_filter_shows_on_other_pages_and_a_lost_baseline_is_replaced():
    app = open_tab(start(sample(), model='y ~ C(g, baseline="a")'), "Filter rows")
    labelled(app.selectbox, "The rows where").select("g")
    labelled(open_tab(app, "Filter rows").multiselect, "Is one of").set_value(["b", "c"])
    assert "No row used has “a” in “g”, so the baseline is now" in text(click(app, "Apply filter", "Filter rows"))
    assert "Only rows where g is one of b and c." in text(run(app.switch_page("pages/model.py")))
    assert "rather than" in text(app)


def test_merging_levels():
    app = open_tab(start(sample()), "Merge levels")
    labelled(app.multiselect, "Merge these levels").set_value(["a", "b"])
    click(open_tab(app, "Merge levels"), "Merge", "Merge levels")
    assert set(open_tab(app, "Preview").dataframe[0].value.g) == {"Other", "c"}


def test_many_warnings_of_one_kind_take_one_box():
    app = start(sample().assign(**{name: sample().g.replace("a", "NA") for name in ("p", "q", "r")}))
    folded = labelled(app.expander, "2 more like this")
    assert (len(app.warning), len(folded.warning), len(folded.button)) == (3, 2, 2)
