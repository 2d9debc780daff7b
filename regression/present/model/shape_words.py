"""A curve's shape in one sentence. Its numbers are the model's predictions."""

from collections.abc import Sequence
from itertools import pairwise

from regression.analysis.model.differences import Contrast
from regression.analysis.model.typical import Typical
from regression.present import names, words

USUAL_DIGITS = 3


def shape_clause(typical: Typical, column: str, stretches: Sequence[Contrast]) -> str:
    """'as x goes from 1 to 9, y rises from 10 to 35, then turns down when x is about 6 and falls to 20'"""
    design, first = typical.fit.design, stretches[0]
    is_chance = typical.fit.family.predicts_chances
    heights = [first.before, *(stretch.after for stretch in stretches)]
    least_change = min((abs(own.after - own.before) for own in stretches if own.move in ("rises", "falls")), default=0)
    digits = words.digits_for(max(heights, key=abs), least_change)

    def height(value: float) -> str:
        if not is_chance:
            return words.outcome_amount(design, value, max(digits, USUAL_DIGITS))
        return words.percent(value / 100) if digits < USUAL_DIGITS else f"{words.number(value, digits)}%"

    def place(value: float | str) -> str:
        return words.value_text(design, column, value)

    subject, label = (
        f"the {words.outcome_name(design)}" if is_chance else words.outcome_name(design),
        names.label(design, column),
    )

    def verb(singular: str) -> str:
        return names.agreeing(singular, subject)

    if first.move == "unclear":
        parts = [f"{verb('shows')} no clear rise or fall"]
    elif first.move == "flat":
        parts = [f"{verb('stays')} near {height(first.before)}"]
    else:
        parts = [f"{verb(first.move)} from {height(first.before)} to {height(first.after)}"]
    for earlier, stretch in pairwise(stretches):
        onward, where = (
            f"{verb(stretch.move)} to {height(stretch.after)}",
            f"when {words.is_text(design, column)} about {place(stretch.start)}",
        )
        if stretch.move == "flat":
            parts.append(f"{verb('flattens')} {where}")
        elif earlier.move == "flat":
            parts.append(f"{onward}, starting {where}")
        else:
            way = "up" if stretch.move == "rises" else "down"
            parts.append(f"{verb('turns')} {way} {where} and {onward}")
    goes = "goes" if names.agreeing("is", label) == "is" else "go"
    return (
        f"as {label} {goes} from {place(first.start)} to {place(stretches[-1].end)}, {subject} {', then '.join(parts)}"
    )
