"""Two columns and their least-squares line, reduced to the few numbers that the lessons need."""

from dataclasses import dataclass, replace
from math import floor, log10

import numpy as np
import pandas as pd

from regression.design.columns import column_in, dates_of, level_name, numbers_of
from regression.design.design import Design, build_design
from regression.design.spec import Factor, ModelSpec
from regression.messages import RegressionError, counted
from regression.models.families.ols import OlsStatistics, fit_ols
from regression.numerics.arrays import Array, scattered
from regression.numerics.descent import ErrorSurface, Path, descent_path, error_surface, newton_path
from regression.reading.table import kind_of

MOST_DOTS, MOST_MARKED = 500, 24
# Beyond these, the sums of squares that the lessons show would not fit in a float.
LEAST_SPREAD, MOST_SPREAD = 1e-120, 1e120
DESCENT_STEPS = 60
LEAST_ROWS = 3
# On the map of the valley, in units that each add one standard deviation of y to the typical miss.
START, MAP_REACH, MAP_GRID = (0.9, -2.3), 3, 41
ARRIVAL = 1000  # Descent has arrived once it is this many times nearer than it started.
PIVOT_OFFSET = 1.2  # In standard deviations of x.


@dataclass(frozen=True, eq=False)
class DrawnColumn:
    name: str
    mean: float
    sd: float
    dots: Array  # The values of the rows that are drawn.


@dataclass(frozen=True, eq=False)
class Valley:
    """The error surface over a line's height where x is `pivot`, less y's mean, and its slope.

    A pivot at x's mean would make a round bowl, where descent has nothing to show; one at zero, for years, a slit.
    """

    pivot: float
    surface: ErrorSurface


@dataclass(frozen=True, eq=False)
class Pair:
    x: DrawnColumn
    y: DrawnColumn
    rows: pd.Index  # Of the dots.
    left_out: int
    covariance: float
    intercept: float
    slope: float
    statistics: OlsStatistics
    valley: Valley

    def fitted(self, x: Array | float) -> Array:
        return np.asarray(self.y.mean + self.slope * (x - self.x.mean))

    @property
    def pivot(self) -> float:
        """Where a line's height is set. Far from zero, a small turn about zero would throw the line off the chart."""
        return 0.0 if abs(self.x.mean) <= 2 * self.x.sd else round_to(self.x.mean, round_step(self.x.sd))

    @property
    def marked(self) -> Array:
        """A few of the dots, spread from left to right."""
        return np.argsort(self.x.dots, kind="stable")[scattered(len(self.rows), MOST_MARKED)]

    def squared_errors(self, height: float, slope: float) -> float:
        """The sum over every row for a line with this height at the pivot: the least sum, plus two squares."""
        n, lift = self.statistics.n, (height - self.y.mean) + slope * (self.x.mean - self.pivot)
        return self.statistics.rss + n * lift**2 + (n - 1) * ((slope - self.slope) * self.x.sd) ** 2


@dataclass(frozen=True, eq=False)
class Race:
    """Both solvers from one start. A path's coefficients are the height at the valley's pivot, and the slope."""

    descent: Path
    newton: Path
    heights: Array
    slopes: Array
    errors: Array  # (heights, slopes)
    arrival: int | None  # The first step of descent that is within a thousandth of the way to the bottom.


def pair_of(data: pd.DataFrame, x_name: str, y_name: str) -> Pair:
    if x_name == y_name:
        raise RegressionError(f"Both columns are “{x_name}”. Choose two different ones.")
    design = _design(data, x_name, y_name)
    x, y = design.numbers[design.spec.predictors[0]][design.rows].astype(float), design.y
    shown = np.union1d(scattered(design.n, MOST_DOTS), [x.argmin(), x.argmax(), y.argmin(), y.argmax()])
    across, up = _drawn_column(design.spec.predictors[0], x, shown), _drawn_column(y_name, y, shown)
    fit = fit_ols(design)
    if fit.rank < 2:
        raise _never_varies(x_name)
    intercept, slope = fit.coefficients.estimate
    covariance = float((x - across.mean) @ (y - up.mean)) / (design.n - 1)
    rows, left_out = data.index[design.rows][shown], len(data) - design.n
    return Pair(across, up, rows, left_out, covariance, intercept, slope, fit.statistics, _valley(design, across, up))


