"""Merges, derived columns, filters, and files of new cases."""

import json
from dataclasses import asdict

import numpy as np
import pandas as pd
import pytest

import regression as rg
from regression.reading.cases import read_cases
from regression.reading.preparation import Derived, Filter, Merge, Preparation
from regression.reading.read import parse, prepare

SALES = b"""day,shop,code,sales,staff
2024-04-06 18:00,A,1,10,2
2024-02-01 09:00,B,2,30,0
2024-02-02 09:00,A,1,20,4
,C,x,40,5
2023-12-31 09:00,B,y,,1
"""


def listed(series):
    return [None if pd.isna(value) else value for value in series]


@pytest.mark.parametrize(
    ("derived", "expected"),
    [
        (Derived("month", "day"), ["April", "February", "February", None, "December"]),
        (Derived("weekday", "day"), ["Saturday", "Thursday", "Friday", None, "Sunday"]),
        (Derived("weekend", "day"), ["Yes", "No", "No", None, "Yes"]),
        (Derived("year", "day"), [2024, 2024, 2024, None, 2023]),
        (Derived("above", "sales", threshold=20), ["No", "Yes", "No", "Yes", None]),
        (Derived("below", "sales", threshold=20), ["Yes", "No", "No", "No", None]),
        (Derived("above", "day", threshold="2024-02-01"), ["Yes", "No", "Yes", None, "No"]),
        (Derived("ratio", "sales", "staff"), [5, None, 5, 8, None]),
        (Derived("difference", "sales", "staff"), [8, 30, 16, 35, None]),
        (Derived("previous", "sales"), [None, 10, 30, 20, 40]),
        (Derived("previous", "staff", order_by="day", within="shop"), [4, 1, None, None, None]),
    ],
    ids=str,
)
def test_derived_columns(derived, expected):
    assert listed(rg.read_table(SALES, derived=[derived]).data[str(derived)]) == expected


def test_months_are_in_calendar_order():
    months = rg.read_table(SALES, derived=[Derived("month", "day")]).data["day month"]
    assert list(months.cat.categories) == ["February", "April", "December"]


@pytest.mark.parametrize(
    ("rule", "words", "rows"),
    [
        (Filter("shop", ("A", "C")), "shop is one of A and C", [2, 4, 5]),
        (Filter("shop", ("A",), exclude=True), "shop is not A", [3, 5, 6]),
        (Filter("staff", (0,)), "staff is 0", [3]),
        (Filter("sales", low=20.0, high=30.0), "sales is between 20 and 30", [3, 4]),
        (Filter("day", high="2024-02-01"), "day is at most 2024-02-01", [3, 6]),
        (Filter("day", ("2024-02-02",)), "day is 2024-02-02", [4]),
    ],
)
def test_filters_keep_the_row_numbers_of_the_file(rule, words, rows):
    table = rg.read_table(SALES, filters=[rule])
    assert (str(rule), list(table.data.index), table.rows_read) == (words, rows, 5)
    assert set(table.data["shop"].cat.categories) == set(table.data["shop"])


def test_steps_leave_the_parsed_table_alone():
    parsed = parse(SALES, Preparation())
    before = parsed.data.copy()
    steps = Preparation(merges=(Merge("shop", ("B",), "A"), Merge("shop", rarer_than=2)), excluded_rows=(2,))
    assert listed(prepare(parsed, steps).data["shop"]) == ["A", "A", "Other", "A"]
    pd.testing.assert_frame_equal(parsed.data, before)


@pytest.mark.parametrize(
    ("steps", "cause"),
    [
        ({"merges": [Merge("shops", ("A",))]}, "“shops”"),
        ({"derived": [Derived("ratio", "sales", "area")]}, "“area”"),
        ({"filters": [Filter("area", low=1)]}, "“area”"),
        ({"derived": [Derived("month", "sales")]}, "needs a date column"),
        ({"derived": [Derived("year", "day", name="shop")]}, "already a column"),
        ({"filters": [Filter("day", low="soon")]}, "needs a date"),
        ({"filters": [Filter("sales", low=99)]}, "No rows are left"),
    ],
)
def test_a_step_that_cannot_apply_says_why(steps, cause):
    with pytest.raises(rg.RegressionError, match=cause):
        rg.read_table(SALES, **steps)


def test_a_preparation_survives_json_and_repr():
    preparation = Preparation(
        delimiter="\t",
        column_types={"code": "text"},
        column_missing_codes={"sales": [99]},
        merges=[Merge("shop", ["A'"], "B")],
        derived=[Derived("above", "sales", threshold=np.float64(2.5))],
        filters=[Filter("staff", [np.int64(1), 2])],
        excluded_rows=[np.int64(4)],
    )
    assert {Preparation(**json.loads(json.dumps(asdict(preparation))))} == {preparation}
    assert eval(repr(preparation)) == preparation
    assert "np." not in repr(preparation)
    assert preparation.reading() == Preparation(
        delimiter="\t", column_types={"code": "text"}, column_missing_codes={"sales": [99]}
    )


def test_new_cases_get_the_same_columns_but_no_filter():
    preparation = Preparation(
        missing_codes=["-1"],
        merges=[Merge("shop", rarer_than=2)],
        derived=[Derived("month", "day"), Derived("ratio", "sales", "staff")],
        filters=[Filter("sales", low=20)],
        excluded_rows=[2],
    )
    content = b"shop;code;staff;day\nA;1;-1;25.03.2024\nC;2;many;26.03.2024\nZ;1;2,5;27.03.2024\n"
    cases = read_cases(content, parse(SALES, preparation), preparation)
    assert {name: listed(series) for name, series in cases.table.data.drop(columns="day").items()} == {
        "shop": ["A", "Other", "Z"],
        "code": ["1", "2", "1"],
        "staff": [None, None, 2.5],
        "day month": ["March"] * 3,
    }
    assert list(cases.original.columns) == ["shop", "code", "staff", "day"]
    assert (list(cases.original["shop"]), list(cases.original["staff"])) == (["A", "C", "Z"], ["-1", "many", "2,5"])


def test_new_cases_that_are_ambiguous_follow_the_original():
    parsed = parse(b"d\tx\n25/01/2024\t1,5\n", Preparation())
    data = read_cases(b"d\tx\n01/02/2024\t1,234\n", parsed, Preparation()).table.data
    assert list(data.iloc[0]) == [pd.Timestamp("2024-02-01"), 1.234]
