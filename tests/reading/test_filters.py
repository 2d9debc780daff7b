"""A filter keeps its meaning when levels are merged, or spelled in another Unicode form."""

import pytest

import regression as rg
from regression import Derived, Filter, Merge

REGIONS = b"region,y\nEast,1\nEast,2\nEast,4\nWest,3\nNorth,7\nSouth,5\nEast,6\n"
RARE = Merge("region", rarer_than=2)
COMPOSED, DECOMPOSED = "Z\u00fcrich", "Zu\u0308rich"


@pytest.mark.parametrize(
    ("merges", "rule", "rows"),
    [
        ([RARE], Filter("region", ["West"], exclude=True), [2, 3, 4, 6, 7, 8]),
        ([RARE], Filter("region", ["West", "East"]), [2, 3, 4, 5, 8]),
        ([RARE], Filter("region", ["Other"]), [5, 6, 7]),
        ([Merge("region", ["North"], "West")], Filter("region", ["West"]), [5, 6]),
        ([Merge("region", ["North"], "West"), Merge("region", rarer_than=3)], Filter("region", ["West"]), [5, 6]),
        ([Merge("region", ["West"], "W"), RARE], Filter("region", ["W"]), [5]),
        ([RARE, Merge("region", ["East"], "West")], Filter("region", ["West"]), [2, 3, 4, 8]),
        ([RARE], Filter("previous region", ["West"]), [6]),
        ([RARE], Filter("previous previous region", ["West"]), [7]),
    ],
)
def test_a_level_is_looked_up_at_the_last_stage_that_had_it(merges, rule, rows):
    derived = [Derived("previous", "region"), Derived("previous", "previous region")]
    table = rg.read_table(REGIONS, merges=merges, derived=derived, filters=[rule])
    assert (list(table.data.index), table.notes) == (rows, ())


def test_a_level_that_never_was_gets_a_warning():
    table = rg.read_table(REGIONS, merges=[RARE], filters=[Filter("region", ["Wset", "West"], exclude=True)])
    (note,) = table.notes
    assert (note.code, note.columns, note.warning, len(table.data)) == ("absent_level", ("region",), True, 6)
    assert "“Wset”" in note.text
    assert "“West”" not in note.text


@pytest.mark.parametrize("written", [COMPOSED, DECOMPOSED])
def test_levels_are_read_in_composed_form(written):
    """PyArrow before 26 decomposes when it is asked for NFC."""
    assert list(rg.read_table(f"city,y\n{written},1\nBern,2\n".encode()).data["city"]) == [COMPOSED, "Bern"]


@pytest.mark.parametrize("written", [COMPOSED, DECOMPOSED])
@pytest.mark.parametrize("typed", [COMPOSED, DECOMPOSED])
def test_steps_match_either_unicode_form(written, typed):
    content = f"city,y\n{written},1\nBern,2\n{written},4\nGenf,3\n".encode()

    def cities(**steps):
        return list(rg.read_table(content, **steps).data["city"])

    assert cities(filters=[Filter("city", [typed], exclude=True)]) == ["Bern", "Genf"]
    assert cities(merges=[Merge("city", [typed], "Z")]) == ["Z", "Bern", "Z", "Genf"]
    assert cities(merges=[Merge("city", ["Bern"], typed)]) == [COMPOSED] * 3 + ["Genf"]
    assert cities(merges=[Merge("city", [typed, "Bern"])], filters=[Filter("city", [typed])]) == ["Other"] * 2
