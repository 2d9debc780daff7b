"""Columns of text: their levels, and spellings that may be one level."""

import re
import unicodedata
from collections import defaultdict
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from pandas.api.extensions import ExtensionArray

from regression.messages import listing, quoted
from regression.reading.cells import blanked, trimmed
from regression.reading.preparation import Filter, Merge, Preparation
from regression.reading.table import ReadingNote, offer
from regression.reading.values.shapes import ERRORS, MARKERS
from regression.reading.values.total_labels import TOTALS, subtotals

MOST_COMPARED = 20_000  # levels; beyond that a column is free text, and its spellings are not compared
# A column this long, whose sample is this distinct, names its rows. Looking for its levels would be wasted.
_LONG_COLUMN, _ALL_DISTINCT = 100_000, 0.999
_LONGEST_SPECIAL = 30  # bytes of a marker, an error or a total's label


@dataclass(frozen=True)
class TextCells:
    levels: pa.StringArray  # trimmed, so not yet distinct
    codes: np.ndarray | None  # None if `levels` has a row for each cell
    order: tuple[str, ...] = ()  # of the levels, where the file stores one

    def has(self, levels: list[str]) -> np.ndarray:
        """For each cell, whether it is one of these levels."""
        found: np.ndarray = pc.is_in(self.levels, pa.array(levels)).to_numpy(zero_copy_only=False)
        return found if self.codes is None else found[self.codes]


def read_text(column: pa.ChunkedArray, sample: list[str]) -> TextCells:
    cells = column.fill_null("").combine_chunks()
    if len(cells) > _LONG_COLUMN and len(set(sample)) == len(sample):
        probe = cells.take(np.linspace(0, len(cells) - 1, MOST_COMPARED, dtype=np.intp))
        if len(probe.unique()) > _ALL_DISTINCT * len(probe):
            return TextCells(_tidy(cells), None)
    encoded = cells.dictionary_encode()
    return TextCells(_tidy(encoded.dictionary), encoded.indices.to_numpy())


def _tidy(levels: pa.StringArray) -> pa.StringArray:
    levels = trimmed(levels)
    return levels if pc.all(pc.string_is_ascii(levels)).as_py() else pc.utf8_normalize(levels, "NFC")


def _matching(levels: pa.StringArray, pattern: str) -> list[str]:
    short = levels.filter(pc.less(pc.binary_length(levels), _LONGEST_SPECIAL))
    found: list[str] = short.filter(pc.match_substring_regex(short, f"(?i)^(?:{pattern})$")).unique().to_pylist()
    return found


def finish_text(
    name: str,
    text: TextCells,
    rows: np.ndarray,
    file_markers: set[str],
    file_levels: list[pa.StringArray],
    preparation: Preparation,
) -> tuple[ExtensionArray, list[ReadingNote]]:
    """`file_markers` are the markers that the file uses for missing numbers; `file_levels`, its columns of text."""
    special = _matching(text.levels, f"{ERRORS}|{MARKERS}|{TOTALS}")
    markers, errors, totals = (
        [level for level in special if re.fullmatch(pattern, level, re.IGNORECASE)]
        for pattern in (MARKERS, ERRORS, TOTALS)
    )
    is_level = dict(preparation.na_is_level).get(name)
    if is_level is None:
        missing = [marker for marker in markers if marker in file_markers]
        notes = _marker_notes(name, text, rows, markers, missing)
    else:
        missing, notes = [] if is_level else markers, []
    levels = blanked(text.levels, ["", *missing, *errors])
    if text.codes is None:
        return pd.array(levels, "str"), notes
    counts = np.bincount(text.codes, minlength=len(levels))
    alike: list[list[str]] = []
    if len(levels) <= MOST_COMPARED:
        levels, alike = _unify(levels.to_pylist(), counts)
    unified = replace(text, levels=levels)
    if alike:
        rarer = [level for group in alike for level in group[1:]]
        notes.append(_merge_note(name, alike, rows[unified.has(rarer)]))
    distinct = levels.drop_null().unique().sort()
    if text.order:
        distinct = distinct.take(pc.sort_indices(pc.index_in(distinct, _tidy(pa.array(text.order)))))
    if not preparation.keep_totals and (totals := totals + subtotals(distinct, file_levels)):
        notes.append(_totals_note(name, totals, rows[unified.has(totals)]))
    codes = pc.index_in(levels, distinct).fill_null(-1).to_numpy()
    never_repeats = len(distinct) == counts[codes >= 0].sum()
    if never_repeats and not text.order:
        return pd.array(levels.take(text.codes), "str"), notes
    categories = pd.Index(distinct, dtype="str")
    return pd.Categorical.from_codes(codes[text.codes], categories, bool(text.order), validate=False), notes


def _totals_note(name: str, totals: list[str], rows: np.ndarray) -> ReadingNote:
    levels = f"one of {quoted(totals)}" if len(totals) > 1 else quoted(totals)
    text = f"Rows where “{name}” is {levels} may be totals of other rows. They were kept."
    rule = Filter(name, tuple(totals), exclude=True)
    return offer(text, "Filter them out", code="kept_totals", columns=(name,), rows=rows, warning=True, filters=[rule])


def _marker_notes(
    name: str, text: TextCells, rows: np.ndarray, markers: list[str], missing: list[str]
) -> list[ReadingNote]:
    note = partial(offer, columns=(name,), warning=True)
    notes = []
    if missing:
        said = f"In “{name}”, {quoted(missing)} was read as missing, as it is in this file's columns of numbers."
        where = rows[text.has(missing)]
        notes.append(note(said, "Keep as a level", code="marker_missing", rows=where, na_is_level={name: True}))
    if kept := [marker for marker in markers if marker not in missing]:
        said = f"In “{name}”, {quoted(kept)} was kept as a level of its own, not read as missing."
        where = rows[text.has(kept)]
        notes.append(note(said, "Treat as missing", code="marker_level", rows=where, na_is_level={name: False}))
    return notes


def loose_form(level: str) -> str:
    """The same for spellings that differ only in Unicode form, case or a final period."""
    return unicodedata.normalize("NFKC", level).casefold().removesuffix(".")


def _unify(levels: list[str | None], counts: np.ndarray) -> tuple[pa.StringArray, list[list[str]]]:
    """Gives each level's Unicode forms their commonest spelling, and lists those that differ in case or a period."""
    spellings: dict[str, str] = {}
    alike = defaultdict(list)
    for at in np.argsort(-counts, kind="stable").tolist():
        if (level := levels[at]) is not None:
            form = unicodedata.normalize("NFKC", level)
            if form not in spellings:
                spellings[form] = level
                alike[loose_form(level)].append(level)
            levels[at] = spellings[form]
    return pa.array(levels, pa.string()), [group for group in alike.values() if len(group) > 1]


def _merge_note(name: str, alike: list[list[str]], rows: np.ndarray) -> ReadingNote:
    examples = listing([" / ".join(f"“{level}”" for level in group[:4]) for group in alike], 3)
    text = f"“{name}” has levels that differ only in case or a final period: {examples}."
    merges = [Merge(name, tuple(rarer), commonest) for commonest, *rarer in alike]
    return offer(text, "Merge them", code="alike_levels", columns=(name,), rows=rows, warning=True, merges=merges)
