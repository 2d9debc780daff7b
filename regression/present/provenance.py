"""In words, what was done to the rows before any model saw them."""

from __future__ import annotations

from typing import TYPE_CHECKING

from regression.messages import counted, listing
from regression.reading.preparation import DECIMALS, DELIMITERS, ENCODINGS, Derived, Preparation

if TYPE_CHECKING:
    from regression.reading.table import Table


def row_choices(preparation: Preparation, most_rows: int = 8) -> list[str]:
    """A sentence for the filters and one for the exclusions, where there are any."""
    filters, excluded = preparation.filters, preparation.excluded_rows
    said = [f"Only rows where {' and '.join(map(str, filters))}."] if filters else []
    return said + ([f"{counted(len(excluded), 'row')} excluded: {listing(excluded, most_rows)}."] if excluded else [])


def reading_choices(file_name: str, table: Table, preparation: Preparation) -> list[str]:
    """Every choice between the file and the table, for a reader who has neither."""
    used = table.choices
    options = {
        "sheet": used.sheet,
        "encoding": ENCODINGS.get(used.encoding or "", used.encoding),
        "separator": DELIMITERS.get(used.delimiter or "", used.delimiter),
        "decimal mark": DECIMALS.get(used.decimal or ""),
        "header row": used.header_row,
        "dates": None if used.day_first is None else "day first" if used.day_first else "month first",
    }
    how = ", ".join(f"{name} {choice}" for name, choice in options.items() if choice)
    codes = [("any column", used.missing_codes), *used.column_missing_codes]
    return [
        f"{counted(table.rows_read, 'row')} read from {file_name}{f' ({how})' * bool(how)}.",
        *(note.text for note in table.notes),
        *(f"In {column}, {listing(own, 20)} counts as missing." for column, own in codes if own),
        *(f"{column} was read as {kind}." for column, kind in preparation.column_types),
        *(f"Two-digit years in {column} count from {year}." for column, year in preparation.first_years),
        *(f"Merged levels of {merge}." for merge in preparation.merges),
        *(_new_column(made) for made in preparation.derived),
        *row_choices(preparation, 1_000),
    ]


def _new_column(made: Derived) -> str:
    how = "" if made.recipe == str(made) else f": {made.recipe}"
    return f"“{made}” is a new column, made from {listing(made.sources)}{how}."
