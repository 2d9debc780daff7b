"""From a file to a Table, in two stages: the slow `parse`, then the cheap `prepare`."""

import io
from os import PathLike
from pathlib import Path
from typing import Any, BinaryIO

import pandas as pd

from regression.reading.preparation import Preparation
from regression.reading.steps import prepare
from regression.reading.table import Table

__all__ = ["parse", "prepare", "read_table"]

Source = str | PathLike[str] | bytes | BinaryIO


def read_table(source: Source, preparation: Preparation | None = None, **overrides: Any) -> Table:
    """Read a path, bytes or binary file. `overrides` are Preparation options, such as `decimal=","`."""
    preparation = (preparation or Preparation()).changed(**overrides)
    if isinstance(source, str | PathLike):
        source = Path(source).read_bytes()
    return prepare(parse(source if isinstance(source, bytes) else source.read(), preparation), preparation)


def parse(content: bytes, preparation: Preparation) -> Table:
    data = pd.read_csv(io.BytesIO(content), float_precision="round_trip", skipinitialspace=True)
    data.index += 2
    data = data.astype(dict.fromkeys(data.select_dtypes(exclude="number"), "category"))
    return Table(data, (), preparation.reading(), (), len(data))
