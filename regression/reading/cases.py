"""A file of new cases, prepared in the same way as the data that a model was fitted to."""

from dataclasses import dataclass, replace

import pandas as pd

from regression.reading.preparation import Preparation
from regression.reading.read import parse
from regression.reading.steps import derive, merge_levels
from regression.reading.table import Table, column_type


@dataclass(frozen=True, eq=False)
class Cases:
    table: Table  # ready for predict()
    original: pd.DataFrame  # the file's own columns, with the same index, for the download


def read_cases(content: bytes, parsed: Table, preparation: Preparation, options: Preparation | None = None) -> Cases:
    """`parsed` is the model's data before `prepare`. `options` are reading options for the new file itself."""
    types = {name: column_type(series) for name, series in parsed.data.items()}
    reading = Preparation().changed(column_types=types, missing_codes=preparation.missing_codes)
    table = parse(content, reading.extended(options or Preparation()))
    data, learned = table.data.copy(deep=False), parsed.data.copy(deep=False)
    for merge in preparation.merges:
        if merge.column in data:
            data[merge.column] = merge_levels(data, merge, learned)
            learned[merge.column] = merge_levels(learned, merge, learned)
    for derived in preparation.derived:
        if str(derived) not in data and all(name in data for name in derived.sources):
            data[str(derived)] = derive(data, derived)
    return Cases(replace(table, data=data), table.data)
