"""The rows that a check flags, in words."""

import pandas as pd

from regression.analysis.diagnostics.checks.check import RowCheck
from regression.analysis.model.curves import row_numbers
from regression.design.columns import level_name
from regression.messages import row_listing
from regression.models.fit import Fit
from regression.present import names, words


def flagged_rows(fit: Fit, check: RowCheck) -> str:
    """'Row 4' or 'Rows 4 and 9'."""
    return words.sentence(row_listing(row_numbers(fit, check.positions)))


def no_row(check: RowCheck) -> str:
    return "No other row" if check.cause else "No row"


def worst_value(fit: Fit, check: RowCheck, column: str) -> str:
    """'price = 999'."""
    value = fit.design.frame(check.positions[:1], [column])[column].iloc[0]
    is_number = pd.api.types.is_number(value)
    shown = names.with_unit(words.exact(value), names.unit(fit, column)) if is_number else level_name(value)
    return f"{names.label(fit, column)} = {shown}"
