"""Each form that a file may take, and the note that goes with it."""

import io
from datetime import date

import numpy as np
import pandas as pd
import pytest
import xlsxwriter

import regression as rg
from regression.reading.formats import delimited

HEADER = "name,x,y\n"
BODY = "a,1.5,10\nb,2.5,20\nc,3.5,35\nd,4.25,41\ne,5.5,52\n"
CLEAN = {"name": list("abcde"), "x": [1.5, 2.5, 3.5, 4.25, 5.5], "y": [10, 20, 35, 41, 52]}


def read(text, **options):
    return rg.read_table(text.encode() if isinstance(text, str) else text, **options)


def values(table):
    return {name: [None if pd.isna(value) else value for value in series] for name, series in table.data.items()}


def note_about(table, words):
    (note,) = [note for note in table.notes if words in str(note)]
    return note


def alternative(text, words):
    """The table after pressing the button on the note."""
    return rg.read_table(text.encode(), note_about(read(text), words).apply(rg.Preparation()))


def column(*cells, delimiter="\t", **options):
    rows = [f"v{delimiter}n", *(f"{cell}{delimiter}{number}" for number, cell in enumerate(cells))]
    return read("\n".join(rows), **options)


def test_a_clean_file_has_plain_types_and_no_notes():
    table = read("n,x,g,id,d,ok\n1,0.1,b,p,2024-01-31,True\n2,2.5,B2,q,2024-02-01,False\n3,4,b,r,2024-02-02,True\n")
    assert list(map(str, table.data.dtypes)) == ["int64", "float64", "category", "str", "datetime64[us]", "category"]
    assert list(table.data["g"].cat.categories) == ["B2", "b"]
    assert (list(table.data.index), table.notes, table.rows_read) == ([2, 3, 4], (), 3)
    table.data.loc[2, ["n", "x", "d"]] = [7, 7.5, pd.Timestamp("2020-01-01")]
    assert table.data.loc[2, "x"] == 7.5


@pytest.mark.parametrize("written", ["{!r}", "${!r}"])
def test_numbers_are_rounded_correctly(written):
    numbers = np.random.default_rng(0).lognormal(0, 30, 500).tolist()
    assert values(column(*map(written.format, numbers)))["v"] == numbers


@pytest.mark.parametrize(
    ("text", "first_row"),
    [
        ("Report, final\n\n" + HEADER + BODY, 4),
        ("Sales, by region, 2024, final\n" + HEADER + BODY, 3),
        ("Exported:,2024-01-01,\nRows:,5,\n" + HEADER + BODY, 4),
        ("# a comment, with, commas\n" * 300 + HEADER + BODY, 302),
        ("sep=,\n" + HEADER + BODY, 2),
        (HEADER + ",kg,m\n" + BODY, 3),
        (HEADER + "text,(kg),(m)\n" + BODY, 3),
        (",Size,\n" + HEADER + BODY, 3),
        (HEADER + BODY + "Total,17.25,158\n", 2),
        (HEADER + BODY + ",17.25,158\n", 2),
        (HEADER + BODY + "World,17.25,158\n", 2),
        (HEADER + BODY + "\nTotal,17.25,158\nAverage,3.45,31.6\n\nSource: a survey, 2024\n* provisional\n", 2),
        (HEADER + "Total,17.25,158\n" + BODY, 3),
        (HEADER + BODY + "__________\n© The statistics office, 2024\n", 2),
        (HEADER + BODY.replace("\n", ",\n"), 2),
        ("name,x,y,,\n" + BODY, 2),
        ((HEADER + BODY).replace("\n", "\r"), 2),
        ((HEADER + BODY).replace(",", " , "), 2),
        ((HEADER + BODY).replace(",", "   "), 2),
        ("The sales of 2024\n" + (HEADER + BODY).replace(",", " "), 3),
        ("# " + (HEADER + BODY).replace(",", " "), 2),
        ((HEADER + BODY).replace(",", ";").replace(".", ","), 2),
        ((HEADER + "---,---,---\n" + BODY).replace(",", "|"), 3),
    ],
)
def test_layouts(text, first_row):
    table = read(text)
    assert values(table) == CLEAN
    assert table.data.index[0] == first_row


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("x;y\n0,435;2,87\n1,286;4\n", {"x": [0.435, 1.286], "y": [2.87, 4]}),
        ('Sales Region,Net Sales\nN," 1,234,567 "\n', {"Sales Region": ["N"], "Net Sales": [1234567]}),
        ("x\n1,5\n2,25\n", {"x": [1.5, 2.25]}),
        ("name\nAnn Lee\nBo Li\n", {"name": ["Ann Lee", "Bo Li"]}),
        ("a,tags\nk,x;y\nl,z;w\n", {"a": ["k", "l"], "tags": ["x;y", "z;w"]}),
        ('a, b\n1, "x, y"\n', {"a": [1], "b": ["x, y"]}),
        ('"x" "y"\n"1" 1.5 2\n"2" 3 4\n', {"Column 1": [1, 2], "x": [1.5, 3], "y": [2, 4]}),
        ("x y z\n1 2 3\n4  6\n7 8\n", {"x": [1, 4, 7], "y": [2, None, 8], "z": [3, 6, None]}),
        ("   x    y    z\n   1  2.5    3\n   4         6\n", {"x": [1, 4], "y": [2.5, None], "z": [3, 6]}),
        ("City      Net sales\nNew York  1.5\nRome      2\n", {"City": ["New York", "Rome"], "Net sales": [1.5, 2]}),
        ("land,2019,2020\nA,1.5,2\nB,3,4\n", {"land": ["A", "B"], "2019": [1.5, 3], "2020": [2, 4]}),
        (
            ",2020,,2021\nk,M,F,M\na,1,2,3\nb,4,5,7\n",
            {"k": ["a", "b"], "2020 M": [1, 4], "F": [2, 5], "2021 M": [3, 7]},
        ),
        ("x,x,x (2),\n1,2,3,4\n", {"x": [1], "x (3)": [2], "x (2)": [3], "Column 4": [4]}),
        ("k,Sales,\n,2023,2024\na,1.5,2\nb,3,4\n", {"k": ["a", "b"], "2023": [1.5, 3], "2024": [2, 4]}),
        ('"x,y,z"\n"1,2.5,""a, b"""\n', {"x": [1], "y": [2.5], "z": ["a, b"]}),
        ("x y\n1,5 2,5\n3,5 4\n", {"x": [1.5, 3.5], "y": [2.5, 4]}),
        ("1,2\n3,5\n", {"Column 1": [1, 3], "Column 2": [2, 5]}),
        ("x,y\n1,2\nx,y\n3,5\n", {"x": [1, 3], "y": [2, 5]}),
    ],
)
def test_values_stay_under_their_names(text, expected):
    assert values(read(text)) == expected


