"""What a newcomer comes to do, by clicking. Each job runs in light and in dark."""

import os
from pathlib import Path

import pandas as pd
import pytest
from playwright.sync_api import expect

import regression as rg
from tests.browser.driver import Visitor, serve
from tests.data import sample


@pytest.fixture(params=["light", "dark"])
def scheme(request):
    return request.param


@pytest.fixture
def look(request):
    """Keeps a screenshot in the folder named by SCREENSHOTS, if there is one."""

    def keep(visitor, name):
        if folder := os.environ.get("SCREENSHOTS"):
            visitor.page.screenshot(path=Path(folder) / f"{name}-{request.node.callspec.params['scheme']}.png")
        return visitor

    return keep


def test_a_sample_says_what_it_found_on_the_first_screen(visitor, look):
    look(visitor.click("Open penguins"), "sample")
    expect(visitor.main.get_by_text("407 g higher for each rise of 10 mm")).to_be_in_viewport()
    expect(visitor.main.locator(".js-plotly-plot")).to_be_in_viewport(ratio=1)


def test_advertising_from_upload_to_a_report(visitor, look, reference, tmp_path):
    visitor.upload(reference / "islr/Advertising.csv").choose("response", "Sales").choose("predictors", "TV")
    visitor.sees("Sales = 7.03 + 0.0475·TV").tab("Fit statistics").sees("0.6119")
    visitor.tab("Residuals").sees("Residual (actual − fitted)").choose("predictors", "Radio", "Newspaper")
    look(visitor.sees("Sales are 4.6 higher for each rise of 100 in TV", "cannot tell the direction"), "media")
    visitor.choose("interactions", "TV × Radio").sees("The data show clearly that this depends on Radio")
    visitor.go("Predict").enter("TV", "200").enter("Radio", "30")
    look(visitor.sees("Predicted Sales: 17.9", "prediction interval", "KNN"), "budget")

    report = look(visitor.go("Report"), "report").download("HTML", tmp_path)
    offline = visitor.context.new_page()
    visitor.context.set_offline(True)
    offline.goto(report.as_uri())
    expect(offline.locator("body")).to_contain_text("depends on Radio")
    expect(offline.locator(".js-plotly-plot .point").first).to_be_visible()


def test_auto_shows_its_curve_and_the_fix_ends_knns_lead(visitor, look, reference):
    visitor.upload(reference / "files/auto_mpg_bom.csv").choose("response", "mpg").choose("predictors", "horsepower")
    look(visitor.sees("392 rows", "Diagnostics"), "curve")
    look(visitor.go("Compare").sees("KNN predicts better"), "contest")
    look(visitor.go("Diagnostics"), "checks").main.get_by_test_id("stBaseButton-primary").first.click()
    expect(visitor.settle().formula_box).to_have_value("mpg ~ curve(horsepower)")
    visitor.go("Compare").sees("Too close to call")


def test_credit_interaction_baseline_and_near_copies(visitor, look, reference):
    visitor.upload(reference / "islr/Credit.csv").choose("response", "Balance").choose(
        "predictors", "Income", "Student"
    )
    visitor.choose("interactions", "Income × Student").sees("do not settle whether this depends on Student")
    look(visitor.choose("baseline", "Yes").sees("Student[Yes] (baseline)", "Income × Student[No]"), "students")
    visitor.choose("predictors", "Limit", "Rating").go("Diagnostics")
    look(visitor.sees("Limit and Rating"), "copies")


def test_default_cut_off_and_new_customers(visitor, look, reference, tmp_path):
    visitor.upload(reference / "islr/Default.csv").choose("response", "default").choose("predictors", "balance")
    look(visitor.sees("chance of default"), "default").tab("Classification").sees("catches 30%")
    visitor.main.get_by_role("slider").press("PageDown")
    look(visitor.settle().sees("catches 39%"), "cutoff")
    (tmp_path / "new.csv").write_text("customer,balance\n=A1,1000\nB,1900\nC,\n")
    look(visitor.go("Predict").tab("Score a file").upload(tmp_path / "new.csv").sees("2 of 3 rows"), "scored")
    scored = pd.read_csv(visitor.download("Download with predictions", tmp_path))
    assert scored.customer.tolist() == ["'=A1", "B", "C"]
    assert scored["Predicted chance that default is Yes"][0] == pytest.approx(0.00575, abs=1e-5)
    assert scored["Class at cut-off 0.4"][:2].tolist() == ["No", "Yes"]


