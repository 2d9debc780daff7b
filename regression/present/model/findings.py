"""The model in sentences, in the data's own units. They describe what goes with what, never what causes what."""

from dataclasses import dataclass
from functools import singledispatch
from itertools import groupby
from math import floor, isnan, log10

from regression.analysis.model.contrasts import (
    PERCENT_MORE,
    Contrast,
    Story,
    depends_on_held_values,
    shows_extremes_only,
    story_of,
)
from regression.analysis.model.importance import by_evidence
from regression.analysis.model.typical import Case, Typical
from regression.design.columns import dates_of
from regression.design.terms.kind import Steps
from regression.messages import counted, listing
from regression.models.families.logit import LogitStatistics
from regression.models.families.ols import OlsStatistics
from regression.models.fit import Fit
from regression.models.likelihood import LikelihoodStatistics
from regression.present import words
from regression.present.model.shape_words import shape_clause

MOST_FINDINGS = 30
MOST_HELD_BY_NAME = 3
USUAL_DIGITS, MOST_DIGITS = 3, 15
SHRINKING = "Shrinking pulls each level towards the average of them all, and most where it has few rows."
NO_CAUSES = "These say what goes with what in this data. They do not show that one thing causes another."


@dataclass(frozen=True)
class Finding:
    """About one predictor: a sentence, and any that it introduces."""

    lead: str
    details: tuple[str, ...] = ()


def findings(typical: Typical, most: int) -> list[Finding]:
    """For the `most` clearest predictors."""
    told: list[Finding] = []
    tested: set[frozenset[str]] = set()
    for column in _in_telling_order(typical, most):
        story = story_of(typical, column)
        if story.contrasts:
            finding = _Writer(typical, story).finding(tested)
            if column in typical.fit.design.shrunk and not any(SHRINKING in own.details for own in told):
                finding = Finding(finding.lead, (*finding.details, SHRINKING))
            told.append(finding)
        elif column in typical.fit.design.shrunk:
            told.append(Finding(f"The levels of {column} differ no more than by chance, so all get their average."))
    return told


def fit_summary(fit: Fit) -> str:
    return _summary(fit.statistics, fit)


@singledispatch
def _summary(statistics: object, fit: Fit) -> str:
    raise NotImplementedError(f"{type(statistics).__name__} has no summary.")


@_summary.register
def _of_deviance(statistics: LikelihoodStatistics, fit: Fit) -> str:
    share, rows = (
        words.percent(max(1 - statistics.deviance / statistics.null_deviance, 0)),
        counted(statistics.n, "row"),
    )
    return f"The model accounts for {share} of the variation (deviance) in {fit.spec.response.text()} across {rows}."


@_summary.register
def _of_events(statistics: LogitStatistics, fit: Fit) -> str:
    share = (
        f"{fit.spec.response.column} is {fit.design.event} in {statistics.events:,} of {counted(statistics.n, 'row')}"
    )
    if not statistics.df_model:
        return f"Overall, {share}."
    gap = words.number(100 * statistics.tjur_r_squared, 2)
    return f"Overall, {share}. The model gives those a chance {gap} points higher, on average, than the others."


@_summary.register
def _of_squares(statistics: OlsStatistics, fit: Fit) -> str:
    response, rows = fit.spec.response, counted(statistics.n, "row")
    if statistics.centred and not statistics.df_model:
        mean = words.number(fit.coefficients.estimate.iloc[0], 4)
        return f"With no predictor, the model is just the average {response.text()} of {rows}: {mean}."
    measured = "variation in" if statistics.centred else "squared distance from zero (not the usual R²) of"
    explained = f"The model accounts for {words.percent(statistics.r_squared)} of the {measured} {response.text()}"
    if fit.spec.weights or fit.is_exact:
        return f"{explained} across {rows}."
    scale = " on that scale" if response.is_transformed else ""
    return f"{explained} across {rows}, and typically misses by about {words.number(statistics.rse, 2)}{scale}."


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
        right += f" + {len(parts) - most:,} more terms"
    return f"{fit.wording.linear} = {right or 0}"


def _in_telling_order(typical: Typical, most: int) -> list[str]:
    """Where a number and a category interact, a slope for each group is the plainer half of the story."""
    order: list[str] = []
    for name in by_evidence(typical.fit)[:most]:
        numbers = [] if name in typical.spreads else [p for p in typical.partners(name) if p in typical.spreads]
        order += [*numbers, name]
    return list(dict.fromkeys(order))[:most]


