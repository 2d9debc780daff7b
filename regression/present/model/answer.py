"""The Model page's answer, in the parts that the page and the report both show."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from regression.analysis.model.cautions import (
    COSTLY_BLANKS,
    COSTLY_GAPS,
    THIN_LEVELS,
    blank_cautions,
    predictor_cautions,
    thin_level_cautions,
)
from regression.analysis.model.curves import curves
from regression.analysis.model.typical import Typical
from regression.messages import Note, counted
from regression.models.fit import Fit
from regression.present.blocks import Alert, Block, Bullets, Picture, SmallTable, Text, alerts
from regression.present.model.effects import before_and_after
from regression.present.model.findings import Finding, equation
from regression.present.model.fit_plot import fit_caption, fit_plot
from regression.present.model.summary import fit_summary
from regression.reading.doubts import doubts
from regression.reading.preparation import Preparation
from regression.reading.table import Table

PLOT_HEIGHT = 380
SHORT_EQUATION = 150  # Characters: one line on a laptop.
BRIEF_ROWS, BRIEF_SENTENCE = 5, 240
GRAVE_LOSS = 1 / 3  # Once blanks cost this share of the rows, the model may be about other cases than the file is.
_MARKER_LEVEL = "marker_level"
# The notes that leave the numbers right, by their codes. Any other warning stays in view.
_TOPICS = {
    COSTLY_BLANKS: "rows lost to blanks",
    COSTLY_GAPS: "rows lost to blanks",
    "searched": "optimistic intervals",
    "filled": "filled blanks",
    THIN_LEVELS: "rare levels",
    "redundant": "redundant terms",
    "one_level": "a constant column",
    _MARKER_LEVEL: "levels that may mean “missing”",
}


@dataclass(frozen=True)
class Notes:
    grave: list[Note]
    lesser: list[Note]

    @property
    def title(self) -> str:
        """One line for the lesser ones."""
        first, *others = sorted({_TOPICS[note.code] for note in self.lesser}, key=[*_TOPICS.values()].index)
        return f"Notes: {first}, and {len(others)} more" if others else f"Notes: {first}"


def data_warnings(
    table: Table, preparation: Preparation, columns: tuple[str, ...], predictors: tuple[str, ...]
) -> list[Block]:
    """What may change every number from these columns, the first being the response. It needs no fit."""
    return alerts([*doubts(table, preparation, columns), *predictor_cautions(table.data, columns[0], predictors)])


def can_be_folded(doubt: Block, response: str) -> bool:
    """Whether "NA" is a level or a blank, a predictor's numbers are right for the rows as they were read."""
    return isinstance(doubt, Alert) and doubt.note.code == _MARKER_LEVEL and response not in doubt.note.columns


def notes_on(fit: Fit, doubts: Sequence[Note] = ()) -> Notes:
    notes = [*doubts, *fit.notes, *blank_cautions(fit.design), *thin_level_cautions(fit.design)]
    grave = [note for note in notes if note.warning and not _can_wait(note, fit)]
    lesser = sorted((note for note in notes if _can_wait(note, fit)), key=lambda note: [*_TOPICS].index(note.code))
    return Notes(grave, lesser)


def headline(findings: Sequence[Finding]) -> list[Block]:
    return [Text(finding.lead, "headline") for finding in findings[:1]]


def short_equation(fit: Fit) -> list[Block]:
    text = equation(fit)
    return [Text(text, "formula")] if len(text) <= SHORT_EQUATION else []


def long_equation(fit: Fit) -> list[Block]:
    return [] if short_equation(fit) else [Text(equation(fit), "formula")]


def support(typical: Typical, first: Finding, is_brief: bool) -> list[Block]:
    """What follows the headline. With `is_brief`, only what fits beside the plot."""
    is_focus = first.column == typical.fit.spec.focus and first.column in typical.case
    compared = before_and_after(typical, first.column, first.lead) if is_focus else []
    is_repeated = any(isinstance(block, SmallTable) for block in compared) and not typical.partners(first.column)
    is_long = bool(compared) or typical.bends(first.column) or (first.table and len(first.table.values) > BRIEF_ROWS)
    if is_brief and is_long and (first.details or first.table):
        return compared
    return [*compared, *_additions(replace(first, details=(), table=None) if is_repeated else first)]


def runners_up(findings: Sequence[Finding]) -> list[Block]:
    """A curve with many turns is left to its plot and the Effects tab."""
    return [Text(finding.lead) for finding in findings[1:] if len(finding.lead) <= BRIEF_SENTENCE]


def sentences(findings: Sequence[Finding]) -> list[Block]:
    return [block for finding in findings for block in (Text(finding.lead), *_additions(finding))]


def summary(fit: Fit, rows_read: int) -> list[Block]:
    """A built model would flatter itself on its own rows, so its error is told apart, from other rows."""
    is_built = fit.spec.search and fit.spec.terms
    told = [] if is_built else [fit_summary(fit)]
    if lost := rows_read - fit.design.n:
        told.append(f"It leaves out {counted(lost, 'row')}.")
    return [Text(" ".join(told))] if told else []


def picture(typical: Typical, along: str, by: str | None) -> Picture:
    drawn = curves(typical, along, by)
    return Picture(fit_plot(typical, drawn, PLOT_HEIGHT), fit_caption(typical, drawn))


def _additions(finding: Finding) -> list[Block]:
    details = finding.details
    blocks: list[Block] = [Bullets(details)] if len(details) > 1 else [*map(Text, details)]
    if finding.table:
        blocks.append(finding.table)
    return [*blocks, Text(" ".join(finding.remarks))] if finding.remarks else blocks


def _can_wait(note: Note, fit: Fit) -> bool:
    if note.code in (COSTLY_BLANKS, COSTLY_GAPS):
        return len(note.rows) < GRAVE_LOSS * (len(note.rows) + fit.design.n)
    return note.code in _TOPICS
