"""The cheap steps after reading: merge levels, derive columns, filter and exclude rows."""

import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from regression.messages import RegressionError, listing, quoted, row_listing, unknown_name
from regression.reading.preparation import Derived, Filter, Merge, Preparation, StepValue
from regression.reading.table import Kind, ReadingNote, Table, count_levels, kind_of

# Not from the calendar module, whose names follow the machine's locale.
MONTHS = "January February March April May June July August September October November December".split()  # noqa: SIM905
WEEKDAYS = ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"]

_NO_YES = ["No", "Yes"]
# Not pandas' Timedelta, whose nanoseconds would overflow on a date before 1677.
_DAY, _MICROSECOND = np.timedelta64(1, "D"), np.timedelta64(1, "us")


def prepare(table: Table, preparation: Preparation) -> Table:
    """Apply the steps to a parsed table. Columns that no step touches are shared, not copied."""
    data = table.data.copy(deep=False)
    for merge in preparation.merges:
        data[merge.column] = merge_levels(_column(data, merge.column, "text"), merge)
    notes = [note for note in table.notes if not _is_taken(note, preparation)]
    for derived in preparation.derived:
        if str(derived) in data:
            raise RegressionError(f"There is already a column “{derived}”. Give the new column another name.")
        data[str(derived)] = derive(data, derived)
        if derived.kind == "ratio" and len(rows := data.index[_column(data, derived.other) == 0]):
            text = f"“{derived}” is missing in {row_listing(rows)}, where “{derived.other}” is 0."
            notes.append(ReadingNote(text, code="zero_divisor", columns=(str(derived),), rows=rows))
    if preparation.filters or preparation.excluded_rows:
        data, said = _select_rows(table.data, data, preparation)
        notes += said
    return replace(table, data=data, notes=tuple(notes))


def _is_taken(note: ReadingNote, preparation: Preparation) -> bool:
    offered = {*note.change.merges, *note.change.filters, *note.change.excluded_rows} if note.change else set()
    return bool(offered) and offered <= {*preparation.merges, *preparation.filters, *preparation.excluded_rows}


def _column(data: pd.DataFrame, name: str | None, *kinds: Kind) -> pd.Series:
    if name is None or name not in data:
        raise unknown_name("column", str(name), data.columns)
    column = data[name]
    kind = kind_of(column)
    if kinds and kind not in kinds:
        raise RegressionError(
            f"This step needs a {' or '.join(kinds)} column, but “{name}” is a {kind} column. "
            "Change the column's type, or remove the step."
        )
    return pd.to_datetime(column) if kind == "date" and column.dtype.kind != "M" else column


def merge_levels(column: pd.Series, merge: Merge, learned_from: pd.Series | None = None) -> pd.Series:
    """Rare levels are counted in `learned_from`, if it is given. A level that it lacks stays as it is."""
    values = pd.Categorical(column)
    merged = list(merge.levels)
    if merge.rarer_than:
        counts = (column if learned_from is None else learned_from).value_counts()
        merged += counts.index[counts < merge.rarer_than].tolist()
    is_merged = values.categories.isin(_spelled_as_in(values.categories, merged))
    renamed = values.categories.where(~is_merged, unicodedata.normalize("NFC", merge.into.strip()))
    codes, levels = pd.factorize(renamed, sort=not values.ordered)
    result = pd.Categorical.from_codes(np.append(codes, -1)[values.codes], levels, values.ordered)
    return pd.Series(result, column.index, name=column.name)


def _spelled_as_in(levels: Iterable[str], names: list[str]) -> list[str]:
    """Each name in the Unicode form that `levels` have it in: ü may be one character, or u and an accent."""
    known = set(pd.Index(levels).tolist())
    if known.issuperset(names):
        return names
    forms = {unicodedata.normalize("NFKC", level): level for level in sorted(known)}
    return [name if name in known else forms.get(unicodedata.normalize("NFKC", name), name) for name in names]


def derive(data: pd.DataFrame, derived: Derived) -> Any:
    match derived.kind:
        case "previous":
            return _previous(_column(data, derived.column), data, derived)
        case "above" | "below":
            values = _column(data, derived.column, "number", "date")
            is_above = derived.kind == "above"
            threshold = _comparable(values, derived.threshold, end_of_day=is_above)
            return _labelled((values > threshold if is_above else values < threshold), values, _NO_YES)
        case "ratio":
            divisor = _column(data, derived.other, "number")
            return _column(data, derived.column, "number") / divisor.where(divisor != 0)
        case "sum" | "product":
            # As floats, since whole numbers would overflow without a word.
            first, second = (_column(data, name, "number").astype(float) for name in (derived.column, derived.other))
            return first + second if derived.kind == "sum" else first * second
        case "bands":
            values = _column(data, derived.column, "number").astype(float)
            return _labelled(pd.Series(np.searchsorted(derived.edges, values, side="right")), values, derived.bands)
        case "difference":
            values = _column(data, derived.column, "number", "date")
            difference = values - _column(data, derived.other, kind_of(values))
            return difference.to_numpy() / _DAY if kind_of(values) == "date" else difference
    return _date_part(_column(data, derived.column, "date"), derived.kind)


