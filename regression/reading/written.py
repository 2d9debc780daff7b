"""A file's cells as their owner wrote them, to be handed back unchanged."""

import datetime
from typing import Any

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from regression.reading.cells import Grid

# What PyArrow prints for 15551234567 (1.5551234567e+10), and for 0.1 + 0.2.
_BADLY_PRINTED = r"e|(0000|9999)\d\d?$"


def as_written(grid: Grid) -> pd.DataFrame:
    """Every cell as text, under headers that may be blank or repeated."""
    columns = grid.cells.columns
    if grid.stored:
        positions = grid.cells.rows - grid.first_stored_row
        columns = [_stored_text(values).take(positions) for values in grid.stored]
    texts = {at: pd.array(cells, "str") for at, cells in enumerate(columns)}
    return pd.DataFrame(texts, pd.Index(grid.cells.rows, name="row")).set_axis(grid.headers, axis=1)


def stored_cell_text(value: object) -> str | None:
    """A workbook's cell; None if it is empty."""
    if isinstance(value, float):
        return _number_text(value)
    if isinstance(value, datetime.timedelta):
        minutes, seconds = divmod(round(value.total_seconds()), 60)
        return f"{minutes // 60}:{minutes % 60:02}:{seconds:02}"
    return str(value) or None


def _number_text(value: float) -> str:
    """0.1 + 0.2 is 0.3, as a spreadsheet shows it. A third keeps all its digits."""
    short = float(f"{value:.12g}")
    is_noise = not value.is_integer() and short == float(f"{value:.15g}")
    return repr(short if is_noise else value).removesuffix(".0")


def _stored_text(values: Any) -> Any:
    if not isinstance(values, pa.ChunkedArray):
        return pa.array(map(stored_cell_text, values), pa.string())
    if pa.types.is_boolean(values.type):
        return pc.if_else(values, "True", "False")
    if pa.types.is_timestamp(values.type) or pa.types.is_duration(values.type):
        return pa.array(values.to_pandas().astype("str"))
    text = values.cast(pa.string()).combine_chunks()
    if not pa.types.is_floating(values.type):
        return text
    is_bad = pc.match_substring_regex(text, _BADLY_PRINTED).fill_null(False)
    mended = [_number_text(float(cell)) for cell in text.filter(is_bad).to_pylist()]
    return pc.replace_with_mask(text, is_bad, pa.array(mended, pa.string()))
