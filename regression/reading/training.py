"""What the data that a model was fitted to says about how to read new cases."""

from collections import defaultdict
from datetime import MINYEAR

import pandas as pd

from regression.messages import listing, row_listing
from regression.reading.preparation import Merge, Preparation
from regression.reading.steps import merge_levels, prepare
from regression.reading.table import ReadingNote, Table, kind_of, offer
from regression.reading.values.dates import century_around
from regression.reading.values.levels import MOST_COMPARED, loose_form
from regression.reading.values.shapes import is_missing


class Training:
    def __init__(self, parsed: Table, preparation: Preparation) -> None:
        self.parsed, self.preparation = parsed, preparation
        self.data = prepare(parsed, preparation).data

    def _source(self, name: str) -> str:
        """The column whose values this one holds: "previous region" is read and merged as "region" is."""
        for derived in reversed(self.preparation.derived):
            if str(derived) == name and derived.kind == "previous":
                name = derived.column
        return name

    def _as_read(self, name: str) -> pd.Series:
        source = self._source(name)
        return self.parsed.data[source] if source in self.parsed.data else self.data[source]

    def _merges(self, name: str) -> list[Merge]:
        source = self._source(name)
        return [merge for merge in self.preparation.merges if merge.column == source]

    def reading_options(self, names: list[str]) -> Preparation:
        """The options that give these columns of a new file the same types and missing values."""
        columns = {name: self._as_read(name) for name in names}
        codes = dict(self.preparation.column_missing_codes)
        return Preparation().changed(
            column_types={name: kind_of(column) for name, column in columns.items()},
            missing_codes=self.preparation.missing_codes,
            column_missing_codes={name: codes[self._source(name)] for name in names if self._source(name) in codes},
            na_is_level={name: True for name, column in columns.items() if _has_marker_level(column)},
            first_years={
                name: max(MINYEAR, century_around(column.min().year, column.max().year))
                for name, column in columns.items()
                if kind_of(column) == "date" and column.notna().any()
            },
        )

    def merged(self, name: str, column: pd.Series) -> pd.Series:
        """A new column after the model's merges. A level is rare if it was rare in the model's data."""
        learned = self._as_read(name)
        for merge in self._merges(name):
            column, learned = merge_levels(column, merge, learned), merge_levels(learned, merge)
        return column

    def spelling_notes(self, name: str, column: pd.Series) -> list[ReadingNote]:
        """Offers the model's spelling for each unknown level that is just one of its levels, spelled otherwise."""
        written, known = _levels(column), set(_levels(self.data[name]))
        if max(len(written), len(known)) > MOST_COMPARED or known.issuperset(written):
            return []
        spellings = list(dict.fromkeys([*sorted(known), *_levels(self._as_read(name)), *written]))
        level_of = dict(zip(spellings, self.merged(name, pd.Series(spellings, dtype="str")), strict=True))
        usable = defaultdict(list)
        for spelling in spellings:
            if level_of[spelling] in known:
                usable[loose_form(spelling)].append(spelling)
        respelled = defaultdict(list)
        for level in written:
            alike = usable[loose_form(level)]
            if level_of[level] not in known and len({level_of[spelling] for spelling in alike}) == 1:
                respelled[alike[0]].append(level)
        if not respelled:
            return []
        pairs = {level: into for into, levels in respelled.items() for level in levels}
        examples = listing([f"“{level}” for “{into}”" for level, into in pairs.items()], 3)
        text = f"“{name}” has levels that differ from the model's only in case or a final period: {examples}."
        merges = [Merge(name, tuple(levels), into) for into, levels in respelled.items()]
        rows = column.index[column.isin(pairs)]
        return [offer(text, "Merge them", code="alike_levels", columns=(name,), rows=rows, warning=True, merges=merges)]

    def scale_notes(self, name: str, new: Table, written: pd.Series) -> list[ReadingNote]:
        """12% is read as 12, so 0.12 in one file and 12% in the other are a hundred times apart."""
        values = new.data[name]
        had_percent, has_percent = self.parsed.units.get(self._source(name)) == "%", new.units.get(name) == "%"
        if had_percent and not has_percent:
            values = values[_are_fractions(values)]
            contrast = "percentages, but it has fractions without a % sign"
            reading = "{value:g} was read as {value:g}%. If it means {larger:g}%, correct the file."
        elif has_percent and not had_percent and _holds_fractions(self._as_read(name)):
            values = values[written.loc[values.index].str.contains("[%％]") & (values.abs() > 0)]
            contrast = "fractions, but it has percentages"
            reading = "{value:g}% was read as {value:g}. If it means {smaller:g}, correct the file."
        else:
            return []
        if values.empty:
            return []
        value = values.iloc[0]
        text = f"In the model's data “{name}” holds {contrast} in {row_listing(values.index)} of this file. "
        text += reading.format(value=value, larger=value * 100, smaller=value / 100)
        return [ReadingNote(text, warning=True, code="percent_scale", columns=(name,), rows=values.index)]


def _levels(column: pd.Series) -> list[str]:
    levels: list[str] = column.dropna().unique().tolist()
    return levels


def _has_marker_level(column: pd.Series) -> bool:
    return column.dtype == "category" and any(map(is_missing, column.cat.categories))


def _are_fractions(values: pd.Series) -> pd.Series:
    return values.abs().between(0, 1, inclusive="neither")


def _holds_fractions(values: pd.Series) -> bool:
    """Most values are below 1, not counting zeros, which are the same on either scale."""
    return bool(2 * _are_fractions(values).sum() > (values.abs() > 0).sum())
