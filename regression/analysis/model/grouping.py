"""Which predictor a plot runs along, which deserves a line for each of its values, and which values those are."""

from collections.abc import Sequence

import numpy as np

from regression.analysis.model.importance import by_evidence
from regression.analysis.model.typical import Typical, Value, is_shrunk_away, linear_at
from regression.design.design import Design
from regression.models.hypotheses import joint_test

MOST_GROUPS, SPREAD_GROUPS = 7, 5
MOST_TRIED = 3
EVEN_COUNTS = 0.5  # If the rarest level has this share of the commonest's rows, "commonest" means nothing.
CLEAR = 0.05
# How far lines must lie from their average, in units of the response's spread. An interaction needs less.
LEAST_GAP, LEAST_GAP_OF_PARTNER = 0.15, 0.03


def default_along(typical: Typical) -> str:
    """The clearest predictor. If that is a category, the clearest number shows more, so long as it is split by it."""
    ranked = by_evidence(typical.fit)
    number = next((name for name in ranked if name in typical.spreads), ranked[0])
    return number if number == ranked[0] or default_grouping(typical, number) == ranked[0] else ranked[0]


def default_grouping(typical: Typical, along: str) -> str | None:
    """What it interacts with, else a category with few levels, and only if the lines would visibly differ."""
    fit, ranked = typical.fit, by_evidence(typical.fit)
    partners = [name for name in active_partners(typical, along) if _is_shown_fairly(fit.design, name)]
    for name in sorted(partners, key=ranked.index)[:MOST_TRIED]:
        if _gap(typical, along, name) >= LEAST_GAP_OF_PARTNER:
            return name
    if along not in typical.spreads:
        return None
    few = [name for name in ranked if name in fit.design.levels and len(fit.design.levels[name].names) <= MOST_GROUPS]
    for name in few[:MOST_TRIED]:
        if _gap(typical, along, name) >= LEAST_GAP and joint_test(fit, typical.terms_with(name)).p_value < CLEAR:
            return name
    return None


def active_partners(typical: Typical, column: str) -> list[str]:
    """Without those whose interaction a penalty has taken out."""
    return [
        name for name in typical.partners(column) if not is_shrunk_away(typical.fit, typical.terms_with(column, name))
    ]


def groups_to_draw(typical: Typical, column: str) -> Sequence[Value]:
    if column in typical.spreads:
        return typical.contrasting_values(column, MOST_GROUPS)
    has_room = len(typical.fit.design.levels[column].names) <= MOST_GROUPS
    return levels_to_draw(typical, column, MOST_GROUPS if has_room else SPREAD_GROUPS)


def levels_to_draw(typical: Typical, column: str, most: int) -> list[str]:
    """The commonest, or for the likes of hours an even spread."""
    design = typical.fit.design
    every = typical.levels(column, len(design.levels[column].names))
    if len(every) <= most or not is_spread_out(design, column):
        return typical.levels(column, most)
    # The middles of equal stretches: the first and last hour of a day are neighbours.
    return [every[int((stretch + 0.5) * len(every) / most)] for stretch in range(most)]


def is_spread_out(design: Design, column: str) -> bool:
    counts = design.levels[column].counts
    return has_order(design, column) or bool(counts.min() >= EVEN_COUNTS * counts.max())


def has_order(design: Design, column: str) -> bool:
    return column in design.date_parts or design.kinds[column] != "text"


def _is_shown_fairly(design: Design, column: str) -> bool:
    """A few hours stand for the day, but five towns do not stand for thirty."""
    return column not in design.levels or len(design.levels[column].names) <= MOST_GROUPS or has_order(design, column)


def _gap(typical: Typical, along: str, by: str) -> float:
    """The lines' distance from their average, where it is largest. A level counts by its rows."""
    fit, groups, places = typical.fit, groups_to_draw(typical, by), groups_to_draw(typical, along)
    changes = {along: [x for x in places for _ in groups], by: [*groups] * len(places)}
    heights = linear_at(fit, typical.frame(changes, len(changes[by])))
    levels = fit.design.levels.get(by)
    rows = np.array([levels.counts[levels.names.index(str(group))] if levels else 1 for group in groups])
    gaps = [0.0]
    for own in heights.reshape(len(places), len(groups)):
        if (known := np.isfinite(own)).any():
            gaps.append(float(np.cov(own[known] / (fit.linear_unit or 1.0), fweights=rows[known], ddof=0)) ** 0.5)
    return max(gaps)
