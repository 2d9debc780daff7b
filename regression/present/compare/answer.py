"""The Compare page's answers, in the parts that the page and the report both show."""

from regression.analysis.compare.contest import Contest
from regression.analysis.compare.related import REASON
from regression.analysis.plans.pins import Contender, Lineup
from regression.analysis.search.leakage import TimeChoice
from regression.messages import Note
from regression.present import names
from regression.present.blocks import Alert, Block, Picture, Text
from regression.present.compare import findings, plots, tables
from regression.present.compare.own_rows import own_rows_table
from regression.present.provenance import row_choices

_OPTIONS = {
    "level": "Confidence level {}.",
    "errors": "Errors: {}.",
    "weights": "Weighted by {}.",
    "cluster": "Errors allow for groups of {}.",
    "time": "Rows are in the order of {}.",
    "event": "The event is {}.",
    "firth": "Firth's fit.",
    "blanks": "Blanks are filled.",
    "ceiling": "No prediction is above {:,.10g}.",
}


def verdict(result: Contest, usual_time: TimeChoice) -> list[Block]:
    blocks: list[Block] = [Text(findings.headline(result), "equation"), Text(findings.evidence(result))]
    blocks += [Text(str(note)) for note in result.notes if note.code == REASON]
    if usual_time and not result.split.time:
        time = names.label(result.fit, usual_time)
        text = f"Random folds let KNN copy from rows close in {time}. That says little about the future."
        blocks.append(Alert(Note(text, warning=True)))
    if not result.standardize:
        text = "KNN took the numbers in their own units, so a predictor in large units decides which rows are near."
        blocks.append(Text(text, "caption"))
    return [*blocks, findings.scores_table(result)]


def error_picture(result: Contest) -> Picture:
    figure, caption = plots.error_plot(result)
    return Picture(figure, f"KNN (K nearest neighbours) predicts the average of the K most similar rows. {caption}")


def no_contest(reason: object) -> Alert:
    return Alert(Note(f"KNN and the regression could not be compared. {reason}", warning=True))


def contender(own: Contender) -> list[Block]:
    """A model's name and formula, and which rows it uses."""
    options = [_OPTIONS[key].format(value) for key, value in own.spec.options.items() if key in _OPTIONS]
    name = f"{own.name} (current)" if own.pin and own.is_current else own.name
    rows = row_choices(own.preparation) or ["No filter or exclusion."]
    used = [f"Uses {own.fit.design.n:,} rows."] if own.fit else []
    merges = [f"Merged {merge}." for merge in own.preparation.merges]
    reading = ["It keeps the way the file was read when it was pinned."] if own.is_read_otherwise else []
    about = " ".join([*options, *used, *rows, *merges, *reading, own.trouble]).strip()
    return [Text(f"{name}: {own.spec.formula}"), Text(about, "caption")]


def lineup_tables(lineup: Lineup) -> list[Block]:
    blocks: list[Block] = [own_rows_table(lineup.on_own_rows)] if lineup.on_own_rows else []
    if comparison := lineup.comparison:
        blocks += [Text(tables.comparison_text(comparison)), tables.side_by_side_table(comparison)]
        if comparison.tests.empty:
            text = "No model is a special case of another (nested), so there is no test between them."
            blocks.append(Text(text, "caption"))
        else:
            blocks.append(tables.tests_table(comparison))
    return blocks
