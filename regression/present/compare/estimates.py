"""Several models' coefficients in one table, each above its interval."""

from collections.abc import Mapping
from functools import partial

import numpy as np
import pandas as pd

from regression.models.fit import Fit
from regression.present import words
from regression.present.model.term_names import term_namer
from regression.present.model.term_rows import compared_column, degrees_formats
from regression.present.tables import Format, ResultTable

_DOWNLOADED = {"std_error": "std. error", "conf_low": "low", "conf_high": "high"}


def estimates_table(
    title: str, fits: Mapping[str, Fit], measures: pd.DataFrame, formats: Mapping[str, Format], caption: str
) -> ResultTable:
    """`measures` has a column a model, and `formats` are for its rows. They come first, where a long list of
    coefficients cannot push them out of sight."""

    def under_measures(column: str, above: pd.DataFrame) -> pd.DataFrame:
        terms = pd.concat({name: compared_column(fit, column) for name, fit in fits.items()}, axis=1, sort=False)
        return pd.concat([above, terms])

    table = under_measures("estimate", measures)
    more = {column: under_measures(column, measures * np.nan) for column in _DOWNLOADED}
    cells = degrees_formats(table)
    for name in fits:
        cells |= {(place, name): formats[row] for place, row in enumerate(measures.index) if row in formats}
        for place, (low, high) in enumerate(zip(more["conf_low"][name], more["conf_high"][name], strict=True)):
            if not np.isnan(low):
                cells[place, name] = partial(_above_interval, low, high)
    unseen = {f"{name}: {word}": more[column][name].to_numpy() for name in fits for column, word in _DOWNLOADED.items()}
    levels = " or ".join(dict.fromkeys(words.level_text(fit.spec.level) for fit in fits.values()))
    caption = f"Under each coefficient is its {levels} interval. {caption}"
    named = {"Measure": term_namer(*fits.values())}
    return ResultTable(title, table.reset_index(names="Measure"), named, caption, cells, pd.DataFrame(unseen))


def _above_interval(low: float, high: float, estimate: float) -> str:
    digits = max(3, words.digits_for(estimate, (high - low) / 2) + 1)
    return f"{words.number(estimate, max(4, digits))}\n{words.number(low, digits)} to {words.number(high, digits)}"
