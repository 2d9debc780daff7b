"""Where the header is and where the data starts, judged from the first rows."""

import re
from dataclasses import dataclass
from itertools import pairwise, zip_longest
from statistics import median_high

from regression.messages import RegressionError, quoted, row_listing
from regression.reading.cells import PADDING, Row, spread
from regression.reading.layout.profile import Profile, filled
from regression.reading.preparation import Preparation
from regression.reading.table import ReadingNote, offer
from regression.reading.values.kinds import cell_kind, is_value

HEAD_ROWS = 1000

_UNIT = re.compile(
    r"[(\[{].*[)\]}]|[\W_]+|.{0,8}[/%°$€£℃²³].{0,8}|(?i:in \w+|[kmµμncd]?(g|m|l|s|w|v|a|j|pa|hz|wh|mol)|[hktn]|m[23]"
    r"|usd|eur|gbp|min|sec|hrs?|hpa|psi|bar|mp[hg]|rpm|pp[mb]|lbs?|oz|ft|in|mi|ha|deg ?[cf]?|pct|percent|pcs"
    r"|units?|count|per|cent|of|(year|yr|month|week|day|hour|minute|second|dollar|euro|thousand|million|tonne|ton)s?"
    r"|кг|шт\.?|руб\.?|мм|см|м|лет|元|万元|亿元|人|万人)"
)
_DETAIL = re.compile(r"#[ #]|#$|.*[:=：]$")  # how a line of export details starts


@dataclass(frozen=True)
class Layout:
    names: list[str]
    header_row: int  # 0 if there is none
    first_data_row: int
    notes: list[ReadingNote]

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
    head = _Head(rows, preparation.header_row or 0)
    header_row = head.find_header() if preparation.header_row is None else preparation.header_row
    first = max(preparation.first_data_row or head.find_data(header_row), header_row + 1)
    names = head.names(header_row) if header_row else []
    notes = []
    if above := [at + 1 for at in range((header_row or first) - 1) if any(rows[at])]:
        where = f"The column names are in row {header_row}" if header_row else f"The data starts in row {first}"
        text = f"{where}. Text above that ({row_listing(above)}) is not data."
        is_table = sum(head.profile.values(rows[row - 1]) > 1 for row in above) > 2
        other = head.wide[0] + 1 if is_table else above[-1]
        label = f"Take the names from row {other}"
        notes.append(offer(text, label, code="titles", rows=above, warning=is_table, header_row=other))
    if header_row and (between := [at + 1 for at in range(header_row, first - 1) if any(rows[at])]):
        shown = quoted(filter(None, rows[between[0] - 1]), 3)
        text = f"Left out as units or a second header: {row_listing(between)} ({shown})."
        notes.append(offer(text, "Read as data", code="second_header", rows=between, first_data_row=header_row + 1))
    if preparation.header_row is None and not header_row:
        text = f"Row {first} looks like data, not column names, so the columns are numbered."
        label = f"Take the names from row {first}"
        notes.append(offer(text, label, code="no_header", rows=[first], warning=True, header_row=first))
    elif preparation.header_row is None and head.profile.values(names) > len(head.profile.labels(names)):
        text = f"Row {header_row} was taken as the column names, although many of them are numbers."
        label, is_guess = "Read it as data", not head._names_years(names)
        notes.append(offer(text, label, code="numeric_header", rows=[header_row], warning=is_guess, header_row=0))
    return Layout(names, header_row, first, notes)


def trimmed_rows(rows: list[Row]) -> list[Row]:
    return [[cell.strip(PADDING) for cell in row] for row in rows]


def untrimmed(names: list[str], rows: list[Row], header_row: int) -> list[str]:
    """Each name as its cell has it. One that was joined from two rows stays as it is."""
    spellings: dict[str, list[str]] = {}
    for cell in rows[header_row - 1] if header_row else ():
        spellings.setdefault(cell.strip(PADDING), []).append(cell)
    return [spellings[name].pop(0) if spellings.get(name) else name for name in names]


def _is_detail(row: Row) -> bool:
    return bool(_DETAIL.match(row[0])) and row[0] != "#" if row else False


