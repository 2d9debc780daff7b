"""Settles what one column cannot, such as 1,234 or 01/02/2024, from the rest of the file, and says so."""

from collections import Counter
from datetime import date

import numpy as np

from regression.messages import counted, listing, quoted, row_listing
from regression.reading.preparation import DECIMALS, Preparation
from regression.reading.table import ReadingNote, offer
from regression.reading.values.columns import TypedColumn
from regression.reading.values.dates import USUAL_CENTURY, Dates
from regression.reading.values.numbers import Numbers

_OTHER_MARK = {".": ",", ",": "."}
_CLEARLY_MORE_UNEVEN = 5  # times


class Conventions:
    """The user's choice comes first, then the file's other columns, then a `like` file, then what is usual."""

    def __init__(self, columns: list[TypedColumn], choices: Preparation, like: Preparation) -> None:
        self.choices = choices
        self.like = like if like.delimiter == choices.delimiter else Preparation()
        numbers = [column.content for column in columns if isinstance(column.content, Numbers)]
        dates = [column.content for column in columns if isinstance(column.content, Dates)]
        marks = Counter(n.proofs.most_common(1)[0][0] for n in numbers if n.proofs)
        if choices.sheet is not None:
            del marks["."]  # a workbook's real numbers say nothing about the ones typed as text
        self.proven_mark = marks.most_common(1)[0][0] if marks else None
        orders = {d.proof for d in dates if d.ordered} - {None}
        self.proven_order = orders.pop() if len(orders) == 1 else None
        self.markers = {m for n in numbers if n.markers and not np.isnan(n.values).all() for m in n.markers}
        self.markers |= {marker for d in dates for marker in d.markers}
        self.column_decimals: dict[str, str] = dict(choices.column_decimals)
        self.day_first = choices.day_first

    @property
    def decimal(self) -> str:
        guessed = Counter(self.column_decimals.values()).most_common(1)
        return self.choices.decimal or self.proven_mark or (guessed[0][0] if guessed else ".")

    def numbers(self, name: str, numbers: Numbers) -> tuple[np.ndarray, list[ReadingNote]]:
        notes: list[ReadingNote] = []
        chosen = dict(self.choices.column_decimals).get(name)
        mark = chosen or (numbers.proofs.most_common(1)[0][0] if numbers.proofs else self.choices.decimal)
        if mark is None and numbers.ambiguous:
            mark, notes = self._guess_mark(name, numbers)
            self.column_decimals[name] = mark
        if len(numbers.proofs) > 1:
            text = f"“{name}” mixes decimal points ({counted(numbers.proofs['.'], 'cell')}) and decimal commas"
            text += f" ({numbers.proofs[',']:,}). Both were read as decimals."
            notes.append(ReadingNote(text, warning=True, code="mixed_decimals", columns=(name,)))
        return _narrowed(numbers.settled(mark or ".")), notes

    def _guess_mark(self, name: str, numbers: Numbers) -> tuple[str, list[ReadingNote]]:
        written, rows = max(numbers.ambiguous.items(), key=lambda item: len(item[1]))
        known = self.proven_mark or dict(self.like.column_decimals).get(name) or self.like.decimal
        is_comma_separated = self.choices.delimiter == ","
        if is_comma_separated and written == ".":
            mark, sure = ".", known != ","
        elif known:
            mark, sure = known, True
        else:
            mark, sure = self._mark_from_sizes(numbers, written, rows)
        goes_without_saying = sure and mark == written and (known or is_comma_separated)
        if goes_without_saying:
            return mark, []
        return mark, [_mark_note(name, abs(numbers.values[rows[0]]), written, mark, warning=not sure)]

    def _mark_from_sizes(self, numbers: Numbers, written: str, rows: np.ndarray) -> tuple[str, bool]:
        """The decimal mark and whether it is sure, where `rows` have the mark `written` and nothing else shows it."""
        delimiter = self.choices.delimiter
        others = np.abs(np.delete(numbers.values, rows))
        has_ungrouped_thousands = (others >= 1000).any()
        # Whoever writes 1.200 for 1.2 would write 980 as 980.000.
        looks_grouped = (others < 1000).any() and (np.rint(numbers.values[rows] * 1000) % 10 == 0).any()
        if looks_grouped and not has_ungrouped_thousands:
            return _OTHER_MARK[written], "," in (delimiter, written)
        if written == ".":
            return ".", delimiter != ";" and self.choices.sheet is None
        if numbers.unit in ("$", "£"):
            return ".", True
        is_decimal = delimiter == ";" or (delimiter != "," and has_ungrouped_thousands)
        return "," if is_decimal else ".", False

    def dates(self, name: str, dates: Dates) -> tuple[np.ndarray, list[ReadingNote]]:
        notes = []
        if dates.in_utc:
            text = f"“{name}” mixes time zones, so its times were converted to UTC."
            notes.append(ReadingNote(text, code="time_zones", columns=(name,)))
        if dates.short_years and name not in dict(self.choices.first_years):
            notes += _century_notes(name, dates)
        day_first = dates.proof if dates.ordered else True
        if day_first is None and (day_first := self.choices.day_first) is None:
            known = self.like.day_first if self.proven_order is None else self.proven_order
            day_first = self._guess_order(dates) if known is None else known
            notes += _order_notes(name, dates, day_first, warning=known is None)
            self.day_first = day_first
        if dates.ordered and self.day_first is None:
            self.day_first = day_first
        return dates.settled(day_first), notes

    def _guess_order(self, dates: Dates) -> bool:
        """The reading whose dates are more evenly spaced, or else the custom that the file's other marks suggest."""
        day_first, month_first = _unevenness(dates.day_first), _unevenness(dates.month_first)
        if max(day_first, month_first) > _CLEARLY_MORE_UNEVEN * min(day_first, month_first):
            return day_first < month_first
        return dates.dotted or self.proven_mark == "," or self.choices.delimiter == ";"