class _Writer:
    def __init__(self, typical: Typical, story: Story) -> None:
        self.typical, self.story, self.column = typical, story, story.column
        self.design, self.spec = typical.fit.design, typical.fit.spec
        self.is_date = self.design.kinds[story.column] == "date"

    def finding(self, tested: set[frozenset[str]]) -> Finding:
        story, held = self.story, self.held()
        bends = self.typical.bends(self.column)
        came_out_straight = self.typical.is_curve(self.column) and not bends
        if not story.interactions and (bends or (len(story.contrasts) == 1 and not story.turns)):
            clause = self.shape(story.contrasts) if bends else self.clause(story.contrasts[0])
            lead = f"With {held}, {clause}" if held else words.sentence(clause)
            if came_out_straight:
                lead += " Its curve came out nearly straight."
            changes = [words.sentence(self.clause(c)) for c in story.contrasts if bends and c.move != "flat"]
            return Finding(lead, tuple(changes))
        subject = f"How {self.column} goes with {self.spec.response.column}"
        if shows_extremes_only(self.typical, self.column):
            among = f"{len(self.design.levels[self.column].names):,}" if self.column in self.design.shrunk else "common"
            subject += f" (the highest and lowest of its {among} levels)"
        lead = f"{subject}, with {held}:" if held else f"{subject}:"
        if bends:
            runs = groupby(story.contrasts, lambda contrast: contrast.context)
            details = [words.sentence(self.when(context) + self.shape(list(run))) for context, run in runs]
        else:
            details = [words.sentence(self.when(c.context) + self.clause(c)) for c in story.contrasts]
        details += [words.sentence(self.when(context) + self.turn(value, peak)) for context, value, peak in story.turns]
        for partner, p_value in story.interactions.items():
            if frozenset((partner, self.column)) not in tested and not isnan(p_value):
                tested.add(frozenset((partner, self.column)))
                details.append(self.interaction(partner, p_value))
        return Finding(lead, tuple(details))

    def held(self) -> str:
        """The other predictors: by name where any value will do, and with the value where it matters."""
        others = [name for name in self.typical.case if name != self.column and name not in self.story.interactions]
        states_heights = depends_on_held_values(self.typical) or self.typical.bends(self.column)
        matter = others if states_heights else self.typical.partners(self.column)
        stated, fixed = [name for name in others if name in matter], [name for name in others if name not in matter]
        parts = [f"{name} at {self.value(name, self.typical.case[name])}" for name in stated]
        if len(stated) > MOST_HELD_BY_NAME:
            parts = ["the other predictors at typical values"]
        elif fixed:
            names = listing(fixed) if len(fixed) <= MOST_HELD_BY_NAME else "the other predictors"
            parts.append(f"{names} held fixed")
        return listing(parts)

    def when(self, context: Case) -> str:
        return f"when {words.case_text(self.design, context)}, " if context else ""

    def shape(self, stretches: list[Contrast]) -> str:
        return shape_clause(self.typical, self.column, stretches)

    def clause(self, contrast: Contrast) -> str:
        start, end = self.value(self.column, contrast.start), self.value(self.column, contrast.end)
        if contrast.move == "level":
            move = f"having {self.column} = {end} rather than {start}"
        elif contrast.move == "shrunk":
            move = f"having {self.column} = {end} rather than the average level"
        elif contrast.move == "percent":
            move = f"{PERCENT_MORE}% more {self.column}"
        elif contrast.move == "step":
            step = self.typical.spreads[self.column].step
            if self.is_date:
                move = f"a {self.column} {counted(round(step), 'day')} later"
            else:
                move = f"{words.exact(step)} more {self.column}"
        else:
            move = f"a rise in {self.column} from {start} to {end}"
        return f"{move} goes with {self.outcome(contrast)}."

    def outcome(self, contrast: Contrast) -> str:
        change, low, high = contrast.change, contrast.low, contrast.high
        if self.spec.ceiling is not None and change == low == high == 0:
            return f"no change in {self.spec.response.column}, which is held at its ceiling"
        digits = words.digits_for(change, (high - low) / 2)
        sign = "%" if self.spec.response.steps is Steps.PERCENT else ""
        is_chance = self.typical.fit.family.predicts_chances
        up, down = ("higher", "lower") if is_chance else ("more", "less")

        def size(value: float) -> str:
            return words.number(abs(value), digits) + sign

        def directed(value: float) -> str:
            return f"{size(value)} {up if value >= 0 else down}"

        text = f"{directed(change)} {self.spec.response.column}"
        if is_chance:
            chances = [words.percent(chance / 100) for chance in (contrast.before, contrast.after)]
            points = f"{size(change)} percentage points {up if change >= 0 else down}"
            text = f"the {words.outcome_name(self.design)} moving from {chances[0]} to {chances[1]}: {points}"
        interval = f"{words.level_text(self.spec.level)} interval"
        if isnan(low) or low == high:
            return text
        if low < 0 < high:
            return f"{text}, but the data cannot tell the direction ({interval} {directed(low)} to {directed(high)})"
        return f"{text} ({interval} {' to '.join(map(size, sorted((low, high), key=abs)))})"

    def turn(self, value: float, is_peak: bool) -> str:
        spread = self.typical.spreads[self.column]
        rounded = round(value, 1 - floor(log10(spread.high - spread.low or 1)))
        place = str(dates_of([value])[0].date()) if self.is_date else words.exact(rounded)
        return f"the fitted curve turns {'down' if is_peak else 'up'} where {self.column} is about {place}."

    def interaction(self, partner: str, p_value: float) -> str:
        response = self.spec.response
        unit = response.text() if response.is_transformed else self.typical.fit.wording.interaction_scale
        scale = f", in terms of {unit}" if unit else ""
        verdict = "show clearly that" if p_value < 1 - self.spec.level else "do not settle whether"
        return f"The data {verdict} this depends on {partner}{scale} ({words.p_phrase(p_value)})."

    def value(self, column: str, value: float | str) -> str:
        return words.value_text(self.design, column, value)
