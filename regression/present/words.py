"""Numbers and values as people read them."""

from collections.abc import Mapping
from math import floor, isinf, isnan, log10

import numpy as np

from regression.analysis.model.typical import Value
from regression.design.columns import dates_of, level_name
from regression.design.design import Design
from regression.messages import listing
from regression.present import names

BLANK = "–"
WRITTEN_OUT = range(-5, 12)  # The powers of ten that get no exponent.
MOST_EXPONENT = 300  # Rounding a larger number could overflow.
LEAST_WITH_COMMA = 10_000  # Four digits may be a year.
LEAST_P_VALUE = 0.001
POINTS = "percentage points"
YES = ("yes", "y", "true", "1")


def number(value: float, digits: int = 3) -> str:
    """At least `digits` significant digits, and every whole digit up to a trillion."""
    if isnan(value):
        return BLANK
    if value == 0 or isinf(value):
        return "0" if value == 0 else "∞" if value > 0 else "−∞"
    exponent = (
        floor(log10(abs(float(f"{value:.{digits - 1}e}")))) if abs(value) < 10.0**MOST_EXPONENT else MOST_EXPONENT
    )
    if exponent in WRITTEN_OUT:
        return f"{value:,.{max(digits - 1 - exponent, 0)}f}".replace("-", "−")
    return f"{value:.{digits - 1}e}".replace("e+", "e").replace("-", "−")


def exact(value: float) -> str:
    """A value that someone chose or typed, in full."""
    return format(value, ",.12g" if abs(value) >= LEAST_WITH_COMMA else ".12g").replace("-", "−")


def count(value: float) -> str:
    return BLANK if isnan(value) else f"{value:,.0f}"


def degrees(value: float) -> str:
    """Of freedom, which a penalty makes fractional."""
    return count(value) if isnan(value) or value == round(value) else f"{value:,.1f}"


def percent(share: float) -> str:
    """Never 0% or 100% for a share that is neither."""
    if isnan(share):
        return BLANK
    if 0 < share < 0.0001 or 0.999 < share < 1:
        return "under 0.01%" if share < 0.5 else "over 99.9%"
    return f"{number(100 * share, 3 if 0.99 < share < 1 else 2)}%"


def p_value(value: float) -> str:
    if value < LEAST_P_VALUE:
        return f"< {LEAST_P_VALUE}"
    return BLANK if isnan(value) else f"{value:.3f}"


def p_phrase(value: float) -> str:
    return f"p {p_value(value)}" if value < LEAST_P_VALUE else f"p = {p_value(value)}"


def level_text(level: float) -> str:
    return f"{100 * level:.10g}%"


def digits_for(value: float, uncertainty: float) -> int:
    """Enough digits to show the first of the uncertainty, from two to six."""
    if not (value and uncertainty > 0 and np.isfinite(value * uncertainty)):
        return 3
    return int(np.clip(floor(log10(abs(value))) - floor(log10(uncertainty)) + 1, 2, 6))


def value_text(design: Design, column: str, value: Value) -> str:
    if isinstance(value, str):
        return value
    if design.kinds[column] == "date":
        return level_name(dates_of(np.array([value]))[0])
    return names.with_unit(exact(value), names.unit(design, column))


def case_text(design: Design, case: Mapping[str, Value], most: int = 6) -> str:
    """'Radio is 23 and Region is North'."""
    return listing([f"{is_text(design, name)} {value_text(design, name, value)}" for name, value in case.items()], most)


def is_text(design: Design, column: str) -> str:
    """'price is', 'sales are'."""
    label = names.label(design, column)
    return f"{label} {names.agreeing('is', label)}"


def outcome_name(design: Design) -> str:
    """What is predicted, in its own units."""
    name = names.label(design, design.spec.response.column)
    if design.event is None:
        return name
    is_named_by_column = design.event.lower() in YES and len(name) > 1
    return f"chance of {name}" if is_named_by_column else f"chance that {name} is {design.event}"


def modelled_name(design: Design) -> str:
    """The response as it is fitted: "price (on a log scale)"."""
    response = design.spec.response
    label, scale = names.label(design, response.column), response.scale.name.replace("sqrt", "square-root")
    return f"{label} (on a {scale} scale)" if response.is_transformed else label


def outcome_unit(design: Design) -> str:
    return names.unit(design, design.spec.response.column) if design.event is None else ""


def outcome_number(design: Design, value: float, digits: int) -> str:
    """Money has no decimals, or at least two."""
    text = number(value, digits)
    lacks_a_cent = outcome_unit(design) in names.CURRENCIES and len(text.partition(".")[2]) == 1
    return f"{value:,.2f}".replace("-", "−") if lacks_a_cent else text


def outcome_amount(design: Design, value: float, digits: int) -> str:
    """A value of the response, with its unit."""
    return names.with_unit(outcome_number(design, value, digits), outcome_unit(design))


def difference(number: str, unit: str) -> str:
    """From 20% to 25% is 5 percentage points, and not 5%."""
    return names.with_unit(number, POINTS if unit == "%" else unit)


def outcome_difference(design: Design, value: float, digits: int) -> str:
    return difference(outcome_number(design, value, digits), outcome_unit(design))


def sentence(text: str) -> str:
    """For text that starts with our own words: a column's name keeps its letter case."""
    return text[:1].upper() + text[1:]
