"""Numbers as people write them: decimal commas, thousands, currencies, units and accounting negatives."""

import re
from collections import Counter
from dataclasses import dataclass, field
from functools import lru_cache

import numpy as np
import pyarrow as pa

from regression.reading.cells import PADDING
from regression.reading.values.shapes import Group, is_missing

LONGEST_NUMBER = 400  # characters; enough for any double written out in full

_MINUS = "-−–‒‑"
_GAPS = " \xa0\u2009\u202f'’"
# Ł, Ј and Ђ are what £ and € become in a neighbouring code page: the numbers must not depend on the encoding.
_CURRENCY = (
    r"(?:[A-Z]{1,2})?\$|[£€¥₠-₿¢฿￥￡ŁЈЂ]|R[sp]\.?|[Kk]r\.?|zł|Kč|RM|R(?=\s)"
    r"|USD|EUR|GBP|CHF|JPY|CNY|RMB|INR|CAD|AUD|NZD|BRL|RUB|SEK|NOK|DKK|PLN|MXN|ZAR|AED|SGD|HKD"
)
_NUMBER = re.compile(
    rf"(?P<before>[{_MINUS}+({PADDING}]*+(?P<currency>{_CURRENCY}|%|'(?=9))?[{_MINUS}+({PADDING}]*+)"
    rf"(?P<digits>9(?:[9.,]|[{_GAPS}](?=999))*+|[.,]9++)(?P<exponent>[eE][-+]?9++)?"
    rf"(?P<after>[{_MINUS}){PADDING}]*+(?P<unit>(?:[^\W\d_]|[%‰°℃℉$£€¥₠-₿㎀-㏟\"'″′/])"
    rf"(?:[^\W\d_]|[%°$/·.]|(?<=m)9|(?:(?<=sq|cu|fl)|(?<=deg|млн)|(?<=[.°])) (?=\w)){{0,15}})?[{_MINUS}){PADDING}]*+)"
)
_READINGS = {
    mark: re.compile(rf"(?:9*|9{{1,3}}([{other}{_GAPS}])(?:999\1)*999|9?9(?:(?![{mark}]),99)+,999)(?:[{mark}]9*)?")
    for mark, other in (".,", ",.")
}
_ACCOUNTING_ZERO = r"[$€£]\s*-|-\s*[$€£]"
_MAGNITUDES = {"": "", "k": "e3", "K": "e3", "M": "e6", "m": "e6", "mn": "e6", "B": "e9", "bn": "e9"}


@dataclass(frozen=True)
class Spelling:
    """What one shape means as a number."""

    digits: tuple[int, int]
    exponent: tuple[int, int]
    mark: str  # the decimal mark that the shape implies: "" if it has no point or comma
    ambiguous: bool  # 9,999 or 9.999: `mark` may separate thousands instead
    negative: bool
    currency: str
    unit: str

    @property
    def label(self) -> str:
        """One label for "1 year" and "2 Years"."""
        unit = self.unit.casefold().rstrip("s.") if len(self.unit) > 3 else self.unit
        return f"{self.currency} {unit}".strip()


@lru_cache(maxsize=4096)
def spelling(shape: str) -> Spelling | None:
    match = _NUMBER.fullmatch(shape) if len(shape) < LONGEST_NUMBER else None
    marks = [mark for mark, reading in _READINGS.items() if match and reading.fullmatch(match["digits"])]
    if not match or not marks:
        return None
    signs = "".join(c for c in match["before"] + match["after"] if c in _MINUS + "()")
    has_hyphen = re.match(r"-[^\W\d]", match["after"])  # "5-year" has no trailing minus
    if signs not in ("", "()", *_MINUS) or has_hyphen:
        return None
    written = [mark for mark in marks if mark in match["digits"]]
    ambiguous = len(marks) == 2 and bool(written) and not match["exponent"]
    mark = marks[0] if len(marks) == 1 else "".join(written)
    currency, unit = (match["currency"] or "").strip("'"), match["unit"] or ""
    if re.fullmatch(_CURRENCY, unit) and not currency:
        currency, unit = unit, ""
    return Spelling(match.span("digits"), match.span("exponent"), mark, ambiguous, bool(signs), currency, unit)


