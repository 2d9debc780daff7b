"""What one row above the data may be: export details, units, years or numbered columns."""

import re
from itertools import pairwise, zip_longest

from regression.reading.cells import Row
from regression.reading.layout.profile import Profile, filled
from regression.reading.values.kinds import is_value

_UNIT = re.compile(
    r"[(\[{].*[)\]}]|[\W_]+|.{0,8}[/%°$€£℃²³].{0,8}|(?i:in \w+|[kmµμncd]?(g|m|l|s|w|v|a|j|pa|hz|wh|mol)|[hktn]|m[23]"
    r"|usd|eur|gbp|min|sec|hrs?|hpa|psi|bar|mp[hg]|rpm|pp[mb]|lbs?|oz|ft|in|mi|ha|deg ?[cf]?|pct|percent|pcs"
    r"|units?|count|per|cent|of|(year|yr|month|week|day|hour|minute|second|dollar|euro|thousand|million|tonne|ton)s?"
    r"|кг|шт\.?|руб\.?|мм|см|м|лет|元|万元|亿元|人|万人)"
)
_DETAIL = re.compile(r"#[ #]|#$|.*[:=：]$")  # how a line of export details starts
_YEAR = re.compile(r"(1[89]|2[01])\d\d")
_MOST_LIKE_YEARS = 0.1  # the share of the cells under a row of years that may have four digits themselves
_SENTENCE_LENGTH = 25  # characters a cell


def is_detail(row: Row) -> bool:
    """A comment or a line such as "Exported:". A bare # is the name of a column."""
    return bool(row) and row[0] != "#" and bool(_DETAIL.match(row[0]))


def has_repeats(row: Row) -> bool:
    return len(set(row) - {""}) < filled(row)


def is_unit(cell: str) -> bool:
    return bool(_UNIT.fullmatch(cell)) or all(map(_UNIT.fullmatch, cell.split()))


def names_years(row: Row, profile: Profile) -> bool:
    """Whether the row's numbers are years that name their columns."""
    years, below = _numbers_and_below(row, profile)
    if not years or not all(map(_YEAR.fullmatch, years)):
        return False
    steps = {int(later) - int(earlier) for earlier, later in pairwise(years)}
    # Any two different years are evenly spaced, so a pair counts only above cells that are no years.
    are_evenly_spaced = len(steps) == 1 and 0 not in steps
    if are_evenly_spaced and (len(years) > 2 or not any(map(_YEAR.fullmatch, below))):
        return not all(map(_YEAR.fullmatch, below))
    return sum(cell.isdecimal() and len(cell) == 4 for cell in below) <= _MOST_LIKE_YEARS * len(below)


def counts_columns(row: Row, profile: Profile) -> bool:
    """The 0, 1, 2 that pandas writes for unnamed columns, or the numbers of questions."""
    numbers, below = _numbers_and_below(row, profile)
    if not any(numbers == [str(start + step) for step in range(len(numbers))] for start in (0, 1)):
        return False
    # The likelier a case is to count up by chance, the longer the run must be.
    are_ratings = all(cell.isdecimal() and len(cell) <= 2 for cell in below)
    if are_ratings:
        return len(numbers) >= 5
    return len(numbers) >= (3 if numbers[0] == "0" else 4)


def _numbers_and_below(row: Row, profile: Profile) -> tuple[list[str], list[str]]:
    """The row's numbers, and the typical cells below them."""
    named = [at for at in profile.measures if at < len(row) and is_value(row[at])]
    return [row[at] for at in named], [cell for at in named for cell in profile.columns[at] if cell]


def annotates(row: Row, above: Row, profile: Profile) -> bool:
    """Whether `row` holds units or descriptions for the names `above`, as opposed to names under groups."""
    if is_detail(above) or has_repeats(above) or filled(above) > len(profile.columns):
        return False
    has_cell_without_name = any(cell and not name for cell, name in zip_longest(row[1:], above[1:]))
    if has_cell_without_name:
        return False
    labels = profile.labels(row)
    are_units = sum(map(is_unit, labels)) > len(labels) / 2
    are_sentences = sum(map(len, row)) > max(_SENTENCE_LENGTH * len(row), 2 * sum(map(len, above)))
    are_poorer_names = has_repeats(row) or filled(row) < filled(above)
    return are_units or are_sentences or are_poorer_names
