"""Models that use different rows, side by side."""

from collections.abc import Mapping

import pandas as pd

from regression.models.fit import Fit
from regression.present import words
from regression.present.compare.estimates import estimates_table
from regression.present.tables import ResultTable


def own_rows_table(fits: Mapping[str, Fit]) -> ResultTable:
    rows = pd.DataFrame({name: [float(fit.design.n)] for name, fit in fits.items()}, ["Rows"])
    caption = "Each model is on its own rows. Errors and AIC cannot be compared across different rows."
    return estimates_table("Models on their own rows", fits, rows, {"Rows": words.count}, caption)
