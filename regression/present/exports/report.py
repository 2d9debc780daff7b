"""What a report says, built once for every kind of file, from the same parts as the pages."""

from collections.abc import Sequence
from datetime import date

import pandas as pd

from regression.analysis.diagnostics.diagnosis import Checks, by_urgency
from regression.analysis.model.grouping import default_grouping
from regression.analysis.model.importance import by_evidence
from regression.analysis.model.typical import Typical, typical_values
from regression.messages import listing
from regression.models.fit import Fit
from regression.present import names, provenance
from regression.present.blocks import Alert, Block, Bullets, Picture, Report, Text, alerts
from regression.present.diagnostics import answer as diagnostics
from regression.present.diagnostics.findings import checklist_table
from regression.present.diagnostics.plots import check_figure
from regression.present.model import answer as model
from regression.present.model import tables
from regression.present.model.effects import effects_table
from regression.present.model.findings import NO_CAUSES, findings
from regression.present.model.plots import residual_plot
from regression.present.model.trust import trust_line
from regression.present.predict.predictions import side_by_side
from regression.reading.preparation import Preparation
from regression.reading.table import Table

MOST_TOLD = 10  # Predictors. The table of effects has them all.
MOST_PLOTS, MOST_FURTHER_CURVES = 3, 9
_TABLES = (tables.coefficient_table, tables.statistics_table, tables.term_table)


def build_report(
    file_name: str,
    table: Table,
    preparation: Preparation,
    fit: Fit,
    checks: Checks,
    contest: Sequence[Block],
    other_models: Sequence[Block],
    search: Sequence[Block] = (),
) -> Report:
    spec, typical = fit.spec, typical_values(fit)
    sections: dict[str, list[Block]] = {
        "What the model says": _findings(fit, typical, checks, table, preparation),
        "How the model was found": [*search],
        "The numbers": [
            Text(f"The model: {spec.formula}", "formula"),
            *model.long_equation(fit),
            *(make(fit) for make in _TABLES),
            effects_table(typical),
        ],
        "Can it be trusted?": _checks(fit, checks),
        "Would a flexible method (KNN) predict better?": [*contest],
        "Other models": [*other_models],
        "Each shrunk level": [*tables.shrunk_levels_tables(fit)],
        "How the data was prepared": [
            Bullets(tuple(provenance.reading_choices(file_name, table, preparation))),
            tables.rows_table(fit, table.rows_read),
            Bullets(
                tuple(note.text for note in fit.notes if not note.warning and note.code not in ("searched", "filled"))
            ),
        ],
    }
    subjects = [names.label(fit, key) for key in ([spec.focus] if spec.focus else by_evidence(fit))]
    title = f"{names.heading(fit, spec.response.column)}, and how it goes with {listing(subjects, 3)}"
    subtitle = f"{file_name} · {date.today().isoformat()}"
    return Report(title, subtitle, {heading: blocks for heading, blocks in sections.items() if blocks})


def per_row_results(fit: Fit, columns: Sequence[str]) -> pd.DataFrame:
    """These columns of the data and each row's results, under the row's number in the file."""
    titles = [fit.wording.fitted, "Residual", "Leverage", "Studentized residual", "Cook's distance"]
    rows = side_by_side(fit.design.data[list(columns)], fit.observations.set_axis(titles, axis=1))
    return rows.reset_index(names="Row in the file", allow_duplicates=True)


def _findings(fit: Fit, typical: Typical, checks: Checks, table: Table, preparation: Preparation) -> list[Block]:
    spec, told, notes = fit.spec, findings(typical, MOST_TOLD), model.notes_on(fit)
    doubts = model.data_warnings(table, preparation, spec.columns, spec.predictors)
    lesser_doubts = [doubt for doubt in doubts if model.can_be_folded(doubt, spec.response.column)]
    ranked = by_evidence(typical.fit)
    plotted = ranked[:MOST_PLOTS] + [name for name in ranked[MOST_PLOTS:] if typical.bends(name)][:MOST_FURTHER_CURVES]
    return [
        *map(Text, provenance.row_choices(preparation)),
        *(doubt for doubt in doubts if doubt not in lesser_doubts),
        *alerts(notes.grave),
        *model.headline(told),
        *model.short_equation(fit),
        *(model.support(typical, told[0], is_brief=False) if told else []),
        *model.summary(fit, table.rows_read),
        trust_line(checks),
        *diagnostics.problems(fit, checks),
        *model.sentences(told[1:]),
        *(Alert(note) if note.warning else Text(note.text, "caption") for note in notes.lesser),
        *lesser_doubts,
        Text(NO_CAUSES, "caption"),
        *(model.picture(typical, along, default_grouping(typical, along)) for along in plotted),
    ]


def _checks(fit: Fit, checks: Checks) -> list[Block]:
    plots = [check_figure(fit, checks, worry) for worry in by_urgency(checks)[:MOST_PLOTS]] or [residual_plot(fit)]
    pictures = [Picture(*plot) for plot in plots]
    return [diagnostics.headline(checks), checklist_table(fit, checks), *diagnostics.scope(fit, checks), *pictures]