def test_russian_and_chinese_files_survive_a_restart(browser, visitor, scheme, look, reference, tmp_path):
    models = {"ru_milk_cp1251.csv": ("удой", "протеин", "Word"), "zh_mba.xlsx": ("ASP/美元", "学费/美元", "Excel")}
    equations = {}
    for name, (response, predictor, export) in models.items():
        visitor.open().upload(reference / "files" / name).choose("response", response).choose("predictors", predictor)
        equations[name] = look(visitor, name[:2]).main.locator(".formula").inner_text()
        assert visitor.go("Report").download(export, tmp_path).read_bytes().startswith(b"PK")
        visitor.tab("Save and reopen").download("Save this analysis", tmp_path).rename(tmp_path / f"{name}.json")
    with serve() as (address, _):
        later = Visitor(browser, address, scheme)
        for name, equation in equations.items():
            later.open().upload(tmp_path / f"{name}.json").upload(reference / "files" / name)
            later.sees("The analysis is restored", equation)
        later.context.close()


def test_seoul_open_days_hour_weekend_and_later_dates(visitor, look, reference):
    visitor.upload(reference / "files/seoul_bike_latin1.csv").tab("Filter rows")
    visitor.choose("The rows where", "Functioning Day").choose("Is one of", "Yes").click("Apply filter")
    look(visitor.tab("New columns").choose("Make", "weekend").click("Add column"), "columns")
    visitor.choose("response", "Rented Bike Count").choose("predictors", "Hour", "Date weekend")
    visitor.toggle("Hour", "Dummies").choose("interactions", "Hour × Date weekend")
    look(visitor.sees("8,465 rows", "Only rows where Functioning Day is Yes"), "hours")
    look(visitor.go("Compare").sees("later rows"), "later")


def test_each_mistake_says_what_happened_and_what_to_do(visitor, look, reference, tmp_path):
    look(visitor.open("/diagnostics").sees("Start by opening one"), "link")
    (tmp_path / "scan.csv").write_bytes(b"%PDF-1.7\n")
    look(visitor.upload(tmp_path / "scan.csv").sees("scan.csv was not opened", "PDF"), "wrong")
    credit = reference / "islr/Credit.csv"
    visitor.go("Data").upload(credit).choose("response", "Balance").choose("predictors", "Column 1")
    look(visitor.sees("“Column 1” looks like an ID"), "id")
    visitor.sidebar.get_by_role("button", name="Clear all").click()
    look(visitor.settle().sees("With no predictor"), "none")
    expect(visitor.type_formula("Balance ~ Incme").sidebar).to_contain_text("Did you mean “Income”?")
    look(visitor, "typo").type_formula("Balance ~ Income").toggle("Income", "Squared").sees("Income^2")

    visitor.go("Predict").page.go_back()
    visitor.settle().sees("Income^2").page.go_back()
    expect(visitor.settle().formula_box).to_have_value("Balance ~ Income")
    visitor.page.reload()
    look(visitor.sees("Balance = 247 + 6.05·Income").settle(), "reload")


def test_learn_keeps_its_lesson_and_sliders_through_other_pages(visitor):
    visitor.open("/learn?sample=tips").tab("6. When KNN wins")
    slider = visitor.main.get_by_test_id("stSlider").filter(has_text="Neighbours (K)")
    slider.get_by_role("slider").press("ArrowRight")
    visitor.settle().tab("2. The formula").tab("6. When KNN wins").go("Model").go("Learn")
    assert slider.get_by_test_id("stSliderThumbValue").inner_text() == "8"


def test_predictors_picked_in_haste_all_arrive_as_the_box_turns_into_a_list(visitor, tmp_path):
    names = ["z", "u", "count", "g", "h", "many"]
    sample().to_csv(tmp_path / "rows.csv", index=False)
    visitor.open("/model?model=y~x").upload(tmp_path / "rows.csv")
    box = visitor.sidebar.locator(".st-key-predictors input")
    for name in names:
        box.click()
        box.fill(name)
        visitor.page.get_by_role("option", name=name, exact=True).click()
    visitor.page.keyboard.press("Escape")
    visitor.settle()
    assert rg.parse_formula(visitor.formula_box.input_value()).predictors == ("x", *names)
    visitor.sidebar.locator(".st-key-line-u button").click()
    visitor.settle().sidebar.locator(".st-key-form-u").get_by_text("Log", exact=True).click()
    assert "log" in visitor.settle().sidebar.locator(".st-key-line-u").inner_text()
