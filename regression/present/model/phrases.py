"""The pieces of a sentence about one predictor, with the columns' labels and units."""

import re
from collections.abc import Collection, Mapping, Sequence
from math import floor, isfinite, isnan, log10

import pandas as pd

from regression.analysis.model.contrasts import PERCENT_MORE
from regression.analysis.model.differences import Contrast
from regression.analysis.model.typical import Case, Typical, Value, thin_levels
from regression.design.columns import dates_of
from regression.design.terms.kind import Steps
from regression.messages import counted, listing
from regression.present import names, words
from regression.present.blocks import SmallTable
from regression.present.model.shape_words import shape_clause

MOST_HELD_BY_NAME = 3
_PLACES = re.compile(r"(?i)continent|country|region|state|city|town|county|province|district|neighbou?rhood")
_PLACE_NAME = re.compile(r"[^\W\d]{2}.*")  # "in Asia", but not "in 3" or "in A".


class Phrases:
    def __init__(self, typical: Typical, column: str) -> None:
        self.typical, self.column = typical, column
        self.design, self.spec = typical.fit.design, typical.fit.spec
        self.label, self.outcome = names.label(self.design, column), words.outcome_name(self.design)
        self.heading = names.capitalised(self.outcome)
        self.is_chance = typical.fit.family.predicts_chances
        self.is_date = self.design.kinds[column] == "date"
        self.thin = thin_levels(self.design.levels[column]) if column in self.design.levels else {}
        self.interval_name = f"{words.level_text(self.spec.level)} interval"

    def sentence(self, contrast: Contrast, held: str = "") -> str:
        """'Body mass is 407 g higher for each rise of 10 mm in flipper length (95% interval 347 to 467).'"""
        claim = f"{self._opening(contrast.context)} {self.size(contrast)} {self._move(contrast)}"
        if contrast.low < 0 < contrast.high:
            return f"{claim}{held}, but the data cannot tell the direction{self.bracket(contrast)}."
        return f"{claim}{self.bracket(contrast)}{held}."

    def pair(self, first: Contrast, second: Contrast, held: str) -> str:
        """Two moves, or one move in two groups."""
        if first.context == second.context:
            opening, places = self._opening(first.context), [self._move(first), self._move(second)]
        else:
            opening = self._opening({})
            joint = "where" if self._move(first).startswith("when") else "when"
            places = [f"{joint} {words.case_text(self.design, own.context)}" for own in (first, second)]
            places[0] = f"{self._move(first)} {places[0]}"
            if (first.start, first.end) != (second.start, second.end):
                places[1] = f"{self._move(second)} {places[1]}"
        halves = [
            f"{self.size(own)} {place}{self.bracket(own)}" for own, place in zip((first, second), places, strict=True)
        ]
        return f"{opening} {halves[0]}, and {halves[1]}{held}."

    def shape(self, stretches: Sequence[Contrast], is_averaged: bool) -> str:
        context = stretches[0].context
        others = {name: value for name, value in self.typical.case.items() if name not in (self.column, *context)}
        if is_averaged or not others:
            held = self.held(is_averaged, context) if others else ""
        elif len(others) <= MOST_HELD_BY_NAME:
            held = f", where {words.case_text(self.design, others)}"
        else:
            held = ", with the other predictors at typical values"
        return words.sentence(f"{self._when(context)}{shape_clause(self.typical, self.column, stretches)}{held}.")

    def held(self, is_averaged: bool, stated: Collection[str] = ()) -> str:
        """The end of a sentence, on the other predictors."""
        others = [name for name in self.typical.case if name != self.column and name not in stated]
        average = " on average" if is_averaged else ""
        if not others:
            return f",{average}" if average else ""
        if len(others) > MOST_HELD_BY_NAME:
            return f",{average} with the other predictors held fixed"
        preposition = "at" if all(name in self.typical.spreads for name in others) else "for"
        return f",{average} {preposition} the same {listing([names.label(self.design, name) for name in others])}"

    def clearest(self, contrasts: Sequence[Contrast]) -> Contrast:
        """Never a level of a few rows, if there is another."""

        def clarity(own: Contrast) -> tuple[bool, float, float]:
            ratio = abs(own.change) / own.std_error if own.std_error > 0 else 0.0
            return own.end not in self.thin, ratio, abs(own.change)

        return max(contrasts, key=clarity)

    def size(self, contrast: Contrast) -> str:
        """'407 g higher'."""
        if self.spec.ceiling is not None and contrast.change == contrast.low == contrast.high == 0:
            return "unchanged, at its ceiling,"
        number = self._number(contrast, contrast.change)
        if self.is_chance:
            number = f"{number} {words.POINTS}"
        elif self.spec.response.steps is not Steps.PERCENT:
            number = words.difference(number, words.outcome_unit(self.design))
        return f"{number} {_direction(contrast.change)}"

    def bracket(self, contrast: Contrast) -> str:
        """The interval, after the two chances where there are any."""
        parts = []
        if self.is_chance and contrast.move not in ("step", "percent"):
            parts.append(f"{words.percent(contrast.after / 100)} against {words.percent(contrast.before / 100)}")
        if span := self._span(contrast):
            parts.append(f"{self.interval_name} {span}")
        if contrast.end in self.thin:
            parts.append(f"from only {counted(self.thin[str(contrast.end)], 'row')}")
        return f" ({'; '.join(parts)})" if parts else ""

    def change(self, contrast: Contrast) -> str:
        """A move, for a table's cell."""
        start, end = self._value(contrast.start), self._value(contrast.end)
        if contrast.move in ("step", "percent"):
            return f"{self._step(contrast)} {'later' if self.is_date else 'more'}"
        if contrast.move != "level":
            return f"{start} to {end}"
        return f"{self._level(contrast)} against {contrast.start}"

    def table(self, moves: Sequence[Contrast], figures: Mapping[str, Sequence[Contrast]]) -> SmallTable:
        """A row for each move, and a column for each set of figures. What all the moves share goes in the caption."""
        columns = {
            names.heading(self.design, key): [words.value_text(self.design, key, own.context[key]) for own in moves]
            for key in moves[0].context
        }
        caption = f"In brackets: {self.interval_name}s."
        if columns and len({(own.start, own.end) for own in moves}) == 1:
            caption = f"{words.sentence(self._move(moves[0]))}. {caption}"
        elif moves[0].move == "level":
            caption = f"Against {moves[0].start}. {caption}"
            columns[names.heading(self.design, self.column)] = [self._level(own) for own in moves]
        else:
            columns[names.heading(self.design, self.column)] = [self.change(own) for own in moves]
        columns |= {title: [self._cell(own) for own in contrasts] for title, contrasts in figures.items()}
        return SmallTable("", pd.DataFrame(columns), caption=caption)

    def turn(self, context: Case, value: float, is_peak: bool) -> str:
        spread = self.typical.spreads[self.column]
        rounded = round(value, 1 - floor(log10(spread.high - spread.low or 1)))
        place = str(dates_of([value])[0].date()) if self.is_date else self._value(rounded)
        way, subject = "down" if is_peak else "up", words.is_text(self.design, self.column)
        return f"{self._when(context)}the fitted curve turns {way} where {subject} about {place}."

    def interaction(self, partner: str, p_value: float) -> str:
        response, scale = self.spec.response, self.typical.fit.wording.interaction_scale
        if response.is_transformed:
            scale = "percentages" if response.steps is Steps.PERCENT else "the model's own scale"
        verdict = "show clearly that" if p_value < 1 - self.spec.level else "do not settle whether"
        terms = f", in terms of {scale}" if scale else ""
        label = names.label(self.design, partner)
        return f"The data {verdict} this depends on {label}{terms} ({words.p_phrase(p_value)})."

    def _opening(self, context: Case) -> str:
        subject = f"the {self.outcome} is" if self.is_chance else words.is_text(self.design, self.spec.response.column)
        return names.capitalised(self._when(context) + subject)

    def _when(self, context: Case) -> str:
        return f"when {words.case_text(self.design, context)}, " if context else ""

    def _move(self, contrast: Contrast) -> str:
        if contrast.move in ("step", "percent"):
            return f"for each {'step' if self.is_date else 'rise'} of {self._step(contrast)} in {self.label}"
        start, end = self._value(contrast.start), self._value(contrast.end)
        if contrast.move == "level":
            start, end = (f"“{level}”" if " " in level else level for level in (start, end))
        if _PLACES.fullmatch(self.label) and all(
            _PLACE_NAME.fullmatch(str(own)) for own in (contrast.start, contrast.end)
        ):
            return f"in {contrast.end} than in {contrast.start}"
        return f"when {words.is_text(self.design, self.column)} {end} rather than {start}"

    def _level(self, contrast: Contrast) -> str:
        level = str(contrast.end)
        return f"{level} ({counted(self.thin[level], 'row')})" if level in self.thin else level

    def _step(self, contrast: Contrast) -> str:
        if contrast.move == "percent":
            return f"{PERCENT_MORE}%"
        step = float(f"{float(contrast.end) - float(contrast.start):.3g}")
        if self.is_date:
            return counted(round(step), "day")
        return words.difference(words.exact(step), names.unit(self.design, self.column))

    def _cell(self, contrast: Contrast) -> str:
        if not isfinite(contrast.change):
            return words.BLANK
        size, span = self.size(contrast).replace(words.POINTS, "points"), self._span(contrast)
        return f"{size} ({span})" if span else size

    def _span(self, contrast: Contrast) -> str:
        low, high = contrast.low, contrast.high
        if isnan(low) or low == high:
            return ""
        if low < 0 < high:
            return " to ".join(f"{self._number(contrast, end)} {_direction(end)}" for end in (low, high))
        return " to ".join(self._number(contrast, end) for end in sorted((low, high), key=abs))

    def _number(self, contrast: Contrast, value: float) -> str:
        digits = words.digits_for(contrast.change, (contrast.high - contrast.low) / 2)
        if self.spec.response.steps is Steps.PERCENT:
            return f"{words.number(abs(value), digits)}%"
        return words.outcome_number(self.design, abs(value), digits)

    def _value(self, value: Value) -> str:
        return words.value_text(self.design, self.column, value)


def _direction(change: float) -> str:
    return "higher" if change >= 0 else "lower"
