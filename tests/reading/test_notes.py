"""A note says what it is about, and reaches every model whose numbers it can change."""

import numpy as np
import pytest

import regression as rg
from regression import Derived, Filter, Preparation
from regression.messages import Note
from regression.reading.doubts import doubts
from regression.reading.table import ReadingNote, Table

SUBTOTALS = b"region,x,y\nN,1,9\nN,2,8\nN Total,3,17\nS,3,6\nS,4,5\nS Total,7,11\nE,5,4\nE,6,2\n"
STRAY = ("x,y,z\n" + "".join(f"{n},{n * n},{'oops' if n == 4 else n % 5 + 1}\n" for n in range(12))).encode()


def doubted(content, columns, **options):
    preparation = Preparation(**options)
    return [note.code for note in doubts(rg.read_table(content, preparation), preparation, columns)]


def test_a_note_needs_only_its_text_and_can_be_hashed():
    assert (Note("a", True).code, Note("a").columns, len(Note("a").rows)) == ("", (), 0)
    notes = {ReadingNote("a", rows=np.arange(1_000_000)) for _ in range(2)}
    assert [bool(note.rows) for note in notes] == [True]


@pytest.mark.parametrize(
    ("content", "code", "columns", "rows", "warning"),
    [
        (SUBTOTALS, "kept_totals", ("region",), [4, 7], True),
        (STRAY, "strays", ("z",), [6], True),
        (b"g,y\nNA,1\nEU,2\nNA,3\n", "marker_level", ("g",), [2, 4], True),
        (b"g,y\nNA,1\nEU,NA\nEU,3\n", "marker_missing", ("g",), [2], True),
        (b"g,y\nab,1\nAB,2\nab,3\n", "alike_levels", ("g",), [3], True),
        (b"d,y\n3/15/45,1\n4/30/61,2\n", "century", ("d",), [], True),
        (b"d,y\nNov-23,1\nDec-23,2\nJan-24,4\n", "day_or_year", ("d",), [], True),
        (b"w,y\n1 kg,1\n900 g,2\n2 kg,4\n800 g,3\n", "numbers_as_text", ("w",), [], True),
        (b"w,y\n" + b"1Fam,1\n2fmCon,2\n" * 9, "numbers_as_text", ("w",), [], False),
        (b"id,y\n007,1\n008,2\n", "codes_as_text", ("id",), [], False),
        (b"a,b,c\n1,2,3\n4,5\n7,8,9\n", "uneven_rows", (), [3], True),
        (b"a,b,c\n1,2,3\n4,5,6,\n7,8,9\n", "uneven_rows", (), [3], False),
        (b"a,b\n1,2\n3,4,5\n6,7\n8,3\n", "misfits", (), [3], True),
        (b"a,b\nx,2\ny,4\nz,7\nTotal,13\n", "totals", (), [5], False),
        (b"a,b\n1,2\n3,4\n6,7\n\nSource: us\n", "footnotes", (), [6], False),
        (b"a,b\nx,2\ny,4\nz,7\n*w,5\n", "footnotes", (), [5], True),
        (b"Title\na,b\n1,2\n3,4\n", "titles", (), [1], False),
    ],
)
def test_a_note_carries_its_columns_and_rows(content, code, columns, rows, warning):
    (note,) = [note for note in rg.read_table(content).notes if note.code == code]
    assert (note.columns, list(note.rows), note.warning) == (columns, rows, warning)


def test_every_note_on_a_real_file_is_tagged(reference):
    tables = [rg.read_table(path) for path in (reference / "files").iterdir() if path.suffix != ".json"]
    notes = [(note, table) for table in tables for note in table.notes]
    assert len(notes) > 20
    for note, table in notes:
        assert note.code, note.text
        assert set(note.columns) <= set(table.data), note.text


@pytest.mark.parametrize(
    ("steps", "expected"),
    [
        ({}, ["kept_totals"]),
        ({"excluded_rows": [4]}, ["kept_totals"]),
        ({"excluded_rows": [4, 7]}, []),
        ({"filters": [Filter("region", ["N", "S"])]}, []),
    ],
)
def test_kept_subtotals_concern_every_model_until_they_are_gone(steps, expected):
    assert doubted(SUBTOTALS, ["y", "x"], **steps) == expected


def test_a_warning_follows_its_column_into_new_columns_and_filters():
    derived = [Derived("ratio", "x", "z", name="r"), Derived("above", "r", threshold=1, name="big")]
    assert doubted(STRAY, ["y", "x"], derived=derived) == []
    assert doubted(STRAY, ["y", "z"]) == doubted(STRAY, ["y", "big"], derived=derived) == ["strays"]
    assert doubted(STRAY, ["y", "x"], derived=derived, filters=[Filter("big", ["Yes"])]) == ["strays"]
    assert Preparation(derived=derived).sources_of(["big", "y"]) == {"big", "r", "x", "z", "y"}


def test_rows_left_out_and_untagged_warnings_are_always_shown():
    assert doubted(b"a,b\n1,2\n3,4,5\n6,7\n8,3\n", ["a"]) == ["misfits"]
    notes = (ReadingNote("Untagged.", True), ReadingNote("No warning."))
    table = Table(rg.read_table(STRAY).data, notes, Preparation(), (), 12)
    assert doubts(table, Preparation(), ["x"]) == [notes[0]]


def test_a_missing_code_is_doubted_in_its_own_column_only():
    content = ("id,rating\n" + "".join(f"{n},{99 if n == 7 else n % 4}\n" for n in range(120))).encode()
    (note,) = doubts(rg.read_table(content), Preparation(), ["rating"])
    assert (note.code, note.columns, list(note.rows)) == ("missing_code", ("rating",), [9])
    assert rg.read_table(content, note.apply(Preparation())).data.isna().sum().to_dict() == {"id": 0, "rating": 1}
    assert doubted(content, ["id"]) == []
