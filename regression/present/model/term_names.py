"""Terms and coefficients under their columns' labels. Downloads keep the names that the formula has."""

from dataclasses import replace

from regression.design.coding import CodedTerm
from regression.models.fit import Fit
from regression.present import names
from regression.present.tables import Format


def term_namer(*fits: Fit) -> Format:
    """Turns "body_mass_g" into "body mass (g)" and "log(lot_area):zone[A]" into "log(lot area) × zone[A]"."""
    owners = {
        name: (fit, term)
        for fit in fits
        for term in fit.design.terms
        for name in (term.label, *fit.design.names_of(term.columns))
    }
    return lambda name: _named(name, *owners[name]) if name in owners else str(name)


def _named(name: str, fit: Fit, term: CodedTerm) -> str:
    pieces, rest = [], name
    for place, factor in enumerate(term.factors, start=1):
        if rest.startswith(f"{factor.key}[") or factor.text() == factor.key:
            written, shown = factor.key, names.label(fit, factor.key)
        else:
            written, shown = factor.text(), replace(factor, column=names.label(fit, factor.column)).text()
        if not rest.startswith(written):
            return name
        level, _, rest = _split(rest.removeprefix(written), is_last=place == len(term.factors))
        unit = names.unit(fit, factor.key) if factor.is_plain and len(term.factors) == 1 and not level else ""
        pieces.append(f"{shown} ({unit})" if unit and f"({unit})" not in shown else shown + level)
    return " × ".join(pieces) or name


def _split(text: str, is_last: bool) -> tuple[str, str, str]:
    """Into any "[level]", and what follows the colon after it. A level may hold a colon of its own."""
    if is_last:
        return text, "", ""
    if not text.startswith("["):
        return text.partition(":")
    level, colon, rest = text.partition("]:")
    return f"{level}]", colon, rest
