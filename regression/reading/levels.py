"""Columns of text: their levels, and spellings that may be one level."""

import re
import unicodedata
from collections import defaultdict
from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from regression.messages import listing
from regression.reading.cells import trimmed
from regression.reading.preparation import Filter, Merge, Preparation
from regression.reading.rows import TOTALS, subtotals
from regression.reading.shapes import ERRORS, MARKERS
from regression.reading.table import ReadingNote, offer

_MOST_COMPARED = 20_000  # levels; beyond that a column is free text, and its spellings are not compared


@dataclass(frozen=True)
class Text:
    levels: pa.StringArray  # trimmed, so not yet distinct
    codes: np.ndarray | None  # None if `levels` has a row for each cell
    order: tuple[str, ...] = ()  # of the levels, where the file stores one


def read_text(column: pa.ChunkedArray, sample: list[str]) -> Text:
    cells = column.fill_null("").combine_chunks()
    if len(cells) > 5 * _MOST_COMPARED and len(set(sample)) == len(sample):
        probe = cells.take(np.linspace(0, len(cells) - 1, _MOST_COMPARED, dtype=np.intp))
        if len(probe.unique()) > 0.999 * len(probe):
            return Text(_tidy(cells), None)
    encoded = cells.dictionary_encode()
    return Text(_tidy(encoded.dictionary), encoded.indices.to_numpy())


def _tidy(levels: pa.StringArray) -> pa.StringArray:
    levels = trimmed(levels)
    return levels if pc.all(pc.string_is_ascii(levels)).as_py() else pc.utf8_normalize(levels, "NFC")


def _matching(levels: pa.StringArray, pattern: str) -> list[str]:
    short = levels.filter(pc.less(pc.binary_length(levels), 30))
    found: list[str] = short.filter(pc.match_substring_regex(short, f"(?i)^(?:{pattern})$")).unique().to_pylist()
    return found


def finish_text(
    name: str, text: Text, file_markers: set[str], file_levels: list[pa.StringArray], preparation: Preparation
) -> tuple[pd.Categorical | pd.Series, list[ReadingNote]]:
    """`file_markers` are the markers that the file uses for missing numbers; `file_levels`, its columns of text."""
    special = _matching(text.levels, f"{ERRORS}|{MARKERS}|{TOTALS}")
    markers = [level for level in special if re.fullmatch(MARKERS, level, re.IGNORECASE)]
    is_level = dict(preparation.na_is_level).get(name)
    missing = [marker for marker in markers if (marker in file_markers if is_level is None else not is_level)]
    notes = _marker_notes(name, markers, missing) if is_level is None else []
    absent = ["", *missing, *(level for level in special if re.fullmatch(ERRORS, level, re.IGNORECASE))]
    levels = pc.if_else(pc.is_in(text.levels, pa.array(absent)), None, text.levels)
    if text.codes is None:
        return pd.array(levels, "str"), notes
    counts = np.bincount(text.codes, minlength=len(levels))
    if len(levels) <= _MOST_COMPARED:
        levels, alike = _unify(levels.to_pylist(), counts)
        notes += _merge_notes(name, alike)
    distinct = levels.drop_null().unique().sort()
    if text.order:
        distinct = distinct.take(pc.sort_indices(pc.index_in(distinct, _tidy(pa.array(text.order)))))
    codes = pc.index_in(levels, distinct).fill_null(-1).to_numpy()
    if len(distinct) == counts[codes >= 0].sum() and not text.order:
        values = pd.array(levels.take(text.codes), "str")
    else:
        categories = pd.Index(distinct, dtype="str")
        values = pd.Categorical.from_codes(codes[text.codes], categories, bool(text.order), validate=False)
    totals = [level for level in special if re.fullmatch(TOTALS, level, re.IGNORECASE)]
    if totals := totals + subtotals(distinct, file_levels):
        notes += [] if preparation.keep_totals else [_totals_note(name, totals)]
    return values, notes


def _totals_note(name: str, totals: list[str]) -> ReadingNote:
    levels = f"one of {_quoted(totals)}" if len(totals) > 1 else _quoted(totals)
    text = f"Rows where “{name}” is {levels} may be totals of other rows. They were kept."
    return offer(text, "Filter them out", warning=True, filters=[Filter(name, tuple(totals), exclude=True)])


def _marker_notes(name: str, markers: list[str], missing: list[str]) -> list[ReadingNote]:
    notes = []
    if missing:
        text = f"In “{name}”, {_quoted(missing)} was read as missing, as it is in this file's columns of numbers."
        notes.append(offer(text, "Keep as a level", na_is_level={name: True}))
    if kept := [marker for marker in markers if marker not in missing]:
        text = f"In “{name}”, {_quoted(kept)} was kept as a level of its own, not read as missing."
        notes.append(offer(text, "Treat as missing", na_is_level={name: False}))
    return notes


def _quoted(levels: list[str]) -> str:
    return listing([f"“{level}”" for level in levels])


def _unify(levels: list[str | None], counts: np.ndarray) -> tuple[pa.StringArray, list[list[str]]]:
    """Gives each level's Unicode forms their commonest spelling, and lists those that differ in case or a period."""
    spellings: dict[str, str] = {}
    alike = defaultdict(list)
    for at in np.argsort(-counts, kind="stable").tolist():
        if (level := levels[at]) is not None:
            form = unicodedata.normalize("NFKC", level)
            if form not in spellings:
                spellings[form] = level
                alike[form.casefold().removesuffix(".")].append(level)
            levels[at] = spellings[form]
    return pa.array(levels, pa.string()), [group for group in alike.values() if len(group) > 1]


def _merge_notes(name: str, alike: list[list[str]]) -> list[ReadingNote]:
    if not alike:
        return []
    examples = listing([" / ".join(f"“{level}”" for level in group[:4]) for group in alike], 3)
    text = f"“{name}” has levels that differ only in case or a final period: {examples}."
    return [offer(text, "Merge them", warning=True, merges=[Merge(name, tuple(g[1:]), g[0]) for g in alike])]
