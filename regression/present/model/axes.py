"""The axes of a fitted plot: their titles, and where a predictor's values lie along them."""

from typing import Any

import numpy as np

from regression.analysis.model.curves import Curves
from regression.design.columns import dates_of
from regression.design.design import Design
from regression.present import names, style, words

FEWEST_TICKS = 4
_TICKS_IN_A_DECADE = ((1,), (1, 3), (1, 2, 5), (1, 1.5, 2, 3, 5, 7))


def outcome_title(design: Design) -> str:
    if design.event is None:
        return names.title(design, design.spec.response.column)
    return words.sentence(words.outcome_name(design))


def axis_values(design: Design, column: str, values: Any) -> Any:
    """Numbers for an axis, as dates if the column holds dates."""
    is_date = design.kinds[column] == "date" and column not in design.levels
    return dates_of(values).to_numpy() if is_date else np.asarray(values)


def along_values(design: Design, curves: Curves, values: Any) -> Any:
    """A log axis has no place for 0, so that of log(x + 1) holds x + 1 under the labels of x."""
    return np.asarray(values) + curves.log_shift if curves.log_shift else axis_values(design, curves.along, values)


def along_title(design: Design, curves: Curves) -> str:
    title = names.title(design, curves.along)
    return title if curves.log_shift is None else f"{title}, log scale"


def along_axis(curves: Curves) -> dict[str, Any]:
    if curves.ticks:
        return style.labelled_axis(curves.ticks, range=[-0.5, len(curves.ticks) - 0.5], ticklabeloverflow="allow")
    if curves.log_shift is None:
        return {}
    return _log_axis(curves.lines.x.min(), curves.lines.x.max(), curves.log_shift)


def outcome_axis(design: Design, curves: Curves) -> dict[str, Any]:
    """With logs on both sides the fit is straight, and only two log axes show it so."""
    if curves.has_shares:
        return {"tickformat": ".0%", "range": [-0.04, 1.04]}
    heights = np.append(curves.points.y, curves.lines.prediction)
    heights = heights[np.isfinite(heights) & (heights > 0)]
    if curves.log_shift is None or design.spec.response.scale.log_shift != 0 or not len(heights):
        return {}
    title = {"text": style.plain(f"{outcome_title(design)}, log scale")}
    return {**_log_axis(heights.min(), heights.max(), 0.0), "title": title}


def _log_axis(low: float, high: float, shift: float) -> dict[str, Any]:
    ticks = _log_ticks(low, high, shift)
    return {"type": "log", "tickvals": [tick + shift for tick in ticks], "ticktext": list(map(words.exact, ticks))}


def _log_ticks(low: float, high: float, shift: float) -> list[float]:
    """Round values. Plotly would label 200 and 2,000 alike, as "2"."""
    if (least := low if low > 0 else abs(shift)) < high:
        powers = range(int(np.floor(np.log10(least))), int(np.ceil(np.log10(high))) + 1)
        for digits in _TICKS_IN_A_DECADE:
            ticks = [tick for power in powers for digit in digits if least <= (tick := digit * 10.0**power) <= high]
            if len(ticks) >= FEWEST_TICKS:
                return [0.0, *ticks] if low <= 0 else ticks[:: 1 + len(ticks) // (3 * FEWEST_TICKS)]
    step = 10.0 ** np.floor(np.log10((high - low) / 2 or 1.0))
    even = (np.arange(np.ceil(low / step), np.floor(high / step) + 1) * step).tolist()
    return list(even[:: 1 + len(even) // (2 * FEWEST_TICKS)])
