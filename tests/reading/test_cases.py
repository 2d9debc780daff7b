"""A file of new cases is read as the model's data was, and goes back to its owner as it was written."""

import csv
import datetime
import io
from decimal import Decimal

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet
import pytest
import xlsxwriter

import regression as rg
from regression import Derived, Merge, Preparation
from regression.design.columns import dates_of, level_name, numbers_of
from regression.present.exports.csv_file import csv_bytes
from regression.reading.cases import read_cases, with_derived
from regression.reading.read import parse

TRAINING = b"""Unit Price,region,share,rate,day,y
1,North,12%,0.12,2024-01-15,3
2,South,15%,0.15,2024-02-15,5
4,North,30%,0.3,2024-03-15,4
3,South,22%,0.22,2024-07-15,9
5,West,8%,0.08,2024-07-16,7
"""


def scored(text, options=None, training=TRAINING, **steps):
    preparation = Preparation(**steps)
    content = text.encode() if isinstance(text, str) else text
    return read_cases(content, parse(training, preparation), preparation, options)


def downloaded(cases):
    return list(csv.reader(io.StringIO(csv_bytes(cases.original).decode("utf-8-sig"))))


def notes(cases, code):
    return [note for note in cases.table.notes if note.code == code]


def parquet(**columns):
    content = io.BytesIO()
    pyarrow.parquet.write_table(pa.table(columns), content)
    return content.getvalue()


def test_text_comes_back_as_written():
    rows = [
        [" unit  PRICE", "phone", "code", "share", "cost", "day", "id", "region", "note", "note", ""],
        ["1.10", "+15551234567", "007", "12%", "$1,200", "1/31/24", "12345678901234567890", "NA", " a ", "-5 kg", "x"],
        ["1,5", "+44 20 7946 0958", "010", "NA", "-$1,200", "2/1/24", "12345678901234567891", "north", "", "--", "y"],
    ]
    assert downloaded(scored("\n".join(";".join(row) for row in rows))) == rows


def test_text_that_could_run_is_still_guarded():
    cells = ["=1+1", "-2+3", "+SUM(A1)", "-1+cmd|' /C calc'!A0", "@x"]
    cases = scored("rate;note\n" + "".join(f"0.5;{cell}\n" for cell in cells))
    assert [row[1] for row in downloaded(cases)[1:]] == [f"'{cell}" for cell in cells]


def test_a_workbook_gives_its_own_values_back():
    content = io.BytesIO()
    with xlsxwriter.Workbook(content, {"default_date_format": "yyyy-mm-dd"}) as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, ["rate ", "phone", "mixed", "day"])
        sheet.write_row(1, 0, [1.234, 15551234567, 1.234, datetime.date(2024, 1, 31)])
        sheet.write_row(2, 0, [0.1 + 0.7, None, "1.2340", datetime.date(2024, 2, 1)])
    assert downloaded(scored(content.getvalue())) == [
        ["rate ", "phone", "mixed", "day"],
        ["1.234", "15551234567", "1.234", "2024-01-31"],
        ["0.8", "", "1.2340", "2024-02-01"],
    ]


def test_parquet_gives_its_own_values_back():
    content = parquet(
        rate=pa.array([0.1, None], pa.float32()),
        phone=[15551234567.0, 0.1 + 0.2],
        third=[1 / 3, 2.0],
        id=pa.array([2**64 - 1, None], pa.uint64()),
        price=[Decimal("1.10"), Decimal("2.00")],
        day=[datetime.date(1650, 1, 31), None],
    )
    assert downloaded(scored(content))[1:] == [
        ["0.1", "15551234567", "0.3333333333333333", "18446744073709551615", "1.10", "1650-01-31"],
        ["", "0.3", "2", "", "2.00", ""],
    ]


def test_large_whole_numbers_beside_blanks_are_written_in_full():
    assert csv_bytes(pd.DataFrame({"id": [15551234567, np.nan]})).decode().split()[1] == "15551234567"


@pytest.mark.parametrize(
    ("header", "names", "matched"),
    [
        ("unit  price,REGION", ["Unit Price", "region"], [("Unit Price", "region")]),
        ("unit price,Unit Price", ["unit price", "Unit Price"], []),
        ("unit price,UNIT PRICE", ["unit price", "UNIT PRICE"], []),
    ],
)
def test_headers_are_matched_whatever_their_case(header, names, matched):
    cases = scored(f"{header}\n1,2\n3,4\n")
    assert (list(cases.table.data), list(cases.original)) == (names, header.split(","))
    assert [note.columns for note in notes(cases, "matched_headers")] == matched


def test_a_header_that_fits_two_columns_is_not_matched():
    assert list(scored("AB\n1\n2\n", training=b"ab,Ab\n1,2\n3,5\n").table.data) == ["AB"]


@pytest.mark.parametrize(
    ("written", "merges", "expected"),
    [
        (["north", "north", "North"], [], ["North"] * 3),
        (["SOUTH.", "East"], [], ["South", "East"]),
        (["west", "North"], [Merge("region", rarer_than=2)], ["Other", "North"]),
        (["up", "NORTH"], [Merge("region", ["North"], "Up")], ["Up", "Up"]),
    ],
)
def test_merging_gives_the_spelling_that_the_model_knows(written, merges, expected):
    text = "rate,region\n" + "".join(f"0.5,{level}\n" for level in written)
    (note,) = scored(text, merges=merges).table.notes
    assert (note.label, note.warning, note.columns) == ("Merge them", True, ("region",))
    after = scored(text, note.apply(Preparation()), merges=merges)
    assert (list(after.table.data["region"]), after.table.notes) == (expected, ())
    assert list(after.original["region"]) == written


