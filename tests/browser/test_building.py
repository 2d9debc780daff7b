"""From a wide, messy file to a built model, by clicking."""

from playwright.sync_api import expect

from tests.analysis.test_builder import table


def test_build_on_a_wide_file_then_reload_and_undo(visitor, reference):
    visitor.upload(reference / "advice/ames_raw.csv").choose("response", "SalePrice").click("Not sure?")
    expect(visitor.main.locator(".ranked").first).to_contain_text("Overall Qual")
    expect(visitor.main.locator(".ranked img").first).to_be_in_viewport()
    visitor.page.get_by_role("button", name="Build a model for me").dblclick()
    expect(visitor.main).to_contain_text("never saw", timeout=120_000)
    visitor.settle().sees("Left out “Order” and “PID”")
    visitor.page.reload()
    expect(visitor.main).to_contain_text("never saw", timeout=120_000)
    visitor.settle().click("Undo").sees("What matters here")


def test_stop_leaves_the_model_as_it_was(visitor, tmp_path):
    data = table(lambda d: d.a * d.b, n=20_000)
    data = data.join([table(n=20_000, seed=seed).add_suffix(f" {seed}") for seed in range(1, 9)])
    data.round(3).to_csv(tmp_path / "wide.csv", index=False)
    visitor.upload(tmp_path / "wide.csv").choose("response", "a").click("Not sure?")
    visitor.page.get_by_role("button", name="Build a model for me").click()
    visitor.main.get_by_role("button", name="Stop").click()
    visitor.settle().go("Data").go("Model").sees("What matters here")
    expect(visitor.main).not_to_contain_text("found nothing")
