import csv
import io
import subprocess
import sys

import docx
import openpyxl
import pandas as pd
import pytest

import regression as rg
from regression.design.spec import quote
from regression.models.fitting import fit_model
from regression.present.compare.answer import error_picture, verdict
from regression.present.exports import excel_file
from regression.present.exports.csv_file import csv_bytes
from regression.present.exports.html_file import html_bytes
from regression.present.exports.report import build_report, per_row_results
from regression.present.exports.script import python_script
from regression.present.exports.word_file import word_bytes
from tests.browser.driver import ROOT
from tests.data import close, sample

NUMBER, CATEGORY = "=1+1 </script><i>{{ 7 * 7 }}", "'''\"\"\"); print('RAN') # {path} \\"
LEVELS = {"a": "{=SUM(A1)}", "b": "<r><t>b</t></r>", "c": '@c "\x0b` http://x.test'}
FILE_NAME = 'it\'s "{0}".csv'
PREPARATION = rg.Preparation(filters=[rg.Filter(NUMBER, high=5.0)], excluded_rows=[3, 9], missing_codes=[-999])


@pytest.fixture(scope="module")
def content():
    data = sample()
    return data.assign(g=data.g.map(LEVELS)).rename(columns={"x": NUMBER, "g": CATEGORY}).to_csv(index=False).encode()


@pytest.fixture(
    scope="module", params=[("y", {"errors": "HC3", "level": 0.9}), ("event", {"model": "logit", "event": "0"})]
)
def fit(request, content):
    response, options = request.param
    formula = f'{response} ~ {quote(NUMBER)} * C({quote(CATEGORY)}, baseline="{LEVELS["b"]}")'
    return fit_model(rg.parse_formula(formula, **options), rg.read_table(content, PREPARATION).data)


@pytest.fixture(scope="module")
def report(fit, content):
    table = rg.read_table(content, PREPARATION)
    result = rg.compare_knn(fit)
    contest = [*verdict(result, False), error_picture(result)]
    return build_report(FILE_NAME, table, PREPARATION, fit, rg.diagnose(fit), contest, [])


def test_html_says_everything_and_keeps_text_as_text(report):
    body = html_bytes(report).decode().split("<body>")[1]
    for part in ("goes with", "Coefficients", "KNN", "2 rows excluded: 3 and 9", "is at most 5", "Plotly.newPlot"):
        assert part in body
    assert "&lt;/script&gt;&lt;i&gt;{{ 7 * 7 }}" in body
    assert "<i>" not in body
    assert body.count("<script") == body.count("</script>")


def test_word_has_sentences_and_native_tables(report, fit):
    document = docx.Document(io.BytesIO(word_bytes(report)))
    assert any("for each rise of" in paragraph.text and NUMBER in paragraph.text for paragraph in document.paragraphs)
    coefficients = next(table for table in document.tables if table.cell(0, 0).text == "Term")
    cells = {row.cells[0].text: row.cells[1].text for row in coefficients.rows}
    assert float(cells[NUMBER].replace("−", "-")) == pytest.approx(fit.coefficients.estimate[NUMBER], rel=1e-3)


def test_excel_has_real_numbers_and_no_formula(report, fit):
    content = excel_file.excel_bytes(report, per_row_results(fit, fit.spec.columns))
    book = openpyxl.load_workbook(io.BytesIO(content))
    close(
        [row[1] for row in list(book["Coefficients"].values)[1:] if "(baseline)" not in row[0]],
        fit.coefficients.estimate,
    )
    header, *rows = book["Per-row results"].values
    assert [row[0] for row in rows] == list(fit.design.data.index)
    close([row[header.index("Residual")] for row in rows], fit.observations.residual)
    assert {LEVELS["a"], LEVELS["b"]} < {row[header.index(CATEGORY)] for row in rows}
    assert not [cell for sheet in book for row in sheet for cell in row if cell.data_type == "f" or cell.hyperlink]


def test_more_rows_than_a_sheet_holds_are_never_cut(report, fit, monkeypatch):
    monkeypatch.setattr(excel_file, "MOST_SHEET_ROWS", 100)
    book = openpyxl.load_workbook(io.BytesIO(excel_file.excel_bytes(report, per_row_results(fit, fit.spec.columns))))
    assert "per-row CSV" in book["Per-row results"]["A2"].value


def test_the_script_reproduces_the_numbers(fit, content, tmp_path, monkeypatch):
    (tmp_path / FILE_NAME).write_bytes(content)
    (tmp_path / "analysis.py").write_text(python_script(FILE_NAME, PREPARATION, fit.spec), "utf-8")
    monkeypatch.setenv("PYTHONPATH", str(ROOT))
    printed = subprocess.check_output([sys.executable, "analysis.py"], cwd=tmp_path, text=True)
    assert "\nRAN\n" not in f"\n{printed}"
    for value in (*fit.coefficients.estimate, *fit.coefficients.conf_low):
        assert f"{value:.12g}" in printed


def test_csv_cells_that_would_run_stay_text():
    cells = ["=1+1", " @x", "-2+3", "+cmd", "\t=1", "-5", "+1.5e3", "-", "plain", None]
    written = csv_bytes(pd.DataFrame({"=name": cells, "number": -0.1}))
    header, *rows = csv.reader(io.StringIO(written.decode("utf-8-sig")))
    assert header == ["'=name", "number"]
    assert [row[0] for row in rows] == [*(f"'{cell}" for cell in cells[:5]), *cells[5:9], ""]
    assert {row[1] for row in rows} == {"-0.1"}
