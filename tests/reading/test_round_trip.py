"""A table written in a random combination of forms reads back as the same values; other bytes fail cleanly."""

import csv
import io
import random
from contextlib import suppress
from datetime import date, timedelta

import numpy as np
import pandas as pd
import pytest
import xlsxwriter
from hypothesis import given, settings
from hypothesis import strategies as st

import regression as rg

LEVELS = ["North", "South", "New York", "Zürich", 'The "big" one', "East, far"]
DATE_FORMATS = ["%Y-%m-%d", "%d/%m/%Y", "%m/%d/%Y", "%d.%m.%Y", "%Y/%m/%d", "%d %b %Y", "%b %d, %Y", "%d-%b-%y"]
TITLES = [
    [],
    [["Quarterly figures"]],
    [["Quarterly figures, by region"], []],
    [["# Exported: 2024-03-01"], ["# Source: the ledger"]],
    [["Exported", "2024-03-01"], ["Rows", "40"], []],
]
FOOTERS = [[], [[], ["Source: the ledger"]], [["* Provisional figures, may change"]], [[], []]]


def random_table(rng):
    rows = rng.randint(8, 60)
    columns = {
        "region": rng.choices(rng.sample(LEVELS, 3), k=rows),
        "day": [date(2023, 1, 20) + timedelta(days=3 * row) for row in range(rows)],
        "units": [rng.randint(0, 90_000) for _ in range(rows)],
        "profit": [rng.randint(-900_000, 900_000) / 100 for _ in range(rows)],
    }
    names = ["price", *rng.sample(sorted(columns), rng.randint(1, 4))]
    columns["price"] = [rng.randint(1, 2_000_000) / 100 for _ in range(rows)]
    for row in rng.sample(range(1, rows - 1), 2):
        columns["profit"][row] = None
    rng.shuffle(names)
    return {name: columns[name] for name in names}


def number_writer(rng, decimal, places):
    thousands = rng.choice(["", "", " ", "\xa0", "," if decimal == "." else "."])
    pattern = rng.choice(["{}", "{}", "${}", "{} €", "{}%", "{} kg", " {} "])
    negative = rng.choice(["-{}", "-{}", "−{}", "({})"])
    marker = rng.choice(["", "NA", "n/a", "?", ".", "..", "-", "***", "#DIV/0!"])

    def write(value):
        if value is None:
            return marker
        text = f"{abs(value):,.{places}f}".translate({ord(","): thousands, ord("."): decimal})
        return negative.format(pattern.format(text).strip()) if value < 0 else pattern.format(text)

    return write


def written_rows(rng, table):
    """The rows of the file, and the row number of each case."""
    decimal, date_format = rng.choice(".,"), rng.choice(DATE_FORMATS)
    writers = {name: number_writer(rng, decimal, 0 if name == "units" else 2) for name in table}
    writers |= {"region": lambda level: level + rng.choice(["", "", " "]), "day": lambda day: day.strftime(date_format)}
    rows = [*rng.choice(TITLES), [name + rng.choice(["", " "]) for name in table]]
    if rng.random() < 0.2:
        rows.append(["" if name in ("region", "day") else rng.choice(["(EUR)", "kg", "%"]) for name in table])
    numbers = []
    for values in zip(*table.values(), strict=True):
        rows += [[]] * (rng.random() < 0.03)
        rows.append([writers[name](value) for name, value in zip(table, values, strict=True)])
        numbers.append(len(rows))
    if rng.random() < 0.3:
        sums = {name: writers[name](sum(filter(None, table[name]))) for name in table.keys() - {"region", "day"}}
        rows.append(["Total", *(sums.get(name, "") for name in list(table)[1:])])
    return rows + rng.choice(FOOTERS), numbers


def as_text(rng, rows):
    width, extra = max(map(len, rows)), rng.choice([0, 0, 1, 2])
    if rng.random() < 0.5:
        rows = [row + [""] * (width + extra - len(row)) for row in rows]
    text, delimiter = io.StringIO(), rng.choice(",;\t| ")
    quoting = csv.QUOTE_ALL if delimiter == " " else rng.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
    csv.writer(text, delimiter=delimiter, quoting=quoting, lineterminator=rng.choice(["\n", "\r\n", "\r"])).writerows(
        rows
    )
    declared = f"sep={delimiter}\n" if rng.random() < 0.1 else ""
    return (declared + text.getvalue()).encode(rng.choice(["utf-8", "utf-8-sig", "utf-16"]))


def as_workbook(rows):
    content = io.BytesIO()
    with xlsxwriter.Workbook(content, {"in_memory": True}) as book:
        sheet = book.add_worksheet()
        for number, row in enumerate(rows):
            sheet.write_row(number, 1, row)
    return content.getvalue()


def check_round_trip(seed):
    rng = random.Random(seed)
    table = random_table(rng)
    rows, numbers = written_rows(rng, table)
    content = as_workbook(rows) if rng.random() < 0.1 else as_text(rng, rows)
    result = rg.read_table(content)
    assert list(result.data.columns) == list(table)
    assert list(result.data.index) == numbers
    for name, values in table.items():
        if name == "region":
            assert list(result.data[name]) == values
        elif name == "day":
            assert list(result.data[name]) == list(map(pd.Timestamp, values))
        elif not np.array_equal(result.data[name], np.array(values, float), equal_nan=True):
            # 12.345 in a comma-separated file is fairly read either way; the other reading is one click away.
            (note,) = [note for note in result.notes if note.warning and f"“{name}”" in str(note)]
            assert name == "units"
            assert list(rg.read_table(content, note.apply(rg.Preparation())).data[name]) == values


@pytest.mark.parametrize("batch", range(10))
def test_random_forms_read_back(batch):
    for seed in range(40 * batch, 40 * (batch + 1)):
        check_round_trip(seed)


PIECES = [
    *'",;\t| \n\r\0-.%(e#',
    "1",
    "23",
    "1,5",
    "1.234",
    "x",
    "NA",
    "Total",
    "2024-01-02",
    "1/2/03",
    "é",
    "１",
    "sep=",
]


@settings(max_examples=400)
@given(st.binary() | st.lists(st.sampled_from(PIECES), max_size=80).map(lambda pieces: "".join(pieces).encode()))
def test_any_bytes_give_a_table_or_a_clear_error(content):
    with suppress(rg.RegressionError):
        data = rg.read_table(content).data
        assert len(data)
        assert data.columns.is_unique
        assert data.index.is_unique
        assert all(name and name == name.strip() for name in data)
