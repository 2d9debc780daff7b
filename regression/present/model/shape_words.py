"""A curve's shape in one sentence. Its numbers are the model's predictions."""

from collections.abc import Sequence
from itertools import pairwise

from regression.analysis.model.contrasts import Contrast
from regression.analysis.model.typical import Typical
from regression.present import words

USUAL_DIGITS = 3


def shape_clause(typical: Typical, column: str, stretches: Sequence[Contrast]) -> str:
    """'as x goes from 1 to 9, y rises from 10 to 35, then turns down near 6 and falls to 20.'"""
    design, first = typical.fit.design, stretches[0]
    is_chance = typical.fit.family.predicts_chances
    heights = [first.before, *(stretch.after for stretch in stretches)]
    least_change = min((abs(own.after - own.before) for own in stretches if own.move in ("rises", "falls")), default=0)
    digits = words.digits_for(max(heights, key=abs), least_change)

    def height(value: float) -> str:
        if not is_chance:
            return words.number(value, max(digits, USUAL_DIGITS))
        return words.percent(value / 100) if digits < USUAL_DIGITS else f"{words.number(value, digits)}%"

    def place(value: float | str) -> str:
        return words.value_text(design, column, value)

    if first.move == "unclear":
        parts = ["shows no clear rise or fall"]
    elif first.move == "flat":
        parts = [f"stays near {height(first.before)}"]
    else:
        parts = [f"{first.move} from {height(first.before)} to {height(first.after)}"]
    for earlier, stretch in pairwise(stretches):
        onward = f"{stretch.move} to {height(stretch.after)}"
        if stretch.move == "flat":
            parts.append(f"flattens near {column} = {place(stretch.start)}")
        elif earlier.move == "flat":
            parts.append(f"from about {column} = {place(stretch.start)} {onward}")
        else:
            way = "up" if stretch.move == "rises" else "down"
            parts.append(f"turns {way} near {column} = {place(stretch.start)} and {onward}")
    subject = f"the {words.outcome_name(design)}" if is_chance else design.spec.response.column
    return (
        f"as {column} goes from {place(first.start)} to {place(stretches[-1].end)}, {subject} {', then '.join(parts)}."
    )
