"""CSV for spreadsheets, where a cell that starts with = would otherwise run as a formula."""

import io

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

_FORMULA_START = r"^(\s*[=@＝＠＋－]|[\t\r]|\s*[+-].)"
# A sign is harmless before one number, such as -$1,200, -5 kg or +44 20 7946 0958, and so is a run of dashes.
_NUMBER = r"[$€£¥]?[\d.,][\d.,'’ \x{a0}\x{202f}]*([eE][+-]?\d+)? ?[%‰°$€£¥\pL]*"
_HARMLESS = rf"^\s*([+-]{_NUMBER}|-+)\s*$"
_LARGEST_EXACT = 2**53


def csv_bytes(frame: pd.DataFrame) -> bytes:
    """UTF-8 with a byte order mark, which Excel needs. Text that could run gets a leading apostrophe."""
    names = _inert(pa.array(map(str, frame.columns), pa.string())).to_pylist()
    columns = [_cells(frame.iloc[:, place]) for place in range(frame.shape[1])]
    content = io.BytesIO()
    content.write("\ufeff".encode())
    csv.write_csv(pa.Table.from_arrays(columns, names), content)
    return content.getvalue()


def _cells(column: pd.Series) -> pa.Array:
    if column.dtype.kind == "f" and _is_whole(column.dropna()):
        # As a double, 15551234567 would be written 1.5551234567e+10.
        return pa.array(column, from_pandas=True).cast(pa.int64())
    if column.dtype.kind in "iufb":
        return pa.array(column, from_pandas=True)
    return _inert(pa.array(column.astype("str"), from_pandas=True).cast(pa.string()))


def _is_whole(numbers: pd.Series) -> bool:
    return bool(((numbers.abs() < _LARGEST_EXACT) & (numbers.round() == numbers)).all())


def _inert(text: pa.Array) -> pa.Array:
    could_run = pc.and_not(pc.match_substring_regex(text, _FORMULA_START), pc.match_substring_regex(text, _HARMLESS))
    return pc.if_else(could_run, pc.binary_join_element_wise("'", text, ""), text)
