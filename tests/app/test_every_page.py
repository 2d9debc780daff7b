import pytest

from regression.ui.samples import SAMPLES
from tests.app.driver import open_tab, run, start


@pytest.mark.parametrize("name", SAMPLES)
def test_every_tab_of_every_page_draws_for_each_sample(name):
    app = start(sample=name)
    for page in ("data", "model", "diagnostics", "compare", "predict", "report"):
        tabs = [tab.label for tab in run(app.switch_page(f"pages/{page}.py")).tabs]
        assert tabs
        for tab in tabs:
            assert not open_tab(app, tab).error
