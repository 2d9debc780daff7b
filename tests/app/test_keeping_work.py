"""Another file, another sheet, a saved analysis and pins: nothing is lost, and Undo covers it all."""

import gc
import io
import weakref

import pandas as pd
import pytest

import regression as rg
from regression.analysis.plans.plan import Plan, Settings
from regression.present.exports.saved import SavedAnalysis, to_json
from regression.present.model.findings import equation
from regression.ui.visit import internals
from tests.app.driver import click, labelled, open_other, open_tab, plan, run, set_plan, start, text, upload, work
from tests.data import sample

JANUARY, FEBRUARY = (sample(n=n)[["y", "x", "z", "g", "event"]].round(3) for n in (120, 90))
STEPS = rg.Preparation(
    missing_codes=["-999"],
    merges=[rg.Merge("g", ["b", "c"], "rest")],
    derived=[rg.Derived("ratio", "x", "z")],
    filters=[rg.Filter("z", high=99.0)],
    excluded_rows=[5],
)


def workbook(**sheets):
    content = io.BytesIO()
    with pd.ExcelWriter(content) as book:
        for name, data in sheets.items():
            data.to_excel(book, sheet_name=name, index=False)
    return content.getvalue()


def at_work(data=JANUARY):
    app = start(data)
    own = Plan(STEPS, rg.parse_formula("y ~ x + g + `x per z`"), settings=Settings(standardize=False)).pinned()
    set_plan(app, **vars(own))
    return run(app)


def choose_sheet(app, name):
    labelled(open_tab(run(app.switch_page("pages/data.py")), "How your file was read").selectbox, "Sheet").select(name)
    return open_tab(app, "How your file was read")


def saved(app):
    return to_json(SavedAnalysis(work(app).source.name, work(app).source.digest, plan(app))).encode()


def test_next_months_file_keeps_everything_but_the_exclusions():
    app = at_work()
    before = work(app)
    assert plan(open_other(app, FEBRUARY, "february.csv")) == before.plan.moved_to(rg.Preparation())
    assert "february.csv has 90 rows, where data.csv had 120. No row is excluded here" in text(app)
    assert work(click(app, "Undo")) == before


def test_what_does_not_carry_over_is_named():
    app = open_other(at_work(), FEBRUARY.drop(columns="z"))
    assert plan(app).spec.formula == "y ~ x + g"
    assert plan(app).preparation == rg.Preparation(missing_codes=["-999"], merges=STEPS.merges)
    for part in ("The model lost “x per z”", "The filter “z is at most 99”", "Unpinned", "Model 1"):
        assert part in text(app)


def test_a_column_that_turned_into_text_is_named():
    app = open_other(start(JANUARY, model="y ~ x"), FEBRUARY.assign(x=FEBRUARY.g))
    assert "“x” now holds text, not numbers" in text(app)


def test_an_error_message_saved_as_csv_is_one_undo_away():
    app = at_work()
    before = work(app)
    open_other(app, b"error,detail\n403,Your login has expired\n", "export.csv")
    assert "The model is gone" in text(app)
    assert "Undo goes back to data.csv" in text(app)
    assert work(click(app, "Undo")) == before


def test_an_unreadable_file_or_the_same_one_changes_nothing():
    app = at_work()
    before = work(app)
    assert "PDF" in text(open_other(app, b"%PDF-1.7 ...", "scan.pdf"))
    assert work(open_other(app, JANUARY)) == before


def test_another_sheet_keeps_the_analysis():
    app = at_work(workbook(Jan=JANUARY, Feb=FEBRUARY))
    before = plan(app)
    after = plan(choose_sheet(app, "Feb"))
    assert (after.spec, after.preparation) == (before.spec, STEPS.changed(sheet="Feb", excluded_rows=()))
    assert "sheet “Feb” has 90 rows" in text(app)
    assert app.query_params["sheet"] == "Feb"
    assert plan(click(app, "Undo")) == before


def test_a_link_finds_its_sheet():
    app = start(workbook(Jan=JANUARY, Feb=FEBRUARY), "model", model="y ~ x", sheet="Feb")
    assert equation(rg.ols("y ~ x", FEBRUARY)) in text(app)


