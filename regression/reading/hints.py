"""Things worth a second look in a table that was read correctly. Computed on demand."""

import re
from collections import defaultdict
from collections.abc import Container

import numpy as np
import pandas as pd

from regression.messages import counted, quoted
from regression.reading.preparation import Preparation
from regression.reading.table import ReadingNote, kind_of, offer

_SAMPLE = 2000
_CODE = re.compile(r"-(9+|9{2,}\.9+|[1278]00+|7{3,}|8{3,}|1|32768)|9{2,}(\.9+)?|9{2,}[78]")
_ID_NAME = re.compile(
    r"(?i:(^|[\W_])(id|uuid|guid)$|^id[\W_]|^(row|case|record|serial|obs)[\W_]?(no\.?|num|number)?$"
    r"|^(no\.?|nr\.?|#|№|序号|编号|unnamed: 0)$)|[a-z](Id|ID)$"
)
_TIME_NAME = re.compile(r"(?i)year|month|week|day|time|period|trend|^t$|^x$")
_CALENDAR_NAME = re.compile(r"(?i)hour|^hr$|month|mnth|weekday|day.?of.?week")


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
    return bool(gap > high - low or (code < 0 and gap > -code / 2 and (repeated or low >= 0)))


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
    most = 24 if _CALENDAR_NAME.search(str(series.name)) else 12
    if series.head(_SAMPLE).nunique() > most:
        return False
    values = pd.to_numeric(series.dropna()).unique()
    return bool(2 < len(values) <= min(most, series.count() / 3) and (values % 1 == 0).all())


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
        return bool(head.nunique() > min(12, len(head) / 2) or values.nunique() > 12)
    if len(values) < 5:
        return False
    if kind == "text":
        spread = values.iloc[:: max(1, len(values) // (50 * _SAMPLE))]
        return bool(head.nunique() > 0.9 * len(head) and spread.nunique() > 0.9 * len(spread))
    if _TIME_NAME.search(name) or head.iloc[0] > max(1, series.index[0] if series.index.dtype.kind == "i" else 1):
        return False
    # After a filter, a counter has the same gaps as the row numbers.
    steps = np.diff(values.to_numpy())
    return bool((steps == 1).all() or (values.index.dtype.kind == "i" and (steps == np.diff(values.index)).all()))


def is_copy(a: pd.Series, b: pd.Series) -> bool:
    """Whether two columns of one table say the same thing, perhaps in other units or under other labels."""
    step = max(1, len(a) // _SAMPLE)
    # Most pairs already differ within a sample.
    return _agree(a.iloc[::step], b.iloc[::step]) is not False and bool(_agree(a, b))


def _agree(a: pd.Series, b: pd.Series) -> bool | None:
    """None when the shared rows are too few or too alike to tell."""
    shared = a.notna() & b.notna()
    a, b = a[shared], b[shared]
    if len(a) < 3:
        return None
    if kind_of(a) == kind_of(b) == "number":
        a, b = pd.to_numeric(a), pd.to_numeric(b)
        if a.min() == a.max() or b.min() == b.max():
            return None
        # Loose enough for a copy that was rounded after a change of units.
        return bool(1 - abs(np.corrcoef(a / a.abs().max(), b / b.abs().max())[0, 1]) < 1e-6)
    (a_codes, a_levels), (b_codes, b_levels) = pd.factorize(a), pd.factorize(b)
    if not np.array_equal(a_codes, b_codes):  # codes are given in order of first appearance
        return False
    return True if 1 < len(a_levels) == len(b_levels) <= len(a) / 2 else None
