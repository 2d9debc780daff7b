"""Choosing blocks of columns one at a time by their marginal likelihood, from cross-products alone.

The chosen columns are swept out of the cross-products. What any other block would add can then be read off.
"""

import heapq
from collections.abc import Iterator, Sequence
from copy import copy
from dataclasses import dataclass
from math import log
from typing import NamedTuple

import numpy as np
from scipy.linalg import blas

from regression.numerics.arrays import Array
from regression.numerics.evidence import JITTER, Block, evidence

LEAST_GAIN = 0.2  # Of a move, so that the search cannot go round in circles.
MOST_DISCOUNT = 1.5
SURELY_REAL = 50.0  # A gain from which there is no need to count on.
MOST_PASSES, MOST_MOVES = 2, 120


@dataclass(frozen=True, eq=False)
class Slot:
    """Rival blocks, of which a model holds at most one."""

    width: int
    blocks: Sequence[Block]
    parents: tuple["Slot", ...]  # The slots that a pair rests on.
    is_kept: bool


class Choice(NamedTuple):
    block: Block
    variance: float  # Of its penalised columns.


class Move(NamedTuple):
    gain: float  # In log likelihood, after prices.
    choice: Choice | None  # None empties the slot.


class Selection:
    """`gram` is of the constant, then each slot's columns, then the response.

    `rows` is None where the errors' variance is known to be one. `rivals` counts the single inputs and the pairs that
    could have been tried, as the best of many must do better to be believed.
    """

    def __init__(
        self,
        gram: Array,
        slots: Sequence[Slot],
        chosen: dict[Slot, Choice],
        rows: int | None,
        rivals: tuple[int, int],
        least_price: float,
    ) -> None:
        self.slots, self.chosen = slots, dict(chosen)
        self.last_worths: dict[Slot, float] = {}  # Of each slot's best block, when it was last judged.
        self._rows, self._rivals, self._least_price = rows, rivals, least_price
        self._starts = dict(zip(slots, np.cumsum([1, *(slot.width for slot in slots)]).tolist(), strict=False))
        self._lengths, self._swept = gram.diagonal().copy(), gram
        ridges = [choice.block.ridge(choice.variance) for choice in chosen.values()]
        self._enter(self._chosen_columns(), np.concatenate([[0.0], *ridges]))

    def improve(self, most: int) -> None:
        """Make the best move until none is left, and then drop the weakest slots down to `most`."""
        moves = 0
        for _ in range(MOST_PASSES):
            before = moves
            for slot, move in self._best_moves():
                if slot in self.chosen or len(self.chosen) < most + most // 4:
                    self.apply(slot, move.choice)
                    if (moves := moves + 1) >= MOST_MOVES:
                        break
            if len(self.chosen) > most:
                for slot in self.weakest_first():
                    self.apply(slot, None)
                    if len(self.chosen) <= most:
                        break
            if moves == before:
                break

    def best_move(self, slot: Slot) -> Move:
        """The best thing to have in this slot, given the others."""
        worths, now = self._worths(slot), self.chosen.get(slot)
        worth_now = worths[now.block][0] if now else 0.0
        moves = [Move(worth - worth_now, Choice(block, variance)) for block, (worth, variance) in worths.items()]
        if self._can_go(slot):
            moves.append(Move(-worth_now, None))
        self.last_worths[slot] = max((worth for worth, _ in worths.values()), default=-np.inf)
        return max(moves, key=lambda move: move.gain, default=Move(0.0, now))

    def weakest_first(self) -> Iterator[Slot]:
        """The caller removes each before asking for the next. A worth seldom falls as others go."""
        worths: dict[Slot, float] = {}
        while free := [slot for slot in self.chosen if self._can_go(slot)]:
            fresh = {slot: self.worth(slot) for slot in free if slot not in worths}
            worths |= fresh
            while (weakest := min(free, key=worths.__getitem__)) not in fresh:
                fresh[weakest] = worths[weakest] = self.worth(weakest)
            yield weakest

    def worth(self, slot: Slot) -> float:
        """What a chosen slot gains, after its price."""
        block = self.chosen[slot].block
        return self._worths(slot, [block])[block][0]

    def coefficients(self) -> Array:
        """Of the constant, and then of each chosen block."""
        return np.asarray(self._swept[-1, self._chosen_columns()])

    def copy(self) -> "Selection":
        twin = copy(self)
        twin.chosen, twin._swept = dict(self.chosen), self._swept.copy()
        return twin

    def worth_of(self, slots: Sequence[Slot]) -> float:
        """What these chosen slots gain together, after prices. Pairs must come after their parents."""
        without, total = self.copy(), 0.0
        for slot in reversed(slots):
            total += without.worth(slot)
            if total > SURELY_REAL:
                break
            without.apply(slot, None)
        return total

    def apply(self, slot: Slot, choice: Choice | None) -> None:
        """A pair brings in the simplest block of any parent that is missing."""
        if (old := self.chosen.get(slot)) is not None:
            columns = self._starts[slot] + old.block.columns
            self._swept = _unswept(self._swept, columns, old.block.ridge(old.variance))
        if choice is None:
            self.chosen.pop(slot, None)
            return
        for parent in (parent for parent in slot.parents if parent not in self.chosen):
            simplest = parent.blocks[0]
            self.apply(parent, Choice(simplest, self._worths(parent, [simplest])[simplest][1]))
        self.chosen[slot] = choice
        self._enter(self._starts[slot] + choice.block.columns, choice.block.ridge(choice.variance))

    def _chosen_columns(self) -> Array:
        columns = (self._starts[slot] + choice.block.columns for slot, choice in self.chosen.items())
        return np.concatenate([[0], *columns]).astype(int)

    def _enter(self, columns: Array, ridge: Array) -> None:
        # The small extra ridge keeps the sweep exact to undo where a free column is redundant.
        self._swept[columns, columns] += JITTER * np.maximum(self._lengths[columns], 1.0) * (ridge == 0)
        self._swept = _swept(self._swept, columns, ridge)

    def _best_moves(self) -> Iterator[tuple[Slot, Move]]:
        """Best first. A gain seldom rises as others come in, so a slot is judged again only when it reaches the top."""
        queue = [(-self._urgency(slot, self.best_move(slot)), place) for place, slot in enumerate(self.slots)]
        heapq.heapify(queue)
        while queue and -queue[0][0] > LEAST_GAIN:
            place = heapq.heappop(queue)[1]
            slot = self.slots[place]
            move = self.best_move(slot)
            if queue and self._urgency(slot, move) < -queue[0][0] / 2:
                heapq.heappush(queue, (-move.gain, place))
            elif self._urgency(slot, move) > LEAST_GAIN:
                yield slot, move

    def _urgency(self, slot: Slot, move: Move) -> float:
        return np.inf if slot.is_kept and slot not in self.chosen else move.gain

    def _can_go(self, slot: Slot) -> bool:
        return not slot.is_kept and not any(slot in other.parents for other in self.chosen)

    def _allowed(self, slot: Slot) -> list[Block]:
        if slot.parents:
            held = (self.chosen[own].block if own in self.chosen else own.blocks[0] for own in slot.parents)
            has_lines = all(block.has_line for block in held)
            return [block for block in slot.blocks if has_lines or not block.has_line]
        children = [own.block for other, own in self.chosen.items() if slot in other.parents]
        if children and not self.chosen[slot].block.free:  # Or a pair of its levels would take the place of the levels.
            return [self.chosen[slot].block]
        needs_line = any(block.has_line for block in children)
        return [block for block in slot.blocks if block.has_line or not needs_line]

    def _price(self, slot: Slot) -> float:
        """It falls as more of a kind prove useful. Single inputs pay less: a weak but real one still helps."""
        is_pair = bool(slot.parents)
        place = 1 + sum(bool(other.parents) == is_pair for other in self.chosen if other is not slot)
        odds = max(log(max(self._rivals[is_pair] - place + 1, 1) / place), 0.0)
        missing = sum(self._price(parent) for parent in slot.parents if parent not in self.chosen)
        return self._least_price + (odds if is_pair else max(odds / 2, odds - MOST_DISCOUNT)) + missing

    def _worths(self, slot: Slot, blocks: Sequence[Block] | None = None) -> dict[Block, tuple[float, float]]:
        """Each block's gain over an empty slot, after prices, and its best variance."""
        own = slice(self._starts[slot], self._starts[slot] + slot.width)
        local = np.empty((slot.width + 1, slot.width + 1))
        local[:-1, :-1], local[-1, -1] = self._swept[own, own], self._swept[-1, -1]
        local[-1, :-1] = local[:-1, -1] = self._swept[-1, own]
        if (now := self.chosen.get(slot)) is not None:
            local = _unswept(local, now.block.columns, now.block.ridge(now.variance))
        price, worths = self._price(slot), {}
        spent = sum(len(choice.block.free) for other, choice in self.chosen.items() if other is not slot)
        rows = self._rows and max(self._rows - spent - 1, 1)
        for block in blocks or self._allowed(slot):
            gain, variance = evidence(local, block, rows, self._lengths[own], self._lengths[-1])
            worths[block] = gain - price - block.price, variance
        return worths


def _swept(gram: Array, columns: Array, ridge: Array) -> Array:
    gram[columns, columns] += ridge
    return _sweep(gram, columns, 1.0)


def _unswept(gram: Array, columns: Array, ridge: Array) -> Array:
    gram = _sweep(gram, columns, -1.0)
    gram[columns, columns] -= ridge
    return gram


def _sweep(gram: Array, columns: Array, sign: float) -> Array:
    """Goodnight's operator on several columns at once, in place. The other sign undoes it."""
    rows = gram[columns]
    inverse = np.linalg.inv(rows[:, columns]) if len(columns) > 1 else 1 / rows[:, columns]
    inverse = (inverse + inverse.T) / 2
    slopes = inverse @ rows
    gram = blas.dgemm(-1.0, slopes.T, rows.T, 1.0, gram.T, trans_b=True, overwrite_c=True).T
    slopes *= sign
    slopes[:, columns] = -inverse
    gram[columns], gram[:, columns] = slopes, slopes.T
    return gram
