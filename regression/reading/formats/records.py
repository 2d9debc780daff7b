"""Python's csv reader, for the few lines that are looked at one by one."""

import csv
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from threading import Lock
from typing import Any

from regression.reading.formats.files import MAX_BYTES

_lock = Lock()


@contextmanager
def csv_records(lines: Iterable[str], **dialect: Any) -> Iterator[Iterator[list[str]]]:
    """The csv module refuses a cell of over 128 kB. That limit is the whole process's, so it is put back."""
    with _lock:
        before = csv.field_size_limit(MAX_BYTES)
        try:
            yield csv.reader(lines, **dialect)
        finally:
            csv.field_size_limit(before)
