"""Models side by side, and the tests between them."""

import numpy as np

from regression.analysis.compare.comparison import Comparison
from regression.present import words
from regression.present.compare.estimates import estimates_table
from regression.present.compare.findings import split_text
from regression.present.tables import Format, ResultTable

_STATISTICS = {
    "adj_r_squared": "Adjusted R²",
    "uncentred_adj_r_squared": "Adjusted R² (uncentred)",
    "mcfadden_r_squared": "McFadden's R²",
    "uncentred_mcfadden_r_squared": "McFadden's R² (against even odds)",
    "aic": "AIC",
    "bic": "BIC",
    "n": "Rows",
}


def side_by_side_table(comparison: Comparison) -> ResultTable:
    names = {"held_out_error": f"Held-out error ({_error_name(comparison)})", **_STATISTICS}
    keys = [key for key in names if key in comparison.statistics.index]
    measures = comparison.statistics.loc[keys].rename(index=names)
    formats: dict[str, Format] = {"Rows": words.count, "AIC": _one_place, "BIC": _one_place}
    caption = "Lower is better for held-out error, AIC and BIC."
    called = max((fit.spec.names for fit in comparison.fits.values()), key=len)  # Only the current model has them.
    caption = " ".join([caption, split_text(comparison.split, called), *map(str, comparison.notes)])
    return estimates_table("Models compared", comparison.fits, measures, formats, caption)


def tests_table(comparison: Comparison) -> ResultTable:
    table = comparison.tests.set_axis(["Smaller", "Larger", "Test", "df", "Statistic", "p-value"], axis=1)
    caption = "A small p-value says that the larger model's extra terms add something. Wald tests follow its errors."
    return ResultTable("Nested tests", table, {"p-value": words.p_value, "df": words.degrees}, caption)


def comparison_text(comparison: Comparison) -> str:
    errors = comparison.statistics.T["held_out_error"].dropna().sort_values(kind="stable")
    if len(errors) < 2:
        return ""
    (first, second), (low, high) = errors.index[:2], (words.number(error, 4) for error in errors.iloc[:2])
    if low == high:
        return f"{first} and {second} have the same held-out error ({_error_name(comparison)}), {low}."
    return f"{first} has the lowest held-out error ({_error_name(comparison)}): {low}, against {high} for {second}."


def _error_name(comparison: Comparison) -> str:
    return next(iter(comparison.fits.values())).family.score.name


def _one_place(value: float) -> str:
    return f"{value:,.1f}".replace("-", "−") if np.isfinite(value) else words.number(value)
