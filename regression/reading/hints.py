"""Things worth a second look in a table that was read correctly. Computed on demand."""

import re
from collections import defaultdict
from collections.abc import Container
from enum import Enum, auto

import numpy as np
import pandas as pd
from pandas.api.extensions import ExtensionArray

from regression.messages import counted, quoted
from regression.reading.cells import spread
from regression.reading.preparation import Preparation
from regression.reading.table import ReadingNote, kind_of, offer

_SAMPLE, _LARGE_SAMPLE = 2000, 100_000
_CODE = re.compile(r"-(9+|9{2,}\.9+|[1278]00+|7{3,}|8{3,}|1|32768)|9{2,}(\.9+)?|9{2,}[78]")
_ID_NAME = re.compile(
    r"(?i:(^|[\W_])(id|uuid|guid)$|^id[\W_]|^(row|case|record|serial|obs)[\W_]?(no\.?|num|number)?$"
    r"|^(no\.?|nr\.?|#|№|序号|编号|unnamed: 0)$)|[a-z](Id|ID)$"
)
_TIME_NAME = re.compile(r"(?i)year|quarter|month|week|day|(?<!candi)date|time|period|hour|^t$")
_AXIS_NAME = re.compile(r"(?i)trend|^x$")
_CALENDAR_NAME = re.compile(r"(?i)hour|^hr$|month|mnth|weekday|day.?of.?week")
_MOST_CATEGORIES, _MOST_IN_CALENDAR = 12, 24
_FEWEST_ROWS_A_CATEGORY = 3
_FEWEST_IDENTIFIED_ROWS = 5
_NEARLY_ALL = 0.9
_COPY_TOLERANCE = 1e-6  # of the correlation; loose enough for a copy that was rounded after a change of units


class _Likeness(Enum):
    SAME = auto()
    DIFFERENT = auto()
    UNKNOWN = auto()  # the shared rows are too few or too alike to tell


def names_time(name: str) -> bool:
    """Whether a column's name suggests that it counts time."""
    return bool(_TIME_NAME.search(name))


def missing_code_hints(data: pd.DataFrame, columns: Container[str] | None = None) -> list[ReadingNote]:
    """A note for each value such as -999 that lies far outside the rest of its column, in `columns` or in all."""
    numbers = data.select_dtypes("number")
    found: dict[float, list[str]] = defaultdict(list)
    for name, series in numbers.items():
        if columns is not None and name not in columns:
            continue
        for code in (series.min(), series.max()):
            if _CODE.fullmatch(f"{code:.15g}") and _stands_apart(series.to_numpy(), code):
                found[code].append(str(name))
    return [_missing_code_hint(numbers, code, names) for code, names in found.items()]


def _stands_apart(values: np.ndarray, code: float) -> bool:
    rest = values[(values != code) & ~np.isnan(values)]
    if len(rest) < 3 or (low := rest.min()) == (high := rest.max()):
        return False
    repeated = np.count_nonzero(values == code) > 1
    if code == -1:  # also an ordinary value, as in -1, 0, 1
        return bool(repeated and low > 0 and high > 2)
    gap = max(low - code, code - high)
    is_far_below = code < 0 and gap > -code / 2  # as -200 is below values from -5 to 2,000
    return bool(gap > high - low or (is_far_below and (repeated or low >= 0)))


def _missing_code_hint(numbers: pd.DataFrame, code: float, names: list[str]) -> ReadingNote:
    is_code = numbers == code
    counts = is_code.sum()
    shown, cells = f"{code:.15g}", counts[names].sum()
    text = (
        f"{shown} fills {counted(cells, 'cell')} of {quoted(names)} and is far from the other values. "
        "It may be a code for missing."
    )
    is_ordinary_elsewhere = cells < counts.sum()
    if is_ordinary_elsewhere:
        change = Preparation().changed(column_missing_codes=dict.fromkeys(names, shown))
    else:
        change = Preparation(missing_codes=(shown,))
    # A frame that was not read from a file may have labels in place of row numbers.
    rows = numbers.index[is_code[names].any(axis=1)] if numbers.index.dtype.kind == "i" else ()
    label = f"Treat {shown} as missing"
    return ReadingNote(text, True, label, change, code="missing_code", columns=tuple(names), rows=rows)


