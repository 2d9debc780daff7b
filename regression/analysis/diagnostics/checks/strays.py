"""Predictor values that lie far beyond the rest of their column."""

from dataclasses import dataclass, replace

import numpy as np

from regression.analysis.diagnostics.checks.sample import evened_scale, modelled_numbers
from regression.analysis.diagnostics.evidence import Evidence, once
from regression.numerics.arrays import Array, scattered

MOST_APART = 3
# How many times as far from the median as the next value.
STRAY_GAP, LOG_GAP, WILD_GAP, CODE_GAP = 1.5, 2.5, 3.5, 25
MOST_WIDENING = 5
MOST_CODE_SHARE = 0.1
ROWS_SEEN = 1_000
JUST_UNDER = 0.999  # So that rounding cannot keep a value from clearing its own bar.
BELL_GROWTH = 2.5  # The farthest of n normal values lies about √(this × log n) typical distances out.


@dataclass(frozen=True)
class Stray:
    position: int
    column: str
    gap: float  # How many times as far from the median as the first value that is no stray.
    is_wild: bool  # So far out that it is suspect even if no other row contradicts it.
    is_in_tail: bool = False  # Of a lopsided column.


@once
def find_strays(evidence: Evidence) -> list[Stray]:
    fit = evidence.fit
    if fit.design.n <= 2 * MOST_APART:
        return []
    seen = scattered(fit.design.n, ROWS_SEEN)
    found = []
    for name, values in modelled_numbers(fit.design):
        if strays := _in_column(name, values, seen):
            found += strays if len(strays) > MOST_APART else _allowing_for_skew(values, strays)
    return found


def _allowing_for_skew(values: Array, strays: list[Stray]) -> list[Stray]:
    """The top of a lopsided column stands apart by nature, so it is wild only if it is on a log scale too."""
    positions = [stray.position for stray in strays]
    even = evened_scale(values, np.delete(values, positions))
    if even is values:
        return strays
    reach = np.delete(even, positions).max()
    is_in_tail = (even[positions] > 0) & (even[positions] <= LOG_GAP * reach)
    return [
        replace(own, is_wild=False, is_in_tail=True) if tail else own
        for own, tail in zip(strays, is_in_tail, strict=True)
    ]


def count_apart(gaps: Array, least: float) -> int:
    """How many of the farthest values lie beyond a gap, given each one's ratio to the next."""
    return int(np.flatnonzero(gaps >= least).max(initial=-1)) + 1


def _middle(values: Array) -> float:
    """Of two middle values, the one on the side of the longer tail, so that x and -x agree."""
    ordered = np.sort(values)
    lower, upper = ordered[(len(ordered) - 1) // 2], ordered[len(ordered) // 2]
    tail_below, tail_above = lower - ordered[0], ordered[-1] - upper
    if tail_below == tail_above:
        return float(lower + upper) / 2
    return float(upper if tail_above > tail_below else lower)


def _in_column(name: str, values: Array, seen: Array) -> list[Stray]:
    """The values at `seen` set a bar that the farthest must clear, which spares sorting them all."""
    middle = _middle(values[seen])
    distances = np.sort(np.abs(values[seen] - middle))
    bar, typical = JUST_UNDER * distances[-MOST_APART - 1], distances[len(seen) // 2]
    far = np.flatnonzero((values >= middle + bar) | (values <= middle - bar))
    sizes = np.abs(values[far] - middle)
    is_farthest = sizes == sizes.max()
    if typical and MOST_APART < is_farthest.sum() <= MOST_CODE_SHARE * len(values):
        # One far value in many rows is a code, such as -999.
        nearer = np.append(sizes[~is_farthest], distances[distances < sizes.max()])
        is_code = sizes.max() > CODE_GAP * nearer.max()
        return [Stray(int(row), name, CODE_GAP, is_wild=True) for row in far[is_farthest]] if is_code else []
    top = np.argpartition(-sizes, min(MOST_APART, len(sizes) - 1))[: MOST_APART + 1]
    top = top[np.argsort(-sizes[top])]
    far, sizes = far[top], sizes[top]
    reference = sizes[-1]  # The farthest value that cannot itself be a stray.
    if not reference:
        return []
    # A column with a longer tail than a bell curve's needs a wider gap.
    gaps, bell_reach = sizes[:-1] / sizes[1:], typical * np.sqrt(BELL_GROWTH * np.log(len(values)))
    widening = np.clip(sizes[1:] / max(bell_reach, reference / MOST_WIDENING), 1, MOST_WIDENING)
    wild = count_apart(gaps / widening, WILD_GAP)
    # Among few rows, the second and third farthest often stand apart by chance. The widest gap marks the strays.
    count = max(wild, int(gaps.argmax()) + 1) if gaps.max() >= STRAY_GAP else 0
    return [Stray(int(far[k]), name, float(sizes[k] / sizes[count]), k < wild) for k in range(count)]
