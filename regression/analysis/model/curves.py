"""The fitted line along chosen predictors with the others held at typical values, and the data adjusted to match."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import sparse

from regression.analysis.model.grouping import groups_to_draw, levels_to_draw
from regression.analysis.model.typical import Typical, Value, linear_at
from regression.design.cases import encode_cases
from regression.design.edits import factors_of
from regression.models.fit import Fit
from regression.numerics.arrays import Array, scattered

MOST_POINTS = 1_500
MOST_LEVELS_ALONG = 30
GRID, SURFACE_GRID = 80, 30
LOW_END = 1e-4, 0.2  # The shares of the range between which a log or square root bends most.
POINTS_PER_EXTREME = 30  # One point in this many goes to each end of the columns.
LEAST_BINS, MOST_BINS = 6, 25


@dataclass(frozen=True)
class Curves:
    """Both frames have x and group. Along a category, x is a level's place in `ticks`."""

    along: str
    by: str | None
    groups: Sequence[Value]  # A frame's group is a place in here.
    ticks: list[str]
    held: dict[str, Value]
    lines: pd.DataFrame  # With the columns of predict, in the response's own units.
    points: pd.DataFrame  # With y. Single rows, under the file's index, or each a share of `rows` rows.
    is_adjusted: bool  # Whether the points were moved to the held values and their group's.
    log_shift: float | None  # The c of a predictor that enters as log(x + c).

    @property
    def has_shares(self) -> bool:
        return "rows" in self.points

    @property
    def has_case_ranges(self) -> bool:
        return "pred_low" in self.lines


def curves(typical: Typical, along: str, by: str | None, raw: bool = False) -> Curves:
    """`raw` leaves the points where the data has them."""
    fit = typical.fit
    ticks = [] if along in typical.spreads else levels_to_draw(typical, along, MOST_LEVELS_ALONG)
    grid = np.arange(len(ticks)) if ticks else _grid(typical, along)
    groups = groups_to_draw(typical, by) if by else [""]
    x, group = np.tile(grid, len(groups)), np.repeat(np.arange(len(groups)), len(grid))

    def cases(x: Array, group: Array) -> pd.DataFrame:
        changes = {along: np.array(ticks, dtype=object)[x.astype(int)] if ticks else x}
        return typical.frame(changes | ({by: np.array(groups, dtype=object)[group]} if by else {}), len(x))

    lines = fit.predict(cases(x, group), original_units=True, flags=False).assign(x=x, group=group)
    held = {name: value for name, value in typical.case.items() if name not in (along, by)}
    is_adjusted, shift = not raw and (bool(held) or by in typical.spreads), _log_shift(typical, along)
    row_x = _places(typical, along, ticks) if ticks else fit.design.numbers[along][fit.design.rows]

    def groups_at(positions: Array | slice) -> Array:
        return _places(typical, by, groups, positions) if by else np.zeros(len(row_x[positions]), dtype=int)

    # A filled row has no place on the axis.
    filled = filled_rows(typical, along)
    if fit.family.predicts_chances:
        row_group = groups_at(slice(None))
        row_group[filled] = -1
        points = _shares(fit, row_x, row_group, len(groups), bool(ticks), shift)
        if is_adjusted:
            points["y"] = _shares_about(points, _mean_at(fit, cases(points.x.to_numpy(), points.group.to_numpy())))
    else:
        shown = rows_to_draw(fit.residuals, row_x, fit.design.y)
        shown = shown[row_x[shown] >= 0] if ticks else np.setdiff1d(shown, filled, assume_unique=True)
        shown = shown[groups_at(shown) >= 0]
        row_group, y = groups_at(shown), fit.design.y[shown]
        if is_adjusted:
            y = _mean_at(fit, cases(row_x[shown], row_group)) + fit.residuals[shown]
        points = pd.DataFrame({"x": row_x[shown], "group": row_group, "y": own_units(fit, y)}, row_numbers(fit, shown))
    if by in fit.design.levels and not ticks:
        lines = _within_own_rows(lines, row_x, groups_at(slice(None)), float(np.diff(grid).max()))
    return Curves(along, by, groups, ticks, held, lines, points, is_adjusted, shift)


def filled_rows(typical: Typical, column: str) -> Array:
    """The positions, among the rows used, where a numeric predictor was blank."""
    design = typical.fit.design
    is_filled = column in design.blanks and column in typical.spreads
    return np.flatnonzero(design.blanks[column][design.rows]) if is_filled else np.arange(0)


def surface(typical: Typical, first: str, second: str) -> tuple[Array, Array, Array, pd.DataFrame]:
    """Two grids, the predictions over them as (second, first), and adjusted points with columns x, y and z."""
    fit, design = typical.fit, typical.fit.design
    across, down = (np.linspace(*typical.extent(name), SURFACE_GRID) for name in (first, second))
    mesh = typical.frame({first: np.tile(across, SURFACE_GRID), second: np.repeat(down, SURFACE_GRID)}, SURFACE_GRID**2)
    heights = own_units(fit, _mean_at(fit, mesh)).reshape(SURFACE_GRID, SURFACE_GRID)
    x, y = (design.numbers[name][design.rows] for name in (first, second))
    shown = rows_to_draw(fit.residuals, x, y)
    z = design.y[shown]
    if not fit.family.predicts_chances:
        z = _mean_at(fit, typical.frame({first: x[shown], second: y[shown]}, len(shown))) + fit.residuals[shown]
    points = pd.DataFrame({"x": x[shown], "y": y[shown], "z": own_units(fit, z)}, row_numbers(fit, shown))
    return across, down, heights, points


