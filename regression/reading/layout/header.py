"""Where the header is and where the data starts, judged from the first rows."""

from dataclasses import dataclass
from itertools import zip_longest

from regression.messages import RegressionError, quoted, row_listing
from regression.reading.cells import PADDING, Row
from regression.reading.layout.head import Head
from regression.reading.layout.headings import is_detail, is_unit, names_years
from regression.reading.preparation import Preparation
from regression.reading.table import ReadingNote, offer

HEAD_ROWS = 1000

_MOST_RECORDS_IN_TITLES = 2  # more, and what is above the header may be a table of its own


@dataclass(frozen=True)
class Layout:
    names: list[str]
    header_row: int  # 0 if there is none
    first_data_row: int
    notes: list[ReadingNote]
    units: dict[str, str]  # By name, from a row of units under the header.

    @property
    def choices(self) -> dict[str, int]:
        return {"header_row": self.header_row, "first_data_row": self.first_data_row}


def find_layout(rows: list[Row], preparation: Preparation) -> Layout:
    """`rows` are the file's first rows, with trimmed cells."""
    if not any(map(any, rows)):
        what = "The file is" if len(rows) < HEAD_ROWS else f"The first {HEAD_ROWS:,} rows of the file are"
        raise RegressionError(f"{what} empty. Check that the export or download finished, and try again.")
    if max(preparation.header_row or 0, preparation.first_data_row or 0) > len(rows):
        raise RegressionError(f"The file ends at row {len(rows):,}. Choose an earlier row for the header and the data.")
    head = Head(rows, preparation.header_row or 0)
    header_row = head.find_header() if preparation.header_row is None else preparation.header_row
    first = max(preparation.first_data_row or head.find_data(header_row), header_row + 1)
    names = _names(rows, header_row) if header_row else []
    notes = _title_notes(head, header_row, first) + _second_header_notes(rows, header_row, first)
    if preparation.header_row is None:
        notes += _guess_notes(head, names, header_row, first)
    return Layout(names, header_row, first, notes, _units(rows, names, header_row, first))


def _names(rows: list[Row], header_row: int) -> list[str]:
    """Where names are blank or repeated, a row of group names above tells them apart."""
    names = list(rows[header_row - 1])
    groups = rows[header_row - 2] if header_row > 1 else []
    if not any(groups[1:]) or is_detail(groups):
        return names
    joined, group = [], ""
    for name, above in zip_longest(names, groups[: len(names)], fillvalue=""):
        group = above or group  # a merged cell holds its text in its first column
        joined.append(f"{group} {name}".strip() if name and names.count(name) > 1 else name or above)
    return joined


def _units(rows: list[Row], names: list[str], header_row: int, first: int) -> dict[str, str]:
    """A name that is repeated gets none, and a dash means that there is none."""
    cells = ((name, cell) for row in rows[header_row : first - 1] for name, cell in zip(names, row, strict=False))
    units = {name: cell.strip("()[]{}").removeprefix("in ") for name, cell in cells if cell and is_unit(cell)}
    return {name: unit for name, unit in units.items() if unit.strip("-–—_./ ") and names.count(name) == 1}


def _title_notes(head: Head, header_row: int, first: int) -> list[ReadingNote]:
    above = [row for row in range(1, header_row or first) if any(head.rows[row - 1])]
    if not above:
        return []
    where = f"The column names are in row {header_row}" if header_row else f"The data starts in row {first}"
    text = f"{where}. Text above that ({row_listing(above)}) is not data."
    is_table = sum(head.profile.values(head.rows[row - 1]) > 1 for row in above) > _MOST_RECORDS_IN_TITLES
    other = head.wide[0] + 1 if is_table else above[-1]
    label = f"Take the names from row {other}"
    return [offer(text, label, code="titles", rows=above, warning=is_table, header_row=other)]


def _second_header_notes(rows: list[Row], header_row: int, first: int) -> list[ReadingNote]:
    between = [row for row in range(header_row + 1, first) if any(rows[row - 1])]
    if not header_row or not between:
        return []
    shown = quoted(filter(None, rows[between[0] - 1]), 3)
    text = f"Left out as units or a second header: {row_listing(between)} ({shown})."
    return [offer(text, "Read as data", code="second_header", rows=between, first_data_row=header_row + 1)]


def _guess_notes(head: Head, names: list[str], header_row: int, first: int) -> list[ReadingNote]:
    """Where the first row could as well be names as a case."""
    if not header_row:
        text = f"Row {first} looks like data, not column names, so the columns are numbered."
        label = f"Take the names from row {first}"
        return [offer(text, label, code="no_header", rows=[first], warning=True, header_row=first)]
    if head.profile.values(names) > len(head.profile.labels(names)):
        text = f"Row {header_row} was taken as the column names, although many of them are numbers."
        label, is_guess = "Read it as data", not names_years(names, head.profile)
        return [offer(text, label, code="numeric_header", rows=[header_row], warning=is_guess, header_row=0)]
    return []


def trimmed_rows(rows: list[Row]) -> list[Row]:
    return [[cell.strip(PADDING) for cell in row] for row in rows]


def untrimmed(names: list[str], rows: list[Row], header_row: int) -> list[str]:
    """Each name as its cell has it. One that was joined from two rows stays as it is."""
    spellings: dict[str, list[str]] = {}
    for cell in rows[header_row - 1] if header_row else ():
        spellings.setdefault(cell.strip(PADDING), []).append(cell)
    return [spellings[name].pop(0) if spellings.get(name) else name for name in names]
