import pandas as pd
import pytest

import regression as rg
from regression.present.data.scatter import scatter_picture
from tests.app.driver import charts, click, labelled, open_tab, plan, run, set_plan, start, text
from tests.data import close, sample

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


def test_bands_are_typed_and_named():
    app = open_tab(start(sample()), "New columns")
    labelled(app.selectbox, "Make").set_value("bands")
    labelled(open_tab(app, "New columns").text_input, "band starts").set_value("1,500")
    assert "is not a list of numbers" in text(click(app, "Add column", "New columns"))
    labelled(app.text_input, "band starts").set_value("-1, 0.5")
    labelled(app.text_input, "Call it").set_value("Size")
    assert "Size: x cut at -1 and 0.5" in text(click(app, "Add column", "New columns"))
    assert plan(app).preparation.derived == (rg.Derived("bands", "x", name="Size", edges=(-1, 0.5)),)


def test_no_menu_starts_on_the_id():
    app = start(pd.DataFrame({"customer": [f"C{row}" for row in range(300)]}).join(sample()[["g", "x"]]))
    assert open_tab(app, "Merge levels").selectbox(key="merge in").value == "g"
    assert open_tab(app, "Filter rows").selectbox(key="filter column").value == "g"


def test_any_two_columns_can_be_plotted():
    app = open_tab(start(DAILY, model="y ~ x"), "Plot")
    assert [charts(app)[0]["layout"][axis]["title"]["text"] for axis in ("xaxis", "yaxis")] == ["x", "y"]
    labelled(app.selectbox, "Across").select("g")
    labelled(app.selectbox, "Up").select("day")
    assert charts(open_tab(app, "Plot"))[0]["layout"]["xaxis"]["ticktext"] == ["a", "b", "c"]
    dots = scatter_picture(DAILY, "g", "y", ()).figure.data[0]
    close([dots.x.round(), dots.y], [DAILY.g.map("abc".index), DAILY.y])


def test_excluded_rows_come_back_one_at_a_time_from_the_banner():
    app = start(sample(), "model", model="y ~ x")
    set_plan(app, preparation=rg.Preparation(excluded_rows=range(2, 27)))
    labelled(run(app).selectbox, "Row").select(5)
    assert 5 not in plan(click(app, "This one")).preparation.excluded_rows
    assert plan(click(app, "Row 3")).preparation.excluded_rows == (2, 4, *range(6, 27))
    assert not plan(click(app, "All of them")).preparation.excluded_rows
