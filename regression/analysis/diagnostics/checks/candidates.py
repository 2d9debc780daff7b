"""What a model might lack, and how much of its misfit each would remove, without a refit."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import combinations
from typing import Literal

import numpy as np

from regression.analysis.diagnostics.checks.drift import clocks_among
from regression.analysis.diagnostics.checks.sample import Sample, evened_scale, is_wide, sorted_few, standardised
from regression.design.choices import seasons, values_behind
from regression.design.columns import codes_of
from regression.design.edits import forms, interactions
from regression.design.spec import Factor
from regression.models.fit import Fit
from regression.models.inference import joint_p_value
from regression.numerics.arrays import Array
from regression.numerics.projection import outside_whitener

MOST_PAIRED, MOST_PAIRED_IF_WIDE = 20, 8  # Interactions are tried among this many predictors, the strongest.
MOST_CELLS = 24  # Columns for one interaction.
MOST_KNOTS, ROWS_PER_KNOT = 5, 150
BATCH_CELLS = 4_000_000
FEWEST_SPARE_ROWS = 2  # Left once a candidate is added.
LEAST_LEFT = 1e-14  # As a share of the misfit: a perfect curve still leaves rounding.
WORTH_A_LOG = 10  # A predictor's largest value over its smallest.

MissingKind = Literal["intercept", "curve", "interaction", "scale", "season", "trend", "settings"]


@dataclass(frozen=True)
class Missing:
    """Something that the model lacks.

    "scale" is a curve along the fitted values, as when effects multiply. "settings" is whatever keeps the model from
    the means of rows that repeat the same settings.
    """

    kind: MissingKind
    columns: tuple[str, ...]
    part: Factor | None = None  # Of a date, for a season.
    df: int = 0
    statistic: float = 0.0  # F, or the score test's chi-squared where the spread is not estimated.
    p_value: float = 1.0  # Before allowing for the number tried.
    share: float = 0.0  # Less what chance would remove.

    def is_like(self, other: "Missing") -> bool:
        return (self.kind, self.columns, self.part) == (other.kind, other.columns, other.part)


Candidate = tuple[Missing, Array]  # With its columns, as (k, n).


def screen(sample: Sample) -> Iterator[Candidate]:
    """The F test of adding each candidate, or its score test."""
    fit, residuals, projection = sample.fit, sample.residuals, sample.fit.projection
    total = fit.scaled_deviance
    # Zero, except under a penalty.
    leftover = projection.overlaps(residuals[None])[:, 0]
    for batch in _batches(sample):
        stacked, start = np.vstack([columns for _, columns in batch]), 0
        stacked *= projection.weight_roots
        overlaps = projection.overlaps(stacked)
        scores = stacked @ residuals - leftover @ overlaps
        for missing, columns in batch:
            own = slice(start, start + len(columns))
            start = own.stop
            whitener = outside_whitener(stacked[own] @ stacked[own].T, overlaps[:, own])
            df, removed = whitener.shape[1], float(np.sum((scores[own] @ whitener) ** 2))
            if not 0 < df <= fit.df_residual - FEWEST_SPARE_ROWS:
                continue
            if fit.family.estimates_spread:
                left: float = fit.df_residual - df
                variance = max(total - removed, LEAST_LEFT * total) / left
                statistic = removed / variance / df
            else:
                left, variance, statistic = np.inf, 1.0, removed
            p_value, share = joint_p_value(removed / variance, df, left), (removed - df * variance) / total
            yield replace(missing, df=df, statistic=statistic, p_value=p_value, share=min(share, 1.0)), columns


def spline_columns(values: Array, knots: int) -> Array:
    """A cubic spline's, beyond a straight line. A knot between two rows takes their middle, so that x and -x agree."""
    ordered = sorted_few(values)
    reach = len(ordered) * np.arange(1, knots + 1)
    places = (ordered[(reach - 1) // (knots + 1)] + ordered[reach // (knots + 1)]) / 2
    gaps = np.abs(values - places[:, None])
    return np.vstack([values * values, values * values * values, gaps * gaps * gaps])


def most_paired(fit: Fit) -> int:
    return MOST_PAIRED_IF_WIDE if is_wide(fit) else MOST_PAIRED


def _batches(sample: Sample) -> Iterator[list[Candidate]]:
    batch, cells = [], 0
    for missing, columns in _candidates(sample):
        batch.append((missing, columns))
        cells += columns.size
        if cells > BATCH_CELLS:
            yield batch
            batch, cells = [], 0
    if batch:
        yield batch


def _candidates(sample: Sample) -> Iterator[Candidate]:
    fit = sample.fit
    if not fit.has_constant:
        yield Missing("intercept", ()), np.ones((1, fit.design.n))
    yield from _curves(sample)
    yield from _interactions(sample)
    yield from _times(sample)
    if len(fit.spec.inputs) > 1 and fit.spec.takes("transform"):
        yield Missing("scale", ()), standardised(sample.linear)[None] ** 2


def _curves(sample: Sample) -> Iterator[Candidate]:
    """A single bend, which few rows can show, and a freer curve."""
    design, shapes = sample.fit.design, forms(sample.fit.spec)
    is_narrow = len(sample.numbers) <= MOST_PAIRED and not is_wide(sample.fit)
    for name, values in sample.numbers.items():
        form, missing = shapes[name], Missing("curve", (name,))
        if not is_narrow:
            if not form.is_penalised:
                yield missing, spline_columns(values, 0)
            continue
        bend = form.next_column(values)
        if not form.is_curve:
            yield missing, bend[None]
        raw = design.numbers[name][design.rows].astype(np.float64)
        even = standardised(evened_scale(form.scale.apply(raw)))
        columns = [bend, even, *spline_columns(even, min(design.n // ROWS_PER_KNOT, MOST_KNOTS))]
        if 0 < WORTH_A_LOG * raw.min() < raw.max():
            columns.append(standardised(np.log(raw)))
        yield missing, np.array([*columns, bend * values] if form.is_power else columns)


def _interactions(sample: Sample) -> Iterator[Candidate]:
    parts, present = _interaction_parts(sample), {frozenset(columns) for columns in interactions(sample.fit.spec)}
    for first, second in combinations(parts, 2):
        if frozenset((first, second)) not in present and len(parts[first]) * len(parts[second]) <= MOST_CELLS:
            products = parts[first][:, None] * parts[second]
            yield Missing("interaction", (first, second)), products.reshape(-1, sample.fit.design.n)


def _interaction_parts(sample: Sample) -> dict[str, Array]:
    design, parts = sample.fit.design, {}
    names = [name for name in design.spec.inputs if name in sample.numbers or name in design.levels]
    if len(names) > (most := most_paired(sample.fit)):
        sizes = sample.fit.contributions
        mains = (term for term in design.terms if len(term.factors) == 1 and not term.marks_blanks)
        strength = {t.factors[0].key: sizes[t.columns].sum() for t in mains}
        names = sorted(names, key=lambda name: -strength.get(name, 0.0))[:most]
    for name in names:
        if name in sample.numbers:
            parts[name] = sample.numbers[name][None]
        elif 1 < (count := len(design.levels[name].names)) <= MOST_CELLS + 1:
            parts[name] = (design.codes(name) == np.arange(1, count)[:, None]).astype(float)
    return parts


def _times(sample: Sample) -> Iterator[Candidate]:
    """Only along what is known to be time: a counter is not a missing predictor."""
    inputs = sample.fit.spec.inputs
    clocks = clocks_among(sample, sample.columns)
    for clock in (clock for clock in clocks if clock.tells_time and np.isfinite(clock.values).all()):
        if clock.name not in inputs:
            yield Missing("trend", (clock.name,)), standardised(clock.values)[None]
        dates = sample.column(clock.name)
        for part in seasons(dates):
            if part.key not in inputs:
                codes = codes_of(values_behind(part, dates.to_frame(clock.name)))[0]
                yield Missing("season", (clock.name,), part), (codes == np.unique(codes)[1:, None]).astype(float)
