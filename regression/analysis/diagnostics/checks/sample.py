"""The rows on which patterns are judged: all of them but the wild ones, or a seeded sample of a large file."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pandas as pd

from regression.analysis.diagnostics.checks.columns import SampledColumn, sampled_columns
from regression.design.columns import column_in
from regression.design.design import Design
from regression.design.edits import forms
from regression.messages import RegressionError
from regression.models.fit import Fit
from regression.models.fitting import refit
from regression.numerics.arrays import Array, scattered

SAMPLE_ROWS = 20_000
ROWS_PER_COEFFICIENT = 20
SAMPLE_EVENTS = 1_000
RUN = 10  # Rows are sampled in runs, so that neighbours stay neighbours.
USUAL_MEDIANS = 6  # Four standard deviations of a bell curve.
LEAST_ROOM = 1e-6  # With a leverage nearer to 1, a row's residual is mostly rounding.
MOST_SORTED = 2_000
MOST_CONTRASTS = 12
WIDE = 60  # Columns. A wider model gets a lighter search, so that its checks stay quick.
LOPSIDED = 1.6  # How many times as far the upper tail reaches as the lower.
TAIL = 0.1
TAMED_SPREADS, TAMED_QUANTILE = 4, 0.995  # Misses are cut back to whichever is larger.


@dataclass(frozen=True, eq=False)
class Sample:
    whole: Fit
    fit: Fit  # The same model, fitted to `positions` among the whole fit's rows.
    positions: Array
    known: dict[str, float] = field(default_factory=dict, init=False, repr=False)  # About a column, by its name.

    @property
    def is_thin(self) -> bool:
        """Whether it holds under half of the rows."""
        return len(self.positions) < self.whole.design.n / 2

    @cached_property
    def columns(self) -> list[SampledColumn]:
        """The file's, whether or not they are in the model."""
        return sampled_columns(self.whole.design, self.column)

    @cached_property
    def linear(self) -> Array:
        return self.fit.linear(self.fit.design.matrix)

    @cached_property
    def residuals(self) -> Array:
        """Pearson's."""
        return self.fit.pearson_residuals

    @cached_property
    def numbers(self) -> dict[str, Array]:
        """Each numeric predictor that varies, in standard deviations from its mean."""
        found = {name: standardised(values) for name, values in modelled_numbers(self.fit.design)}
        return {name: values for name, values in found.items() if values.any()}

    @cached_property
    def contrasts(self) -> list[Array]:
        """A column of numbers for each of the first few inputs. For a category it marks the commonest level."""
        design = self.fit.design
        commonest = {key: (design.codes(key) == own.counts.argmax()) * 1.0 for key, own in design.levels.items()}
        found = self.numbers | commonest
        return [found[key] for key in design.spec.inputs if key in found][:MOST_CONTRASTS]

    @cached_property
    def is_judged(self) -> Array:
        """Whether each row's residual says anything about the spread."""
        return np.asarray(1 - self.fit.leverage > LEAST_ROOM)

    def standardise(self, residuals: Array) -> Array:
        """On the judged rows, with the shrinking that leverage causes undone."""
        return np.asarray(residuals[self.is_judged] / np.sqrt(1 - self.fit.leverage[self.is_judged]))

    def column(self, name: str) -> pd.Series:
        """Any column of the data, on these rows."""
        design = self.whole.design
        values = column_in(design.data, name)
        return values if len(values) == len(self.positions) else values.take(design.matrix.input_rows(self.positions))


def is_wide(fit: Fit) -> bool:
    return fit.design.matrix.p > WIDE


def sample_of(fit: Fit, without: Array) -> Sample:
    positions = np.setdiff1d(sample_positions(fit), without, assume_unique=True)
    if len(positions) < fit.design.n:
        # Fewer rows may leave the response constant, or its outcomes separated.
        with suppress(RegressionError):
            return Sample(fit, refit(fit, positions, errors="classical", cluster=None, time=None), positions)
    return Sample(fit, fit, np.arange(fit.design.n))


def sample_positions(fit: Fit) -> Array:
    design = fit.design
    for_rare_rows = int(SAMPLE_EVENTS / fit.family.informative_share(design.y))
    size = max(SAMPLE_ROWS, ROWS_PER_COEFFICIENT * design.matrix.p, for_rare_rows)
    if design.n <= size:
        return np.arange(design.n)
    return np.ravel(RUN * scattered(design.n // RUN, size // RUN)[:, None] + np.arange(RUN))


def modelled_numbers(design: Design, most: int | None = None) -> Iterator[tuple[str, Array]]:
    """Each numeric predictor on the rows used, after any log or square root."""
    numeric = [(name, form) for name, form in forms(design.spec).items() if name not in design.levels]
    for name, form in numeric[:most]:
        yield name, form.scale.apply(design.numbers[name][design.rows].astype(np.float64, copy=False))


def evened_scale(values: Array, usual: Array | None = None) -> Array:
    """Lopsided values on a log scale that starts just short of their short side. Others as they are.

    Neither units nor signs matter, and `usual` are the values to judge by, if not all.
    """
    ordered = sorted_few(values if usual is None else usual)
    low, middle, high = np.quantile(ordered, [TAIL, 0.5, 1 - TAIL])
    if (middle == low) != (middle == high):  # Mostly one value, such as zero: the others show the tail.
        low, middle, high = np.quantile(np.unique(ordered), [TAIL, 0.5, 1 - TAIL])
    short, long = sorted([middle - low, high - middle])
    if not long > LOPSIDED * short > 0:
        return values
    distances = (values - middle) * np.sign(high + low - 2 * middle)
    # The start that makes both tails reach equally far, unless some value lies beyond it.
    start = max(short * long / (long - short), -distances.min() + short * TAIL * TAIL)
    return np.asarray(np.log1p(distances / start))


def standardised(values: Array) -> Array:
    """Zeros if the values never vary."""
    values = values - values[0]
    if not (largest := np.abs(values).max()):
        return np.zeros(len(values))
    values = values / largest
    values -= values.mean()
    return np.asarray(values / np.sqrt(values @ values / len(values)))


def sorted_few(values: Array) -> Array:
    """Enough of the values to place their quantiles."""
    return np.sort(values[:: 1 + len(values) // MOST_SORTED])


def robust_spread(values: Array) -> float:
    """The standard deviation about zero, unmoved by a few wild values."""
    sizes = np.abs(values)
    usual = sizes[sizes <= USUAL_MEDIANS * np.median(sizes)]
    return float(np.sqrt(usual @ usual / len(usual)))


def tamed(residuals: Array) -> Array:
    """One huge miss would drown any pattern in the rest."""
    limit = max(TAMED_SPREADS * robust_spread(residuals), float(np.quantile(np.abs(residuals), TAMED_QUANTILE)))
    clipped = np.clip(residuals, -limit, limit)
    return np.asarray(clipped - clipped.mean())