def _mark_note(name: str, value: float, written: str, mark: str, *, warning: bool) -> ReadingNote:
    """`value` is one of the cells, read as a decimal."""
    as_decimal, as_thousands = f"{value:g}", f"{value * 1000:.0f}"
    if mark == written:
        role, taken, other = "the decimal mark", as_decimal, as_thousands
    else:
        role, taken, other = "a thousands separator", as_thousands, as_decimal
    example = f"{value:.3f}".replace(".", written)
    text = f"In “{name}”, the {DECIMALS[written]} was read as {role}: {example} is {taken}, not {other}."
    label, change = f"Read as {other}", {name: _OTHER_MARK[mark]}
    return offer(text, label, code="decimal_mark", columns=(name,), warning=warning, column_decimals=change)


def _century_notes(name: str, dates: Dates) -> list[ReadingNote]:
    """Nothing to say where the usual century gives years that have already come."""
    earliest, latest = min(dates.short_years), max(dates.short_years)
    is_future = latest > date.today().year + 1
    if dates.first_year == USUAL_CENTURY and not is_future:
        return []
    shift = -100 if is_future else 100

    def span(by: int) -> str:
        return " to ".join(str(year + by) for year in sorted({earliest, latest}))

    text = f"“{name}” has two-digit years, which were read as {span(0)}."
    label, change = f"Read as {span(shift)}", {name: dates.first_year + shift}
    return [offer(text, label, code="century", columns=(name,), warning=True, first_years=change)]


def _unevenness(moments: np.ndarray) -> float:
    gaps = np.diff(np.unique(moments[~np.isnat(moments)].astype("M8[D]"))).astype(np.int64)
    return float(gaps.max() / np.median(gaps)) if len(gaps) else 1.0


