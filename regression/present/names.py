"""Columns as sentences, axes and tables name them. `key` is a column, or a part of a date such as "month(d)"."""

import re
from collections.abc import Iterable

from regression.design.design import Design
from regression.design.names import Name, Names, names_for
from regression.models.fit import Fit

Named = Fit | Design | Names
CURRENCIES = ("$", "€", "£", "¥")
_WRITTEN_CLOSE = ("%", "°")
_PLURAL = re.compile(r"[A-Za-z][a-z]{2,}(?<![sui])(?<!ic)(?<!speci.)(?<!seri.)(?<!ete)s")  # "Sales", but not "mass".


def label(source: Named, key: str) -> str:
    """For the middle of a sentence: "body mass"."""
    return _name(source, key).label


def labels(source: Named, keys: Iterable[str]) -> list[str]:
    return [label(source, key) for key in keys]


def unit(source: Named, key: str) -> str:
    return _name(source, key).unit


def heading(source: Named, key: str) -> str:
    """For the start of a sentence or a cell: "Body mass"."""
    return capitalised(label(source, key))


def title(source: Named, key: str) -> str:
    """For an axis or the head of a column: "Body mass (g)"."""
    text, own = heading(source, key), unit(source, key)
    return f"{text} ({own})" if own and f"({own})" not in text else text


def with_unit(number: str, unit: str) -> str:
    """ "$5", "−$5", "5%", "5 g", "1 year"."""
    if unit in CURRENCIES:
        return f"−{unit}{number[1:]}" if number.startswith("−") else unit + number
    if number == "1" and unit.endswith("s") and unit.islower() and len(unit) > len("lbs"):
        unit = unit.removesuffix("s")
    return f"{number}{unit}" if not unit or unit in _WRITTEN_CLOSE else f"{number} {unit}"


def agreeing(verb: str, subject: str) -> str:
    """ "is" or "rises" after "price"; "are" or "rise" after "sales"."""
    head = re.split(r" (?:of|per|in|to|that|at|for) ", subject)[0].split(" ")[-1]
    if not _PLURAL.fullmatch(head):
        return verb
    return "are" if verb == "is" else verb.removesuffix("s")


def capitalised(text: str) -> str:
    """Symbols such as x, x1 and pH keep their letter case."""
    first = text.split(" ")[0].rstrip(",:")
    is_word = first.isalpha() and first.islower() and len(first) > 1
    return text[0].upper() + text[1:] if is_word else text


def _name(source: Named, key: str) -> Name:
    if isinstance(source, tuple):
        return next((own for own in source if own.column == key), Name(key, key))
    design = source if isinstance(source, Design) else source.design
    names = design.spec.names or names_for(design.spec.columns, {})
    if part := design.date_parts.get(key):
        is_only_date = len({own.column for own in design.date_parts.values()}) == 1
        is_free = all(own.label.casefold() != part.part for own in names if own.column in design.spec.columns)
        date = label(names, part.column)
        if date.casefold() == part.part:  # Dates that are called "month".
            return Name(key, f"calendar {part.part}")
        return Name(key, part.part if is_only_date and is_free else f"{part.part} of {date}")
    return _name(names, key)
