"""What only a browser shows: reloads, sleep, other tabs and browsers, history, double clicks and downloads."""

import pandas as pd
import pytest
from playwright.sync_api import expect

import regression as rg
from regression.present.model.findings import equation
from tests.browser.driver import Visitor, serve
from tests.data import sample

JANUARY, FEBRUARY = (sample(n=n)[["y", "x", "z", "g"]].round(3) for n in (120, 90))
ON_FEBRUARY = equation(rg.ols("y ~ x + x^2", FEBRUARY[FEBRUARY.g == "a"]))
KEEP_SOCKETS = """
window.sockets = [];
window.WebSocket = class extends WebSocket { constructor(...given) { super(...given); sockets.push(this); } };
"""


@pytest.fixture
def book(tmp_path):
    with pd.ExcelWriter(tmp_path / "months.xlsx") as writer:
        JANUARY.to_excel(writer, sheet_name="Jan", index=False)
        FEBRUARY.to_excel(writer, sheet_name="Feb", index=False)
    return tmp_path / "months.xlsx"


def work_on_february(visitor, book):
    visitor.open("/?model=y~x").upload(book).tab("How your file was read").choose("Sheet", "Feb").tab("Filter rows")
    visitor.choose("The rows where", "g").choose("Is one of", "a").click("Apply filter")
    return visitor.go("Compare").tab("My models").click("Pin this model").toggle("x", "Squared")


def test_counts_that_change_in_the_labels_leave_the_model_alone(visitor):
    formula = visitor.click("Open tips").formula_box.input_value()
    visitor.go("Data").tab("Filter rows").choose("The rows where", "sex").choose("Is one of", "Male")
    visitor.click("Apply filter").go("Model").go("Predict").sees("Predicted tip")
    expect(visitor.formula_box).to_have_value(formula)
    expect(visitor.sidebar.get_by_label("baseline")).to_have_value("No (97)")


def test_a_reload_resumes_with_sheet_steps_pins_and_undo(visitor, book):
    work_on_february(visitor, book).page.reload()
    visitor.sees("Model 1: y ~ x", "Only rows where g is a").settle().go("Model").sees(ON_FEBRUARY)
    expect(visitor.click("Undo").formula_box).to_have_value("y ~ x")


def test_the_first_click_after_a_long_sleep_counts(browser, book, monkeypatch):
    monkeypatch.setenv("STREAMLIT_SERVER_DISCONNECTED_SESSION_TTL", "1")
    with serve() as (address, _):
        visitor = Visitor(browser, address)
        visitor.context.add_init_script(KEEP_SOCKETS)
        work_on_february(visitor, book).go("Model").toggle("x", "Squared")
        visitor.context.set_offline(True)
        visitor.page.evaluate("sockets.at(-1).close()")
        visitor.page.wait_for_timeout(3_000)
        visitor.context.set_offline(False)
        visitor.page.locator('[data-test-connection-state="CONNECTED"]').wait_for()
        visitor.settle().toggle("x", "Squared").sees(ON_FEBRUARY)
        visitor.context.close()


def test_an_address_gives_another_browser_the_model_and_another_tab_its_own_copy(browser, address, visitor, book):
    url = work_on_february(visitor, book).go("Model").page.url.removeprefix(address)
    stranger = Visitor(browser, address).open(url).sees("this model will be fitted to it: y ~ x + x^2")
    expect(stranger.page.locator("body")).not_to_contain_text("months.xlsx")
    expect(stranger.main).not_to_contain_text("no longer in memory")
    stranger.context.close()

    second = visitor.new_tab().open(url).sees(ON_FEBRUARY).type_formula("y ~ z")
    visitor.page.reload()
    visitor.sees(ON_FEBRUARY).settle().click("Close this file").sees("rows are gone from memory")
    expect(visitor.sidebar).to_be_hidden()
    second.page.reload()
    expect(second.formula_box).to_have_value("y ~ z")


def test_a_closed_file_can_be_reopened_and_its_old_address_says_it_is_gone(visitor, address, book):
    url = work_on_february(visitor, book).page.url.removeprefix(address)
    visitor.click("Close this file").page.reload()
    visitor.sees("Start by opening one").settle().upload(book).sees("The analysis is restored", ON_FEBRUARY)
    visitor.click("Close this file").open(url).sees("no longer in memory", "y ~ x + x^2")
    expect(visitor.upload(book).sidebar.get_by_role("combobox", name="Open sheet")).to_have_value("Feb")