def _order_notes(name: str, dates: Dates, day_first: bool, *, warning: bool) -> list[ReadingNote]:
    differing = np.flatnonzero((dates.day_first != dates.month_first) & ~np.isnat(dates.day_first))
    if not len(differing):
        return []
    taken, other = (dates.settled(order)[differing[0]].item() for order in (day_first, not day_first))
    text = (
        f"In “{name}”, day and month could be either way round. The {'day' if day_first else 'month'} was read first: "
        f"{taken.day} {taken:%B %Y}, not {other.day} {other:%B %Y}."
    )
    label = f"Read the {'month' if day_first else 'day'} first"
    return [offer(text, label, code="date_order", columns=(name,), warning=warning, day_first=not day_first)]


def _narrowed(values: np.ndarray) -> np.ndarray:
    """Integers where every value is one, so that 12 and 12.0 give the same table."""
    for part in (values[:100], values):
        if values.dtype.kind == "i" or not ((np.rint(part) == part).all() and np.abs(part).max() < 2**53):
            return values
    return values.astype(np.int64)


def stray_notes(column: TypedColumn, rows: np.ndarray) -> list[ReadingNote]:
    """`rows` are the file's row numbers."""
    if not isinstance(column.content, Numbers | Dates) or not len(strays := column.content.strays):
        return []
    kind = "number" if isinstance(column.content, Numbers) else "date"
    cells = f"1 cell that is not a {kind}" if len(strays) == 1 else f"{len(strays):,} cells that are not {kind}s"
    text = f"“{column.name}” has {cells} ({quoted(column.examples, 3)}), read as missing: {row_listing(rows[strays])}."
    label, columns, as_text = "Read the column as text", (column.name,), {column.name: "text"}
    notes = [offer(text, label, code="strays", columns=columns, rows=rows[strays], warning=True, column_types=as_text)]
    if len(totals := rows[list(column.totals)]):
        text = f"Going by “{column.name}”, {row_listing(totals)} may be totals of other rows. They were kept."
        label = "Leave them out"
        notes.append(
            offer(text, label, code="kept_totals", columns=columns, rows=totals, warning=True, excluded_rows=totals)
        )
    return notes


def fraction_notes(column: TypedColumn, rows: np.ndarray) -> list[ReadingNote]:
    """0.07 among percentages may mean 7%."""
    if not isinstance(numbers := column.content, Numbers) or not len(numbers.fractions):
        return []
    value = numbers.values[numbers.fractions[0]]
    text = (
        f"“{column.name}” holds percentages, but has fractions without a % sign in "
        f"{row_listing(rows[numbers.fractions])}. {value:g} was read as {value:g}%. "
        f"If it means {value * 100:g}%, correct the file."
    )
    return [ReadingNote(text, True, code="percent_scale", columns=(column.name,), rows=rows[numbers.fractions])]


def summary_notes(columns: list[TypedColumn]) -> list[ReadingNote]:
    """One note for all the columns that lost a unit, and one for the markers of missing numbers."""
    numbers = {c.name: c.content for c in columns if isinstance(c.content, Numbers)}
    notes = []
    for name, content in numbers.items():
        if content.scaled:
            text = f"In “{name}”, K, M and B were read as thousands, millions and billions."
            notes.append(ReadingNote(text, code="magnitudes", columns=(name,)))
    if units := units_of(columns):
        shown = listing([f"“{name}” ({unit})" for name, unit in units.items()], 8)
        text = f"Signs and units were dropped from the numbers in {shown}."
        notes.append(ReadingNote(text, code="units", columns=tuple(units)))
    if marked := tuple(name for name, content in numbers.items() if content.markers):
        markers = sorted({f"“{marker}”" for name in marked for marker in numbers[name].markers})
        text = f"Read as missing in {quoted(marked)}: {listing(markers)}."
        notes.append(ReadingNote(text, code="missing_markers", columns=marked))
    return notes


def units_of(columns: list[TypedColumn]) -> dict[str, str]:
    """By column, the sign or unit that was dropped from its numbers."""
    return {c.name: c.content.unit for c in columns if isinstance(c.content, Numbers) and c.content.unit}