@pytest.mark.parametrize(
    "last", ["Total,FR,3", "Average,UK,2", "Ann Lee,,", "Max,UK,5", "The Great Big Oil Company,UK,n/a"]
)
def test_a_last_case_is_not_taken_for_a_footer(last):
    assert len(read(f"firm,land,y\nBP,UK,1\nEni,IT,2\nShell,NL,5.5\n{last}\n").data) == 4


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["$1,200.50", "($3.25)", "-$4", "$ -"], [1200.5, -3.25, -4, 0]),
        (["1.234,5 €", "12,5 €", "1.000 €"], [1234.5, 12.5, 1000]),
        (["1 234,5", "1\xa0000\xa0000", "7"], [1234.5, 1e6, 7]),
        (["1'234.5", "12,34,567.5"], [1234.5, 1234567.5]),
        (["45%", "+3.5 %", "0"], [45, 3.5, 0]),
        (["−3", "１２．５", "4-", "1,5E3"], [-3, 12.5, -4, 1500]),
        (["1 year", "2 years", "5 Years"], [1, 2, 5]),
        (["50 m2", "61.5 m2"], [50, 61.5]),
        (["$1.2M", "$500K", "$900"], [1.2e6, 5e5, 900]),
        (["1", "", "NA", "n/a", "?", ".", "..", "-", "***", "#N/A", "#DIV/0!", "NaN"], [1] + [None] * 11),
        (["1,52,153", "7"], [152153, 7]),
        (["z" * 200_000, "a"], ["z" * 200_000, "a"]),
        (["007", "120"], ["007", "120"]),
        (["5 kg", "900 g", "7 kg", "800 g"], ["5 kg", "900 g", "7 kg", "800 g"]),
        (["0", "1", "2", "3+"] * 5, ["0", "1", "2", "3+"] * 5),
        (["9007199254740993", "9007199254740995"], [9007199254740993, 9007199254740995]),
        (["12345678901234567891", "12345678901234567892"], ["12345678901234567891", "12345678901234567892"]),
        ([" Café", "Cafe\u0301 ", "Ｃａｆé"], ["Café"] * 3),
    ],
)
def test_cells(cells, expected):
    assert values(column(*cells))["v"] == expected


