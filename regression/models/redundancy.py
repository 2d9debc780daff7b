"""Columns that the others explain exactly, and so get no coefficient."""

import numpy as np

from regression.design.design import Design
from regression.design.spec import columns_of
from regression.messages import Note, listing
from regression.numerics.arrays import Array
from regression.numerics.least_squares import Span


def explainers(span: Span, columns: range) -> Array:
    """(p,): marks the columns from which the redundant ones among these can be worked out."""
    return np.asarray(span.null[:, np.isin(np.flatnonzero(~span.kept), columns)].any(axis=1))


def redundancy_notes(design: Design, span: Span) -> list[Note]:
    """A note for each term with redundant columns, naming the terms that explain them."""
    if span.kept.all():
        return []
    # Columns are often blank on the same rows, and then the first coefficient speaks for them all.
    notes, expected = [], span.kept | design.about_blanks
    for term in design.terms:
        redundant = [f"“{name}”" for name in design.names_of(j for j in term.columns if not expected[j])]
        if not redundant:
            continue
        involved = explainers(span, term.columns)
        partners = [f"“{t.label}”" for t in design.terms if t.factors and t is not term and involved[t.columns].any()]
        if partners:
            cause = f"can be worked out from {listing(partners)}"
        else:
            cause = "has no rows, or adds nothing to the other levels" if term.chosen else "never varies"
        names = listing(redundant)
        if term.is_one_row and span.kept[term.columns].any():
            names = f"Part of {names}"
        subject = f"{names} is redundant: it" if len(redundant) == 1 else f"{names} are redundant: each"
        text = f"{subject} {cause}, so it gets no coefficient."
        notes.append(Note(text, warning=True, code="redundant", columns=columns_of(term.factors)))
    return notes
