"""Ways in which a test on held-out rows could see the answer: columns made from the response, and the future."""

from typing import Literal

import pandas as pd

from regression.design.columns import column_in
from regression.design.spec import ModelSpec
from regression.reading.preparation import Preparation
from regression.reading.table import kind_of

TimeChoice = str | Literal[False]  # A column to test on later rows by, or False for random folds.


def giveaways(response: str, preparation: Preparation) -> list[str]:
    """The columns made from the response, or that it was made from. A previous value is known in time, so is fair."""
    made = {response}
    for step in preparation.derived:
        if step.kind != "previous" and made.intersection(step.sources):
            made.add(str(step))
    return sorted((made | preparation.sources_of({response})) - {response})


def time_columns(spec: ModelSpec, data: pd.DataFrame, preparation: Preparation) -> list[str]:
    """The columns by which later rows could be held out."""
    dates = [name for name in data.columns if kind_of(data[name]) == "date" and name != spec.response.column]
    orders = [step.order_by for step in preparation.derived if step.order_by]
    named = [spec.time, *dates, *(name for name in orders if kind_of(data[name]) != "text")]
    return [name for name in dict.fromkeys(named) if name is not None]


def usual_time(spec: ModelSpec, data: pd.DataFrame, preparation: Preparation) -> TimeChoice:
    """The model's own time or date, or else the date behind a predictor such as a month or a previous value."""
    if spec.time:
        return spec.time
    dates = [name for name in spec.predictors if kind_of(column_in(data, name)) == "date"]
    if preparation.derived:
        behind = preparation.sources_of(set(spec.predictors))
        dates += [name for name in time_columns(spec, data, preparation) if name in behind]
    return dates[0] if dates else False