@pytest.mark.parametrize(
    ("written", "moment"),
    [
        ("2024-01-31", "2024-01-31"),
        ("31/1/24", "2024-01-31"),
        ("1/31/2024 3:05 PM", "2024-01-31 15:05"),
        ("31.01.2024 12:05:09", "2024-01-31 12:05:09"),
        ("Wednesday, January 31st, 2024", "2024-01-31"),
        ("31-JAN-99", "1999-01-31"),
        ("31. März 2024", "2024-03-31"),
        ("2024年1月31日", "2024-01-31"),
        ("2024-01", "2024-01-01"),
        ("2024Q2", "2024-04-01"),
        ("Jan-24", "2024-01-01"),
        ("2024-01-31T23:30:00.25+02:00", "2024-01-31 23:30:00.25"),
    ],
)
def test_dates(written, moment):
    assert values(column(written, "n/a", written))["v"] == [pd.Timestamp(moment), None, pd.Timestamp(moment)]


def test_an_impossible_date_is_missing_and_named():
    table = column("2023-02-27", "2023-02-28", "2023-02-29", "2023-03-01")
    assert values(table)["v"][2] is None
    assert "row 4" in str(note_about(table, "2023-02-29"))


def test_mixed_time_zones_are_compared_in_utc():
    assert column("2024-01-31T12:00+02:00", "2024-01-31T05:00-05:00").data["v"].nunique() == 1


def test_day_and_month_either_way_round():
    text = "d,y\n01/02/2024,1\n03/04/2024,2\n"
    assert note_about(read(text), "“d”").warning
    assert list(read(text).data["d"].dt.month) == [1, 3]
    assert list(alternative(text, "“d”").data["d"].dt.month) == [2, 4]
    assert list(read("d,e\n01/02/2024,25/02/2024\n").data["d"].dt.month) == [2]


def test_numbers_that_stand_for_dates():
    assert values(read("date,y\n20240131,1\n"))["date"] == [pd.Timestamp("2024-01-31")]
    assert values(column("45322", column_types={"v": "date"}))["v"] == [pd.Timestamp("2024-01-31")]


def test_the_rest_of_the_file_settles_thousands():
    assert values(read("a;b\n1.234;0,5\n"))["a"] == [1234]
    assert values(read("a;b\n1.234;0.5\n"))["a"] == [1.234]
    assert values(read("a;b\n1,234;0,5\n"))["a"] == [1.234]
    assert values(read("a;b\n1,234;5\n", decimal="."))["a"] == [1234]
    assert note_about(read("a;b\n1,234;5\n"), "“a”").warning
    assert values(alternative("a;b\n1,234;5\n", "“a”"))["a"] == [1234]


def test_stray_words_become_missing_and_their_rows_are_named():
    text = "name,score\nann,absent\nbo,1\ncy,2\ndi,4\ned,7\n"
    assert values(read(text))["score"] == [None, 1, 2, 4, 7]
    assert "row 2" in str(note_about(read(text), "absent"))
    assert values(alternative(text, "absent"))["score"] == ["absent", "1", "2", "4", "7"]


def test_na_is_a_level_unless_the_file_uses_it_for_numbers():
    text = "region,discount,y\nNA,None,1\nEU,Low,2\nNA,Low,{}\n"
    assert values(read(text.format(3)))["region"] == ["NA", "EU", "NA"]
    assert values(alternative(text.format(3), "“region”"))["region"] == [None, "EU", None]
    assert values(read(text.format("NA")))["region"] == [None, "EU", None]
    assert values(read(text.format("NA")))["discount"] == ["None", "Low", "Low"]
    assert values(alternative(text.format("NA"), "“region”"))["region"] == ["NA", "EU", "NA"]


def test_levels_that_differ_in_case_merge_in_one_click():
    text = "g,y\nnorth,1\nNorth,2\nNorth.,3\nNorth,4\nS,5\n"
    merged = alternative(text, "differ only in case")
    assert (values(merged)["g"], merged.notes) == (["North"] * 4 + ["S"], ())


def test_missing_codes_match_by_value():
    assert values(column("-999.0", "-999", "2.5", "x", missing_codes=[-999, "x"]))["v"] == [None, None, 2.5, None]


@pytest.mark.parametrize(
    ("text", "words", "rows"),
    [
        (HEADER + BODY + "Total,17.25,158\n", "totals", 6),
        (HEADER + BODY + "Source: a survey\n", "notes below", 6),
        (HEADER + ",kg,m\n" + BODY, "units", 6),
        (HEADER + "f,1,2,3\n" + BODY, "do not match", 6),
        (BODY, "looks like data", 4),
        (HEADER + BODY + '"f,1,2\ng,3,4\nh",5,6\n', "runs over", 8),
        (HEADER + "a,1,2\nTotal,1,2\n" + BODY, "may be totals", 6),
    ],
)
def test_the_other_reading_is_one_click_away(text, words, rows):
    assert len(alternative(text, words).data) == rows != len(read(text).data)


