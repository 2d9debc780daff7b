"""Decides whether a column holds numbers, dates or text, from its own cells."""

import re
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from regression.reading.cells import blanked, pick, trimmed
from regression.reading.preparation import Preparation
from regression.reading.table import ReadingNote, offer
from regression.reading.values.dates import Dates, dates_from_numbers, read_dates
from regression.reading.values.kinds import cell_kind
from regression.reading.values.levels import Text, read_text
from regression.reading.values.numbers import Numbers, read_numbers, spelling
from regression.reading.values.plain import plain_dates, plain_numbers
from regression.reading.values.shapes import group_by_shape, shape_of
from regression.reading.values.total_labels import SUBTOTALS, TOTALS

_SAMPLE = 100
_SHORT_CHUNK = 5000  # cells; a wide file comes in chunks so short that the calls would cost more than the work
_DATE_NAME = re.compile(r"(?i)(^|[\W_])(date|datum|fecha|дата)($|[\W_])|日期")


@dataclass(frozen=True)
class TypedColumn:
    name: str
    content: Numbers | Dates | Text
    note: ReadingNote | None = None
    examples: tuple[str, ...] = ()  # of the cells that do not fit the type
    totals: tuple[int, ...] = ()  # positions of cells such as "2020 Total" among numbers


def read_column(name: str, cells: pa.ChunkedArray, preparation: Preparation) -> TypedColumn:
    if not pa.types.is_dictionary(cells.type):
        return _read_values(name, cells, preparation)
    column = _read_values(name, cells.cast(pa.string()), preparation)
    if not isinstance(column.content, Text):
        return column
    order = dict.fromkeys(level for chunk in cells.chunks for level in chunk.dictionary.to_pylist())
    return replace(column, content=replace(column.content, order=tuple(order)))


def _read_values(name: str, cells: pa.ChunkedArray, preparation: Preparation) -> TypedColumn:
    wanted = dict(preparation.column_types).get(name)
    codes = (*preparation.missing_codes, *dict(preparation.column_missing_codes).get(name, ()))
    if cells.type != pa.string():
        if stored := _stored(name, cells, wanted, codes):
            return stored
        cells = cells.cast(pa.string())
    if len(cells) < _SHORT_CHUNK * cells.num_chunks:
        cells = pa.chunked_array([cells.combine_chunks()])
    if codes:
        cells = blanked(trimmed(cells), codes)
    sample = _sample(cells)
    shapes, kinds = _survey(sample)
    guess = "date" if kinds["date"] > kinds["number"] else "number"
    if wanted == "text" or (wanted is None and kinds[guess] < kinds["text"] / 3):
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
    if wanted is None and (text := _as_text(name, cells, sample, numbers)):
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
    shapes = Counter(shape_of("\0".join(cell[:500] for cell in sample)).split("\0"))
    kinds: Counter[str] = Counter()
    for shape, count in shapes.items():
        kinds[cell_kind(shape).split()[0]] += count
    return [shape for shape in shapes if cell_kind(shape) != "missing"], kinds


def _stored(name: str, cells: pa.ChunkedArray, wanted: str | None, codes: tuple[str, ...]) -> TypedColumn | None:
    """A Parquet column whose own type is the one wanted."""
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
    if ":" in sample[0] or len(cells) < 10_000:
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
    return strays <= filled / 10 or (strays <= 5 and strays <= filled / 4)


def _as_text(name: str, cells: pa.ChunkedArray, sample: list[str], numbers: Numbers) -> TypedColumn | None:
    """The column as text, if its numbers are codes or are too few."""
    are_codes = numbers.leading_zeros or _are_long_integers(numbers, sample)
    if numbers.leading_zeros:
        reason = "some of its numbers start with 0, as codes do"
    elif are_codes:
        reason = "its numbers have more digits than can be kept, as long identifiers do"
    elif not len(numbers.strays):
        return None
    else:
        values = numbers.values[~np.isnan(numbers.values)]
        strays, filled = len(numbers.strays), len(numbers.strays) + len(values)
        words, distinct = len(pick(cells, numbers.strays).unique()), len(pa.array(values).unique())
        is_scale = distinct <= 10 and strays >= max(3 * words, filled / 50)  # 0, 1, 2 and 3+
        repeats_words = strays < 0.7 * filled and words <= 5 and distinct > 10
        if not is_scale and (_are_few(strays, filled) or repeats_words):
            return None
        if len(numbers.labels) > 1 and sum(bool(spelling(shape_of(cell))) for cell in sample) > 0.9 * len(sample):
            reason = f"it mixes units, such as “{numbers.labels[0]}” and “{numbers.labels[1]}”"
        elif strays > filled / 2:
            return TypedColumn(name, read_text(cells, sample))
        else:
            example = _examples(cells, numbers.strays)[0]
            reason = f"it has text such as “{example}” in {strays:,} of its {filled:,} cells"
    text, code = f"“{name}” was read as text because {reason}.", "codes_as_text" if are_codes else "numbers_as_text"
    note = _type_offer(name, text, "Read as numbers", "number", code=code, warning=not are_codes)
    return TypedColumn(name, read_text(cells, sample), note)


def _are_long_integers(numbers: Numbers, sample: list[str]) -> bool:
    """Doubles would round 17-digit identifiers, and so merge different ones."""
    return numbers.values.dtype.kind == "f" and all(len(cell) > 16 and cell.isdecimal() for cell in sample or [""])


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
    if len(dates.strays) or not len(known) or not (known.min() > 1e7 or 25_000 < known.min() <= known.max() < 55_000):
        return None
    example = f"{known[0]:.15g} was read as {moments[filled][0].astype('M8[D]')}"
    text = f"“{name}” holds numbers that stand for dates: {example}."
    note = _type_offer(name, text, "Keep as numbers", "number", code="numbers_as_dates", warning=False)
    return TypedColumn(name, dates, note)
