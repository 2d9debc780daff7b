import os
import subprocess
import sys

import pytest

from tests.browser.driver import ROOT, Visitor, serve
from tests.data import A


@pytest.fixture
def command(tmp_path, monkeypatch):
    """The launcher of a wheel built from this checkout and installed elsewhere."""
    target = tmp_path / "installed"
    options = ["--quiet", "--no-deps", "--no-index", "--no-build-isolation", "--target", target]
    subprocess.run([sys.executable, "-m", "pip", "install", *options, ROOT], check=True)
    assert not {"app.py", "pages", "tests"} & {path.name for path in target.iterdir()}
    monkeypatch.setenv("PYTHONPATH", os.fspath(target))
    return target / "bin" / "regression-workbench"


def test_the_installed_app_opens_a_file_from_any_folder_on_a_deep_link(browser, command, tmp_path):
    A.to_csv(tmp_path / "mine.csv", index=False)
    with serve([command, "mine.csv", "--no-browser"], tmp_path) as (address, _):
        visitor = Visitor(browser, address).open("/model?model=y~x").sees("y = 9.50 + 0.500·x")
        assert visitor.go("Report").download("HTML", tmp_path).stat().st_size > 1e6
        visitor.go("Data").tab("Open other data").click("Open penguins").sees("body_mass_g =")
        assert [url for url in visitor.requests if url.startswith("http") and not url.startswith(address)] == []
