from playwright.sync_api import expect

from tests.data import sample


def test_dots_name_their_rows_and_can_be_selected_and_excluded(visitor, tmp_path):
    data = sample()[["y", "x"]].round(2)
    data.loc[3, "x"] = None
    data.loc[[10, 20], "y"] = 61, 60
    data.to_csv(tmp_path / "wild.csv", index=False)
    visitor.open("/diagnostics?model=y~x").upload(tmp_path / "wild.csv").go("Diagnostics").sees("Rows 12 and 22")

    flagged = visitor.main.locator(".scatterlayer .trace").nth(1).locator(".point").first
    flagged.hover(force=True)
    expect(visitor.main.locator(".hoverlayer")).to_contain_text("Row 12y: 61")
    flagged.click(force=True)
    visitor.settle().sees("Exclude the selected row")

    visitor.main.get_by_role("button", name="Box Select").click()
    visitor.settle()
    plot = visitor.main.locator(".nsewdrag").bounding_box()
    mouse = visitor.page.mouse
    mouse.move(plot["x"] + 2, plot["y"] + plot["height"] / 2)
    mouse.down()
    mouse.move(plot["x"] + plot["width"] - 2, plot["y"] + 1, steps=8)
    mouse.up()
    visitor.settle().click("Exclude the 2 selected rows")
    visitor.sees("2 rows excluded: 12 and 22")
    expect(visitor.main).not_to_contain_text("selected row")
    visitor.click("Undo").sees("Rows 12 and 22")
