"""Models that use different rows, side by side."""

from collections.abc import Mapping

import pandas as pd

from regression.models.fit import Fit
from regression.present import words
from regression.present.model.term_rows import compared_column, degrees_formats
from regression.present.tables import ResultTable


def own_rows_table(fits: Mapping[str, Fit]) -> ResultTable:
    columns = {}
    for name, fit in fits.items():
        rows = pd.Series({"Rows": float(fit.design.n)})
        columns[name] = pd.concat([rows, compared_column(fit)])
        columns[f"{name}: std. error"] = compared_column(fit, "std_error")
    table = pd.concat(columns, axis=1, sort=False)
    formats = degrees_formats(table) | {(0, name): words.count for name in fits}
    caption = "Each model's coefficients on its own rows. Errors and AIC cannot be compared across different rows."
    return ResultTable("Models on their own rows", table.reset_index(names="Measure"), {}, caption, formats)
