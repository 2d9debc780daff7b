"""Curves and shrunk levels, from their toggles to every page and export."""

import io
import re
import subprocess
import sys
import zipfile

import numpy as np
import pytest

import regression as rg
from regression.present.exports.excel_file import excel_bytes
from regression.present.exports.html_file import html_bytes
from regression.present.exports.report import build_report, per_row_results
from regression.present.exports.script import python_script
from regression.present.exports.word_file import word_bytes
from tests.app.driver import charts, click, open_tab, plan, run, start, text
from tests.models.penalised_data import survey

DATA = survey().assign(many=lambda d: d.g + d.h, z=lambda d: d.z.mask(d.index % 20 == 0))
BUILT = "curve(x) + z + h + shrink(many) + curve(x):curve(z) + curve(x):shrink(h) + z:shrink(g)"
BASIS_LABEL = re.compile(r"curve\(\w+\)\[\d")


def test_the_toggles():
    app = start(DATA, "model", model="wave ~ x + x^2 + h")
    run(app.button_group(key="form x").set_value(["Squared", "Curve"]))
    assert app.button_group(key="form x").value == ["Curve"]
    assert re.search(r"turns down when x is about (1\.9|2)", text(app))
    run(app.button_group(key="form h").set_value(["Shrink"]))
    assert plan(app).spec.formula == "wave ~ curve(x) + shrink(h)"
    assert "baseline h" not in [box.key for box in app.selectbox]


def test_two_levels_are_not_offered_shrinking():
    app = start(DATA.assign(two=np.resize(["a", "b"], len(DATA))), "model", model="wave ~ two")
    assert "form two" not in [group.key for group in app.button_group]


@pytest.mark.parametrize(("y", "kind", "said"), [("wave", "ols", "4 rows or fewer"), ("event", "logit", "Separation")])
def test_thin_levels_are_shrunk_in_one_click(y, kind, said):
    app = start(DATA, "model", model=f"{y} ~ x + many", kind=kind)
    assert said in text(app)
    assert plan(click(app, "Shrink the levels")).spec.formula == f"{y} ~ x + shrink(many)"
    assert said not in text(app)


def test_a_ceiling_can_be_lifted():
    app = start(DATA, "model", model="wave ~ x", ceiling="1.5")
    assert "No prediction is above 1.5" in text(app)
    assert plan(click(app, "Lift the ceiling")).spec.ceiling is None
    assert "Lift the ceiling" not in [button.label for button in app.button]


@pytest.mark.parametrize(("y", "kind"), [("wave", "ols"), ("event", "logit")])
def test_every_tab_that_shows_the_model(y, kind):
    app = start(DATA, "model", model=f"{y} ~ {BUILT}", kind=kind, blanks="fill")
    for page in ("model", "predict", "report", "learn"):
        run(app.switch_page(f"pages/{page}.py"))
        for label in [None, *(tab.label for tab in app.tabs)]:
            shown = text(open_tab(app, label)) + str([chart["layout"] for chart in charts(app)])
            assert not BASIS_LABEL.search(shown), (page, label)
    click(open_tab(run(app.switch_page("pages/compare.py")), "My models"), "Pin this model", "My models")
    app.button_group(key="form x").set_value([])
    assert "curve(x): degrees of freedom" in text(open_tab(app, "My models"))


@pytest.mark.parametrize(("model", "y"), [(rg.ols, "wave"), (rg.logit, "event")])
def test_the_exports(model, y, tmp_path):
    DATA.to_csv(path := tmp_path / "data.csv", index=False)
    table = rg.read_table(path)
    fit = model(f"{y} ~ {BUILT}", table.data, blanks="fill")
    report = build_report(path.name, table, rg.Preparation(), fit, rg.diagnose(fit), [], [])
    texts = [html_bytes(report).decode()]
    for content in (word_bytes(report), excel_bytes(report, per_row_results(fit, fit.spec.columns))):
        archive = zipfile.ZipFile(io.BytesIO(content))
        texts.append("".join(archive.read(name).decode() for name in archive.namelist() if name.endswith(".xml")))
    script = python_script(str(path), rg.Preparation(), fit.spec)
    texts.append(subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout)
    for own in texts:
        assert "curve(x):curve(z)" in own
        assert not BASIS_LABEL.search(own)


def test_a_file_with_a_new_level_and_a_blank_is_scored():
    app = start(DATA, "predict", model=f"wave ~ {BUILT}", blanks="fill")
    open_tab(app, tab := next(tab.label for tab in app.tabs if "file" in tab.label))
    cases = DATA[:3].assign(many="new", x=[1, None, 99]).to_csv(index=False).encode()
    app.file_uploader[0].set_value(("cases.csv", cases, "text/csv"))
    scored = open_tab(app, tab).dataframe[0].value
    assert scored.filter(regex="(?i)^predict").notna().all(axis=None)
    assert "has not seen “new”" in scored.to_string()
