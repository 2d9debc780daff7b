"""The standard tables of a fit."""

from functools import partial

import numpy as np
import pandas as pd

from regression.analysis.model.classification import Confusion
from regression.analysis.model.term_tests import anova, residual_sum_of_squares
from regression.messages import row_listing
from regression.models.family import Line
from regression.models.fit import Fit
from regression.models.inference import as_ratios
from regression.present import names, words
from regression.present.model.term_names import term_namer
from regression.present.model.term_rows import has_many_levels, row_count, term_rows
from regression.present.tables import Format, ResultTable

_ERRORS = {"classical": "Classical", "HC1": "Robust (HC1)", "HC3": "Robust (HC3)", "newey-west": "Newey-West"}
_FORMATS: dict[str, Format] = {"p-value": words.p_value, "df": words.degrees}
_MOST_WRITTEN_OUT = 1e16
_ONE_ROW = (
    "A curve, or an interaction that is smoothed or shrunk, has one row: the degrees of freedom (df) that it uses, "
    "1 being a straight line's, and a test of the whole term."
)
_SHRUNK = (
    "Shrunk levels are measured from the average of all possible levels, which is itself uncertain; "
    "the effects compare them with the commonest level."
)
_SHARED = (
    Line("log_likelihood", "Log-likelihood", "How probable the data are under the model. Higher fits better."),
    Line("aic", "AIC", "Misfit plus a penalty for size. Lower is better, for the same response and rows."),
    Line("bic", "BIC", "Like AIC, with a heavier penalty for size."),
    Line("n", "Rows used", "The rows that have every value the model needs."),
    Line("df_residual", "Residual df", "Degrees of freedom: rows used, less coefficients fitted."),
)


def errors_text(fit: Fit) -> str:
    spec = fit.spec
    if spec.errors == "CR2":
        kind = f"Errors allow for groups of {spec.cluster}, and for how few groups each estimate rests on (CR2)."
    else:
        kind = f"Errors are clustered by {spec.cluster} (CR1)." if spec.cluster else f"{_ERRORS[spec.errors]} errors."
    weights = f" Rows are weighted by {spec.weights}." if spec.weights else ""
    return f"{kind}{weights}{' Firth’s fit, with Wald intervals.' if spec.firth else ''}"


def coefficient_table(fit: Fit) -> ResultTable:
    """With a row for each category's baseline."""
    design, wording, rows = fit.design, fit.wording, term_rows(fit)
    table = _coefficient_columns(fit, rows.drop(columns="df"))
    if rows.df.notna().any():
        table.insert(1, "df", rows.df.to_numpy())
    table, cell_formats = _with_baselines(fit, table)
    caption = f"{wording.coefficients} {errors_text(fit)}".strip()
    if wording.ratio:
        caption += f" {wording.ratio}s have {words.level_text(fit.spec.level)} intervals."
    if dates := [name for name in design.numbers if design.kinds[name] == "date"]:
        caption += f" {dates[0]} counts days since 1970-01-01."
    if any(term.is_one_row for term in design.terms):
        caption += f" {_ONE_ROW}"
    if any(term.is_shrunk_levels for term in design.terms):
        caption += f" {_SHRUNK}"
    return ResultTable("Coefficients", table, {**_FORMATS, "Term": term_namer(fit)}, caption, cell_formats)


def shrunk_levels_tables(fit: Fit) -> list[ResultTable]:
    """The levels that are too many for the table of coefficients, if there are any."""
    terms = [term for term in fit.design.terms if has_many_levels(term)]
    if not terms:
        return []
    pieces = []
    for term in terms:
        own = _coefficient_columns(fit, fit.every_coefficient.iloc[list(term.columns)])
        own.insert(1, "Rows", fit.design.levels[term.factors[0].key].counts)
        pieces.append(own.sort_values("Coefficient", ascending=False, kind="stable"))
    table = pd.concat(pieces, ignore_index=True)
    return [
        ResultTable(
            "Shrunk levels",
            table,
            {**_FORMATS, "Rows": words.count, "Term": term_namer(fit)},
            f"{_SHRUNK} The highest come first.",
        )
    ]


def _coefficient_columns(fit: Fit, rows: pd.DataFrame) -> pd.DataFrame:
    table = _inference_columns(fit, rows, "Term", "Coefficient")
    if ratio := fit.wording.ratio:
        table = table.drop(columns=_interval_names(fit))
        table[[ratio, f"{ratio} low", f"{ratio} high"]] = as_ratios(rows).to_numpy()
    return table


def _with_baselines(fit: Fit, table: pd.DataFrame) -> tuple[pd.DataFrame, dict[tuple[int, str], Format]]:
    """A row before each category's own, and the formats that show its coefficient as a plain 0."""
    design = fit.design
    cell_formats: dict[tuple[int, str], Format] = {}
    fitted = len(table)
    for term in (term for term in design.terms if len(term.factors) == 1 and term.chosen):
        column = term.factors[0].key
        levels = design.levels[column]
        if levels.baseline in term.chosen[column]:
            continue
        added = len(table) - fitted
        place = sum(row_count(fit, earlier) for earlier in design.terms[: design.terms.index(term)]) + added
        level = f"[{levels.names[levels.baseline]}] (baseline)"
        baseline = pd.DataFrame({"Term": [column + level], "Coefficient": 0.0})
        table = pd.concat([table.iloc[:place], baseline, table.iloc[place:]], ignore_index=True)
        cell_formats[place, "Coefficient"] = words.number
        cell_formats[place, "Term"] = partial(_instead, names.label(fit, column) + level)
    return table, cell_formats


