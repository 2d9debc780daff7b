"""The model in sentences, in the data's own units. They describe what goes with what, never what causes what."""

from dataclasses import dataclass, replace
from itertools import groupby
from math import floor, isnan, log10

from regression.analysis.model.contrasts import Story, determined, overall, shows_extremes_only, story_of
from regression.analysis.model.differences import Contrast
from regression.analysis.model.importance import by_evidence
from regression.analysis.model.typical import Typical
from regression.messages import counted
from regression.models.fit import Fit
from regression.present import names, words
from regression.present.blocks import SmallTable
from regression.present.model.phrases import Phrases

MOST_FINDINGS = 30
MOST_ALIKE = 3  # More sentences of one kind become a table.
USUAL_DIGITS, MOST_DIGITS = 3, 15
SHRINKING = "Shrinking pulls each level towards the average of them all, and most where it has few rows."
NO_CAUSES = "These say what goes with what in this data. They do not show that one thing causes another."


@dataclass(frozen=True, eq=False)
class Finding:
    """About one predictor: a sentence that can stand alone, and what there is to add."""

    column: str
    lead: str
    details: tuple[str, ...] = ()
    table: SmallTable | None = None  # In place of many details.
    remarks: tuple[str, ...] = ()


def findings(typical: Typical, most: int) -> list[Finding]:
    """For the `most` clearest predictors."""
    focus = typical.fit.spec.focus
    told = [_inseparable(typical, focus)] if focus and focus in typical.dropped else []
    tested: set[frozenset[str]] = set()
    for column in _in_telling_order(typical, most):
        story, say = story_of(typical, column), Phrases(typical, column)
        if story.contrasts:
            remarks = _remarks(say, story, tested)
            if column in typical.fit.design.shrunk and not any(SHRINKING in own.remarks for own in told):
                remarks.append(SHRINKING)
            finding = _with_partners(say, story) if story.interactions else _on_its_own(say, story)
            told.append(replace(finding, remarks=tuple(remarks)))
        elif column in typical.fit.design.shrunk:
            told.append(
                Finding(column, f"The levels of {say.label} differ no more than by chance, so all get their average.")
            )
        elif column == focus:
            told.append(_inseparable(typical, column))
    return told


def equation(fit: Fit, most: int = 12) -> str:
    """A curve, or a set of shrunk levels, stands in it by name."""
    values, labels = fit.every_coefficient.estimate.to_numpy(), fit.design.labels
    parts: list[tuple[str, float | None]] = []
    for own in fit.design.terms:
        estimated = [(labels[j], values[j]) for j in own.columns if not isnan(values[j])]
        parts += [(own.label, None)] if estimated and (own.is_one_row or own.is_shrunk_levels) else estimated
    # Under an offset, terms are huge and nearly cancel; three digits would not give back the line.
    offset = max(abs(dict(parts).get("Intercept") or 0.0) / fit.linear_unit, 1)
    digits = min(USUAL_DIGITS + floor(log10(offset)), MOST_DIGITS)
    right = ""
    for place, (label, value) in enumerate(parts[:most]):
        term, is_negative = label, value is not None and value < 0
        if value is not None:
            size = words.number(abs(value), digits)
            term = size if label == "Intercept" else f"{size}·{label}"
        if place:
            right += f" − {term}" if is_negative else f" + {term}"
        else:
            right = f"−{term}" if is_negative else term
    if len(parts) > most:
        right += f" + {counted(len(parts) - most, 'more term')}"
    return f"{fit.wording.linear} = {right or 0}"


def _in_telling_order(typical: Typical, most: int) -> list[str]:
    """Where a number and a category interact, a slope for each group is the plainer half of the story."""
    order: list[str] = []
    for name in by_evidence(typical.fit)[:most]:
        partners = typical.partners(name)
        gives_way = name not in typical.spreads and name != typical.fit.spec.focus and len(partners) == 1
        order += [*(own for own in partners if gives_way and own in typical.spreads), name]
    return list(dict.fromkeys(order))[:most]


def _inseparable(typical: Typical, column: str) -> Finding:
    return Finding(column, f"The data cannot tell {names.label(typical.fit, column)} apart from the other predictors.")


def _on_its_own(say: Phrases, story: Story) -> Finding:
    contrasts, held = story.contrasts, say.held(story.is_averaged)
    if say.typical.bends(story.column):
        changes = [own for own in contrasts if own.move != "flat"]
        return _listing(say, say.shape(contrasts, story.is_averaged), changes, changes)
    if contrasts[0].move == "local" and len(contrasts) == 2:
        return Finding(story.column, say.pair(contrasts[0], contrasts[1], held))
    first = say.clearest(contrasts)
    return _listing(say, say.sentence(first, held), [own for own in contrasts if own is not first], contrasts)


def _with_partners(say: Phrases, story: Story) -> Finding:
    typical, column, contrasts = say.typical, story.column, story.contrasts
    bends = typical.bends(column)
    if len(contrasts) == 2 and not bends:
        return Finding(column, say.pair(contrasts[0], contrasts[1], say.held(story.is_averaged, story.interactions)))
    runs = [list(run) for _, run in groupby(contrasts, lambda contrast: contrast.context)]
    middle = runs[len(runs) // 2]
    averages = determined(overall(typical, column))
    if bends and ({"rises", "falls"} <= {own.move for own in middle} or not averages):  # An average hides a turn.
        lead = say.shape(middle, is_averaged=False)
    elif averages:
        lead = say.sentence(say.clearest(averages), say.held(is_averaged=True))
    else:
        lead = say.sentence(say.clearest(contrasts), say.held(story.is_averaged, story.interactions))
    if bends and len(runs) <= MOST_ALIKE:
        return Finding(column, lead, tuple(own for run in runs if (own := say.shape(run, False)) != lead))
    return _listing(say, lead, contrasts, contrasts)


def _listing(say: Phrases, lead: str, further: list[Contrast], every: list[Contrast]) -> Finding:
    if len(every) > MOST_ALIKE:
        return Finding(say.column, lead, table=say.table(every, {say.heading: every}))
    return Finding(say.column, lead, tuple(say.sentence(own) for own in further))


def _remarks(say: Phrases, story: Story, tested: set[frozenset[str]]) -> list[str]:
    """`tested` collects the interactions that have been told, so that none is told from both sides."""
    typical, column = say.typical, story.column
    remarks = [words.sentence(say.turn(*turn)) for turn in story.turns[:MOST_ALIKE]]
    if typical.is_curve(column) and not typical.bends(column):
        remarks.append("Its curve came out nearly straight.")
    if shows_extremes_only(typical, column):
        count = len(typical.fit.design.levels[column].names)
        remarks.append(f"Of the {count:,} levels of {say.label}, these are the highest and lowest that are not rare.")
    for partner, p_value in story.interactions.items():
        if frozenset((partner, column)) not in tested and not isnan(p_value):
            tested.add(frozenset((partner, column)))
            remarks.append(say.interaction(partner, p_value))
    return remarks
