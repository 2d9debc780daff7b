"""A fit's coefficients as people read them: a curve, or a long list of shrunk levels, is one row."""

import numpy as np
import pandas as pd

from regression.analysis.model.typical import is_shrunk_away
from regression.design.coding import CodedTerm
from regression.models.fit import Fit
from regression.present import words
from regression.present.tables import Format

MOST_SHRUNK_LEVELS = 12  # Any more go in a table of their own.
_DEGREES = ": degrees of freedom"


def has_many_levels(term: CodedTerm) -> bool:
    return term.is_shrunk_levels and len(term.columns) > MOST_SHRUNK_LEVELS


def row_count(fit: Fit, term: CodedTerm) -> int:
    """Shrunk levels follow a row for their term, unless they are many or all zero."""
    if term.is_one_row or has_many_levels(term) or (term.is_shrunk_levels and is_shrunk_away(fit, [term])):
        return min(len(term.columns), 1)
    return len(term.columns) + term.is_shrunk_levels


def term_rows(fit: Fit) -> pd.DataFrame:
    """The columns of fit.coefficients, and `df` on each row that stands for a whole term."""
    table = fit.coefficients.assign(df=np.nan)
    if not any(term.is_one_row or term.is_shrunk_levels for term in fit.design.terms):
        return table
    pieces, start = [], 0
    for term in (term for term in fit.design.terms if term.columns):
        own = table.iloc[start : start + (1 if term.is_one_row else len(term.columns))]
        start += len(own)
        if term.is_shrunk_levels:
            pieces.append(pd.DataFrame({"df": fit.df_of(term)}, [term.label], table.columns, dtype=float))
            own = own.iloc[: row_count(fit, term) - 1]
        pieces.append(own.assign(df=fit.df_of(term)) if term.is_one_row else own)
    return pd.concat(pieces)


def compared_column(fit: Fit, column: str = "estimate") -> pd.Series:
    """For models side by side, where a whole term is shown by the degrees of freedom that it uses."""
    table = term_rows(fit)
    labels = [label if np.isnan(df) else f"{label}{_DEGREES}" for label, df in table.df.items()]
    values = table[column].fillna(table.df) if column == "estimate" else table[column]
    return values.set_axis(labels)


def degrees_formats(table: pd.DataFrame) -> dict[tuple[int, str], Format]:
    """For a table made of such columns."""
    places = [place for place, label in enumerate(table.index) if label.endswith(_DEGREES)]
    return {(place, name): words.degrees for place in places for name in table.columns}