def test_spellings_that_the_model_keeps_apart_are_not_merged():
    training, text = b"g,y\nab,1\nAB,2\nab,4\nc,3\n", "g,y\nab,1\nAB,2\nAb,3\n"
    assert scored(text, training=training).table.notes == ()
    (note,) = scored(text, training=training, excluded_rows=[3]).table.notes
    assert (note.change.merges, list(note.rows)) == ((Merge("g", ["AB", "Ab"], "ab"),), [3, 4])


def test_subtotals_can_be_filtered_out_and_are_then_named():
    text = "region,y\nNorth,1\nNorth,2\nNorth Total,3\nSouth,5\nSouth,9\n"
    (note,) = notes(scored(text), "kept_totals")
    after = scored(text, note.apply(Preparation()))
    assert list(after.table.data.index) == list(after.original.index) == [2, 3, 5, 6]
    assert [(note.warning, list(note.rows)) for note in after.table.notes] == [(True, [4])]


def test_every_row_left_out_is_named_in_a_warning():
    text = "region,y\nNorth,1\n\nSouth,2,3\nregion,y\nWest,4\nNorth,7\nSouth,9\nTotal,21\nSource: us\n"
    cases = scored(text)
    named = [row for note in cases.table.notes if note.warning for row in note.rows]
    assert (list(cases.original.index), sorted(named)) == ([2, 6, 7, 8], [3, 4, 5, 9, 10])


def test_no_button_gives_a_column_a_type_that_the_model_cannot_use():
    (note,) = scored("rate,y\n0.1,1\nlots,2\n0.3,4\n0.2,5\n").table.notes
    assert (note.code, note.label) == ("strays", None)


@pytest.mark.parametrize(
    ("name", "cells", "rows"),
    [
        ("share", ["0.12", "0", "14"], [[2]]),
        ("share", ["12%", "0.5%"], []),
        ("share", ["12", "14"], []),
        ("rate", ["12%", "", "14%"], [[2, 4]]),
        ("rate", ["0.12", "0.2"], []),
        ("Unit Price", ["2%", "3%"], []),
    ],
)
def test_fractions_and_percentages_are_not_mixed_up_silently(name, cells, rows):
    found = notes(scored(f"{name},y\n" + "".join(f"{cell},1\n" for cell in cells)), "percent_scale")
    assert [(note.warning, note.columns, list(note.rows)) for note in found] == [(True, (name,), own) for own in rows]


FAR_DATES = ["0001-01-01", "1600-02-29", "1650-06-01", "9999-12-31", "9999-12-31 23:59:59.999"]


@pytest.mark.parametrize("far", FAR_DATES)
@pytest.mark.parametrize("is_parquet", [False, True])
@pytest.mark.parametrize("in_training", [False, True])
def test_a_far_date_raises_nothing(far, is_parquet, in_training):
    def file(days):
        columns = {"day": days, "end": ["2024-06-01"] * len(days), "y": [n * n % 7 for n in range(len(days))]}
        frame = pd.DataFrame(columns)
        if is_parquet:
            return frame.assign(day=np.array(days, "M8[us]"), end=np.datetime64("2024-06-01", "us")).to_parquet()
        return frame.to_csv(index=False).encode()

    usual = [f"2024-01-{day}" for day in range(10, 22)]
    training = file([far] * in_training + usual)
    derived = [Derived(kind, "day") for kind in ("month", "weekday", "year")]
    derived += [Derived("difference", "end", "day", name="wait"), Derived("above", "day", threshold=far[:10])]
    data = rg.read_table(training, derived=derived).data
    cases = scored(file([far, "2024-01-15"]), training=training, derived=derived).table.data
    is_known = is_parquet or far.startswith("16")
    for formula in ("y ~ day", "y ~ wait"):
        assert list(rg.ols(formula, data).predict(cases).prediction.notna()) == [is_known, True]


@pytest.mark.parametrize("far", FAR_DATES)
def test_a_far_date_survives_as_a_number(far):
    moment = datetime.datetime.fromisoformat(far)
    for column in (pd.Series([moment, None]), pd.Series([moment.date(), None])):
        back = dates_of(numbers_of(column))
        assert (level_name(back[0])[:10], pd.isna(back[1])) == (far[:10], True)


def test_a_derived_column_follows_its_source_but_a_previous_value_is_the_files_own():
    steps = {
        "derived": [Derived("month", "day"), Derived("previous", "region")],
        "merges": [Merge("region", rarer_than=2)],
    }
    data = scored("day,Day Month,region,previous region\n1961-07-01,January,North,West\n", **steps).table.data
    assert list(data.iloc[0])[1:] == ["July", "North", "Other"]
    assert list(scored("day month,y\nMarch,1\n", **steps).table.data["day month"]) == ["March"]


@pytest.mark.parametrize("day", [datetime.date(1961, 7, 1), pd.Timestamp("1961-07-01")])
def test_one_typed_case_gets_its_derived_columns(day):
    derived = [Derived("month", "day"), Derived("year", "day"), Derived("above", "day year", threshold=1960)]
    preparation = Preparation(derived=[*derived, Derived("ratio", "y", "absent")])
    case = pd.DataFrame({"day": [day], "day month": ["January"], "y": [1.0]})
    assert list(with_derived(case, preparation).iloc[0])[1:] == ["July", 1.0, 1961, "Yes"]
    assert list(case.iloc[0])[1:] == ["January", 1.0]
