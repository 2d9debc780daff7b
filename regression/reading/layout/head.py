"""The first rows of a file, and the rules that tell which of them is the header."""

import re
from itertools import pairwise
from statistics import median_high

from regression.reading.cells import Row, spread
from regression.reading.layout import headings
from regression.reading.layout.headings import has_repeats, is_detail
from regression.reading.layout.profile import TYPICAL_ROWS, Profile, filled
from regression.reading.values.kinds import cell_kind

_WIDE_SHARE = 0.6  # of a typical row's cells; titles and notes are narrower
_ONE_COLUMN_SHARE = 0.1  # a table has one column unless more of its rows than this have several cells
_MOST_ROWS_SKIPPED = 100  # before the typical rows are sampled
_MOST_RECORDS_ABOVE = 30  # lines of export details that look like cases
_MOST_EXTRA_HEADER_ROWS = 3
# A table of text alone gives little evidence, so its header is sought near the top only.
_LAST_TEXT_HEADER, _MOST_TITLE_ROWS = 20, 5
_RULED_CELL = re.compile(r":?[-=]{3,}:?|")  # as under a Markdown header


class Head:
    """`find_header` and `find_data` deal in row numbers, which count from 1. Everything else counts from 0."""

    def __init__(self, rows: list[Row], known_header: int) -> None:
        self.rows = rows
        self.wide = _wide_rows(rows)
        body = [at for at in self.wide if at >= known_header and not is_detail(rows[at])] or self.wide
        self.typical = spread(body[min(len(body) // 2, _MOST_ROWS_SKIPPED) :], TYPICAL_ROWS)
        self.profile = Profile(rows[at] for at in self.typical)

    def find_header(self) -> int:
        """0 if there is none."""
        at = self._end_of_heading()
        if not self._is_heading(at) and not self._could_name_columns(at):
            return at if self._follows_sparse_header(at) else 0
        while at - 1 in self.wide and headings.annotates(self.rows[at], self.rows[at - 1], self.profile):
            at -= 1
        return at + 1

    def find_data(self, header_row: int) -> int:
        if not header_row:
            at = next((at for at in self.wide if not is_detail(self.rows[at])), self.wide[0])
            while at and self.profile.has_only_values(self.rows[at - 1]):
                at -= 1
            return at + 1
        at = header_row
        while at < min(header_row + _MOST_EXTRA_HEADER_ROWS, len(self.rows) - 1) and self._continues_header(at):
            at += 1
        return at + 1

    def _end_of_heading(self) -> int:
        """The last wide row above the data, or else the first wide row."""
        best, records = self.wide[0], 0
        for previous, at in pairwise(self.wide):
            if self.profile.has_only_values(self.rows[previous]) and not is_detail(self.rows[previous]):
                records += 1
            is_too_far = records > _MOST_RECORDS_ABOVE or (not self.profile.measures and at > _LAST_TEXT_HEADER)
            if is_too_far or at == self.wide[-1]:
                break
            if self._could_replace(at, best, records) and self._starts_afresh(at, best, records):
                best, records = at, 0
        return best

    def _could_replace(self, at: int, best: int, records: int) -> bool:
        """Whether row `at` could be a header at all, with the `best` so far and its `records` above it."""
        row = self.rows[at]
        if row == self.rows[best] or self._is_record(at):
            return False
        if self.profile.measures and not self._is_heading(at):
            return False
        table_has_begun = records > 2 and self._is_heading(best)
        is_one_stray_word = len(self.profile.labels(row)) == 1
        return not (table_has_begun and is_one_stray_word)

    def _starts_afresh(self, at: int, best: int, records: int) -> bool:
        """Whether row `best` and the `records` under it were only titles or export details."""
        row = self.rows[at]
        if self._is_widest_yet(at) or is_detail(self.rows[at - 1]):
            return True
        if not self.profile.measures:
            return self._follows_title(at, best)
        most_data_is_below = records < len(self.wide) / 2
        if self._follows_gap(at) and not has_repeats(row):
            return most_data_is_below
        if records:
            return False
        return self._continues_header(at) or not self._is_heading(best) or filled(row) > filled(self.rows[best])

    def _is_widest_yet(self, at: int) -> bool:
        def width(row: Row) -> int:
            has_blank_corner = row[:1] == [""]
            return filled(row) + 1 if has_blank_corner else filled(row)

        return filled(self.rows[at]) > max(map(width, self.rows[:at]))

    def _follows_gap(self, at: int) -> bool:
        """An empty row says nothing in a file where every other row is empty."""
        is_double_spaced = not any(map(any, self.rows[at + 1 : at + 6 : 2]))
        return not any(self.rows[at - 1]) and not is_double_spaced

    def _follows_title(self, at: int, title: int) -> bool:
        """In a table of text alone: a narrower row at the top, a gap, and then the table."""
        is_near_top = at < _MOST_TITLE_ROWS < len(self.wide)
        return is_near_top and self._follows_gap(at) and filled(self.rows[title]) < filled(self.rows[at])

    def _follows_sparse_header(self, at: int) -> bool:
        """A header with many blank names is not a wide row."""
        above = self.rows[at - 1] if at else []
        has_only_names = bool(self.profile.labels(above)) and not self.profile.values(above) and not is_detail(above)
        spans_table = any(above[1:]) and len(above) >= len(self.rows[at]) - 1
        return has_only_names and spans_table

    def _is_record(self, at: int) -> bool:
        """Whether a row is a case, even if stray words stand where some numbers belong."""
        row = self.rows[at]
        if at not in self.typical and self.profile.has_level(row):
            return True
        return bool(self.profile.values(row)) and not headings.names_years(row, self.profile)

    def _is_heading(self, at: int) -> bool:
        row, profile = self.rows[at], self.profile
        is_mostly_words = len(profile.labels(row)) >= max(1, profile.values(row))
        return is_mostly_words or headings.names_years(row, profile) or headings.counts_columns(row, profile)

    def _could_name_columns(self, at: int) -> bool:
        """For a first row that has fewer words than numbers above the columns of numbers."""
        row, profile = self.rows[at], self.profile
        if not profile.measures:
            return True
        if not profile.values(row):
            return not profile.has_level(row) and any(cell_kind(cell) != "missing" for cell in row)
        if at in self.typical:
            return False
        has_word_in_corner = bool(profile.labels(row[:1]))  # as in "dose, 10, 20"
        has_blank_corner = not row[0] and all(profile.columns[0])
        return has_word_in_corner or has_blank_corner

    def _continues_header(self, at: int) -> bool:
        """Units or more names, as opposed to a first record that has a stray word."""
        row, above, profile = self.rows[at], self.rows[at - 1], self.profile
        if any(row) and all(map(_RULED_CELL.fullmatch, row)):
            return True
        if profile.values(row) > 1 and headings.names_years(row, profile):
            # Years under one name, such as "Sales", that is repeated or merged across them.
            return has_repeats(above) or len(profile.labels(above)) < profile.values(row)
        labels = profile.labels(row)
        if not labels or profile.values(row) or self._is_record(at):
            return False
        has_units, has_several_names = any(map(headings.is_unit, labels)), len(set(labels)) > 1
        has_text_of_a_case = any(column < len(row) and row[column] for column in profile.texts)
        is_one_column = len(profile.columns) == 1
        return has_units or has_several_names or is_one_column or (len(row) > 1 and not has_text_of_a_case)


def _wide_rows(rows: list[Row]) -> list[int]:
    counts = [filled(row) for row in rows]
    used = [count for count in counts if count]
    several = [count for count in used if count > 1]
    is_one_column = len(several) <= _ONE_COLUMN_SHARE * len(used)
    fewest = 1 if is_one_column else max(2, _WIDE_SHARE * median_high(several))
    return [at for at, count in enumerate(counts) if count >= fewest]