@pytest.fixture(scope="module")
def saved_on_january():
    return saved(choose_sheet(at_work(workbook(Notes=FEBRUARY, Jan=JANUARY)), "Jan"))


@pytest.mark.parametrize(
    ("sheets", "chosen", "used"),
    [
        ({"Jan": JANUARY, "Feb": FEBRUARY}, "Feb", "Feb"),
        ({"Feb": FEBRUARY, "Jan": JANUARY[:80]}, None, "Feb"),
        ({"Budget": pd.DataFrame({"a": range(200), "b": 1.5}), "Renamed": FEBRUARY}, None, "Renamed"),
    ],
)
def test_a_saved_analysis_goes_to_the_open_sheet_and_names_it(saved_on_january, sheets, chosen, used):
    app = start(workbook(**sheets))
    open_other(choose_sheet(app, chosen) if chosen else app, saved_on_january, "analysis.json")
    assert plan(app).preparation.sheet == used
    assert f"refitted to data.csv, sheet “{used}”" in text(app)


def test_a_saved_analysis_opened_first_survives_a_renamed_sheet(saved_on_january):
    app = upload(upload(start(), saved_on_january, "analysis.json"), workbook(Feb=FEBRUARY))
    assert "x per z" in plan(app).spec.predictors


def test_a_refused_analysis_can_be_dismissed(saved_on_january):
    app = open_other(start(sample()[["u", "v"]], model="u ~ v"), saved_on_january, "analysis.json")
    assert "was not applied" in text(app)
    assert "waiting for its data" in text(run(app))
    assert "waiting" not in text(click(app, "Dismiss"))
    assert plan(open_other(app, sample())).spec.formula == "u ~ v"


def test_the_contests_options_and_the_cut_off_come_back():
    dated = JANUARY.assign(day=pd.date_range("2024-01-01", periods=120))
    app = start(dated, "compare", model="event ~ x + z")
    run(labelled(app.toggle, "standardise").set_value(False))
    verdict = text(run(labelled(app.selectbox, "Test on").select("Test on later rows, by day")))
    labelled(open_tab(run(app.switch_page("pages/model.py")), "Classification").slider, "cut-off").set_value(0.3)
    later = upload(upload(start(), saved(open_tab(app, "Classification")), "analysis.json"), dated)
    assert plan(later).settings == Settings(cutoff=0.3, standardize=False, test_on="day")
    assert text(run(later.switch_page("pages/compare.py"))) == verdict


def test_pins_keep_their_numbers_and_undo_covers_them():
    app = open_tab(start(JANUARY, "compare", model="y ~ x"), "My models")
    for formula in ("y ~ z", "y ~ x + z", "y ~ g"):
        click(app, "Pin this model", "My models").text_area(key="formula").set_value(formula)
        open_tab(app, "My models")
    assert [pin.name for pin in plan(click(app, "Unpin", "My models")).pins] == ["Model 2", "Model 3"]
    assert "Model 2: y ~ z" in text(app)
    assert len(plan(click(app, "Undo", "My models")).pins) == 3


def test_a_pin_keeps_its_rows_so_a_row_can_be_judged():
    wild = JANUARY.assign(y=JANUARY.y.mask(JANUARY.index == 10, 900))
    app = click(open_tab(start(wild, "compare", model="y ~ x"), "My models"), "Pin this model", "My models")
    click(run(app.switch_page("pages/diagnostics.py")), "Exclude row 12")
    shown = text(open_tab(run(app.switch_page("pages/compare.py")), "My models"))
    assert "Model 1: y ~ x Uses 120 rows. No filter or exclusion." in shown
    assert "Current: y ~ x Uses 119 rows. 1 row excluded: 12." in shown
    cells = shown.split(" Intercept ")[-1].replace("−", "-").split(" x ")[1].split()
    slopes = [rg.ols("y ~ x", data).coefficients.estimate["x"] for data in (wild, wild.drop(10))]
    assert [float(cells[0]), float(cells[4])] == pytest.approx(slopes, rel=1e-3)
    assert not plan(click(app, "Go back to this", "My models")).preparation.excluded_rows


