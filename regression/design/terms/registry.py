"""The functions of a formula, and the term kind behind each.

Formulas are imported before the first page paints, so a kind, which may need NumPy, is only named here and is loaded on
first use.
"""

from functools import lru_cache
from pkgutil import resolve_name

from regression.design.terms.kind import TermKind

KINDS = {
    "": "regression.design.terms.plain:Plain",  # A column with no function around it.
    "log": "regression.design.terms.log:Log",
    "sqrt": "regression.design.terms.square_root:SquareRoot",
    "center": "regression.design.terms.centre:Centre",
    "curve": "regression.design.terms.curve:Curve",
    "shrink": "regression.design.terms.shrink:Shrink",
    "C": "regression.design.terms.categories:Categories",
    "month": "regression.design.terms.date_parts:Month",
    "weekday": "regression.design.terms.date_parts:Weekday",
    "hour": "regression.design.terms.date_parts:Hour",
}


def kind_named(name: str) -> type[TermKind]:
    return _load(KINDS[name])


@lru_cache
def _load(path: str) -> type[TermKind]:
    kind: type[TermKind] = resolve_name(path)
    return kind
