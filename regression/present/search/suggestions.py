"""What a suggested change would do, in words."""

from regression.analysis.search.suggestions import Suggestion
from regression.messages import listing
from regression.present import words
from regression.present.compare.findings import gap_text

MOST_MOVES = 3
AFTER_A_SEARCH = (
    "After a search like this, p-values and intervals are optimistic, since the terms were picked for looking good in "
    "this data. The best of many gains is flattered too."
)


def gain_text(suggestion: Suggestion) -> str:
    gain = f"Held-out error would be {gap_text(suggestion.gap)}."
    return gain if suggestion.gap.is_lower else f"{gain} That could be chance."


def caution_text(suggestion: Suggestion) -> str:
    parts = []
    if suggestion.moves:
        moves = [f"{m.effect} from {words.number(m.before)} to {words.number(m.after)}" for m in suggestion.moves]
        parts.append(
            f"It sharply moves the average effect of {listing(moves, MOST_MOVES)}. "
            "That changes what the model says, so decide from what you know of the subject."
        )
    if suggestion.share_lost:
        parts.append(f"It drops {words.percent(suggestion.share_lost)} of the rows, where the column is blank.")
    return " ".join(parts)