def _instead(text: str, _: object) -> str:
    return text


def statistics_table(fit: Fit) -> ResultTable:
    values = vars(fit.statistics)
    lines = [*fit.family.statistic_lines, *_SHARED]
    rows, cell_formats = [], {}
    for place, (attribute, name, meaning) in enumerate(lines):
        if attribute.endswith("r_squared") and not values.get("centred", True):
            name, meaning = f"{name} (uncentred)", "Measured from zero, as there is no intercept. Not the usual R²."
        rows.append((name, float(values[attribute]), meaning.format(**values)))
        if attribute.endswith("p_value") or isinstance(values[attribute], int):
            cell_formats[place, "Value"] = words.p_value if attribute.endswith("p_value") else words.count
        elif attribute == "df_residual":
            cell_formats[place, "Value"] = words.degrees
    table = pd.DataFrame(rows, columns=["Statistic", "Value", "What it means"])
    return ResultTable("Fit statistics", table, cell_formats=cell_formats)


def term_table(fit: Fit) -> ResultTable:
    name, tests = "χ²" if np.isinf(fit.uncertainty.df) else "F", anova(fit).reset_index(names="Term")
    if fit.family.is_linear:
        residual = {"Term": ["Residual"], "df": fit.df_residual, "sum_of_squares": residual_sum_of_squares(fit)}
        tests = pd.concat([tests, pd.DataFrame(residual)], ignore_index=True)
    squares = {"Sum of squares": tests.sum_of_squares, "Mean square": tests.sum_of_squares / tests.df}
    test = "" if fit.family.estimates_spread else f"{fit.test_name} tests, "
    caption = f"Does each term add anything, given the others? ({test}type II). {errors_text(fit)}"
    if tests.sum_of_squares.notna().any():
        caption += " The sums of squares need not add up to the total, as predictors overlap."
    else:
        squares = {}
        if fit.family.is_linear:
            caption += " These are Wald tests, which have no sums of squares."
    table = pd.DataFrame(
        {"Term": tests.Term, "df": tests.df, **squares, name: tests.statistic, "p-value": tests.p_value}
    )
    formats = {**_FORMATS, **dict.fromkeys(squares, _square_text), "Term": term_namer(fit)}
    return ResultTable("Term tests", table, formats, caption)


def _square_text(value: float) -> str:
    """Squares of prices soon pass a trillion, and an exponent among written-out numbers would look small."""
    return words.count(value) if 1e4 <= value < _MOST_WRITTEN_OUT else words.number(value, 4)


def importance_table(fit: Fit, importance: pd.DataFrame) -> ResultTable:
    table = importance.set_axis(["Fit lost without it", "Standardised coefficient"], axis=1)
    measure, unit = fit.wording.r_squared, fit.wording.standardised_unit
    caption = (
        f"Fit lost is the drop in {measure} when a predictor is removed with all its terms; near-copies cover for each "
        f"other. A standardised coefficient is the average change, in {unit}, for one standard deviation more."
    )
    formats: dict[str, Format] = {"Fit lost without it": words.percent, "Predictor": partial(names.heading, fit)}
    return ResultTable("What matters most", table.reset_index(names="Predictor"), formats, caption)


def rows_table(fit: Fit, rows_read: int) -> ResultTable:
    design = fit.design
    rows = [("Read from the file", rows_read, "")]
    if rows_read > len(design.data):
        rows.append(("Filtered out or excluded", rows_read - len(design.data), ""))
    for column, lacking in design.left_out.items():
        rows.append((f"No usable value in {column}", len(lacking), row_listing(design.data.index[lacking])))
    rows += [("Left out in all", rows_read - design.n, ""), ("Used", design.n, "")]
    rows += [("Used with blanks filled", len(n.rows), row_listing(n.rows)) for n in design.notes if n.code == "filled"]
    return ResultTable("Rows", pd.DataFrame(rows, columns=["Rows", "Count", "Which"]), {"Count": words.count})


def confusion_table(fit: Fit, counts: Confusion) -> ResultTable:
    hits, alarms = counts.true_positives, counts.false_positives
    misses, clear = counts.false_negatives, counts.true_negatives
    event = f"{names.heading(fit, fit.spec.response.column)} is {fit.design.event}"
    table = pd.DataFrame(
        {"Actually": [event, "It is not"], "Predicted so": [hits, alarms], "Predicted not": [misses, clear]}
    )
    caption = (
        f"This catches {words.percent(hits / (hits + misses))} of the events and raises a false alarm on "
        f"{words.percent(alarms / (alarms + clear))} of the other rows; "
        f"{words.percent((hits + clear) / fit.design.n)} of all rows are classed correctly."
    )
    return ResultTable("Confusion matrix", table, dict.fromkeys(table.columns[1:], words.count), caption)


def _inference_columns(fit: Fit, table: pd.DataFrame, label: str, estimate: str) -> pd.DataFrame:
    statistic = "z" if np.isinf(fit.uncertainty.df) else "t"
    titles = [estimate, "Standard error", statistic, "p-value", *_interval_names(fit)]
    return table.set_axis(titles, axis=1).reset_index(names=label)


def _interval_names(fit: Fit) -> list[str]:
    return [f"{words.level_text(fit.spec.level)} {side}" for side in ("low", "high")]
