"""A file of new cases, prepared in the same way as the data that a model was fitted to."""

from dataclasses import dataclass, replace

import pandas as pd

from regression.reading.cells import trimmed
from regression.reading.dates import century_around
from regression.reading.preparation import Preparation
from regression.reading.read import read_grid, type_columns
from regression.reading.shapes import is_missing
from regression.reading.steps import derive, merge_levels
from regression.reading.table import Table, column_type


@dataclass(frozen=True, eq=False)
class Cases:
    table: Table  # ready for predict()
    original: pd.DataFrame  # the file's own columns, with the same index, for the download


def read_cases(content: bytes, parsed: Table, preparation: Preparation, options: Preparation | None = None) -> Cases:
    """`parsed` is the model's data before `prepare`. `options` are reading options for the new file itself."""
    options = options or Preparation()
    grid = read_grid(content, options)
    written = dict(zip(grid.names, grid.cells.columns, strict=True))
    shared = {name: series for name, series in parsed.data.items() if name in written}
    inherited = Preparation().changed(
        column_types={name: column_type(series) for name, series in shared.items()},
        missing_codes=preparation.missing_codes,
        column_missing_codes=preparation.column_missing_codes,
        na_is_level={name: True for name, series in shared.items() if _has_marker_level(series)},
        first_years={
            name: century_around(series.min().year, series.max().year)
            for name, series in shared.items()
            if column_type(series) == "date" and series.notna().any()
        },
    )
    table = type_columns(grid, inherited.extended(options), parsed.choices)
    original = table.data.copy(deep=False)
    for name, cells in written.items():
        # A cell that was read as missing goes back to its owner as it was written.
        if original[name].isna().sum() > cells.null_count and cells.type == "string":
            text = pd.Series(pd.array(trimmed(cells), "str"), original.index)
            if (lost := original[name].isna() & (text.str.len() > 0)).any():
                original[name] = original[name].astype(object).mask(lost, text)
    return Cases(replace(table, data=_apply_steps(table.data, parsed.data, preparation)), original)


def _has_marker_level(series: pd.Series) -> bool:
    return series.dtype == "category" and any(map(is_missing, series.cat.categories))


def _apply_steps(data: pd.DataFrame, learned: pd.DataFrame, preparation: Preparation) -> pd.DataFrame:
    data, learned = data.copy(deep=False), learned.copy(deep=False)
    for merge in preparation.merges:
        if merge.column in data:
            data[merge.column] = merge_levels(data, merge, learned)
            learned[merge.column] = merge_levels(learned, merge, learned)
    for derived in preparation.derived:
        if str(derived) not in data and all(name in data for name in derived.sources):
            data[str(derived)] = derive(data, derived)
    return data
