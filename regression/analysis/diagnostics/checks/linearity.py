"""Would a curve, an interaction or an intercept remove much of what the model misses?"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from itertools import combinations
from typing import Literal

import numpy as np

from regression.analysis.diagnostics.checks.check import SEVERITY, C, Check, Verdict, blamed, judge
from regression.analysis.diagnostics.checks.neighbours import neighbour_correlation
from regression.analysis.diagnostics.checks.sample import Sample, sorted_few, standardised
from regression.analysis.diagnostics.evidence import Evidence, once
from regression.analysis.diagnostics.rule import Reads, Rule, Urgency
from regression.analysis.diagnostics.scales import log_of_predictor, response_scales
from regression.design import edit
from regression.design.columns import codes_of
from regression.design.edit import Edit
from regression.design.edits import forms, interactions
from regression.design.spec import ModelSpec
from regression.models.fit import Fit
from regression.models.inference import joint_p_value
from regression.numerics.arrays import Array
from regression.numerics.projection import outside_whitener

MOST_PAIRED = 20  # Interactions are tried among this many predictors, the strongest.
MOST_CELLS = 24  # Columns for one interaction, or values for a number taken as categories.
MOST_KNOTS, ROWS_PER_KNOT = 5, 150
BATCH_CELLS = 4_000_000
FEWEST_ROWS_PER_VALUE = 5  # For a number to be tried as categories.
FEWEST_SPARE_ROWS = 2  # Left once a candidate is added.
MOST_CONFIRMED, MOST_REMEDIED = 4, 2
LEAST_ROOM = 0.1  # Caps the sandwich's correction for a row's leverage.
LEAST_VARIANCE = 1e-100
LEAST_SPREAD = 1e-6  # Of mended residuals: what a perfect curve leaves is rounding, whose patterns mean nothing.
MOST_DRIFT = 0.9
LEAST_LEFT = 1e-14  # As a share of the misfit: a perfect curve still leaves rounding.

MissingKind = Literal["intercept", "curve", "categories", "interaction", "scale"]
# A simpler account wins unless another removes clearly more.
_PREFERENCE = {"intercept": 1.5, "curve": 1.0, "interaction": 1.0, "categories": 0.7, "scale": 0.7}


@dataclass(frozen=True)
class Missing:
    """Something that the model lacks. "scale" is a curve along the fitted values, as when effects multiply."""

    kind: MissingKind
    columns: tuple[str, ...]
    df: int = 0
    statistic: float = 0.0  # F, or the score test's chi-squared where the spread is not estimated.
    p_value: float = 1.0  # Before allowing for the number tried.
    share: float = 0.0  # Less what chance would remove.

    def addition(self, spec: ModelSpec) -> Edit | None:
        """The least that could be added for it. None if no term would do."""
        match self.kind:
            case "intercept":
                return edit.add_intercept(spec)
            case "interaction":
                return edit.add_interaction(spec, self.columns)
            case "curve" | "categories":
                return edit.add_powers(spec, self.columns[0])
            case "scale":
                return None


@dataclass(frozen=True, eq=False, kw_only=True)
class Linearity(Check):
    missing: tuple[Missing, ...]  # Those behind the verdict, the largest first.
    tried: tuple[Missing, ...]

    @property
    def size(self) -> float:
        return self.missing[0].share if self.missing else 0.0


@dataclass(frozen=True, eq=False)
class Shape:
    check: Linearity
    mended: Array  # The sample's residuals once what is missing is allowed for.


def net_of_shape(evidence: Evidence, check_of: Callable[[Sample, Array], C]) -> C:
    """A check of the sample's residuals, blamed on the model's shape if mending that lessens it."""
    sample, shape = evidence.sample, shape_of(evidence)
    check = check_of(sample, sample.residuals)
    if check.verdict == "ok" or not shape.check.missing:
        return check
    return blamed(check, check_of(sample, shape.mended), "linearity")


@once
def shape_of(evidence: Evidence) -> Shape:
    """Every candidate is screened, and the best are confirmed by a test that trusts the errors less."""
    sample = evidence.sample
    residuals, limits = sample.residuals, sample.fit.family.misfit_shares
    projection = sample.fit.projection
    tried: list[Missing] = []
    best: list[tuple[Missing, Array]] = []
    for missing, columns in _screen(sample):
        tried.append(missing)
        if judge(missing.share, missing.p_value, *limits) != "ok":
            best = sorted([*best, (missing, columns)], key=lambda pair: -_merit(pair[0]))[:MOST_CONFIRMED]
    confirmed: list[tuple[Verdict, Missing, Array]] = []
    for missing, columns in best:
        basis = projection.new_directions(columns)
        p_value = max(missing.p_value, _robust_p_value(sample, basis)) * len(tried)
        if (verdict := judge(missing.share, p_value, *limits)) != "ok":
            confirmed.append((verdict, missing, columns))
    if not confirmed:
        return Shape(Linearity(verdict="ok", missing=(), tried=tuple(tried)), residuals)
    verdicts, lacking, additions = zip(*sorted(confirmed, key=lambda found: -SEVERITY[found[0]]), strict=True)
    basis = projection.new_directions(np.vstack(additions))
    mended = residuals - (basis @ residuals) @ basis
    if mended.std() <= LEAST_SPREAD:
        mended = np.zeros_like(mended)
    return Shape(Linearity(verdict=verdicts[0], missing=lacking, tried=tuple(tried)), mended)


def _merit(missing: Missing) -> float:
    return missing.share * _PREFERENCE[missing.kind]


def _candidates(sample: Sample) -> Iterator[tuple[Missing, Array]]:
    """Each with its columns, as (k, n)."""
    fit, design, numbers = sample.fit, sample.fit.design, sample.numbers
    if not fit.has_constant:
        yield Missing("intercept", ()), np.ones((1, design.n))
    is_narrow, shapes = len(numbers) <= MOST_PAIRED, forms(fit.spec)
    knots = min(design.n // ROWS_PER_KNOT, MOST_KNOTS) if is_narrow else 0
    for name, values in numbers.items():
        ordered = sorted_few(values) if is_narrow else values[:0]
        bend = shapes[name].next_column(values)
        kinks = [np.abs(values - knot) for knot in _knots(ordered, knots)]
        yield Missing("curve", (name,)), np.array([bend, bend * values, *kinks])
        distinct = np.unique(ordered)
        has_few_values = len(distinct) <= min(MOST_CELLS, design.n / FEWEST_ROWS_PER_VALUE)
        if has_few_values and not shapes[name].passes_through(len(distinct)):
            levels = distinct[1:] if fit.has_constant else distinct
            yield Missing("categories", (name,)), (values == levels[:, None]).astype(float)
    parts, present = _interaction_parts(sample), {frozenset(columns) for columns in interactions(fit.spec)}
    for first, second in combinations(parts, 2):
        if frozenset((first, second)) not in present and len(parts[first]) * len(parts[second]) <= MOST_CELLS:
            yield Missing("interaction", (first, second)), (parts[first][:, None] * parts[second]).reshape(-1, design.n)
    if len(fit.spec.inputs) > 1 and fit.spec.takes("transform"):
        yield Missing("scale", ()), standardised(sample.linear)[None] ** 2


def _knots(ordered: Array, count: int) -> Array:
    """Evenly spaced quantiles. One that falls between two rows takes their middle, so that x and -x agree."""
    reach = len(ordered) * np.arange(1, count + 1)
    return np.asarray((ordered[(reach - 1) // (count + 1)] + ordered[reach // (count + 1)]) / 2)


def _interaction_parts(sample: Sample) -> dict[str, Array]:
    design, parts = sample.fit.design, {}
    names = [name for name in design.spec.inputs if name in sample.numbers or name in design.levels]
    if len(names) > MOST_PAIRED:
        sizes = sample.fit.contributions
        mains = (term for term in design.terms if len(term.factors) == 1 and not term.marks_blanks)
        strength = {t.factors[0].key: sizes[t.columns].sum() for t in mains}
        names = sorted(names, key=lambda name: -strength.get(name, 0.0))[:MOST_PAIRED]
    for name in names:
        if name in sample.numbers:
            parts[name] = sample.numbers[name][None]
        elif 1 < (count := len(design.levels[name].names)) <= MOST_CELLS + 1:
            parts[name] = (design.codes(name) == np.arange(1, count)[:, None]).astype(float)
    return parts


def _batches(sample: Sample) -> Iterator[list[tuple[Missing, Array]]]:
    batch, cells = [], 0
    for missing, columns in _candidates(sample):
        batch.append((missing, columns))
        cells += columns.size
        if cells > BATCH_CELLS:
            yield batch
            batch, cells = [], 0
    if batch:
        yield batch


def _screen(sample: Sample) -> Iterator[tuple[Missing, Array]]:
    """The F test of adding each candidate, or its score test, without a refit."""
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


def _robust_p_value(sample: Sample, basis: Array) -> float:
    """Scheffé's test along the best direction, with sandwich errors: a funnel, clusters or drift can mimic a curve."""
    residuals, spec = sample.residuals, sample.whole.spec
    gain = (basis @ residuals) @ basis
    scores = gain * (residuals - gain) / np.maximum(1 - np.einsum("kn,kn->n", basis, basis), LEAST_ROOM)
    order = slice(None) if spec.time is None else np.argsort(codes_of(sample.column(spec.time))[0], kind="stable")
    drift = np.prod([neighbour_correlation(own[:-1], own[1:])[0] for own in (gain[order], (residuals - gain)[order])])
    drift = np.clip(drift, 0, MOST_DRIFT)
    variance = float(scores @ scores * (1 + drift) / (1 - drift))
    if spec.cluster is not None:
        scores = np.bincount(np.unique(codes_of(sample.column(spec.cluster))[0], return_inverse=True)[1], scores)
        variance = float(scores @ scores)
    return joint_p_value(float(gain @ gain) ** 2 / max(variance, LEAST_VARIANCE), len(basis), max(len(scores) - 1, 1))


def _remedies(fit: Fit, check: Linearity) -> Iterator[Edit]:
    with_terms = [missing for missing in check.missing if missing.kind != "scale"]
    for missing in with_terms[:MOST_REMEDIED]:
        if missing.kind in ("curve", "categories"):
            yield from _other_shapes(fit, missing)
        elif addition := missing.addition(fit.spec):
            yield addition
    yield from response_scales(fit)


def _other_shapes(fit: Fit, missing: Missing) -> Iterator[Edit]:
    spec, name = fit.spec, missing.columns[0]
    if (curved := edit.add_powers(spec, name)).spec != spec:
        yield curved
        # An S shape gains nothing from the square alone.
        yield edit.add_powers(spec, name, 2)
    yield from log_of_predictor(fit, name)
    if missing.kind == "categories":
        yield edit.treat_as_categories(spec, name, fit.design.data)


RULE = Rule(
    reads=Reads.SAMPLE,
    measure=lambda evidence: shape_of(evidence).check,
    urgency=Urgency.SHAPE,
    remedies=_remedies,
    judged_by_error=True,
)
