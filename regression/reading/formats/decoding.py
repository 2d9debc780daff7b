"""Bytes in some encoding to UTF-8 bytes, which is what PyArrow parses."""

import codecs
import re
from collections.abc import Iterator

import charset_normalizer

from regression.messages import RegressionError, unknown_name
from regression.reading.preparation import ENCODINGS
from regression.reading.table import ReadingNote, offer

_CANDIDATES = ["utf_8", "utf_16", "utf_16_le", "cp1250", "cp1251", "cp1252", "gb18030", "cp932", "mac_roman"]
_SAMPLE = 2048
_BLOCK = 1 << 20
_MOST_CONTROL_CHARACTERS = 0.02  # as a share of a text


def to_utf8(content: bytes, encoding: str | None) -> tuple[bytes, str, list[ReadingNote]]:
    """The text, the encoding used, and notes."""
    notes = []
    if encoding is None:
        encoding = _detect(_sample(content))
        if not encoding.startswith("utf"):
            other = "cp1250" if encoding == "cp1252" else "cp1252"
            text = f"The text was read as {ENCODINGS[encoding]}. If letters look wrong, choose another encoding."
            notes.append(offer(text, f"Read as {ENCODINGS[other]}", code="encoding", encoding=other))
    text_bytes, lost = _transcode(content, encoding)
    if lost:
        text = f"Some characters are not valid {ENCODINGS.get(encoding, encoding)} and show as �. Try another encoding."
        notes.append(ReadingNote(text, warning=True, code="lost_characters"))
    # A NUL may pad a cell, but many other control characters mean a binary file.
    start = text_bytes[:_SAMPLE]
    if len(re.findall(rb"[\x02-\x08\x0e-\x19]", start)) > _MOST_CONTROL_CHARACTERS * len(start):
        raise _not_text()
    return text_bytes, encoding, notes


def text_start(text: bytes) -> int:
    """The offset after a byte-order mark, which is skipped to spare a copy of the file."""
    return len(codecs.BOM_UTF8) if text.startswith(codecs.BOM_UTF8) else 0


def _not_text() -> RegressionError:
    return RegressionError(
        "This file is not a workbook, or text in an encoding that could be recognised. "
        "Choose its encoding, or save it again as “CSV UTF-8”."
    )


def _blocks(content: bytes) -> Iterator[bytes]:
    return (content[start : start + _BLOCK] for start in range(0, len(content), _BLOCK))


def _sample(content: bytes) -> bytes:
    """Whole lines, from the first that is not plain ASCII. Cuts fall on even offsets, which suits UTF-16 too."""
    start = 0
    for number, block in enumerate(_blocks(content)):
        if not block.isascii() and (found := re.search(rb"[\x80-\xff]", block)):
            start = number * _BLOCK + found.start()
            break
    line_end = re.compile(rb"[\r\n]|\Z").search(content, start + _SAMPLE)
    end = line_end.start() if line_end else len(content)
    return content[max(0, start - _SAMPLE // 8) // 2 * 2 : end + end % 2]


def _detect(sample: bytes) -> str:
    # The library scores text as prose, so a table of "−3.5" and "€12" looks a mess in its true encoding:
    # hence the loose threshold, and UTF-8 ahead of the other matches.
    matches = charset_normalizer.from_bytes(sample, threshold=2, cp_isolation=_CANDIDATES, preemptive_behaviour=False)
    if not matches:
        raise _not_text()
    return min(matches, key=lambda match: match.encoding != "utf_8").encoding


def _transcode(content: bytes, encoding: str) -> tuple[bytes, bool]:
    """Block by block, so that a large file that is UTF-8 already is never copied. Also says if bytes were lost."""
    try:
        b"a".decode(encoding, "replace")  # refuses codecs that are not for text, such as zlib
        if codecs.lookup(encoding).name == "utf-8" and _is_utf8(content):
            return content, False
        blocks = [text.encode(errors="replace") for text in codecs.iterdecode(_blocks(content), encoding, "replace")]
    except LookupError as error:
        raise unknown_name("encoding", encoding, ENCODINGS) from error
    except ValueError as error:
        raise RegressionError(f"This file is not {encoding} text ({error}). Choose another encoding.") from error
    return b"".join(blocks), any("\ufffd".encode() in block for block in blocks)


def _is_utf8(content: bytes) -> bool:
    try:
        for _ in codecs.iterdecode(_blocks(content), "utf_8"):
            pass
    except UnicodeDecodeError:
        return False
    return True
