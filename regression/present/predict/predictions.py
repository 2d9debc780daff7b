"""Predictions in words, on the fitted plot, and beside the rows that they are for."""

from collections.abc import Sequence
from math import isnan

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from regression.analysis.model.curves import Curves
from regression.analysis.model.typical import Typical
from regression.design.columns import level_name
from regression.design.design import Design
from regression.messages import Note, counted, listing
from regression.models.fit import Fit
from regression.present import names, style, words
from regression.present.diagnostics.tables import cell_text
from regression.present.model.axes import along_values
from regression.present.model.fit_plot import fit_plot
from regression.reading.preparation import Derived

ON_EACH_ROW = ("percent_scale",)  # Codes of the warnings that a prediction can look right in spite of.


def prediction_text(fit: Fit, predicted: pd.Series) -> tuple[str, list[str]]:
    """A headline and its explanations, for one row of predict(original_units=True)."""
    name, level = names.label(fit, fit.spec.response.column), words.level_text(fit.spec.level)
    is_chance, response = fit.family.predicts_chances, fit.spec.response
    digits = max(3, words.digits_for(predicted.prediction, (predicted.conf_high - predicted.conf_low) / 2))

    def shown(column: str) -> str:
        value = predicted[column]
        return words.percent(value) if is_chance else words.outcome_amount(fit.design, value, digits)

    headline, lines = f"Predicted {words.outcome_name(fit.design)}: {shown('prediction')}", []
    if response.is_transformed:
        lines.append("This is a median: half of such cases should be above it.")
    if isnan(predicted.conf_low):
        return headline, lines
    if "pred_low" in predicted:
        lines.append(
            f"One such case should have {name} between {shown('pred_low')} and {shown('pred_high')}, "
            f"{level} of the time (prediction interval)."
        )
    what = "share" if is_chance else "median" if response.is_transformed else "average"
    lines.append(
        f"The {what} among many such cases is likely between {shown('conf_low')} and {shown('conf_high')} "
        f"({level} confidence interval)."
    )
    return headline, lines


def case_plot(typical: Typical, curves: Curves, predicted: pd.Series) -> go.Figure:
    """The fitted plot through `typical.case`, with that case marked."""
    value, figure = typical.case[curves.along], fit_plot(typical, curves, 340)
    if curves.ticks and value not in curves.ticks:
        return figure
    x = [curves.ticks.index(str(value))] if curves.ticks else along_values(typical.fit.design, curves, [value])
    row, marker = predicted.drop("note").astype(float).to_frame().T, {"size": 14, "opacity": 1, "symbol": "diamond"}
    for interval, thickness, name in (("pred", 1.5, ""), ("conf", 5, "Your case")):
        if f"{interval}_low" in row:
            bars = style.whiskers(row.prediction, row[f"{interval}_low"], row[f"{interval}_high"])
            bars["thickness"] = thickness
            figure.add_trace(style.dots(x, row.prediction, style.ORANGE, name, marker=marker, error_y=bars))
    return figure


def derived_text(fit: Fit, row: pd.DataFrame, derived: Sequence[Derived]) -> str:
    """What follows from the typed values."""
    told = [f"{words.is_text(fit.design, str(made))} {cell_text(row[str(made)].tolist()[0])}" for made in derived]
    return f"Worked out from these: {listing(told, len(told))}." if told else ""


def scored_rows(
    fit: Fit, cases: pd.DataFrame, original: pd.DataFrame, cutoff: float | None, warnings: Sequence[Note] = ()
) -> tuple[pd.DataFrame, str]:
    """The original columns followed by the predictions, and a sentence on how many there are."""
    predicted = fit.predict(cases, original_units=True)
    # A download travels without the page, so a warning about some rows goes on each of them.
    for warning in (warning for warning in warnings if warning.code in ON_EACH_ROW):
        about = predicted.index.isin(list(warning.rows))
        predicted.loc[about, "note"] = (predicted.note[about] + f" {warning}").str.strip()
    missing, noted = predicted.prediction.isna(), predicted.note != ""
    level, name = words.level_text(fit.spec.level), fit.spec.response.column
    if fit.design.event is not None:
        name = f"chance that {name} is {fit.design.event}"
    what = f"median {name}" if fit.spec.response.is_transformed else name
    titles = {"prediction": f"Predicted {what}", "note": "Note"}
    for prefix, kind in (("conf", "confidence"), ("pred", "prediction")):
        titles |= {f"{prefix}_{side}": f"{level} {kind} {side}" for side in ("low", "high")}
    if cutoff is not None:
        classes = (predicted.prediction >= cutoff).map({True: fit.design.event, False: _other_outcome(fit.design)})
        predicted.insert(1, f"Class at cut-off {cutoff:g}", classes.mask(missing))
    summary = _summary(len(cases), int(missing.sum()), int((noted & ~missing).sum()))
    return side_by_side(original, predicted.rename(columns=titles)), summary


def _other_outcome(design: Design) -> str:
    """Its own name, unless several values count as the event's absence."""
    outcomes = design.frame(np.flatnonzero(design.y == 0), [design.spec.response.column]).iloc[:, 0].unique().tolist()
    return level_name(outcomes[0]) if len(outcomes) == 1 else f"other than {design.event}"


def _summary(rows: int, unscored: int, flagged: int) -> str:
    scored = f"{rows - unscored:,} of {counted(rows, 'row')} got a prediction."
    told = [f"says why {unscored:,} did not"] if unscored else []
    if flagged:
        told.append(f"flags {flagged:,} to treat with care")
    return f"{scored} The Note column {', and '.join(told)}." if told else scored


def side_by_side(original: pd.DataFrame, results: pd.DataFrame) -> pd.DataFrame:
    """A result never takes the name of one of the user's columns."""

    def free(name: str) -> str:
        return free(f"{name} (model)") if name in original else name

    return pd.concat([original, results.rename(columns=free)], axis=1)
