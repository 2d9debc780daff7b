"""Everything the user can choose between a file and the table that is modelled. Standard library only."""

from collections.abc import Iterable
from dataclasses import MISSING, dataclass, fields, replace
from itertools import pairwise
from math import isfinite
from typing import Any, Self

from regression.messages import RegressionError, listing, unknown_name

COLUMN_TYPES = ("number", "text", "date")
DELIMITERS = {",": "comma", ";": "semicolon", "\t": "tab", "|": "pipe", " ": "spaces"}
DECIMALS = {".": "point", ",": "comma"}
ENCODINGS = {
    "utf_8": "UTF-8",
    "utf_16": "UTF-16",
    "utf_16_le": "UTF-16 without a byte-order mark",
    "cp1252": "Western (Windows-1252)",
    "cp1250": "Central European (Windows-1250)",
    "cp1251": "Cyrillic (Windows-1251)",
    "gb18030": "Simplified Chinese (GB18030)",
    "cp932": "Japanese (Shift JIS)",
    "mac_roman": "Western (Mac Roman)",
    "big5": "Traditional Chinese (Big5)",
    "cp949": "Korean (Windows-949)",
    "koi8_r": "Cyrillic (KOI8-R)",
    "cp866": "Cyrillic (DOS)",
    "cp850": "Western (DOS)",
    "cp1253": "Greek (Windows-1253)",
    "cp1254": "Turkish (Windows-1254)",
    "cp1255": "Hebrew (Windows-1255)",
    "cp1256": "Arabic (Windows-1256)",
    "cp1257": "Baltic (Windows-1257)",
}
# Each kind of derived column, with the pattern of its default name.
DERIVED_KINDS = {
    "month": "{column} month",
    "weekday": "{column} weekday",
    "weekend": "{column} weekend",
    "year": "{column} year",
    "above": "{column} above {threshold}",
    "below": "{column} below {threshold}",
    "ratio": "{column} per {other}",
    "difference": "{column} minus {other}",
    "previous": "previous {column}",
    "sum": "{column} plus {other}",
    "product": "{column} times {other}",
    "bands": "{column} band",
}
MOST_BANDS = 50
STEPS = ("merges", "derived", "filters", "excluded_rows")
BY_COLUMN = ("column_types", "column_decimals", "column_missing_codes", "na_is_level", "first_years")

StepValue = str | int | float  # a level, a number, or a date as ISO text


def _shown(value: StepValue | None) -> str:
    return f"{value:.15g}" if isinstance(value, float) else str(value)


def _tuple(items: Any) -> tuple[Any, ...]:
    return (items,) if isinstance(items, StepValue) else tuple(items)


def _plain(value: Any) -> Any:
    """A NumPy number as a Python one, and a date as ISO text, so that JSON and scripts can hold it."""
    if hasattr(value, "isoformat"):
        return value.isoformat()
    return value.item() if hasattr(value, "item") else value


def _check_choice(kind: str, choice: object, known: Any) -> None:
    if choice not in known:
        raise unknown_name(kind, str(choice), known)


class _Record:
    def __repr__(self: Any) -> str:
        """Python source for this value, without the fields left at their defaults."""
        given = [f.name for f in fields(self) if f.default is MISSING or getattr(self, f.name) != f.default]
        return f"{type(self).__name__}({', '.join(f'{name}={getattr(self, name)!r}' for name in given)})"

    def _set(self, name: str, value: object) -> None:
        object.__setattr__(self, name, value)


@dataclass(frozen=True, repr=False)
class Merge(_Record):
    """Rename `levels` of a text column, and any level with fewer than `rarer_than` rows, to `into`."""

    column: str
    levels: tuple[str, ...] = ()
    into: str = "Other"
    rarer_than: int = 0

    def __post_init__(self) -> None:
        self._set("levels", tuple(map(str, _tuple(self.levels))))
        if not str(self.into).strip():
            raise RegressionError(f"Give the merged levels of “{self.column}” a name.")

    def __str__(self) -> str:
        rare = [f"levels with fewer than {self.rarer_than:,} rows"] if self.rarer_than else []
        return f"{self.column}: {listing([*self.levels, *rare])} → {self.into}"


