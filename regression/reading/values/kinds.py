"""A quick look at single cells, for the decisions that are made on a sample."""

from functools import lru_cache

from regression.reading.values.dates import date_parts
from regression.reading.values.numbers import LONGEST_NUMBER, spelling
from regression.reading.values.shapes import is_missing, shape_of


def cell_kind(cell: str) -> str:
    """'missing', 'text', 'date', 'number', or 'number' followed by its unit."""
    return _kind_of_shape(shape_of(cell)) if len(cell) < LONGEST_NUMBER else "text"


@lru_cache(maxsize=4096)
def _kind_of_shape(shape: str) -> str:
    if is_missing(shape):
        return "missing"
    if form := spelling(shape):
        return f"number {form.unit}".strip()
    return "date" if date_parts(shape) else "text"


def is_value(cell: str) -> bool:
    return cell_kind(cell) not in ("missing", "text")
