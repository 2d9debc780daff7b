"""A workbook's numbers are taken as they are stored."""

import io

import pyarrow as pa
import pytest
import xlsxwriter

import regression as rg
from regression.reading.read import read_grid


def workbook(*rows):
    content = io.BytesIO()
    with xlsxwriter.Workbook(content) as book:
        sheet = book.add_worksheet()
        for at, row in enumerate(rows):
            sheet.write_row(at, 0, row)
    return content.getvalue()


def test_numbers_are_not_printed_unless_text_stands_among_them():
    content = workbook(["a", "b"], [1.234, 1.234], [1e-300, "2,5"], [None, 3])
    assert [column.type for column in read_grid(content, rg.Preparation()).cells.columns] == [pa.float64(), pa.string()]
    data = rg.read_table(content).data
    assert (list(data["a"].dropna()), list(data["b"])) == ([1.234, 1e-300], [1.234, 2.5, 3])


def test_rows_that_are_not_cases_are_found_among_stored_numbers():
    header = ["shop", 2020, 2021]
    rows = [["a", 1.5, 2], [], ["b", 2.5, 3], header, ["c", 4.25, 9], ["d", 1, 1], ["Total", 9.25, 15]]
    table = rg.read_table(workbook(header, *rows), header_row=1)
    assert list(table.data.index) == [2, 4, 6, 7]
    assert [note.code for note in table.notes] == ["repeated_header", "totals"]


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({}, "2024-01-31 00:00:00"),
        ({"column_types": {"date": "date"}}, "2024-01-31 00:00:00"),
        ({"column_types": {"date": "number"}}, "45322"),
        ({"column_types": {"date": "text"}}, "45322"),
        ({"missing_codes": [45322]}, "NaT"),
    ],
)
def test_stored_numbers_obey_the_options(options, expected):
    content = workbook(["date", "y"], [45322, 1], [45323, 2], [45324, 4])
    assert str(rg.read_table(content, **options).data["date"].iloc[0]) == expected