def test_closing_lets_go_of_the_rows_and_reopening_carries_on():
    app = at_work()
    for page in ("model", "diagnostics", "compare", "predict", "report", "data"):
        run(app.switch_page(f"pages/{page}.py"))
    before, source = plan(app), weakref.ref(work(app).source)
    assert "Start by opening one" in text(click(app, "Close this file"))
    gc.collect()
    assert source() is None
    assert plan(upload(app, JANUARY)) == before


def test_a_change_in_streamlits_internals_stops_no_page(monkeypatch):
    monkeypatch.setattr(internals, "_context", lambda: None)
    assert "for each rise of" in text(start(JANUARY, "model", model="y ~ x"))


def test_a_decimal_mark_chosen_for_one_file_is_not_forced_on_the_next():
    app = start(JANUARY.to_csv(sep=";", decimal=",", index=False).encode(), model="y ~ x")
    set_plan(app, preparation=rg.Preparation(decimal=",", first_data_row=3))
    assert "without your choice of decimal mark and first row of data" in text(open_other(app, FEBRUARY))
    assert equation(rg.ols("y ~ x", FEBRUARY)) in text(run(app.switch_page("pages/model.py")))


def test_a_saved_choice_of_layout_is_named_on_other_data():
    app = start(JANUARY, model="y ~ x")
    set_plan(app, preparation=rg.Preparation(first_data_row=12))
    assert "saved choice of first row of data" in text(open_other(start(FEBRUARY), saved(app), "analysis.json"))


def test_a_pin_keeps_the_way_the_file_was_read():
    app = start(JANUARY.assign(x=JANUARY.x.mask(JANUARY.index < 9, -999)), "compare", model="y ~ x")
    click(click(open_tab(app, "My models"), "Pin this model", "My models"), "Treat -999 as missing", "My models")
    assert "Model 1: y ~ x Uses 120 rows. No filter or exclusion. It keeps the way the file was read" in text(app)
    assert "Current: y ~ x Uses 111 rows." in text(app)
    assert plan(click(app, "Go back to this", "My models")).preparation == rg.Preparation()


def test_closing_a_file_opened_by_mistake_leaves_the_one_before():
    app = at_work()
    before = work(app)
    assert "Undo goes back to data.csv" in text(click(open_other(app, b"a,b\n1,2\n", "wrong.csv"), "Close this file"))
    assert work(click(app, "Undo")) == before


def test_a_links_model_is_fitted_once_its_column_is_made():
    app = start(JANUARY.assign(day=pd.date_range("2024-01-01", periods=120)), model="y ~ `day month`")
    assert "does not fit" in text(app)
    assert plan(click(open_tab(app, "New columns"), "Add column", "New columns")).spec.formula == "y ~ `day month`"


def test_a_links_missing_sheet_is_named():
    assert "a sheet “Mar”" in text(start(workbook(Jan=JANUARY, Feb=FEBRUARY), model="y ~ x", sheet="Mar"))


def test_each_sheet_of_a_workbook_can_be_scored():
    app = open_tab(start(JANUARY, "predict", model="y ~ x"), "Score a file")
    assert "120 of 120 rows" in text(upload(app, workbook(Jan=JANUARY, Feb=FEBRUARY), "new.xlsx"))
    labelled(app.selectbox, "The sheet of new.xlsx").select("Feb")
    assert "90 of 90 rows" in text(open_tab(app, "Score a file"))


def test_going_from_a_sample_to_ones_own_file_raises_no_alarm():
    app = open_other(start(sample="tips"), JANUARY)
    assert not app.warning
    assert "Undo goes back to tips.csv" in text(app)


def test_another_workbook_opens_on_the_sheet_that_has_the_columns():
    app = open_other(at_work(), workbook(Budget=pd.DataFrame({"a": range(200), "b": 1.5}), Feb=FEBRUARY), "new.xlsx")
    assert "x per z" in plan(app).spec.predictors
    assert "new.xlsx, sheet “Feb” has 90 rows" in text(app)
