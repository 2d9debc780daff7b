"""What kind of file some bytes are, and whether it is within the limits."""

import io
import re
import zipfile
from os import PathLike
from pathlib import Path
from typing import BinaryIO, Literal

from regression.messages import RegressionError

MAX_BYTES = 1 << 30
MAX_COLUMNS = 10_000

Readable = str | PathLike[str] | bytes | bytearray | memoryview | BinaryIO

_SAVE_AS = "Save the table as CSV or as an Excel workbook, and open that."
_UNPACK = "Unpack it, and open the CSV file or workbook inside."
_NOT_TABLES = [
    (rb"%PDF-", "a PDF", _SAVE_AS),
    (
        rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|RIFF.{4}WEBP|II\*\0|MM\0\*|BM.{4}\0{4}|\0.{3}ftyp",
        "a picture or video",
        _SAVE_AS,
    ),
    (rb"\x1f\x8b|BZh\d1AY|\xfd7zXZ|7z\xbc\xaf|Rar!\x1a|\x28\xb5\x2f\xfd", "a compressed archive", _UNPACK),
    (rb"\$FL[23]|<stata_dta>|\0{12}\xc2\xea|RD[XA][23]\n", "a data file of SPSS, Stata, SAS or R", _SAVE_AS),
    (rb"SQLite format 3\0", "a database", _SAVE_AS),
    (rb"{\\rtf", "a word-processor document", _SAVE_AS),
    (rb"(?i)(\xef\xbb\xbf)?\s*<(!doctype|\?xml|html|head|meta|table|svg)\b", "a web page or XML", _SAVE_AS),
    (rb'(\xef\xbb\xbf)?\s*(\[\s*)?{\s*"[^"\n]*"\s*:', "JSON", _SAVE_AS),
]


def load(source: Readable) -> bytes:
    if isinstance(source, str | PathLike):
        try:
            check_size(Path(source).stat().st_size)
            return Path(source).read_bytes()
        except OSError as error:
            raise RegressionError(f"“{source}” could not be opened: {error.strerror}. Check the path.") from error
    content = source if isinstance(source, bytes | bytearray | memoryview) else source.read(MAX_BYTES + 1)
    if isinstance(content, str):
        raise RegressionError("The file is open in text mode. Open it with mode 'rb', or give its path.")
    return bytes(content)


def too_large(state: str = "") -> RegressionError:
    return RegressionError(f"The file is larger than the limit of 1 GB{state}. Save fewer rows or columns.")


def check_size(size: int, state: str = "") -> None:
    if size > MAX_BYTES:
        raise too_large(state)


def check_width(columns: int) -> None:
    if columns > MAX_COLUMNS:
        raise RegressionError(
            f"The table has {columns:,} columns, and the limit is {MAX_COLUMNS:,}. Save only the columns you need."
        )


def identify(content: bytes) -> Literal["text", "workbook", "parquet"]:
    check_size(len(content))
    if re.match(rb"PAR1(\x15|.{0,8}\0)", content, re.DOTALL):
        return "parquet"
    if content.startswith(b"\xd0\xcf\x11\xe0"):
        return "workbook"
    if content.startswith((b"PK\x03\x04", b"PK\x05\x06")):
        _check_archive(content)
        return "workbook"
    for signature, kind, advice in _NOT_TABLES:
        if re.match(signature, content[:1000], re.DOTALL):
            raise RegressionError(f"This file is {kind}, not a table that can be read. {advice}")
    return "text"


def broken_workbook() -> RegressionError:
    return RegressionError(
        "This workbook is damaged or incomplete, or is not a spreadsheet. "
        "Open it in your spreadsheet program and save it again, or save it as CSV."
    )


def _check_archive(content: bytes) -> None:
    try:
        members = zipfile.ZipFile(io.BytesIO(content)).infolist()
    except (zipfile.BadZipFile, NotImplementedError, ValueError) as error:
        raise broken_workbook() from error
    check_size(sum(member.file_size for member in members), " once unpacked")
    folders = {member.filename.replace("\\", "/").split("/")[0].lower() for member in members}
    if folders & {"word", "ppt"}:
        raise RegressionError(f"This file is a Word or PowerPoint document, not a workbook. {_SAVE_AS}")
    if not folders & {"xl", "content.xml"}:
        raise RegressionError(f"This file is a ZIP archive, not a workbook. {_UNPACK}")
