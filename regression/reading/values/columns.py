"""Decides whether a column holds numbers, dates or text, from its own cells."""

import re
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from regression.reading.cells import as_text, blanked, pick, trimmed
from regression.reading.preparation import Preparation
from regression.reading.table import ReadingNote, offer
from regression.reading.values.dates import Dates, dates_from_numbers, read_dates
from regression.reading.values.kinds import cell_kind
from regression.reading.values.levels import TextCells, read_text
from regression.reading.values.numbers import Numbers, read_numbers, spelling
from regression.reading.values.plain import plain_dates, plain_numbers
from regression.reading.values.shapes import group_by_shape, shape_of
from regression.reading.values.total_labels import SUBTOTALS, TOTALS

_SAMPLE = 100
_SHORT_CHUNK = 5000  # cells; a wide file comes in chunks so short that the calls would cost more than the work
_DATE_NAME = re.compile(r"(?i)(^|[\W_])(date|datum|fecha|дата)($|[\W_])|日期")
_SURVEYED_LENGTH = 500  # characters of a cell
_LONG_COLUMN = 10_000
_FEWEST_VALUES_PER_WORD = 1 / 3  # in a sample; with fewer, a column is text without a closer look
# Strays are few if they fill a tenth of a column, or a quarter if there is only a handful.
_FEW, _FEW_IF_HANDFUL, _HANDFUL = 0.1, 0.25, 5
_MOST_SCALE_POINTS, _SCALE_POINT_REPEATS, _SCALE_POINT_SHARE = 10, 3, 0.02
_MOST_PLACEHOLDERS, _NEARLY_ALL = 0.7, 0.9  # shares of a column
_MOST_DIGITS = 16
_USUAL_DAY_COUNTS = 25_000, 55_000  # 1968 to 2050, as a spreadsheet counts
_SMALLEST_YYYYMMDD = 1e7


@dataclass(frozen=True)
class TypedColumn:
    name: str
    content: Numbers | Dates | TextCells
    note: ReadingNote | None = None
    examples: tuple[str, ...] = ()  # of the cells that do not fit the type
    totals: tuple[int, ...] = ()  # positions of cells such as "2020 Total" among numbers


def read_column(name: str, cells: pa.ChunkedArray, preparation: Preparation) -> TypedColumn:
    if not pa.types.is_dictionary(cells.type):
        return _read_values(name, cells, preparation)
    column = _read_values(name, cells.cast(pa.string()), preparation)
    if not isinstance(column.content, TextCells):
        return column
    order = dict.fromkeys(level for chunk in cells.chunks for level in chunk.dictionary.to_pylist())
    return replace(column, content=replace(column.content, order=tuple(order)))


def _read_values(name: str, cells: pa.ChunkedArray, preparation: Preparation) -> TypedColumn:
    wanted = dict(preparation.column_types).get(name)
    codes = (*preparation.missing_codes, *dict(preparation.column_missing_codes).get(name, ()))
    if cells.type != pa.string():
        from_workbook = preparation.sheet is not None
        if stored := _stored(name, cells, wanted, codes):
            if from_workbook and isinstance(stored.content, Numbers):  # a date cell may have lost its format
                return _as_dates(name, cells, stored.content, wanted) or stored
            return stored
        cells = as_text(cells) if from_workbook and cells.type == pa.float64() else cells.cast(pa.string())
    if len(cells) < _SHORT_CHUNK * cells.num_chunks:
        cells = pa.chunked_array([cells.combine_chunks()])
    if codes:
        cells = blanked(trimmed(cells), codes)
    sample = _sample(cells)
    shapes, kinds = _survey(sample)
    guess = "date" if kinds["date"] > kinds["number"] else "number"
    if wanted == "text" or (wanted is None and kinds[guess] < _FEWEST_VALUES_PER_WORD * kinds["text"]):
        return TypedColumn(name, read_text(cells, sample))
    if wanted != "number" and guess == "date":
        dates = plain_dates(cells, shapes) or _read_dates(cells, sample, dict(preparation.first_years).get(name))
        if wanted is None and _may_be_days(dates):
            return _days_or_years(name, cells, sample, dates)
        if wanted or _are_few(len(dates.strays), int(dates.filled.sum())):
            return TypedColumn(name, dates, examples=_examples(cells, dates.strays))
        return TypedColumn(name, read_text(cells, sample))
    numbers = plain_numbers(cells, shapes) or read_numbers(group_by_shape(cells), len(cells))
    numbers.values = _without_codes(numbers.values, codes)
    if wanted is None and (
        text := _codes_as_text(name, cells, sample, numbers) or _mixture_as_text(name, cells, sample, numbers)
    ):
        return text
    examples, totals = _examples(cells, numbers.strays), _totals(cells, numbers.strays)
    return _as_dates(name, cells, numbers, wanted) or TypedColumn(name, numbers, examples=examples, totals=totals)


