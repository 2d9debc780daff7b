"""The tables behind the checks: rows to look at, test statistics, VIFs, and whether conclusions hold."""

from dataclasses import replace

import numpy as np
import pandas as pd

from regression.analysis.diagnostics.checks.check import Unchecked
from regression.analysis.diagnostics.checks.textbook import textbook_tests
from regression.analysis.diagnostics.diagnosis import Checks
from regression.analysis.diagnostics.sensitivity import Sensitivity
from regression.analysis.diagnostics.vif import vif
from regression.analysis.model.curves import row_numbers
from regression.design.columns import level_name
from regression.messages import listing, row_listing
from regression.models.fit import Fit
from regression.numerics.arrays import Array
from regression.present import words
from regression.present.diagnostics.view import Statistic, view_of
from regression.present.tables import Format, ResultTable

MOST_INFLUENTIAL = 10
_CHANGES = {"sign": "changes sign", "lost": "loses its evidence", "gained": "gains evidence", "unknown": "has no test"}


def cell_text(value: object) -> str:
    """A value of the data, in full."""
    if pd.isna(value):
        return words.BLANK
    return words.exact(value) if isinstance(value, float | int) and not isinstance(value, bool) else level_name(value)


def rows_table(fit: Fit, positions: Array, title: str, first: str | None = None) -> ResultTable:
    """These rows' values in all the model's columns, and how each bears on the fit. `first` follows the response."""
    spec = fit.spec
    names = list(dict.fromkeys([spec.response.column, *([first] if first else []), *spec.columns]))
    values = fit.design.frame(positions, names)
    measures = fit.observations.iloc[fit.design.matrix.input_rows(positions)].drop(columns="residual")
    measures.columns = [fit.wording.fitted, "Leverage", "Studentized residual", "Cook's distance"]
    ours = {"Row", *measures.columns}
    values.columns = [f"{name} (in the file)" if name in ours else name for name in names]
    table = pd.DataFrame({"Row": values.index} | {n: c.array for part in (values, measures) for n, c in part.items()})
    formats: dict[str, Format] = dict.fromkeys(values.columns, cell_text)
    formats |= dict.fromkeys(measures.columns, words.number)
    return ResultTable(title, table, formats)


def influential_table(fit: Fit) -> ResultTable:
    cooks = np.nan_to_num(fit.observations.cooks_distance.to_numpy()[fit.design.rows])
    table = rows_table(fit, np.argsort(-cooks)[:MOST_INFLUENTIAL], "Most influential rows")
    if fit.design.n <= MOST_INFLUENTIAL:
        return replace(table, caption="Every row used, the largest Cook's distance first.")
    caption = (
        f"The {MOST_INFLUENTIAL} rows with the largest Cook's distance, out of {fit.design.n:,}. "
        "A download holds only these."
    )
    return replace(table, caption=caption)


def vif_table(fit: Fit) -> ResultTable:
    table = vif(fit).set_axis(["df", "Generalised VIF"], axis=1).reset_index(names="Term")
    table["Interval is wider by"] = table["Generalised VIF"] ** (0.5 / table["df"].clip(lower=1))
    caption = (
        "How much overlap with the other terms inflates each term's variance; 1 is none. Squares and interactions "
        "overlap their own parts by design, so the verdict leaves them out."
    )
    return ResultTable("Variance inflation", table, dict.fromkeys(table.columns[2:], words.number), caption)


def tests_table(fit: Fit, checks: Checks) -> ResultTable:
    rows = [Statistic(str(name), *values) for name, *values in textbook_tests(fit).itertuples(name=None)]
    # Families list the shape first, and its many rows read best at the end.
    for worry, check in reversed(checks.items()):
        if (statistics := view_of(worry).statistics) and not isinstance(check, Unchecked):
            rows += statistics(fit, check)
    table = pd.DataFrame(rows, columns=["Test", "Statistic", "df", "p-value"])
    caption = (
        "Classical tests, for the record. With many rows they detect faults too small to matter, so the verdicts also "
        "weigh size. Durbin-Watson is near 2 when neighbours in the file are unrelated."
    )
    return ResultTable("Test statistics", table, {"df": words.count, "p-value": words.p_value}, caption)


def sensitivity_table(fit: Fit, found: Sensitivity) -> ResultTable:
    ways = {"robust": "with robust errors", "trimmed": "without those rows"} | _related_ways(found)
    told = [
        "; ".join(f"{_CHANGES[change]} {ways[str(way)]}" for way, change in changes.items() if change)
        for changes in found.changes.to_dict("records")
    ]
    usual = np.where(found.fitted.p_value < 1 - fit.spec.level, "Holds", "No clear effect either way")
    usual = np.where(found.fitted.p_value.isna(), "No test", usual)
    columns = {
        "As fitted": found.fitted.estimate,
        "p": found.fitted.p_value,
        "p, robust errors": found.robust.p_value,
        **{f"p, {ways[way]}": effects.p_value for way, (_, effects) in found.related.items()},
        "Without influential rows": found.trimmed.estimate,
        "p, without them": found.trimmed.p_value,
        "Conclusion": [
            f"⚠ {words.sentence(own)}" if own else str(plain) for own, plain in zip(told, usual, strict=True)
        ],
    }
    table = pd.DataFrame(columns).reset_index(names="Effect")
    errors = "the ones you chose" if fit.spec.is_robust else "HC3"
    dropped = row_listing(row_numbers(fit, found.dropped)) if len(found.dropped) else "none"
    caption = (
        f"Average effects of one unit more, then any squares and interactions. Robust errors are {errors}, and "
        f"leave the effects as they are. Influential rows left out: {dropped}."
    )
    formats = dict.fromkeys((name for name in columns if name == "p" or name.startswith("p, ")), words.p_value)
    return ResultTable("Does my conclusion hold", table, formats, caption)


def sensitivity_sentence(found: Sensitivity) -> str:
    is_changed = found.changes.isin(["sign", "lost", "gained"])
    ways = {"robust": "with robust errors", **_related_ways(found), "trimmed": "without the most influential rows"}
    if len(changed := found.changes.index[is_changed.any(axis=1)]):
        causes = [text for way, text in ways.items() if is_changed[way].any()]
        return f"The conclusion on {listing(changed)} is not the same {', or '.join(causes)}."
    if found.fitted.p_value.isna().all() or (found.changes == "unknown").any(axis=None):
        return "No conclusion changes, though not every effect could be tested."
    return f"Every conclusion holds, {listing(list(ways.values()))}."


def _related_ways(found: Sensitivity) -> dict[str, str]:
    nouns = {"groups": "groups", "time": "the order"}
    return {
        way: f"after allowing for {nouns[way]} of {column or 'the rows'}" for way, (column, _) in found.related.items()
    }
