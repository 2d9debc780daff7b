"""By which column, if any, do rows miss alike? It is found from the values, whatever the column is called."""

from dataclasses import dataclass

import numpy as np
from scipy import special

from regression.analysis.diagnostics.checks.check import SEVERITY, Verdict, judge
from regression.analysis.diagnostics.checks.columns import SampledColumn
from regression.analysis.diagnostics.checks.groups import compare_groups
from regression.analysis.diagnostics.checks.sample import Sample
from regression.design.columns import codes_of, column_in
from regression.models.inference import joint_p_value
from regression.numerics.arrays import Array

CAUTION, PROBLEM = 0.04, 0.3  # Correlations within a group.
# Large groups make even a small correlation matter: a variance is too small by 1 + (size - 1) x correlation.
SMALLEST_HARMFUL, HARMFUL_INFLATION = 0.08, 2.0
# A predictor that is about constant within groups suffers all of that, and allowing for groups costs little.
GROUP_LEVEL, HARMFUL_TO_AN_EFFECT, EFFECT_P = 0.5, 1.3, 0.05
MOST_GROUPS_DISCOUNTED = 60  # With more, the few differences that the model fits hardly count.
WORTH_A_LOOK_P = 0.3
FEWEST_VALUES = 10  # For a predictor to stand in for groups. With fewer, a curve could fit any means.
MOST_VALUES = 100  # With more, it is a rounded measurement in a large file.
MOST_SINGLE = 0.1  # Of its values, that occur in one row only.
SMOOTH_DEGREE = 4
# Means that follow a number's value show a curve or a measurement, not labels. For a predictor a hint is enough.
SMOOTH_P, SMOOTH_PREDICTOR_P = 0.01, 0.2


@dataclass(frozen=True, eq=False)
class Grouping:
    column: SampledColumn
    verdict: Verdict
    correlation: float  # Between two rows of one group.
    p_value: float
    inflation: float  # Of the variance of the effect that suffers most.


def find_grouping(sample: Sample, residuals: Array, columns: list[SampledColumn]) -> Grouping | None:
    """The groups that do most harm."""
    candidates = _candidates(sample, columns)
    shares = [_group_level_share(sample, column) for column in candidates]
    group_level = sum(share >= GROUP_LEVEL for share in shares)
    found = []
    for column, share in zip(candidates, shares, strict=True):
        correlation, p_value = _likeness(sample, residuals, column)
        others = float(column.sizes @ column.sizes) / len(residuals) - 1
        others *= sample.whole.design.n / len(residuals)
        problem = SMALLEST_HARMFUL if 1 + others * correlation >= HARMFUL_INFLATION else PROBLEM
        verdict = judge(correlation, p_value * len(candidates), CAUTION, problem)
        inflation = 1 + others * correlation * share
        if share >= GROUP_LEVEL and inflation >= HARMFUL_TO_AN_EFFECT and p_value * group_level < EFFECT_P:
            verdict = "problem" if _is_label(sample, column) or correlation >= CAUTION else verdict
        if verdict != "ok":
            found.append(Grouping(column, verdict, correlation, p_value, inflation))
    return max(found, key=_harm, default=None)


def _harm(grouping: Grouping) -> tuple[int, float, float]:
    inflation = grouping.inflation if grouping.inflation >= HARMFUL_TO_AN_EFFECT else 1.0
    return SEVERITY[grouping.verdict], inflation, grouping.correlation


def _is_label(sample: Sample, column: SampledColumn) -> bool:
    return column.name not in sample.fit.spec.predictors


def _candidates(sample: Sample, columns: list[SampledColumn]) -> list[SampledColumn]:
    """A predictor stands in for the groups only where no column names them."""
    usable = [column for column in columns if column.could_name_groups and column.name not in sample.fit.design.levels]
    labels: list[SampledColumn] = []
    for column in usable:
        is_copy = any(other.count == column.count and other.lies_within(column) for other in labels)
        is_code = column.kind != "number" or not (np.floor(column.values) < column.values).any()
        if _is_label(sample, column) and not is_copy and (is_code or _is_set_by_groups(column)):
            labels.append(column)
    predictors = [column for column in usable if not _is_label(sample, column) and _is_set_by_groups(column)]
    return labels + [column for column in predictors if not any(label.lies_within(column) for label in labels)]


