import pandas as pd
from playwright.sync_api import expect

from tests.data import sample

# Each would fetch from the app's own server, if it fetched at all.
PREDICTORS_TOGGLES = '[class*="st-key-form-"]:has-text("Squared")'
NUMBER = "![i](/fetched.png) **x** $a^2$ :smile: a->b www.x.test"
CATEGORY = "<img src=/fetched.png> <b>g</b> %{y}"
LEVELS = {"a": "<a href='/fetched'>a</a>", "b": "=1+1", "c": "[c](/fetched) a@x.test :material/home:"}
RESPONSE = "`y` </script> :red[y] http://x.test"


def test_names_and_values_are_shown_and_never_interpreted(visitor, tmp_path):
    data = sample()
    response = data.y + data.x**2 + 10 * (data.g == "a")  # Far enough apart for each level to get a line.
    pd.DataFrame({RESPONSE: response, NUMBER: data.x, CATEGORY: data.g.map(LEVELS)}).to_csv(
        tmp_path / "*a*.csv", index=False
    )
    visitor.upload(tmp_path / "*a*.csv").sees("*a*.csv").tab("Correlations")
    visitor.choose("response", "</script>").choose("predictors", ":smile:", "<b>g")
    visitor.sees(RESPONSE, NUMBER, LEVELS["a"])
    assert NUMBER in visitor.sidebar.locator(PREDICTORS_TOGGLES).inner_text().replace("\u2060", "")
    expect(visitor.main.locator(".xtitle").first).to_have_text(NUMBER)
    expect(visitor.main.locator(".legendtext").filter(has_text="href")).to_have_text(LEVELS["a"])

    for page in ("Model", "Diagnostics", "Compare", "Predict", "Report", "Learn"):
        visitor.go(page)
        for tab in visitor.main.get_by_role("tab").all_inner_texts() or [None]:
            if tab:
                visitor.tab(tab)
            active = 'img[src*="fetched"], a[href^="/fetched"], a[href^="mailto"], a[href$="x.test"], svg a'
            expect(visitor.page.locator(active)).to_have_count(0)
            assert "😄" not in visitor.page.inner_text("body"), (page, tab)
    assert [url for url in visitor.requests if "fetched" in url.split("?")[0]] == []
