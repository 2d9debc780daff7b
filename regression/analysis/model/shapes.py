"""Where a fitted curve rises, falls and runs flat, as far as its intervals can tell."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal, NamedTuple

import numpy as np

from regression.analysis.model.curves import own_units, rows_at
from regression.analysis.model.typical import Case, Typical, linear_at
from regression.models.hypotheses import joint_test
from regression.numerics.arrays import Array

MARKS, FINE_MARKS = 21, 101
# Many pairs of marks are compared, so each must be this many times less likely by chance than a single test's limit.
STRICTER = 10
LEAST_MOVE = 0.1  # As a share of the curve's range. Beside a sudden step, a smooth curve overshoots by nearly this.
# A flat stretch moves by no more than these shares of the change beside it: as fitted, and at its intervals' ends.
FLAT_AS_FITTED, FLAT_AT_WORST = 0.08, 0.25
LEAST_FLAT_SHARE = 0.2  # Of the marks.

Course = Literal["rises", "falls", "flat", "unclear"]


class Stretch(NamedTuple):
    course: Course
    start: float
    end: float


class _Move(NamedTuple):
    """A clear change between two marks."""

    sign: int
    start: int
    end: int


@dataclass(frozen=True)
class _Changes:
    """Of the linear predictor, from each of k marks to each other one. The squares are (k, k)."""

    marks: Array
    heights: Array
    margins: Array
    p_values: Array

    def sign(self, start: int, end: int, limit: float) -> int:
        """Zero unless the p-value is under the limit."""
        return int(np.sign(self.heights[end] - self.heights[start])) if self.p_values[start, end] < limit else 0


def stretches(typical: Typical, column: str, context: Case) -> list[Stretch]:
    """From left to right, with the other predictors typical but for `context`."""
    changes = _changes(typical, column, context)
    marks, chance = changes.marks.tolist(), 1 - typical.fit.spec.level
    if len(marks) < 2:
        return []
    last = len(marks) - 1
    may_be_noise = joint_test(typical.fit, typical.terms_with(column)).p_value >= chance
    moves = [] if may_be_noise else _alternating_moves(changes, chance / STRICTER)
    if not moves and (sign := changes.sign(0, last, chance)):
        moves = [_Move(sign, 0, last)]
    if not moves:
        return [Stretch("unclear", marks[0], marks[last])]

    turns = [a.start + int(np.argmax(a.sign * changes.heights[a.start : b.end + 1])) for a, b in pairwise(moves)]
    first, end = _outer_ends(changes, moves, turns, chance)
    flat_until = _flat_from(typical, changes, range(turns[0] if turns else end, -1, -1))
    first = first if flat_until is None else flat_until
    flat_from = _flat_from(typical, changes, range(turns[-1] if turns else first, last + 1))
    end = end if flat_from is None else flat_from

    exact_turns = [
        _extreme(typical, column, context, marks[max(turn - 1, 0)], marks[min(turn + 1, last)], move.sign)
        for turn, move in zip(turns, moves, strict=False)
    ]
    ends = pairwise([marks[first], *exact_turns, marks[end]])
    found = [Stretch("rises" if move.sign > 0 else "falls", *own) for move, own in zip(moves, ends, strict=True)]
    if flat_until is not None:
        found.insert(0, Stretch("flat", marks[0], marks[first]))
    if flat_from is not None:
        found.append(Stretch("flat", marks[end], marks[last]))
    return found


def _changes(typical: Typical, column: str, context: Case) -> _Changes:
    fit, marks = typical.fit, typical.marks(column, MARKS, context)
    rows, heights = rows_at(fit, typical.frame({**context, column: marks}, len(marks)))
    known = np.isfinite(heights)
    marks, rows, heights = marks[known], rows[known], heights[known]
    starts, ends = np.triu_indices(len(marks), 1)
    table = fit.infer(heights[ends] - heights[starts], rows[ends] - rows[starts])
    # With no scatter left there is no test, and any change is real.
    is_certain = (table.std_error == 0) & (table.estimate != 0)
    squares = np.zeros((2, len(marks), len(marks)))
    squares[:, starts, ends] = squares[:, ends, starts] = [
        table.conf_high - table.estimate,
        table.p_value.mask(is_certain, 0.0),
    ]
    return _Changes(marks, heights, *squares)


def _alternating_moves(changes: _Changes, limit: float) -> list[_Move]:
    """As many as there are room for, each the other way from the last and starting no sooner than that one ends."""
    moves, least = [_Move(0, 0, 0)], LEAST_MOVE * np.ptp(changes.heights)
    for end in range(len(changes.marks)):
        for start in range(moves[-1].end, end):
            is_large = abs(changes.heights[end] - changes.heights[start]) >= least
            if is_large and (sign := changes.sign(start, end, limit)) not in (0, moves[-1].sign):
                moves.append(_Move(sign, start, end))
                break
    return moves[1:]


def _outer_ends(changes: _Changes, moves: list[_Move], turns: list[int], limit: float) -> tuple[int, int]:
    """The outermost marks from which the first and last changes are still clear."""
    count, first, last = len(changes.marks), moves[0], moves[-1]
    if not turns:
        clear = [(i, j) for i in range(count) for j in range(i + 1, count) if changes.sign(i, j, limit) == first.sign]
        return max(clear, key=lambda pair: pair[1] - pair[0])
    starts = (i for i in range(turns[0]) if changes.sign(i, turns[0], limit) == first.sign)
    ends = (j for j in range(turns[-1] + 1, count) if changes.sign(turns[-1], j, limit) == last.sign)
    return min(starts, default=first.start), max(ends, default=last.end)


def _flat_from(typical: Typical, changes: _Changes, path: Sequence[int]) -> int | None:
    """The first mark on the path beyond which the intervals rule out much more change, in the response's own units."""
    fit, marks = typical.fit, changes.marks

    def shown(linear: Array) -> Array:
        return own_units(fit, fit.family.mean(linear))

    heights = shown(changes.heights)
    for place in range(1, len(path) - max(round(LEAST_FLAT_SHARE * len(marks)), 1)):
        knee, rest = path[place], list(path[place + 1 :])
        if not changes.sign(path[0], knee, 1 - fit.spec.level):
            continue
        change = abs(heights[knee] - heights[path[0]])
        # A stretch that is merely short is not flat.
        room = min(abs((marks[path[-1]] - marks[knee]) / (marks[knee] - marks[path[0]])), 1)
        limits = changes.heights[rest] + np.outer([-1, 1], changes.margins[knee, rest])
        is_flat = np.abs(heights[rest] - heights[knee]).max() <= FLAT_AS_FITTED * change
        if is_flat and np.abs(shown(limits) - heights[knee]).max() <= FLAT_AT_WORST * change * room:
            return knee
    return None


def _extreme(typical: Typical, column: str, context: Case, low: float, high: float, sign: int) -> float:
    """The round value, strictly between these two, where the curve is highest (sign 1) or lowest."""
    grid = np.linspace(low, high, FINE_MARKS)[1:-1]
    heights = linear_at(typical.fit, typical.frame({**context, column: grid}, len(grid)))
    return typical.rounded(column, [float(grid[np.argmax(sign * heights)])])[0]