def _totals(cells: pa.ChunkedArray, strays: np.ndarray) -> tuple[int, ...]:
    if not len(strays):
        return ()
    worded = pc.match_substring_regex(trimmed(pick(cells, strays)), f"(?i)^(?:{TOTALS}|{SUBTOTALS})$")
    return tuple(strays[worded.to_numpy()].tolist())


def _survey(sample: list[str]) -> tuple[list[str], Counter[str]]:
    """The shapes of the cells that are not missing, and how many cells there are of each kind."""
    shapes = Counter(shape_of("\0".join(cell[:_SURVEYED_LENGTH] for cell in sample)).split("\0"))
    kinds: Counter[str] = Counter()
    for shape, count in shapes.items():
        kinds[cell_kind(shape).split()[0]] += count
    return [shape for shape in shapes if cell_kind(shape) != "missing"], kinds


def _stored(name: str, cells: pa.ChunkedArray, wanted: str | None, codes: tuple[str, ...]) -> TypedColumn | None:
    """A column whose own type is the one wanted."""
    if pa.types.is_timestamp(cells.type):
        moments = cells.to_numpy().copy()
        return TypedColumn(name, Dates(moments, moments, ~np.isnat(moments))) if wanted in (None, "date") else None
    if wanted not in (None, "number"):
        return None
    values = cells.to_numpy().copy()
    if len(strays := np.flatnonzero(np.isinf(values))):
        values[strays] = np.nan
    return TypedColumn(name, Numbers(_without_codes(values, codes), strays=strays), examples=("inf",))


def _sample(cells: pa.ChunkedArray) -> list[str]:
    """Filled cells from all along the column, since its character may change late."""
    if cells.null_count > len(cells) / 2:
        cells = cells.drop_null()
    if len(cells) > _SAMPLE:
        cells = pick(cells, np.linspace(0, len(cells) - 1, _SAMPLE, dtype=np.intp))
    return list(filter(None, cells.to_pylist()))


def _read_dates(cells: pa.ChunkedArray, sample: list[str], first_year: int | None) -> Dates:
    if ":" in sample[0] or len(cells) < _LONG_COLUMN:
        return read_dates(group_by_shape(cells), len(cells), first_year)
    # A long column without times of day repeats a few thousand dates.
    encoded = cells.dictionary_encode("encode")
    days = pa.chunked_array([encoded.chunks[-1].dictionary])
    dates = read_dates(group_by_shape(days), len(days), first_year)
    return dates.at(np.concatenate([chunk.indices.to_numpy() for chunk in encoded.chunks]))


def _may_be_days(dates: Dates) -> bool:
    """Jan-24 is January 2024, or the 24th of January."""
    if dates.has_days or dates.full_years or not dates.short_years:
        return False
    return all(1 <= year % 100 <= 31 for year in dates.short_years)


def _days_or_years(name: str, cells: pa.ChunkedArray, sample: list[str], dates: Dates) -> TypedColumn:
    """From row to row, a day changes more often than the month, and a year less often."""
    known = np.flatnonzero(~np.isnat(dates.day_first))
    years, months = np.divmod(dates.day_first[known].astype("M8[M]").astype(np.int64), 12)
    said = f"In “{name}”, the number in “{_examples(cells, known[:1])[0]}” may be a day or a year."
    if np.count_nonzero(np.diff(years)) > np.count_nonzero(np.diff(months)):
        text = f"{said} It changes as a day would, and dates need a year, so the column was read as text."
        note = _type_offer(name, text, "Read as years", "date", code="day_or_year", warning=True)
        return TypedColumn(name, read_text(cells, sample), note)
    if not _are_few(len(dates.strays), int(dates.filled.sum())):
        return TypedColumn(name, read_text(cells, sample))
    note = _type_offer(name, f"{said} It was read as a year.", "Read as text", "text", code="day_or_year", warning=True)
    return TypedColumn(name, dates, note, _examples(cells, dates.strays))


def _type_offer(name: str, text: str, label: str, other_type: str, *, code: str, warning: bool) -> ReadingNote:
    return offer(text, label, code=code, columns=(name,), warning=warning, column_types={name: other_type})


def _examples(cells: pa.ChunkedArray, strays: np.ndarray) -> tuple[str, ...]:
    return tuple(dict.fromkeys(cells[at].as_py().strip()[:40] for at in strays[:20].tolist()))


