"""Files with two fair readings: the likelier is taken, and a note says so."""

import pandas as pd
import pytest

import regression as rg
from regression.reading.cases import read_cases


def note_about(table, words):
    (note,) = [note for note in table.notes if words in str(note)]
    return note


def alternative(content, words):
    return rg.read_table(content, note_about(rg.read_table(content), words).apply(rg.Preparation()))


def column(*cells):
    return "\n".join(["v,n", *(f"{cell},{number}" for number, cell in enumerate(cells))]).encode()


@pytest.mark.parametrize("label", ["{} Total", "Total {}", "Subtotal: {}"])
@pytest.mark.parametrize("extra", [False, True])
@pytest.mark.parametrize("grand", [False, True])
def test_one_filter_removes_every_subtotal(label, extra, grand):
    rows = [("Region", "v", "item")]
    for region in ("North", "South", "East"):
        rows += [(region, "1", "a"), (region, "2", "b"), (region, "4", "c"), (label.format(region), "7", "")]
    rows += [("Grand Total", "21", "")] * grand
    content = "\n".join(",".join(row[: 2 + extra]) for row in rows).encode()
    note = note_about(rg.read_table(content), "may be totals")
    assert note.warning
    assert len(note.change.filters[0].values) == 3
    assert list(alternative(content, "may be totals").data["v"]) == [1, 2, 4] * 3


@pytest.mark.parametrize(("groups", "subtotal"), [("NSE", ",{} Total,12"), ((2020, 2021, 2022), "{} Total,,12")])
def test_subtotals_in_another_column_or_among_numbers(groups, subtotal):
    group_rows = "{0},a,1\n{0},b,2\n{0},c,4\n{0},d,5\n" + subtotal.replace("{}", "{0}") + "\n"
    table = alternative(("g,item,v\n" + "".join(map(group_rows.format, groups))).encode(), "may be totals")
    assert list(table.data["v"]) == [1, 2, 4, 5] * 3
    assert not any("may be totals" in str(note) for note in table.notes)


def test_a_name_with_total_in_it_is_no_subtotal():
    assert not rg.read_table(column("Shell", "Total Energies", "Eni", "Shell")).notes


def test_two_columns_quoted_as_one():
    content = b'"x,y"\n"1,2"\n"3,4"\n"5,7"\n'
    assert rg.read_table(content).data.to_dict("list") == {"x": [1, 3, 5], "y": [2, 4, 7]}
    assert alternative(content, "quoted as a whole").data.to_dict("list") == {"x,y": [1.2, 3.4, 5.7]}


@pytest.mark.parametrize("header", [b'"Price, EUR"\n', b'"Price"\n', b""])
def test_one_quoted_column_of_decimal_commas_stays_whole(header):
    assert rg.read_table(header + b'"1,5"\n"2,25"\n"3,5"\n').data.to_numpy().tolist() == [[1.5], [2.25], [3.5]]


@pytest.mark.parametrize(
    ("written", "years", "notes"),
    [
        (["45", "48", "52", "61"], [1945, 1948, 1952, 1961], 1),
        (["98", "99", "00", "24"], [1998, 1999, 2000, 2024], 0),
        (["1931", "35", "1940"], [1931, 1935, 1940], 1),
    ],
)
def test_two_digit_years_stay_together(written, years, notes):
    table = rg.read_table(column(*(f"3/15/{year}" for year in written)))
    assert (list(table.data["v"].dt.year), len(table.notes)) == (years, notes)


def test_the_century_can_be_changed_and_new_cases_follow_it():
    content = column("3/15/45", "4/30/61")
    later = alternative(content, "1945 to 1961")
    assert (list(later.data["v"].dt.year), later.notes) == ([2045, 2061], ())
    for table, year in ((rg.read_table(content), 1947), (later, 2047)):
        assert read_cases(column("5/20/47"), table, rg.Preparation()).table.data["v"].iloc[0].year == year


def test_the_number_after_a_month_is_a_day_or_a_year():
    days, months = column("Jan-01", "Jan-02", "Jan-31", "Feb-01"), column("Nov-23", "Dec-23", "Jan-24")
    assert rg.read_table(days).data["v"].iloc[2] == "Jan-31"
    assert alternative(days, "a day or a year").data["v"].iloc[2] == pd.Timestamp("2031-01-01")
    assert rg.read_table(months).data["v"].iloc[2] == pd.Timestamp("2024-01-01")
    assert alternative(months, "a day or a year").data["v"].iloc[2] == "Jan-24"
    assert not rg.read_table(column("Jan-98", "Jan-99")).notes


def test_fractions_among_percentages_get_a_warning():
    assert note_about(rg.read_table(column("5%", "0.07", "12%", "0", "0.5%")), "sign in row 3.").warning


def test_parquet_keeps_the_meaning_of_pandas_types():
    frame = pd.DataFrame(
        {
            "month": pd.PeriodIndex(["2020-01", None, "2020-03"], freq="M"),
            "wait": pd.to_timedelta(["36h", None, "2D"]),
            "size": pd.Categorical(["high", "low", "mid"], ["low", "mid", "high"], ordered=True),
        }
    )
    data = rg.read_table(frame.to_parquet(row_group_size=2)).data
    assert list(data["month"].dropna()) == [pd.Timestamp("2020-01-01"), pd.Timestamp("2020-03-01")]
    assert list(data["wait"].dropna()) == [1.5, 2]
    assert (list(data["size"]), data["size"].dtype) == (list(frame["size"]), frame["size"].dtype)
    merged = rg.read_table(frame.to_parquet(), merges=[rg.Merge("size", ["mid"], "low")]).data["size"]
    assert list(merged.cat.categories) == ["low", "high"]
