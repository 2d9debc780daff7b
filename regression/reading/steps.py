"""The cheap steps after reading: merge levels, derive columns, filter and exclude rows."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from regression.messages import RegressionError, listing, row_listing, unknown_name
from regression.reading.preparation import Derived, Filter, Merge, Preparation, Value
from regression.reading.table import ReadingNote, Table, column_type

# Not from the calendar module, whose names follow the machine's locale.
MONTHS = "January February March April May June July August September October November December".split()  # noqa: SIM905
WEEKDAYS = ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"]


def prepare(table: Table, preparation: Preparation) -> Table:
    """Apply the steps to a parsed table. Columns that no step touches are shared, not copied."""
    data = table.data.copy(deep=False)
    for merge in preparation.merges:
        data[merge.column] = merge_levels(data, merge, data)
    notes = [note for note in table.notes if not _is_taken(note, preparation)]
    for derived in preparation.derived:
        if str(derived) in data:
            raise RegressionError(f"There is already a column “{derived}”. Give the new column another name.")
        data[str(derived)] = derive(data, derived)
        if derived.kind == "ratio" and len(rows := data.index[data[derived.other] == 0]):
            notes.append(ReadingNote(f"“{derived}” is missing in {row_listing(rows)}, where “{derived.other}” is 0."))
    if preparation.filters or preparation.excluded_rows:
        data = _select_rows(data, preparation)
    return replace(table, data=data, notes=tuple(notes))


def _is_taken(note: ReadingNote, preparation: Preparation) -> bool:
    offered = {*note.change.merges, *note.change.filters, *note.change.excluded_rows} if note.change else set()
    return bool(offered) and offered <= {*preparation.merges, *preparation.filters, *preparation.excluded_rows}


def _column(data: pd.DataFrame, name: str | None, *types: str) -> pd.Series:
    if name not in data:
        raise unknown_name("column", str(name), data.columns)
    if types and column_type(data[name]) not in types:
        raise RegressionError(
            f"This step needs a {' or '.join(types)} column, but “{name}” is a {column_type(data[name])} column. "
            "Change the column's type, or remove the step."
        )
    return data[name]


def merge_levels(data: pd.DataFrame, merge: Merge, learned_from: pd.DataFrame) -> pd.Categorical:
    """Which levels are rare is counted in `learned_from`; a level that it lacks stays as it is."""
    values = _column(data, merge.column, "text").astype("category").array
    merged = values.categories.isin(merge.levels)
    if merge.rarer_than:
        counts = learned_from[merge.column].value_counts()
        merged |= values.categories.isin(counts.index[counts < merge.rarer_than])
    codes, levels = pd.factorize(values.categories.where(~merged, merge.into.strip()), sort=not values.ordered)
    return pd.Categorical.from_codes(np.append(codes, -1)[values.codes], levels, values.ordered)


def derive(data: pd.DataFrame, derived: Derived) -> Any:
    match derived.kind:
        case "previous":
            return _previous(data, derived)
        case "above" | "below":
            values = _column(data, derived.column, "number", "date")
            is_above = derived.kind == "above"
            threshold = _comparable(values, derived.threshold, end_of_day=is_above)
            return _labelled((values > threshold if is_above else values < threshold), values, ["No", "Yes"])
        case "ratio":
            divisor = _column(data, derived.other, "number")
            return _column(data, derived.column, "number") / divisor.where(divisor != 0)
        case "difference":
            values = _column(data, derived.column, "number", "date")
            difference = values - _column(data, derived.other, column_type(values))
            return difference / pd.Timedelta(days=1) if column_type(values) == "date" else difference
    return _date_part(_column(data, derived.column, "date"), derived.kind)


def _date_part(dates: pd.Series, kind: str) -> Any:
    if kind == "year":
        return dates.dt.year.astype("float64" if dates.hasnans else "int64")
    if kind == "month":
        return _labelled(dates.dt.month - 1, dates, MONTHS)
    if kind == "weekday":
        return _labelled(dates.dt.day_of_week, dates, WEEKDAYS)
    return _labelled(dates.dt.day_of_week >= 5, dates, ["No", "Yes"])


def _labelled(codes: pd.Series, source: pd.Series, levels: list[str]) -> pd.Categorical:
    return _used_levels(pd.Categorical.from_codes(np.where(source.isna(), -1, codes).astype(np.int8), levels))


def _used_levels(values: pd.Categorical) -> pd.Categorical:
    # remove_unused_categories() sorts every row, where a count will do.
    used = np.bincount(values.codes.astype(np.intp) + 1, minlength=len(values.categories) + 1)[1:] > 0
    return values if used.all() else values.set_categories(values.categories[used])


def _previous(data: pd.DataFrame, derived: Derived) -> pd.Series:
    rows = pd.DataFrame({name: _column(data, name) for name in derived.sources})
    if derived.order_by:
        rows = rows.dropna(subset=derived.order_by).sort_values(derived.order_by, kind="stable")
    series = rows.groupby(derived.within) if derived.within else rows
    return series[derived.column].shift().reindex(data.index)


def _comparable(values: pd.Series, value: Value | None, *, end_of_day: bool = False) -> Any:
    """`value` in the column's type. As an upper limit, a date without a time includes that whole day."""
    kind = column_type(values)
    try:
        if kind == "date":
            moment = pd.Timestamp(np.datetime64(str(value)))
            whole_day = end_of_day and ":" not in str(value)
            return moment + pd.Timedelta(days=1, microseconds=-1) if whole_day else moment
        return pd.to_numeric(value) if kind == "number" else str(value)
    except ValueError as error:
        example = "2024-01-31" if kind == "date" else "12.5"
        raise RegressionError(f"“{values.name}” needs a {kind} such as {example}, not “{value}”.") from error


def _passes(data: pd.DataFrame, rule: Filter) -> pd.Series:
    if rule.values:
        values = _column(data, rule.column)
        if column_type(values) == "date" and not any(":" in str(value) for value in rule.values):
            values = values.dt.normalize()
        chosen = values.isin([_comparable(values, value) for value in rule.values])
    else:
        values = _column(data, rule.column, "number", "date")
        chosen = values.notna()
        if rule.low is not None:
            chosen &= values >= _comparable(values, rule.low)
        if rule.high is not None:
            chosen &= values <= _comparable(values, rule.high, end_of_day=True)
    return ~chosen if rule.exclude else chosen


def _select_rows(data: pd.DataFrame, preparation: Preparation) -> pd.DataFrame:
    keep = ~data.index.isin(preparation.excluded_rows)
    for rule in preparation.filters:
        keep &= _passes(data, rule).to_numpy()
    if not keep.any():
        where = f" where {listing(preparation.filters)}" if preparation.filters else ""
        raise RegressionError(f"No rows are left{where}. Widen the filter, or restore excluded rows.")
    data = data[keep]
    for name in data.select_dtypes("category"):
        data[name] = _used_levels(data[name].array)
    return data
