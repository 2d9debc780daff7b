"""What a report says, built once for every kind of file."""

from collections.abc import Sequence
from datetime import date

import pandas as pd

from regression.analysis.compare.contest import Contest
from regression.analysis.diagnostics.diagnosis import Checks, by_urgency
from regression.analysis.model.cautions import blank_cautions, predictor_cautions
from regression.analysis.model.curves import curves, default_grouping
from regression.analysis.model.importance import by_evidence
from regression.analysis.model.typical import typical_values
from regression.messages import listing
from regression.models.fit import Fit
from regression.present import provenance
from regression.present.compare import findings as contest_findings
from regression.present.compare.plots import error_plot
from regression.present.diagnostics import findings as check_findings
from regression.present.diagnostics.plots import check_figure
from regression.present.exports.content import Block, Bullets, Picture, Report, Text
from regression.present.model import tables
from regression.present.model.findings import MOST_FINDINGS, NO_CAUSES, equation, findings, fit_summary
from regression.present.model.fit_plot import fit_caption, fit_plot
from regression.present.model.plots import residual_plot
from regression.present.predict.predictions import side_by_side
from regression.present.tables import ResultTable
from regression.reading.hints import missing_code_hints
from regression.reading.preparation import Preparation
from regression.reading.table import Table

MOST_PLOTS = 3


def build_report(
    file_name: str,
    table: Table,
    preparation: Preparation,
    fit: Fit,
    checks: Checks,
    contest: Contest | str,
    comparison: Sequence[ResultTable],
) -> Report:
    """`contest` is the reason, if there could be none."""
    spec = fit.spec
    sections: dict[str, list[Block]] = {
        "What the model says": _findings(fit, checks, table, preparation),
        "The numbers": [make(fit) for make in _TABLES],
        "Can it be trusted?": _checks(fit, checks),
        "Would a flexible method (KNN) predict better?": _contest(contest),
        "Other models": [*comparison],
        "How the data was prepared": [
            Bullets(tuple(provenance.reading_choices(file_name, table, preparation))),
            tables.rows_table(fit, table.rows_read),
            Bullets(tuple(note.text for note in fit.notes if not note.warning)),
        ],
    }
    title = f"How {spec.response.column} goes with {listing(spec.predictors, 3)}"
    subtitle = f"{file_name} · {spec.formula} · {date.today().isoformat()}"
    return Report(title, subtitle, {heading: blocks for heading, blocks in sections.items() if blocks})


def per_row_results(fit: Fit, columns: Sequence[str]) -> pd.DataFrame:
    """These columns of the data and each row's results, under the row's number in the file."""
    name = fit.spec.response.text() if fit.spec.model == "ols" else f"chance of {fit.design.event}"
    titles = [f"Fitted {name}", "Residual", "Leverage", "Studentized residual", "Cook's distance"]
    rows = side_by_side(fit.design.data[list(columns)], fit.observations.set_axis(titles, axis=1))
    return rows.reset_index(names="Row in the file", allow_duplicates=True)


_TABLES = (tables.coefficient_table, tables.statistics_table, tables.term_table, tables.effects_table)


def _findings(fit: Fit, checks: Checks, table: Table, preparation: Preparation) -> list[Block]:
    typical, spec = typical_values(fit), fit.spec
    notes = [*fit.notes, *blank_cautions(fit.design), *missing_code_hints(table.data[list(spec.columns)])]
    notes += predictor_cautions(table.data, spec.response.column, spec.predictors)
    warnings = [check_findings.problem_alert(fit, checks), *(note.text for note in notes if note.warning)]
    blocks: list[Block] = [Text(equation(fit), "equation"), *(Text(text, "warning") for text in warnings if text)]
    blocks += map(Text, provenance.row_choices(preparation))
    for finding in findings(typical, MOST_FINDINGS):
        blocks += [Text(finding.lead), *[Bullets(finding.details)] * bool(finding.details)]
    blocks += [Text(fit_summary(fit)), Text(NO_CAUSES, "caption")]
    for along in by_evidence(typical.fit)[:MOST_PLOTS]:
        drawn = curves(typical, along, default_grouping(typical, along))
        blocks.append(Picture(fit_plot(typical, drawn, 360), fit_caption(typical, drawn)))
    return blocks


def _checks(fit: Fit, checks: Checks) -> list[Block]:
    plots = [check_figure(fit, checks, worry) for worry in by_urgency(checks)[:MOST_PLOTS]] or [residual_plot(fit)]
    table = check_findings.checklist_table(fit, checks)
    return [Text(check_findings.headline(checks)), table, *(Picture(*plot) for plot in plots)]


def _contest(contest: Contest | str) -> list[Block]:
    if isinstance(contest, str):
        return [Text(f"The two could not be compared. {contest}")]
    verdict = Text(contest_findings.verdict_text(contest))
    return [verdict, contest_findings.scores_table(contest), Picture(*error_plot(contest))]