def may_be_category(series: pd.Series) -> bool:
    """Whether a column is whole numbers with few, repeated values. Two values fit the same either way."""
    if kind_of(series) != "number":
        return False
    most = _MOST_IN_CALENDAR if _CALENDAR_NAME.search(str(series.name)) else _MOST_CATEGORIES
    if series.head(_SAMPLE).nunique() > most:
        return False
    values = pd.to_numeric(series.dropna()).unique()
    return bool(2 < len(values) <= min(most, series.count() / _FEWEST_ROWS_A_CATEGORY) and (values % 1 == 0).all())


def category_hints(data: pd.DataFrame) -> list[ReadingNote]:
    return [
        offer(
            f"“{name}” has only {series.nunique()} different whole numbers. If they are codes or points in a cycle, "
            "they work better as categories.",
            "Treat as categories",
            code="may_be_category",
            columns=(str(name),),
            column_types={name: "text"},
        )
        for name, series in data.items()
        if may_be_category(series)
    ]


def is_identifier(series: pd.Series) -> bool:
    """Whether a column names its rows instead of measuring them: unique text, a row counter, or a name like id."""
    kind, name, values = kind_of(series), str(series.name), series.dropna()
    if kind == "number":
        values = pd.to_numeric(values)
    head = values.head(_SAMPLE)
    if kind == "date" or head.empty or (kind == "number" and (head % 1 != 0).any()):
        return False
    if _ID_NAME.search(name):
        return bool(head.nunique() > min(_MOST_CATEGORIES, len(head) / 2) or values.nunique() > _MOST_CATEGORIES)
    if len(values) < _FEWEST_IDENTIFIED_ROWS:
        return False
    if kind == "text":
        return _hardly_repeats(head) and _hardly_repeats(spread(values.array, _LARGE_SAMPLE))
    if names_time(name) or _AXIS_NAME.search(name):
        return False
    return _counts_rows(values, series.index)


def _hardly_repeats(values: pd.Series | ExtensionArray) -> bool:
    return len(values.unique()) > _NEARLY_ALL * len(values)


def _counts_rows(values: pd.Series, rows: pd.Index) -> bool:
    has_row_numbers = rows.dtype.kind == "i"
    if values.iloc[0] > max(1, rows[0] if has_row_numbers else 1):
        return False
    # After a filter, a counter has the same gaps as the row numbers.
    steps = np.diff(values.to_numpy())
    return bool((steps == 1).all() or (has_row_numbers and (steps == np.diff(values.index)).all()))


def is_copy(a: pd.Series, b: pd.Series) -> bool:
    """Whether two columns of one table say the same thing, perhaps in other units or under other labels."""
    step = max(1, len(a) // _SAMPLE)
    # Most pairs already differ within a sample.
    if _likeness(a.iloc[::step], b.iloc[::step]) is _Likeness.DIFFERENT:
        return False
    return _likeness(a, b) is _Likeness.SAME


def _likeness(a: pd.Series, b: pd.Series) -> _Likeness:
    shared = a.notna() & b.notna()
    a, b = a[shared], b[shared]
    if len(a) < 3:  # any two points lie on a line
        return _Likeness.UNKNOWN
    if kind_of(a) == kind_of(b) == "number":
        a, b = pd.to_numeric(a), pd.to_numeric(b)
        if a.min() == a.max() or b.min() == b.max():
            return _Likeness.UNKNOWN
        correlation = np.corrcoef(a / a.abs().max(), b / b.abs().max())[0, 1]
        return _Likeness.SAME if 1 - abs(correlation) < _COPY_TOLERANCE else _Likeness.DIFFERENT
    (a_codes, levels), (b_codes, _) = pd.factorize(a), pd.factorize(b)
    if not np.array_equal(a_codes, b_codes):  # codes are given in order of first appearance
        return _Likeness.DIFFERENT
    return _Likeness.SAME if 1 < len(levels) <= len(a) / 2 else _Likeness.UNKNOWN