def _is_set_by_groups(column: SampledColumn) -> bool:
    """Rather than a measurement whose rounded values sometimes coincide."""
    return FEWEST_VALUES <= column.count <= MOST_VALUES and bool(np.mean(column.sizes == 1) <= MOST_SINGLE)


def _group_level_share(sample: Sample, column: SampledColumn) -> float:
    """The most that any predictor is alike within these groups: 1 if it is constant there."""
    return max((compare_groups(values, column.codes).correlation for values in sample.contrasts), default=0.0)


def _likeness(sample: Sample, residuals: Array, column: SampledColumn) -> tuple[float, float]:
    """The correlation within groups, and its p-value."""
    found = _within_groups(residuals, column.codes, 1.0)
    if found[1] > WORTH_A_LOOK_P and column.count > MOST_GROUPS_DISCOUNTED:
        return found
    if sample.is_thin and column.kind == "text" and column.is_in_blocks:
        # A run of sampled rows may hold only the low or the high end of its group.
        design = sample.whole.design
        codes = codes_of(column_in(design.data, column.name))[0][design.rows].astype(np.intp) + 1
        if (on_all := _within_groups(sample.whole.pearson_residuals, codes, 1.0))[0] < found[0]:
            return on_all
    fitted = fitted_differences(sample, column)
    if column.kind != "text":
        smooth, p_value = _smooth_part(residuals, column, fitted)
        if p_value < SMOOTH_P:
            return 0.0, 1.0
        if p_value < SMOOTH_PREDICTOR_P and not _is_label(sample, column):
            residuals, fitted = residuals - smooth, fitted + SMOOTH_DEGREE - 1
    return _within_groups(residuals, column.codes, fitted)


def fitted_differences(sample: Sample, column: SampledColumn) -> float:
    """How many of the groups' means the model can fit: one for its intercept, and one for each group-level term."""
    if column.count > MOST_GROUPS_DISCOUNTED:
        return 1.0
    if column.name not in sample.known:
        projection = sample.fit.projection
        members = (column.codes == np.arange(column.count)[:, None]) * projection.weight_roots
        members /= np.maximum(np.linalg.norm(members, axis=1, keepdims=True), np.finfo(float).tiny)
        sample.known[column.name] = float(np.sum(projection.overlaps(members) ** 2))
    return sample.known[column.name]


def _smooth_part(residuals: Array, column: SampledColumn, fitted: float) -> tuple[Array, float]:
    """The part of the groups' means that follows their values smoothly, and the chance of so large a part."""
    roots = np.sqrt(column.sizes)
    means = np.bincount(column.codes, residuals) / roots
    powers = np.vander(np.linspace(-1, 1, column.count), SMOOTH_DEGREE + 1) * roots[:, None]
    smooth = powers @ np.linalg.lstsq(powers, means)[0]
    df = max(column.count - fitted - SMOOTH_DEGREE + 1, 1)
    rough = max(float(np.sum((means - smooth) ** 2)) / df, np.finfo(float).eps)
    return (smooth / roots)[column.codes], joint_p_value(float(smooth @ smooth) / rough, SMOOTH_DEGREE - 1, df)


def _within_groups(residuals: Array, codes: Array, fitted: float) -> tuple[float, float]:
    """From the products of different rows in each group, which average zero whatever the spread or the family."""
    sizes, squared = np.bincount(codes), residuals * residuals
    sums, squares, fourths = (np.bincount(codes, own)[sizes > 1] for own in (residuals, squared, squared * squared))
    free, sizes = 1 - fitted / np.count_nonzero(sizes), sizes[sizes > 1]
    variances = 2 * np.maximum(squares**2 - fourths, 0) / sizes**2
    if free * len(sizes) < 1 or not variances.any():
        return 0.0, 1.0
    excess = float(np.sum((sums**2 / free - squares) / sizes))
    correlation = excess / float(np.sum(squares * (sizes - 1) / sizes))
    # A chi-squared distribution with the same skew.
    df = free * variances.sum() ** 3 / np.sum(variances**1.5) ** 2
    chi_squared = df + excess * np.sqrt(2 * df * free / variances.sum())
    return min(max(correlation, 0.0), 1.0), float(special.chdtrc(df, max(chi_squared, 0.0)))
