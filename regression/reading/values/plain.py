"""The quick way for columns that PyArrow can cast as they stand. Each reader gives None for any other column."""

import re
from collections.abc import Collection

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from regression.reading.cells import PADDING
from regression.reading.values.dates import Dates, in_calendar
from regression.reading.values.numbers import Numbers, spelling
from regression.reading.values.shapes import is_missing, string_bytes

_NUMBER = re.compile(r"[-+]?9*\.?9*([eE][-+]?9+)?")
_INTEGER = re.compile(r"-?9+")
_ISO_DATE = re.compile(r"9999-99-99([T ]99:99(:99(\.9{1,6})?)?)?")


def plain_numbers(column: pa.ChunkedArray, shapes: Collection[str]) -> Numbers | None:
    """`shapes` are those of a sample, without the markers of missing values."""
    if not all(map(_NUMBER.fullmatch, shapes)):
        return None
    is_whole = all(map(_INTEGER.fullmatch, shapes))
    try:
        cells, markers = _without_markers(column)
        if is_whole:
            # A leading zero may be a code, or the 0x of a number that PyArrow would read as hexadecimal.
            padded = any(((_byte(chunk, 0) == ord("0")) & (_lengths(chunk) > 1)).any() for chunk in cells.chunks)
            return None if padded else Numbers(_cast(cells, pa.int64()), markers=markers)
        values = _cast(cells, pa.float64())
    except pa.ArrowInvalid:
        return None
    if np.count_nonzero(np.isfinite(values)) != len(cells) - cells.null_count:
        return None
    numbers = Numbers(values, markers=markers)
    if any(map(_proves_point, shapes)) or not len(ambiguous := _may_be_thousands(cells, values)):
        numbers.proofs["."] = 1
    else:
        numbers.ambiguous["."] = ambiguous
    return numbers


def _proves_point(shape: str) -> bool:
    form = spelling(shape)
    return form is not None and not form.ambiguous and (bool(form.mark) or "e" in shape.lower())


def _may_be_thousands(cells: pa.ChunkedArray, values: np.ndarray) -> np.ndarray:
    """The positions of cells such as 1.234, or none if any cell shows that the point is decimal."""
    three_places = np.concatenate([(_byte(chunk, -4) == ord(".")) & (_lengths(chunk) > 4) for chunk in cells.chunks])
    sizes = np.abs(values[three_places])
    is_decimal = ((sizes < 1) | (sizes >= 1000)).any() or (values[~three_places] % 1 > 0).any()
    return np.empty(0, np.intp) if is_decimal else np.flatnonzero(three_places)


def plain_dates(column: pa.ChunkedArray, shapes: Collection[str]) -> Dates | None:
    if not all(map(_ISO_DATE.fullmatch, shapes)):
        return None
    try:
        cells, markers = _without_markers(column)
        moments = _cast(cells, pa.timestamp("us"))
    except pa.ArrowInvalid:
        return None
    filled = ~np.isnat(moments)
    return Dates(moments, moments, filled, markers) if np.array_equal(in_calendar(moments), filled) else None


def _lengths(cells: pa.StringArray) -> np.ndarray:
    return np.diff(string_bytes(cells)[0])


def _byte(cells: pa.StringArray, at: int) -> np.ndarray:
    """The byte at this index of each cell; for a cell that is too short, some other byte."""
    offsets, data = string_bytes(cells)
    text = np.frombuffer(data or b"0", np.uint8)
    return np.asarray(text.take((offsets[1:] if at < 0 else offsets[:-1]) + at, mode="clip"))


def _without_markers(column: pa.ChunkedArray) -> tuple[pa.ChunkedArray, set[str]]:
    """Nulls the cells that mark a missing value. These never end in a digit, which is quick to test."""
    chunks, markers = [], set()
    for chunk in column.chunks:
        odd = _byte(chunk, -1) - np.uint8(ord("0")) > 9
        if odd.any():
            found = [cell for cell in chunk.filter(odd).unique().drop_null().to_pylist() if not cell[-2:-1].isdigit()]
            if not all(is_missing(cell) and not {*cell} & {*"$€£"} for cell in found):
                raise pa.ArrowInvalid("not plain")
            if found:
                markers |= {cell.strip(PADDING) for cell in found} - {""}
                odd[odd] = pc.is_in(chunk.filter(odd), pa.array(found)).to_numpy(zero_copy_only=False)
                chunk = _masked(chunk, odd)
        chunks.append(chunk)
    return pa.chunked_array(chunks, pa.string()), markers


def _masked(cells: pa.StringArray, mask: np.ndarray) -> pa.StringArray:
    """Shares the text with `cells`, where if_else would copy it."""
    valid = pc.and_not(cells.is_valid(), mask)
    offsets, data = string_bytes(cells)
    return pa.StringArray.from_buffers(len(cells), pa.py_buffer(offsets), pa.py_buffer(data), valid.buffers()[1])


def _cast(cells: pa.ChunkedArray, kind: pa.DataType) -> np.ndarray:
    """A chunk at a time, so that the only large array made is the result."""
    has_gaps = kind == pa.int64() and cells.null_count
    # PyArrow's pool can reuse the memory of the columns already read, where NumPy would ask for more.
    values = np.frombuffer(pa.allocate_buffer(8 * len(cells)), np.float64 if has_gaps else kind.to_pandas_dtype())
    start = 0
    for chunk in cells.chunks:
        values[start : start + len(chunk)] = chunk.cast(kind).to_numpy(zero_copy_only=False)
        start += len(chunk)
    return values
