"""The Model page's answer, in the parts that the page and the report both show."""

from collections.abc import Sequence

from regression.analysis.model.cautions import blank_cautions, predictor_cautions, thin_level_cautions
from regression.analysis.model.curves import curves
from regression.analysis.model.typical import Typical
from regression.messages import counted
from regression.models.fit import Fit
from regression.present.blocks import Block, Bullets, Picture, Text, alerts
from regression.present.model.findings import Finding, equation, fit_summary
from regression.present.model.fit_plot import fit_caption, fit_plot
from regression.reading.doubts import doubts
from regression.reading.preparation import Preparation
from regression.reading.table import Table

PLOT_HEIGHT = 380


def data_warnings(
    table: Table, preparation: Preparation, columns: tuple[str, ...], predictors: tuple[str, ...]
) -> list[Block]:
    """What may change every number from these columns, the first being the response. It needs no fit."""
    return alerts([*doubts(table, preparation, columns), *predictor_cautions(table.data, columns[0], predictors)])


def opening(fit: Fit) -> list[Block]:
    notes = [*fit.notes, *blank_cautions(fit.design), *thin_level_cautions(fit.design)]
    return [*alerts(notes), Text(equation(fit), "equation")]


def sentences(findings: Sequence[Finding]) -> list[Block]:
    blocks: list[Block] = []
    for finding in findings:
        blocks.append(Text(finding.lead))
        if finding.details:
            blocks.append(Bullets(finding.details))
    return blocks


def summary(fit: Fit, rows_read: int) -> Text:
    told = [fit_summary(fit)]
    for note in (note for note in fit.design.notes if note.code == "filled"):
        told.append(
            f"It fills blanks in {counted(len(note.rows), 'row')}, which suits prediction but can bias an effect."
        )
    if lost := rows_read - fit.design.n:
        told.append(f"It leaves out {counted(lost, 'row')}; see Rows, below.")
    return Text(" ".join(told))


def picture(typical: Typical, along: str, by: str | None) -> Picture:
    drawn = curves(typical, along, by)
    return Picture(fit_plot(typical, drawn, PLOT_HEIGHT), fit_caption(typical, drawn))