def _date_part(dates: pd.Series, kind: str) -> Any:
    if kind == "year":
        return dates.dt.year.astype("float64" if dates.hasnans else "int64")
    if kind == "month":
        return _labelled(dates.dt.month - 1, dates, MONTHS)
    if kind == "weekday":
        return _labelled(dates.dt.day_of_week, dates, WEEKDAYS)
    return _labelled(dates.dt.day_of_week >= WEEKDAYS.index("Saturday"), dates, _NO_YES)


def _labelled(codes: pd.Series, source: pd.Series, levels: list[str]) -> "pd.Categorical[Any]":
    known = np.where(source.isna(), -1, codes).astype(np.int8)
    return _used_levels(pd.Categorical.from_codes(known, pd.Index(levels)))


def _used_levels(values: "pd.Categorical[Any]") -> "pd.Categorical[Any]":
    # remove_unused_categories() sorts every row, where a count will do.
    used = count_levels(values.codes, len(values.categories)) > 0
    return values if used.all() else values.set_categories(values.categories[used])


def _previous(values: pd.Series, data: pd.DataFrame, derived: Derived) -> pd.Series:
    """`values` a row later, in the order and groups that `derived` takes from `data`."""
    if derived.order_by:
        values = values.loc[_column(data, derived.order_by).dropna().sort_values(kind="stable").index]
    if derived.within:
        return values.groupby(_column(data, derived.within)).shift().reindex(data.index)
    return values.shift().reindex(data.index)


def _comparable(values: pd.Series, value: StepValue | None, *, end_of_day: bool = False) -> Any:
    """`value` as a number or date, like `values`. As an upper limit, a date without a time includes that whole day."""
    kind = kind_of(values)
    try:
        if kind == "number":
            return pd.to_numeric(np.nan if value is None else value)
        moment = np.datetime64(str(value))
        is_whole_day = end_of_day and ":" not in str(value)
        return pd.Timestamp(moment + _DAY - _MICROSECOND if is_whole_day else moment)
    except ValueError as error:
        example = "2024-01-31" if kind == "date" else "12.5"
        raise RegressionError(f"“{values.name}” needs a {kind} such as {example}, not “{value}”.") from error


def _select_rows(
    parsed: pd.DataFrame, data: pd.DataFrame, preparation: Preparation
) -> tuple[pd.DataFrame, list[ReadingNote]]:
    keep, notes = ~data.index.isin(preparation.excluded_rows), []
    for rule in preparation.filters:
        if rule.values and kind_of(column := _column(data, rule.column)) == "text":
            stages = _stages(rule.column, parsed, data, preparation)
            chosen, absent = _has_levels(column, stages, list(map(str, rule.values)))
            if absent:
                text = f"The filter on “{rule.column}” names {quoted(absent)}, which no row has. Check the filter."
                notes.append(ReadingNote(text, warning=True, code="absent_level", columns=(rule.column,)))
        else:
            chosen = _has_values(data, rule).to_numpy()
        keep &= ~chosen if rule.exclude else chosen
    if not keep.any():
        where = f" where {listing(preparation.filters)}" if preparation.filters else ""
        raise RegressionError(f"No rows are left{where}. Widen the filter, or restore excluded rows.")
    data = data[keep]
    for name in data.select_dtypes("category"):
        data[name] = _used_levels(pd.Categorical(data[name]))
    return data, notes


def _has_values(data: pd.DataFrame, rule: Filter) -> pd.Series:
    """Which rows have one of the rule's numbers or dates, or lie in its range."""
    values = _column(data, rule.column, "number", "date")
    if rule.values:
        if kind_of(values) == "date" and not any(":" in str(value) for value in rule.values):
            values = values.dt.normalize()
        return values.isin([_comparable(values, value) for value in rule.values])
    chosen = values.notna()
    if rule.low is not None:
        chosen &= values >= _comparable(values, rule.low)
    if rule.high is not None:
        chosen &= values <= _comparable(values, rule.high, end_of_day=True)
    return chosen


def _has_levels(column: pd.Series, stages: Iterable[pd.Series], names: list[str]) -> tuple[np.ndarray, list[str]]:
    """Which rows have one of these levels, and the levels that no row ever had.

    A level that was merged away stands for the rows that had it last. Otherwise West, once left out, would come
    back as part of Other.
    """
    rows = _rows_of_levels(column, names)
    if lost := [name for name in names if name not in rows]:
        for stage in stages:
            rows |= _rows_of_levels(stage, lost)
    chosen = np.zeros(len(column), dtype=bool)
    for positions in rows.values():
        chosen[positions] = True
    return chosen, [name for name in names if name not in rows]


def _rows_of_levels(column: pd.Series, names: list[str]) -> dict[str, np.ndarray]:
    """The positions of each name that the column has."""
    spellings = _spelled_as_in(column.dropna().unique(), names)
    found = np.flatnonzero(column.isin(spellings))
    groups = pd.Series(found).groupby(column.array[found], observed=True).indices
    return {name: found[groups[level]] for name, level in zip(names, spellings, strict=True) if level in groups}


def _stages(name: str, parsed: pd.DataFrame, data: pd.DataFrame, preparation: Preparation) -> Iterator[pd.Series]:
    """A column of text as it was read, and after each of its merges. Nothing is computed until it is asked for."""
    if name in parsed:
        yield (column := parsed[name])
        for merge in preparation.merges:
            if merge.column == name:
                yield (column := merge_levels(column, merge))
    for derived in preparation.derived:
        if str(derived) == name and derived.kind == "previous":
            for stage in _stages(derived.column, parsed, data, preparation):
                yield _previous(stage, data, derived)
