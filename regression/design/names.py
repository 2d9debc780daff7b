"""What people call a column, and its unit. They change words and axes, never a formula or a number."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

# Endings such as the last part of body_mass_g. "min", "in" and "s" are left out: they more often mean something else.
_ENDINGS = {
    **{unit: unit for unit in ("g", "kg", "mg", "mm", "cm", "km", "ft", "ml", "lb", "lbs", "ppm", "mph", "rpm", "psi")},
    **{"kwh": "kWh", "kw": "kW", "mpa": "MPa", "hz": "Hz", "m2": "m²", "m3": "m³", "sqft": "sq ft", "kmh": "km/h"},
    **{"usd": "$", "eur": "€", "gbp": "£", "pct": "%", "degc": "°C", "degf": "°F", "yrs": "years", "hrs": "hours"},
}
_OTHER_UNITS = r"[kmµμncd]?(?:g|m|l|s|W|V|A|J|Pa|Hz|Wh|mol)|min|sec|h|t|in|mi|ha|oz|bar|K|L|mL|N"
_PERIODS = r"(?:year|month|week|day|hour|minute|second|dollar|euro|tonne|thousand|million)s"
_UNIT = re.compile(rf"[^\s]{{0,8}}[%°$€£¥℃²³][^\s]{{0,8}}|\w{{1,4}}/\w{{1,4}}|{_OTHER_UNITS}|(?i:{_PERIODS})")
_BRACKETED = re.compile(r"(.*\S)\s*[(\[]\s*(?:in )?([^()\[\]]+?)\s*[)\]]")
_HUMP = re.compile(r"(?<=[a-z]{2})[A-Z](?=[a-z])")  # The P of SalePrice, but not the H of pH.
_BEFORE_INITIALS = re.compile(r"(?<=[a-z]{3})(?=[A-Z]{2})")  # StreamingTV
_DOUBLED = (["month", "month"], ["year", "year"])  # The month, taken from dates that are called "month".


@dataclass(frozen=True)
class Name:
    column: str
    label: str
    unit: str = ""


Names = tuple[Name, ...]


def names_for(columns: Iterable[str], units: Mapping[str, str], chosen: Names = ()) -> Names:
    """`units` were found in the file's cells. Columns that would share a label keep their own names."""
    guesses = [_guess(str(column), units.get(column, "")) for column in columns]
    uses = Counter(guess.label.casefold() for guess in guesses)
    distinct = (own if uses[own.label.casefold()] == 1 else Name(own.column, own.column, own.unit) for own in guesses)
    by_column = {own.column: own for own in chosen}
    return tuple(by_column.get(own.column, own) for own in distinct)


def _guess(column: str, unit_in_cells: str) -> Name:
    stem, unit = _split_unit(column)
    is_run_together = " " not in stem.strip()  # In "MS SubClass", someone has chosen where the spaces go.
    spaced = stem
    if is_run_together:
        spaced = _BEFORE_INITIALS.sub(" ", _HUMP.sub(lambda hump: f" {hump[0].lower()}", stem))
    words = spaced.replace("_", " ").split()
    if is_run_together and _HUMP.search(stem) and words[0].istitle():  # Its capitals only mark where words start.
        words[0] = words[0].lower()
    if [word.lower() for word in words] in _DOUBLED:
        words[0] = "calendar"
    return Name(column, " ".join(words) or column, unit_in_cells or unit)


def _split_unit(column: str) -> tuple[str, str]:
    if bracketed := _BRACKETED.fullmatch(column):
        stem, inside = bracketed.groups()
        if _UNIT.fullmatch(inside) or inside.lower() in _ENDINGS:
            return stem, _ENDINGS.get(inside.lower(), inside) if inside.isalpha() and len(inside) > 2 else inside
    stem, _, ending = column.rpartition("_")
    is_rate = stem.lower().endswith("per")  # price_per_kg is not in kg.
    is_code = len(ending) == 1 and (ending.isupper() or "_" not in stem)  # item_g and vitamin_G are not in grams.
    if stem and ending.lower() in _ENDINGS and not is_rate and not is_code:
        return re.sub(r"_in$", "", stem), _ENDINGS[ending.lower()]
    return column, ""