def _repeats(row: Row) -> bool:
    return len(set(row) - {""}) < filled(row)


def _is_unit(cell: str) -> bool:
    return bool(_UNIT.fullmatch(cell)) or all(map(_UNIT.fullmatch, cell.split()))


def _is_year(cell: str) -> bool:
    return bool(re.fullmatch(r"(1[89]|2[01])\d\d", cell))


class _Head:
    """Methods take and return row numbers, which count from 1; `rows` and `wide` count from 0."""

    def __init__(self, rows: list[Row], known_header: int) -> None:
        self.rows = rows
        counts = [filled(row) for row in rows]
        used = [count for count in counts if count]
        several = [count for count in used if count > 1]
        typical = median_high(several) if len(several) > len(used) / 10 else 1
        # Titles and notes are narrower than the table.
        self.wide = [at for at, count in enumerate(counts) if count >= max(0.6 * typical, min(typical, 2))]
        body = [at for at in self.wide if at >= known_header and not _is_detail(rows[at])] or self.wide
        self.typical = spread(body[min(len(body) // 2, 100) :], 30)
        self.profile = Profile(rows[at] for at in self.typical)

    def find_header(self) -> int:
        last = self._end_of_heading()
        if not self._is_heading(last) and not self._could_name_columns(last):
            # A header with many blank names is not wide.
            above = self.rows[last - 1] if last else []
            names_some = self.profile.labels(above) and not self.profile.values(above) and not _is_detail(above)
            return last if names_some and any(above[1:]) and len(above) >= len(self.rows[last]) - 1 else 0
        while last - 1 in self.wide and self._annotates(self.rows[last], self.rows[last - 1]):
            last -= 1
        return last + 1

    def find_data(self, header_row: int) -> int:
        if not header_row:
            start = next((at for at in self.wide if not _is_detail(self.rows[at])), self.wide[0])
            while start and self.profile.values(self.rows[start - 1]) and not self.profile.labels(self.rows[start - 1]):
                start -= 1
            return start + 1
        at = header_row
        while at < min(header_row + 3, len(self.rows) - 1) and self._continues_header(at):
            at += 1
        return at + 1

    def names(self, header_row: int) -> list[str]:
        """Where names are blank or repeated, a row of group names above tells them apart."""
        names = list(self.rows[header_row - 1])
        groups = self.rows[header_row - 2] if header_row > 1 else []
        if not any(groups[1:]) or _is_detail(groups):
            return names
        joined, group = [], ""
        for name, above in zip_longest(names, groups[: len(names)], fillvalue=""):
            group = above or group  # a merged cell holds its text in its first column
            joined.append(f"{group} {name}".strip() if name and names.count(name) > 1 else name or above)
        return joined

    def _end_of_heading(self) -> int:
        """The last wide row above the data, or else the first wide row."""
        last, records = self.wide[0], 0
        for previous, at in pairwise(self.wide):
            row = self.rows[previous]
            records += bool(self.profile.values(row) and not self.profile.labels(row) and not _is_detail(row))
            if records > 30 or at == self.wide[-1] or (not self.profile.measures and at > 20):
                break
            if self._starts_afresh(at, last, records):
                last, records = at, 0
        return last

    def _starts_afresh(self, at: int, last: int, records: int) -> bool:
        """Whether row `at` is a header, and `last` and the `records` under it were only export details."""
        row, above = self.rows[at], self.rows[last]
        if row == above or not (self._is_heading(at) or not self.profile.measures):
            return False
        if self._is_record(at) or (records > 2 and len(self.profile.labels(row)) == 1 and self._is_heading(last)):
            return False
        double_spaced = not any(map(any, self.rows[at + 1 : at + 6 : 2]))
        after_gap = not any(self.rows[at - 1]) and not double_spaced
        wider = filled(row) > max(filled(earlier) + (earlier[:1] == [""]) for earlier in self.rows[:at])
        if wider or _is_detail(self.rows[at - 1]):
            return True
        if not self.profile.measures:
            return after_gap and at - last > 1 and at < 5 < len(self.wide) and filled(above) < filled(row)
        if after_gap and not _repeats(row):
            return records < len(self.wide) / 2
        return not records and (self._continues_header(at) or not self._is_heading(last) or filled(row) > filled(above))

    def _is_record(self, at: int) -> bool:
        """Whether a row is a case, even if stray words stand where some numbers belong."""
        row = self.rows[at]
        if at not in self.typical and self.profile.has_level(row):
            return True
        return bool(self.profile.values(row)) and not self._names_years(row)

    def _is_heading(self, at: int) -> bool:
        row = self.rows[at]
        labels = self.profile.labels(row)
        return len(labels) >= max(1, self.profile.values(row)) or self._names_years(row) or self._counts_columns(row)

    def _numeric_names(self, row: Row) -> tuple[list[str], list[str]]:
        """The row's numbers, and the typical cells below them."""
        named = [at for at in self.profile.measures if at < len(row) and is_value(row[at])]
        return [row[at] for at in named], [cell for at in named for cell in self.profile.columns[at] if cell]

    def _names_years(self, row: Row) -> bool:
        years, below = self._numeric_names(row)
        if not years or not all(map(_is_year, years)):
            return False
        steps = {int(later) - int(earlier) for earlier, later in pairwise(years)}
        if len(steps) == 1 and 0 not in steps and (len(years) > 2 or not any(map(_is_year, below))):
            return not all(map(_is_year, below))
        return sum(cell.isdecimal() and len(cell) == 4 for cell in below) <= len(below) / 10

    def _counts_columns(self, row: Row) -> bool:
        """The 0, 1, 2 that pandas writes for unnamed columns, or the numbers of questions."""
        numbers, below = self._numeric_names(row)
        counts = any(numbers == [str(start + step) for step in range(len(numbers))] for start in (0, 1))
        are_small = all(cell.isdecimal() and len(cell) < 3 for cell in below)
        return counts and len(numbers) > (4 if are_small else 2 if numbers[:1] == ["0"] else 3)

    def _could_name_columns(self, at: int) -> bool:
        """For a first row that has fewer words than numbers above the columns of numbers."""
        row, profile = self.rows[at], self.profile
        if not profile.values(row):
            return not profile.measures or not (profile.has_level(row) or all(cell_kind(c) == "missing" for c in row))
        if at in self.typical:
            return False
        # "dose, 10, 20" above numbers has a word in the corner.
        return bool(profile.labels(row[:1])) or (not row[0] and all(profile.columns[0]))

    def _continues_header(self, at: int) -> bool:
        """Units or more names, as opposed to a first record that has a stray word."""
        row, profile = self.rows[at], self.profile
        if any(row) and all(re.fullmatch(r":?[-=]{3,}:?|", cell) for cell in row):
            return True
        above = self.rows[at - 1]
        if profile.values(row) > 1 and self._names_years(row):  # years under a merged "Sales"
            return _repeats(above) or len(profile.labels(above)) < profile.values(row)
        labels = profile.labels(row)
        if not labels or profile.values(row) or self._is_record(at):
            return False
        has_words = any(column < len(row) and row[column] for column in profile.texts)
        return (
            any(map(_is_unit, labels))
            or len(set(labels)) > 1
            or (not has_words and len(row) > 1)
            or len(profile.columns) == 1
        )

    def _annotates(self, row: Row, above: Row) -> bool:
        """Whether `row` holds units or descriptions for the names `above`, as opposed to names under groups."""
        pairs = list(zip_longest(row, above, fillvalue=""))
        if (
            _is_detail(above)
            or filled(above) > len(self.profile.columns)
            or any(cell and not name for cell, name in pairs[1:])
        ):
            return False
        labels = self.profile.labels(row)
        are_units = 2 * sum(map(_is_unit, labels)) > len(labels)
        are_sentences = sum(map(len, row)) > max(25 * len(row), 2 * sum(map(len, above)))
        return not _repeats(above) and (are_units or are_sentences or _repeats(row) or filled(row) < filled(above))