def race(pair: Pair, step: float) -> Race:
    surface = pair.valley.surface
    reach = pair.y.sd / surface.scales
    bottom = np.array([pair.slope * (pair.valley.pivot - pair.x.mean), pair.slope])
    start = bottom + reach * START
    descent, newton = descent_path(surface, step, start, DESCENT_STEPS), newton_path(surface, start)
    heights, slopes = (bottom + reach * np.linspace(-MAP_REACH, MAP_REACH, MAP_GRID)[:, None]).T
    errors = surface.errors(np.stack(np.meshgrid(heights, slopes, indexing="ij"), axis=-1) * surface.scales)
    distances = np.linalg.norm((descent.coefficients - bottom) / reach, axis=1)
    arrival = next(map(int, np.flatnonzero(distances < distances[0] / ARRIVAL)), None)
    descent, newton = (replace(p, coefficients=p.coefficients + np.array([pair.y.mean, 0])) for p in (descent, newton))
    return Race(descent, newton, heights + pair.y.mean, slopes, errors, arrival)


def round_step(most: float) -> float:
    """The largest of 1, 2 and 5 times a power of ten that is at most this."""
    power = 10.0 ** floor(log10(most))
    return power * (5 if most >= 5 * power else 2 if most >= 2 * power else 1)


def round_to(value: float, step: float) -> float:
    return round(value / step) * step


def ladder(middle: float, reach: float, rungs: int) -> list[float]:
    """Round values for a slider: at least `rungs` on each side of the middle, out to `reach`."""
    step = round_step(reach / rungs)
    centre, each_side = round(middle / step), round(reach / step)
    return sorted({place * step for place in range(centre - each_side, centre + each_side + 1)})


def _design(data: pd.DataFrame, x_name: str, y_name: str) -> Design:
    x, y = column_in(data, x_name), column_in(data, y_name)
    for column in (x, y):
        if kind_of(column) == "text":
            raise RegressionError(f"“{column.name}” holds text, and the lessons need numbers. Choose another column.")
    across, up = numbers_of(x), numbers_of(y)
    if (complete := np.count_nonzero(np.isfinite(across) & np.isfinite(up))) < LEAST_ROWS:
        raise RegressionError(
            f"The lessons need at least {LEAST_ROWS} rows with a number in both “{x_name}” and “{y_name}”, "
            f"and the data has {counted(int(complete), 'such row')}. Choose other columns."
        )
    if kind_of(x) == "date":
        first = np.floor(np.nanmin(across))
        across, x_name = across - first, f"{x_name} (days since {level_name(dates_of([first])[0])})"
    frame = pd.DataFrame({x_name: across, y_name: up}, copy=False)
    return build_design(ModelSpec(Factor(y_name), ((Factor(x_name),),)), frame)


def _drawn_column(name: str, values: Array, shown: Array) -> DrawnColumn:
    if values.min() == values.max():
        raise _never_varies(name)
    with np.errstate(over="ignore", invalid="ignore"):
        # Sums of distances from one of the values keep the digits that a large offset would take.
        distances = values - values[0]
        mean, sd = float(values[0] + distances.mean()), float(distances.std(ddof=1))
    if not LEAST_SPREAD < sd < MOST_SPREAD:
        raise RegressionError(f"The values of “{name}” are too large or too small to square. Change its units.")
    return DrawnColumn(name, mean, sd, values[shown])


def _never_varies(name: str) -> RegressionError:
    return RegressionError(
        f"“{name}” has the same value in every row used, so there is no line to find. Choose another column."
    )


def _valley(design: Design, x: DrawnColumn, y: DrawnColumn) -> Valley:
    pivot = round_to(x.mean - PIVOT_OFFSET * x.sd, round_step(x.sd / 2))
    matrix = replace(design.matrix, variables=(replace(design.matrix.variables[0], centre=pivot, scale=1.0),))
    return Valley(pivot, error_surface(matrix, replace(design.response.raw, centre=y.mean)))