@dataclass(frozen=True, repr=False)
class Derived(_Record):
    """A new column, of one of the DERIVED_KINDS. The previous value may follow `order_by`, `within` each group."""

    kind: str
    column: str
    other: str | None = None
    threshold: StepValue | None = None
    order_by: str | None = None
    within: str | None = None
    name: str | None = None
    edges: tuple[float, ...] = ()  # Where each band but the first starts.

    def __post_init__(self) -> None:
        _check_choice("kind of new column", self.kind, DERIVED_KINDS)
        self._set("threshold", _plain(self.threshold))
        for field, wanted in (("other", "second column"), ("threshold", "threshold")):
            if field in DERIVED_KINDS[self.kind] and getattr(self, field) is None:
                raise RegressionError(f"Choose a {wanted} for the new column made from “{self.column}”.")
        edges = [_plain(edge) for edge in _tuple(self.edges)]
        are_numbers = all(isinstance(edge, int | float) and isfinite(edge) for edge in edges)
        if not are_numbers or (self.kind == "bands" and not 0 < len(edges) < MOST_BANDS):
            raise RegressionError(
                f"Bands of “{self.column}” need 1 to {MOST_BANDS - 1} numbers at which a band starts."
            )
        self._set("edges", tuple(sorted(set(map(float, edges)))))

    @property
    def bands(self) -> list[str]:
        edges = list(map(_shown, self.edges))
        return [
            f"under {edges[0]}",
            *(f"{low} to under {high}" for low, high in pairwise(edges)),
            f"{edges[-1]} or more",
        ]

    @property
    def recipe(self) -> str:
        """How it is made, whatever it is called."""
        if self.kind == "bands":
            return f"{self.column} cut at {listing(list(map(_shown, self.edges)), MOST_BANDS)}"
        return str(replace(self, name=None))

    @property
    def description(self) -> str:
        return self.recipe if self.recipe == str(self) else f"{self}: {self.recipe}"

    @property
    def sources(self) -> list[str]:
        return [name for name in (self.column, self.other, self.order_by, self.within) if name is not None]

    def __str__(self) -> str:
        """The new column's name."""
        default = DERIVED_KINDS[self.kind].format(
            column=self.column, other=self.other, threshold=_shown(self.threshold)
        )
        return (self.name or "").strip() or default


@dataclass(frozen=True, repr=False)
class Filter(_Record):
    """Keep the rows with one of `values`, or from `low` to `high` inclusive. With `exclude`, keep all the others."""

    column: str
    values: tuple[StepValue, ...] = ()
    low: StepValue | None = None
    high: StepValue | None = None
    exclude: bool = False

    def __post_init__(self) -> None:
        self._set("values", tuple(map(_plain, _tuple(self.values))))
        self._set("low", _plain(self.low))
        self._set("high", _plain(self.high))
        if bool(self.values) == (self.low is not None or self.high is not None):
            raise RegressionError(f"A filter on “{self.column}” needs either values or a range.")

    def __str__(self) -> str:
        if self.values:
            words = f"{'one of ' if len(self.values) > 1 else ''}{listing([_shown(value) for value in self.values])}"
        elif self.high is None:
            words = f"at least {_shown(self.low)}"
        elif self.low is None:
            words = f"at most {_shown(self.high)}"
        else:
            words = f"between {_shown(self.low)} and {_shown(self.high)}"
        return f"{self.column} is {'not ' if self.exclude else ''}{words}"


