"""Cells grouped by shape: their text with every digit written as 9.

A million prices have a dozen shapes, such as "$9,999.99". Python works out what each shape means once, and NumPy
then picks the digits out of all the cells of that shape, which lie at the same byte positions.
"""

import re
import unicodedata
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from regression.reading.cells import PADDING

_NINES = bytes.maketrans(b"012345678", b"9" * 9)
_WIDE = re.compile(r"[！-～]|(?![0-9])\d")
ERRORS = r"#(?:N/A|DIV/[09]!|VALUE!|REF!|NAME\?|NUM!|NULL!|SPILL!|CALC!|Н/Д|ДЕЛ/[09]!|ЗНАЧ!|NV|WERT!|N/D|#+)|Err:\d+"
MARKERS = (
    r"n[./]?\s?[ad]\.?|nan|nat|null|none|nil|missing|<na>|\\n|\(null\)|\(blank\)|н/д|нет данных"
    r"|\?+|\.+|…|:|\*+|_+|/|[$€£]?\s*[-–—−]+\s*[$€£]?"
)
_MISSING = re.compile(f"(?:{ERRORS}|{MARKERS})?", re.IGNORECASE)


@dataclass(frozen=True)
class Group:
    shape: str
    rows: np.ndarray  # positions in the column
    text: np.ndarray  # (rows, bytes)

    def columns(self, start: int, stop: int, characters: str = "9") -> list[int]:
        """The byte positions of the given characters within shape[start:stop]."""
        return [len(self.shape[:at].encode()) for at in range(start, stop) if self.shape[at] in characters]

    def integers(self, start: int, stop: int) -> np.ndarray:
        values = np.zeros(len(self.rows), np.int64)
        for column in self.columns(start, stop):
            values = values * 10 + (self.text[:, column] - ord("0"))
        return values

    def first(self) -> str:
        return bytes(self.text[0]).decode().strip(PADDING)


def is_missing(text: str) -> bool:
    """Whether text is blank, or a usual way to mark a missing number."""
    return bool(_MISSING.fullmatch(text.strip(PADDING)))


def shape_of(text: str) -> str:
    if not text.isascii():
        text = _WIDE.sub(lambda wide: _narrow(wide[0]), text)
    return text.encode().translate(_NINES).decode()


def _narrow(character: str) -> str:
    return str(int(character)) if character.isdecimal() else unicodedata.normalize("NFKC", character)


def string_bytes(cells: pa.StringArray) -> tuple[np.ndarray, memoryview]:
    """Where each cell starts, then where the last one ends; and the text."""
    _, offset_buffer, data = cells.buffers()
    offsets = np.frombuffer(offset_buffer, np.int32)[cells.offset : cells.offset + len(cells) + 1]
    return offsets - offsets[0] if offsets[0] else offsets, memoryview(data or b"")[offsets[0] : offsets[-1]]


def group_by_shape(column: pa.ChunkedArray) -> list[Group]:
    """Every cell is in one group; nulls have the shape ""."""
    cells = column.fill_null("").combine_chunks()
    offsets, data = string_bytes(cells)
    nines = pa.py_buffer(bytes(data).translate(_NINES))
    shapes = pa.StringArray.from_buffers(len(cells), pa.py_buffer(offsets), nines).dictionary_encode()
    distinct = shapes.dictionary.to_pylist()
    if wide := set(_WIDE.findall("".join(distinct))):
        for character in wide:
            column = pc.replace_substring(column, character, _narrow(character))
        return group_by_shape(column)
    codes = shapes.indices.to_numpy().astype(np.min_scalar_type(len(distinct)))  # small integers sort in one pass
    order = np.argsort(codes, kind="stable")
    text = np.frombuffer(data, np.uint8)
    groups = []
    for shape, rows in zip(distinct, np.split(order, np.cumsum(np.bincount(codes))[:-1]), strict=True):
        size = len(shape.encode())
        windows = np.ndarray((len(text) - size + 1, size), np.uint8, text, strides=(1, 1))
        groups.append(Group(shape, rows, windows[offsets[rows]]))
    return groups