def test_undo_after_back_goes_further_back(visitor, book):
    visitor.open("/model?model=y~x").upload(book).toggle("x", "Squared").type_formula("y ~ z").page.go_back()
    expect(visitor.settle().formula_box).to_have_value("y ~ x + x^2")
    expect(visitor.click("Undo").formula_box).to_have_value("y ~ x")


def test_a_toggle_that_moves_while_it_is_pressed_still_counts(visitor, book):
    visitor.open("/model?model=y~x").upload(book).formula_box.fill("y ~ g + z + x")
    visitor.sidebar.get_by_text("Squared").click(delay=1_500)
    expect(visitor.settle().formula_box).to_have_value("y ~ g + z + x + x^2")


def test_a_double_click_on_unpin_removes_one_pin(visitor, book):
    visitor.open("/compare?model=y~x").upload(book).tab("My models")
    for formula in ("y ~ z", "y ~ g", "y ~ x + z"):
        visitor.click("Pin this model").type_formula(formula)
    first = visitor.main.get_by_role("button", name="Unpin").first
    first.click()
    visitor.settle().page.mouse.down(click_count=2)
    visitor.page.mouse.up(click_count=2)
    expect(visitor.settle().main.get_by_role("button", name="Unpin")).to_have_count(2)
    visitor.sees("Model 2: y ~ z", "Model 3: y ~ g")


def test_the_only_download_of_a_scored_file_is_whole_and_as_written(visitor, book, tmp_path):
    (tmp_path / "new.csv").write_text("phone,X\n" + "".join(f"+1555123{row:04},1.10\n" for row in range(2_000)))
    visitor.open("/predict?model=y~x").upload(book).tab("Score a file").upload(tmp_path / "new.csv")
    visitor.sees("2,000 of 2,000 rows").main.get_by_test_id("stDataFrame").hover()
    expect(visitor.main.get_by_role("button", name="Download")).to_have_count(1)
    scored = pd.read_csv(visitor.download("Download with predictions", tmp_path), dtype=str)
    assert scored[["phone", "X"]].equals(pd.read_csv(tmp_path / "new.csv", dtype=str))


def test_the_report_has_every_warning_that_the_pages_show(visitor, tmp_path):
    data = sample(n=120).round(2).assign(day=pd.date_range("2024-01-01", periods=120), id=range(120))
    data = data.assign(z=data.z.mask(data.index % 5 == 0), g=data.g.mask(data.index == 50, "Total"))
    data.to_csv(tmp_path / "messy.csv", index=False)
    visitor.open("/compare?model=y~day%2Bz%2Bid").upload(tmp_path / "messy.csv").choose("Test on", "random folds")
    alerts = visitor.main.get_by_test_id("stAlert")
    shown = {*alerts.all_inner_texts(), *visitor.go("Model").main.get_by_test_id("stAlert").all_inner_texts()}
    report = visitor.context.new_page()
    report.goto(visitor.go("Report").download("HTML", tmp_path).as_uri())
    warnings = report.locator(".warning").all_inner_texts()
    assert {text.replace("\u2060", "").strip() for text in shown} <= set(warnings)
    assert "may be totals" in warnings[0]
    assert all(part in " ".join(warnings) for part in ("Random folds", "looks like an ID", "drops 24 rows"))


@pytest.mark.parametrize("press", [0, 100])
def test_a_download_clicked_straight_after_typing_is_of_the_new_model(visitor, book, press):
    visitor.open("/report?model=y~x").upload(book).formula_box.fill("y ~ z")
    with visitor.page.expect_download() as started:
        visitor.main.get_by_role("button", name="Python script").click(delay=press)
    assert "'y ~ z'" in started.value.path().read_text()


def test_clicks_that_reach_the_app_together_all_count(visitor, book):
    visitor.context.add_init_script(KEEP_SOCKETS)
    visitor.open("/model?model=y~x").upload(book)
    for formula in ("y ~ z", "y ~ g", "y ~ x + z", "y ~ x + g", "y ~ z + g"):
        visitor.type_formula(formula)
    visitor.page.evaluate("() => { window.held = []; sockets.at(-1).send = message => held.push(message.slice()); }")
    for count in range(1, 5):
        visitor.page.locator(".st-key-undo button:visible").click()
        visitor.page.wait_for_function(f"held.length >= {count}")
    visitor.page.evaluate("() => { delete sockets.at(-1).send; held.forEach(own => sockets.at(-1).send(own)); }")
    expect(visitor.formula_box).to_have_value("y ~ z", timeout=15_000)