def _without_codes(values: np.ndarray, codes: tuple[str, ...]) -> np.ndarray:
    """By value, so that the code -999 also catches -999.0."""
    for code in codes:
        with suppress(ValueError):
            if (coded := values == float(code.replace("−", "-"))).any():
                values = np.where(coded, np.nan, values)
    return values


def _are_few(strays: int, filled: int) -> bool:
    return strays <= filled * (_FEW_IF_HANDFUL if strays <= _HANDFUL else _FEW)


def _codes_as_text(name: str, cells: pa.ChunkedArray, sample: list[str], numbers: Numbers) -> TypedColumn | None:
    if numbers.leading_zeros:
        reason = "some of its numbers start with 0, as codes do"
    elif _are_long_integers(numbers, sample):
        reason = "its numbers have more digits than can be kept, as long identifiers do"
    else:
        return None
    return TypedColumn(name, read_text(cells, sample), _text_note(name, reason, code="codes_as_text", warning=False))


def _mixture_as_text(name: str, cells: pa.ChunkedArray, sample: list[str], numbers: Numbers) -> TypedColumn | None:
    """The column as text, unless the words among its numbers may be taken for missing values."""
    if not len(numbers.strays):
        return None
    values = numbers.values[~np.isnan(numbers.values)]
    strays, filled = len(numbers.strays), len(numbers.strays) + len(values)
    words, distinct = len(pick(cells, numbers.strays).unique()), len(pa.array(values).unique())
    if distinct <= _MOST_SCALE_POINTS:
        is_scale_point = strays >= max(_SCALE_POINT_REPEATS * words, _SCALE_POINT_SHARE * filled)  # 0, 1, 2 and 3+
        are_missing = _are_few(strays, filled) and not is_scale_point
    else:
        are_placeholders = words <= _HANDFUL and strays < _MOST_PLACEHOLDERS * filled  # "refused", "not asked"
        are_missing = _are_few(strays, filled) or are_placeholders
    if are_missing:
        return None
    are_all_amounts = sum(bool(spelling(shape_of(cell))) for cell in sample) > _NEARLY_ALL * len(sample)
    if len(numbers.labels) > 1 and are_all_amounts:
        reason = f"it mixes units, such as “{numbers.labels[0]}” and “{numbers.labels[1]}”"
    elif strays > filled / 2:
        return TypedColumn(name, read_text(cells, sample))
    else:
        reason = f"it has text such as “{_examples(cells, numbers.strays)[0]}” in {strays:,} of its {filled:,} cells"
    # A few values that repeat, such as "1. Yes" and "2. No", are labels. Others are a measurement going unused.
    are_labels = distinct <= min(_MOST_SCALE_POINTS, filled / _SCALE_POINT_REPEATS)
    note = _text_note(name, reason, code="numbers_as_text", warning=not are_labels)
    return TypedColumn(name, read_text(cells, sample), note)


def _text_note(name: str, reason: str, *, code: str, warning: bool) -> ReadingNote:
    text = f"“{name}” was read as text because {reason}."
    return _type_offer(name, text, "Read as numbers", "number", code=code, warning=warning)


def _are_long_integers(numbers: Numbers, sample: list[str]) -> bool:
    """Doubles would round 17-digit identifiers, and so merge different ones."""
    return numbers.values.dtype.kind == "f" and all(
        len(cell) > _MOST_DIGITS and cell.isdecimal() for cell in sample or [""]
    )


def _look_like_dates(values: np.ndarray) -> bool:
    earliest, latest = _USUAL_DAY_COUNTS
    return bool(values.min() > _SMALLEST_YYYYMMDD or earliest < values.min() <= values.max() < latest)


def _as_dates(name: str, cells: pa.ChunkedArray, numbers: Numbers, wanted: str | None) -> TypedColumn | None:
    """Numbers that stand for dates: on request, or when both the column's name and its values say so."""
    if wanted != "date" and (wanted or not _DATE_NAME.search(name)):
        return None
    moments, filled = dates_from_numbers(numbers.values), ~np.isnan(numbers.values)
    filled[numbers.strays] = True
    dates = Dates(moments, moments, filled, numbers.markers)
    if wanted:
        return TypedColumn(name, dates, examples=_examples(cells, dates.strays))
    known = numbers.values[filled]
    if len(dates.strays) or not len(known) or not _look_like_dates(known):
        return None
    example = f"{known[0]:.15g} was read as {moments[filled][0].astype('M8[D]')}"
    text = f"“{name}” holds numbers that stand for dates: {example}."
    note = _type_offer(name, text, "Keep as numbers", "number", code="numbers_as_dates", warning=False)
    return TypedColumn(name, dates, note)
