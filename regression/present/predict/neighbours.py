"""KNN's prediction for one case, and the rows behind it."""

import pandas as pd

from regression.design.columns import column_in
from regression.design.design import Design
from regression.messages import counted
from regression.models.family import family_named
from regression.present import words
from regression.present.diagnostics.tables import cell_text
from regression.present.tables import ResultTable


def prediction_text(design: Design, k: int, neighbours: pd.DataFrame) -> str:
    value, name = float(neighbours.weight @ neighbours.response), words.outcome_name(design)
    ties = f" Ties for the last place bring in {len(neighbours):,} rows in all." if len(neighbours) > k else ""
    source = f"the {counted(k, 'row')} most like this case"
    if family_named(design.spec.model).predicts_chances:
        return f"KNN puts the {name} at {words.percent(value)}: its share among {source}.{ties}"
    amount = words.outcome_amount(design, value, 4)
    return f"KNN predicts {amount} for {name}: the average of {source}.{ties}"


def neighbours_table(design: Design, neighbours: pd.DataFrame) -> ResultTable:
    names = [design.spec.response.column, *design.spec.predictors]
    columns = {name: column_in(design.data, name).array[neighbours.position.to_numpy()] for name in names}

    def unused(label: str) -> str:
        return unused(f"{label} (KNN)") if label in columns else label

    row, distance, weight = map(unused, ("Row", "Distance", "Weight"))
    table = pd.DataFrame({row: neighbours.index, weight: neighbours.weight.array, distance: neighbours.distance.array})
    table = table.join(pd.DataFrame(columns))
    formats = dict.fromkeys(names, cell_text)
    caption = "Rows are numbered as in your file. Distance is in standard deviations; a different level counts as 1.41."
    return ResultTable("Neighbours", table, {**formats, weight: words.percent, distance: words.number}, caption)