def rows_to_draw(*columns: Array) -> Array:
    """Positions of at most MOST_POINTS rows: an even sample, and the most extreme at both ends of each column."""
    count, each = len(columns[0]), MOST_POINTS // (POINTS_PER_EXTREME * len(columns))
    if count <= MOST_POINTS:
        return np.arange(count)
    chosen = [scattered(count, MOST_POINTS - 2 * each * len(columns))]
    for values in columns:
        # The sample's own extremes are a bar that the true ones must clear, which spares sorting every row.
        ranked = np.sort(values[chosen[0]])
        ranked = ranked[~np.isnan(ranked)]
        if len(ranked) > each:
            beyond = np.flatnonzero((values < ranked[each]) | (values > ranked[-each - 1]))
            order = beyond[np.argsort(values[beyond])]
            chosen += [order[:each], order[-each:]]
    return np.unique(np.concatenate(chosen))


def row_numbers(fit: Fit, positions: Array) -> pd.Index:
    """The input's index at these positions among the rows used."""
    return fit.design.data.index[fit.design.matrix.input_rows(positions)]


def rows_at(fit: Fit, frame: pd.DataFrame) -> tuple[Array, Array]:
    """Each case's gradient and linear predictor, held at any ceiling as predictions are. NaN where it has none."""
    cases, p = encode_cases(fit.design, frame, among_known=True), fit.design.matrix.p
    rows, linear = np.full((len(frame), p), np.nan), np.full(len(frame), np.nan)
    if cases.matrix.n:
        own = sparse.vstack([chunk.as_sparse(cases.matrix.p) for chunk in cases.matrix.chunks()]).toarray()
        rows[cases.rows], linear[cases.rows] = cases.matrix.folded(own.T).T, fit.linear(cases.matrix)
    if fit.spec.ceiling is not None:
        highest = fit.spec.response.scale.apply(np.array(float(fit.spec.ceiling)))
        rows[linear > highest], linear = 0.0, np.minimum(linear, highest)
    return rows, linear


def _mean_at(fit: Fit, frame: pd.DataFrame) -> Array:
    return fit.family.mean(linear_at(fit, frame))


def own_units(fit: Fit, values: Array) -> Array:
    with np.errstate(over="ignore"):
        return fit.spec.response.scale.inverse(values)


def _log_shift(typical: Typical, column: str) -> float | None:
    """None unless the column enters through one log, and in no other way."""
    shifts = {factor.scale.log_shift for factor in factors_of(typical.fit.spec, column)}
    return shifts.pop() if len(shifts) == 1 and column in typical.spreads else None


def _grid(typical: Typical, column: str) -> Array:
    low, high = typical.extent(column)
    grid = np.linspace(low, high, GRID)
    if (shift := _log_shift(typical, column)) is not None:
        grid[1:-1] = np.geomspace(low + shift, high + shift, GRID)[1:-1] - shift
    if typical.is_curve(column):  # It bends where the values are.
        grid = np.union1d(grid, typical.marks(column, GRID // 2, {}))
    if any(factor.is_transformed for factor in factors_of(typical.fit.spec, column)):
        return np.union1d(grid, low + (high - low) * np.geomspace(*LOW_END, GRID // 2))
    return grid


def _within_own_rows(lines: pd.DataFrame, x: Array, group: Array, margin: float) -> pd.DataFrame:
    """A group's line stops where its rows do."""
    low, high = np.full((2, lines.group.max() + 2), [[np.inf], [-np.inf]])
    np.minimum.at(low, group, x.astype(float, copy=False))
    np.maximum.at(high, group, x.astype(float, copy=False))
    return lines[lines.x.between(low[lines.group] - margin, high[lines.group] + margin)]


def _places(typical: Typical, column: str, values: Sequence[Value], positions: Array | slice = slice(None)) -> Array:
    """For each row, its level's place among `values` (-1 if absent), or the place of the nearest number."""
    design = typical.fit.design
    if column in typical.spreads:
        marks = np.array(values, dtype=float)
        return np.searchsorted((marks[1:] + marks[:-1]) / 2, design.numbers[column][design.rows][positions])
    places = {name: place for place, name in enumerate(values)}
    return np.array([places.get(name, -1) for name in design.levels[column].names])[design.codes(column)[positions]]


def _shares_about(shares: pd.DataFrame, line: Array) -> pd.Series:
    """Gives each share the same odds, relative to the line, as it has relative to its own rows' predictions."""
    with np.errstate(invalid="ignore"):
        events = shares.y * line * (1 - shares.expected)
        moved: pd.Series = events / (events + (1 - shares.y) * (1 - line) * shares.expected)
    return moved


def _shares(fit: Fit, x: Array, group: Array, groups: int, is_category: bool, log_shift: float | None) -> pd.DataFrame:
    """The observed and predicted shares of events in bins that are equally wide on the axis, by group."""
    bins = (
        int(x.max()) + 1
        if is_category
        else int(np.clip(np.sqrt(len(x) / groups), LEAST_BINS, max(MOST_BINS / groups, LEAST_BINS)))
    )
    axis = x if log_shift is None else np.log(x + log_shift)
    place = x if is_category else np.minimum((axis - axis.min()) * (bins / (np.ptp(axis) or 1.0)), bins - 1).astype(int)
    cells = np.where((place >= 0) & (group >= 0), group * bins + place, groups * bins)
    rows = np.bincount(cells, minlength=groups * bins)[: groups * bins]
    filled = np.flatnonzero(rows)
    sums = {"x": x, "y": fit.design.y, "expected": fit.design.y - fit.residuals}
    means = {name: np.bincount(cells, values)[filled] / rows[filled] for name, values in sums.items()}
    return pd.DataFrame({**means, "group": filled // bins, "rows": rows[filled]})