@dataclass
class Numbers:
    """A column read as numbers, before the rest of the file has settled cells such as 1,234."""

    values: np.ndarray  # NaN where missing or stray; ambiguous cells are read as decimals
    proofs: Counter[str] = field(default_factory=Counter)  # by decimal mark, the cells that can have no other
    ambiguous: dict[str, np.ndarray] = field(default_factory=dict)  # by the mark they contain, cells' positions
    markers: set[str] = field(default_factory=set)
    strays: np.ndarray = field(default_factory=lambda: np.empty(0, np.intp))
    fractions: np.ndarray = field(default_factory=lambda: np.empty(0, np.intp))  # 0.07 among percentages
    labels: list[str] = field(default_factory=list)  # the currencies and units seen, commonest first
    unit: str = ""  # the one that was dropped
    scaled: bool = False  # K and M were read as thousands and millions
    leading_zeros: bool = False

    def settled(self, decimal: str) -> np.ndarray:
        values = self.values
        for mark, rows in self.ambiguous.items():
            if mark != decimal:
                values = values.copy()
                values[rows] = np.rint(values[rows] * 1000)
        return values


def read_numbers(groups: list[Group], length: int) -> Numbers:
    numbers = Numbers(np.full(length, np.nan))
    forms = [spelling(group.shape) for group in groups]
    accepted = _choose_units(numbers, [(form, len(g.rows)) for form, g in zip(forms, groups, strict=True) if form])
    strays = [numbers.strays]
    for group, form in zip(groups, forms, strict=True):
        if form and form.label in accepted:
            values = _values(group, form, _MAGNITUDES[form.unit] if numbers.scaled else "")
            numbers.values[group.rows] = np.where(np.isinf(values), np.nan, values)
            strays.append(group.rows[np.isinf(values)])
            _gather_evidence(numbers, group, form)
            if numbers.unit == "%" and not form.label:
                numbers.fractions = np.union1d(numbers.fractions, group.rows[(values != 0) & (np.abs(values) < 1)])
        elif re.fullmatch(_ACCOUNTING_ZERO, group.shape.strip(PADDING)):
            numbers.values[group.rows] = 0
        elif is_missing(group.shape):
            numbers.markers |= {group.first()} - {""}
        else:
            strays.append(group.rows)
    numbers.strays = np.sort(np.concatenate(strays))
    numbers.leading_zeros &= not (numbers.proofs or numbers.ambiguous)
    return numbers


def _choose_units(numbers: Numbers, forms: list[tuple[Spelling, int]]) -> set[str]:
    """A column has one unit: 900 g among kilograms must not be read as 900."""
    counts: Counter[str] = Counter()
    for form, count in forms:
        counts[form.label] += count
    numbers.labels = [label for label, _ in counts.most_common() if label]
    units, currencies = {form.unit for form, _ in forms}, {form.currency for form, _ in forms} - {""}
    are_magnitudes = len(units) > 1 and units <= _MAGNITUDES.keys()
    cannot_be_metres = currencies or units & {"k", "K"}
    if are_magnitudes and cannot_be_metres and len(currencies) < 2:
        numbers.scaled = True
        return set(counts)
    main = numbers.labels[0] if numbers.labels else ""
    # "14a" among plain numbers is a stray, but "$14" is 14, and so is a plain 0 among percentages.
    numbers.unit = main if main in currencies or counts[main] >= counts[""] else ""
    return {"", numbers.unit}


def _values(group: Group, form: Spelling, magnitude: str) -> np.ndarray:
    """Rebuilds plain text for PyArrow to cast, so that rounding is correct."""
    text = group.text.take(group.columns(*form.digits, "9" + form.mark) + group.columns(*form.exponent, "9eE+-"), 1)
    if form.mark == ",":
        text[text == ord(",")] = ord(".")
    if magnitude and form.exponent[0] < 0:
        text = np.hstack([text, np.tile(np.frombuffer(magnitude.encode(), np.uint8), (len(text), 1))])
    offsets = np.arange(len(text) + 1, dtype=np.int32) * np.int32(text.shape[1])
    plain = pa.StringArray.from_buffers(len(text), pa.py_buffer(offsets), pa.py_buffer(text))
    values: np.ndarray = plain.cast(pa.float64()).to_numpy()
    return -values if form.negative else values


def _gather_evidence(numbers: Numbers, group: Group, form: Spelling) -> None:
    start, stop = form.digits
    zero_first = group.text[:, len(group.shape[:start].encode())] == ord("0")
    if form.ambiguous:
        earlier = numbers.ambiguous.get(form.mark, group.rows[:0])
        numbers.ambiguous[form.mark] = np.concatenate([earlier, group.rows[~zero_first]])
        numbers.proofs += Counter({form.mark: int(zero_first.sum())})  # 0,435 is no thousand
    elif form.mark:
        numbers.proofs[form.mark] += len(group.rows)
    elif stop - start > 1 and not (form.label or form.negative):
        numbers.leading_zeros |= bool(zero_first.any())