@dataclass(frozen=True, repr=False)
class Preparation(_Record):
    """How to read a file (None means detect), and the steps that follow.

    Lists and dicts are accepted and frozen, so `Preparation(**json.loads(json.dumps(asdict(p)))) == p`.
    """

    encoding: str | None = None
    delimiter: str | None = None
    decimal: str | None = None  # settles columns such as 1,234 whose own cells do not
    sheet: str | None = None
    header_row: int | None = None  # as a spreadsheet counts; 0 means no header
    first_data_row: int | None = None  # rows between the header and this one are skipped
    row_names: bool | None = None  # whether a header one name short lacks its first name, as R writes it
    day_first: bool | None = None  # settles dates such as 01/02/2024
    quotes: bool = True  # False makes " an ordinary character
    keep_totals: bool = False
    keep_footnotes: bool = False
    keep_misfits: bool = False  # keep rows with the wrong number of cells, filled from the left
    missing_codes: tuple[str, ...] = ()
    column_types: tuple[tuple[str, str], ...] = ()
    column_decimals: tuple[tuple[str, str], ...] = ()
    column_missing_codes: tuple[tuple[str, tuple[str, ...]], ...] = ()
    na_is_level: tuple[tuple[str, bool], ...] = ()  # by text column: whether NA, None and the like are levels
    first_years: tuple[tuple[str, int], ...] = ()  # by column: where the century of two-digit years starts

    merges: tuple[Merge, ...] = ()
    derived: tuple[Derived, ...] = ()
    filters: tuple[Filter, ...] = ()
    excluded_rows: tuple[int, ...] = ()

    def __post_init__(self) -> None:
        try:
            self._freeze()
        except RegressionError:
            raise
        except (TypeError, ValueError) as error:
            raise RegressionError(f"These are not valid options for preparing data: {error}.") from error
        self._check()

    def _freeze(self) -> None:
        def codes(items: Any) -> tuple[str, ...]:
            return tuple(dict.fromkeys(_shown(code).strip() for code in _tuple(items)))

        self._set("missing_codes", codes(self.missing_codes))
        self._set("column_missing_codes", {name: codes(own) for name, own in dict(self.column_missing_codes).items()})
        for name in BY_COLUMN:
            self._set(name, tuple(sorted(dict(getattr(self, name)).items())))
        for name, step in (("merges", Merge), ("derived", Derived), ("filters", Filter)):
            self._set(name, tuple(item if isinstance(item, step) else step(**item) for item in getattr(self, name)))
        self._set("excluded_rows", tuple(sorted({int(row) for row in _tuple(self.excluded_rows)})))
        hash(self)

    def _check(self) -> None:
        for _, kind in self.column_types:
            _check_choice("column type", kind, COLUMN_TYPES)
        for mark in (self.decimal or ".", *dict(self.column_decimals).values()):
            _check_choice("decimal mark", mark, DECIMALS)
        if self.delimiter is not None and self.delimiter not in {*map(chr, range(1, 128))} - {*'"\r\n'}:
            raise RegressionError("The separator must be one plain character, such as a comma, semicolon or tab.")
        for _, year in self.first_years:
            if not (isinstance(year, int) and 0 < year < 10_000):
                raise RegressionError(f"{year!r} is not a year. Give a whole number, such as 1950.")
        for row in (self.header_row, self.first_data_row):
            if row is not None and not (isinstance(row, int) and row >= 0):
                raise RegressionError(f"{row!r} is not a row number. Rows count from 1; header row 0 means no header.")

    def sources_of(self, columns: Iterable[str]) -> set[str]:
        """These columns, and all that they were derived from."""
        names = set(columns)
        for derived in reversed(self.derived):
            if str(derived) in names:
                names.update(derived.sources)
        return names

    def reading(self) -> Self:
        """The reading options alone."""
        return self.changed(**dict.fromkeys(STEPS, ()))

    def changed(self, **options: Any) -> Self:
        """A copy with these options replaced."""
        for name in options:
            _check_choice("option", name, [field.name for field in fields(self)])
        return replace(self, **options)

    def extended(self, other: "Preparation") -> Self:
        """A copy that also has every option set in `other`. Steps, codes and per-column choices add to those here."""
        given = {f.name: v for f in fields(other) if (v := getattr(other, f.name)) != f.default}
        return self.changed(**{k: getattr(self, k) + v if isinstance(v, tuple) else v for k, v in given.items()})