@pytest.mark.parametrize("faulty", ['"b,3,4', 'b,3,"4', '"b","3,"4"', '"b"",3,4'])
@pytest.mark.parametrize("after", ["c,5,6", '"c",5,6'])
def test_a_faulty_quote_stays_in_its_row(faulty, after):
    table = read(f'{HEADER}"a\nz",1,2\n{faulty}\n{after}\nd,7,8\n')
    assert (values(table)["x"], values(table)["y"]) == ([1, 3, 5, 7], [2, 4, 6, 8])
    assert "row 3" in str(note_about(table, "quotation mark"))


def test_a_long_row_is_left_out_and_a_short_one_is_padded():
    table = read(HEADER + "a,1,2\nb,c,3,4\nd,5\n\ne,7,8\n")
    assert values(table) == {"name": ["a", "d", "e"], "x": [1, 5, 7], "y": [2, None, 8]}
    assert list(table.data.index) == [2, 4, 6]
    assert note_about(table, "row 3").warning


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("note", ["a", '"a, b"', '"a\nb"'])
def test_row_numbers_hold_across_the_pieces_of_a_large_file(monkeypatch, line_end, note):
    monkeypatch.setattr(delimited, "_BLOCK", 500)
    forms = {0: "{}", 1: "", 2: "{},1,2,3"}
    rows = [forms.get(row % 41, "{},{},1").format(row, note) for row in range(4, 900)]
    data = read(line_end.join(['\ufeff"A, title"', "", "row,note,y", *rows])).data
    assert list(data.index) == list(data["row"]) == [row for row in range(4, 900) if row % 41 not in (1, 2)]


@pytest.mark.parametrize(
    ("late", "expected"),
    [("2.5", 2.5), ('"1,234.5"', 1234.5), ("NA", None), ("oops", None), ("0x10", None), ("inf", None), ("007", "007")],
)
def test_a_column_may_change_character_late(late, expected):
    rows = [f"{number},{number % 7}" for number in range(10, 60_000)]
    rows[-3] = f"{late},1"
    found = values(read("x,y\n" + "\n".join(rows)))["x"]
    assert found[-3] == expected
    assert float(found[0]) == 10


@pytest.mark.parametrize(
    ("encoding", "word"),
    [
        ("utf-8", "−3 €"),
        ("utf-8-sig", "Zürich"),
        ("utf-16", "Zürich"),
        ("utf-16-le", "Zurich"),
        ("cp1252", "Größe in München"),
        ("cp1251", "Нижний Новгород и область"),
        ("gb18030", "北京市的收入"),
    ],
)
@pytest.mark.parametrize("plain_rows", [2, 150_000])
def test_encodings(encoding, word, plain_rows):
    text = "city,y\n" + "Rome,1.5\n" * plain_rows + f"{word},2\n" * 3
    assert read(text.encode(encoding), column_types={"city": "text"}).data["city"].iloc[-1] == word


def test_the_encoding_can_be_chosen():
    table = read("città,y\n1,2\n".encode("cp850"), encoding="cp850")
    assert (table.data.columns[0], table.choices.encoding) == ("città", "cp850")


def test_a_workbook_skips_its_cover_sheet_and_keeps_real_numbers():
    content = io.BytesIO()
    with xlsxwriter.Workbook(content, {"default_date_format": "d/m/yy"}) as book:
        book.add_worksheet("About").write_column(0, 0, ["Notes", "Made in 2024"])
        sheet = book.add_worksheet("Data")
        rows = [["x", "d", "t"], [1.234, date(2024, 2, 1), "1,5"], [980, date(2024, 2, 2), 2], [1.5, None, "2,5"]]
        for number, row in enumerate(rows, 2):
            sheet.write_row(number, 1, row)
        sheet.write_formula(6, 1, "=1/0", None, "#DIV/0!")
        sheet.write(6, 3, "3,5")
    table = read(content.getvalue())
    assert (table.sheets, table.choices.sheet, list(table.data.index)) == (("About", "Data"), "Data", [4, 5, 6, 7])
    assert (values(table)["x"], values(table)["t"]) == ([1.234, 980, 1.5, None], [1.5, 2, 2.5, 3.5])
    assert values(table)["d"][0] == pd.Timestamp("2024-02-01")
    assert values(read(content.getvalue(), sheet="About")) == {"Notes": ["Made in 2024"]}


@pytest.mark.parametrize("suffix", ["ods", "xlsx", "parquet"])
def test_other_formats_equal_their_csv_twin(tmp_path, suffix):
    frame = pd.DataFrame(CLEAN).assign(d=pd.date_range("2024-01-01", periods=5), ok=[True, False, True, True, False])
    frame.loc[1, "x"] = None
    path = tmp_path / f"table.{suffix}"
    (frame.to_parquet if suffix == "parquet" else frame.to_excel)(path, index=False)
    with path.open("rb") as file:
        pd.testing.assert_frame_equal(rg.read_table(file).data, read(frame.to_csv(index=False)).data)
