"""Bad input gets a message that names the cause."""

import gzip
import io
import zipfile

import pandas as pd
import pytest
import xlsxwriter

import regression as rg
from regression.reading.formats import files


def archive(name, size=10):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as file:
        file.writestr(name, b"0" * size)
    return content.getvalue()


def saved(method, rows=2):
    content = io.BytesIO()
    getattr(pd.DataFrame({"x": [0.5] * rows}), method)(content, index=False)
    return content.getvalue()


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (b"\xef\xbb\xbf\n,,\n", "empty"),
        (b"x,y\n", "no rows of data"),
        (b"A title\n\nx,y", "no rows of data"),
        (b"%PDF-1.7\n1 0 obj", "PDF"),
        (b"\x89PNG\r\n\x1a\n", "picture"),
        (b"\xff\xd8\xff\xe0", "picture"),
        (b"<!DOCTYPE html><html>", "web page"),
        (b'[{"x": 1}]', "JSON"),
        (bytes(range(256)) * 4, "not a workbook, or text"),
        (gzip.compress(b"x\n1\n"), "Unpack"),
        (archive("sales.csv"), "ZIP"),
        (archive("word/document.xml"), "Word"),
        (archive("xl/workbook.xml"), "damaged"),
        (saved("to_excel")[:-200], "damaged"),
        (b"\xd0\xcf\x11\xe0" + bytes(600), "damaged"),
        (saved("to_parquet")[:-20], "damaged"),
        (b"x," * 10_000 + b"x\n" + b"1," * 10_000 + b"1\n", "10,000"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_files(content, cause):
    with pytest.raises(rg.RegressionError, match=cause):
        rg.read_table(content)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"encoding": "utf-9"}, "no encoding"),
        ({"encoding": "zlib"}, "no encoding"),
        ({"delimiter": "::"}, "one plain character"),
        ({"decimal": ";"}, "decimal mark"),
        ({"header_row": 9}, "ends at row 2"),
        ({"header_row": -1}, "not a row number"),
        ({"delimeter": ","}, "Did you mean “delimiter”"),
        ({"column_types": {"x": "float"}}, "column type"),
        ({"filters": [{"colour": 1}]}, "not valid"),
    ],
)
def test_bad_options(options, cause):
    with pytest.raises(rg.RegressionError, match=cause):
        rg.read_table(b"x,y\n1,2\n", **options)


def test_a_missing_file_or_sheet_is_named(tmp_path):
    with pytest.raises(rg.RegressionError, match=r"absent\.csv"):
        rg.read_table(tmp_path / "absent.csv")
    with pytest.raises(rg.RegressionError, match="Did you mean “Sheet1”"):
        rg.read_table(saved("to_excel"), sheet="Sheet2")


@pytest.mark.parametrize(
    "content", [b"1\n" * 30_000, archive("xl/sheet.xml", 60_000), saved("to_parquet", 60_000)], ids=["csv", "zip", "pq"]
)
def test_the_size_limit_also_holds_once_unpacked(monkeypatch, content):
    monkeypatch.setattr(files, "MAX_BYTES", 50_000)
    with pytest.raises(rg.RegressionError, match="limit of 1 GB"):
        rg.read_table(content)


def test_a_stray_cell_in_the_far_corner_is_refused_before_the_sheet_is_unpacked():
    content = io.BytesIO()
    with xlsxwriter.Workbook(content) as book:
        sheet = book.add_worksheet()
        sheet.write("A1", "x")
        sheet.write("XFD1048576", 1)
    with pytest.raises(rg.RegressionError, match="once unpacked"):
        rg.read_table(content.getvalue())
