import subprocess
import sys
import tomllib

from tests.browser.driver import ROOT


def loaded_after(code):
    script = f"import sys; {code}; print(*sys.modules)"
    return set(subprocess.check_output([sys.executable, "-c", script], cwd=ROOT, text=True).split())


def test_the_package_needs_neither_streamlit_nor_plotly_nor_a_peer():
    loaded = loaded_after("from regression import *")
    assert not loaded & {"streamlit", "plotly", "statsmodels", "sklearn"}


def test_the_first_page_waits_for_no_heavy_library():
    assert not loaded_after("import regression.ui.shell.frame, regression.ui.shell.needs") & {
        "pandas",
        "scipy",
        "pyarrow",
    }


def test_the_defaults_are_private():
    config = tomllib.loads((ROOT / ".streamlit/config.toml").read_text())
    assert config["server"]["address"] == "127.0.0.1"
    assert set(config["server"]["allowedHosts"]) == {"localhost", "127.0.0.1"}
    assert (config["browser"]["gatherUsageStats"], config["client"]["showErrorDetails"]) == (False, "none")
