"""Sandwich errors for any model: HC1, HC3, clustered (CR1, CR2) and Newey-West."""

import numpy as np
from scipy.linalg import null_space

from regression.design.columns import codes_of, column_in, require_time_order
from regression.design.design import Design
from regression.messages import Note
from regression.models.few_groups import GroupLeverage
from regression.models.inference import Uncertainty
from regression.models.influence import room_beside
from regression.numerics.arrays import Array, row_lengths
from regression.numerics.least_squares import Span
from regression.numerics.matrix import ModelMatrix
from regression.numerics.projection import Projection
from regression.numerics.quadratic_forms import group_sums, pooled_cross_products

FEW_CLUSTERS = 20
SINGULAR_SHARE = 1e-9  # Of the largest variance: below it, some direction may rest on a single unit.
LEAST_ESCAPE = 1e-10  # From the span. Any less is rounding.


def robust_uncertainty(design: Design, span: Span, scores: Array, weights: Array) -> tuple[Uncertainty, list[Note]]:
    """`scores` are the residuals times any case weights; `weights` are those of the X'WX behind `span`."""
    spec, matrix, n = design.spec, design.matrix, design.n
    df, correction, notes = n - span.df, n / (n - span.df), []
    groups, unit, lags, leverage = None, "row", 0, None
    if spec.cluster is not None:
        groups, unit = group_codes(design, spec.cluster), "cluster"
        count = int(groups.max()) + 1
        df, correction = count - 1, count / max(count - 1, 1) * (n - 1) / df
        if spec.errors == "CR2" and count > 1:
            leverage = GroupLeverage.of(matrix, span, weights, groups)
        notes += _cluster_notes(spec.cluster, count, leverage)
    elif spec.errors == "HC3":
        room = room_beside(Projection(matrix, span.root, weights).leverages(), unjudged=np.inf)
        scores, correction = scores / room, 1.0
    elif spec.errors == "newey-west":
        # Rows that share a time are summed first, so their order in the file does not matter.
        groups, unit = (None, unit) if spec.time is None else (time_codes(design, spec.time), "point in time")
        count = n if groups is None else int(groups.max()) + 1
        lags = _newey_west_lags(count)
        # Squared sums over lags + 1 steps, divided by that, weigh each lag by Bartlett's 1 - lag / (lags + 1).
        correction = 1 / (lags + 1)
        order = "the order of the rows" if spec.time is None else f"the order of “{spec.time}”"
        notes.append(Note(f"Newey-West errors allow for correlation up to {lags} steps apart, in {order}."))

    size = float(np.abs(scores).max()) or 1.0
    if leverage is None or groups is None:
        meat = pooled_cross_products(matrix, span.root, scores / size, groups, lags + 1) * correction
    else:
        meat = _adjusted_meat(matrix, leverage, scores / size, groups, correction)
    variances, directions = np.linalg.eigh(meat)
    root = span.root @ (directions * (size * np.sqrt(np.maximum(variances, 0))))
    units = np.arange(n) if groups is None else groups
    is_singular = units.max() < span.rank or variances[0] <= SINGULAR_SHARE * variances[-1]
    blind = _single_unit_directions(design, span, weights, units) if is_singular else None
    return Uncertainty(root, df, blind, f"rests on a single {unit}", groups=leverage), notes


def _adjusted_meat(
    matrix: ModelMatrix, leverage: GroupLeverage, scores: Array, groups: Array, correction: float
) -> Array:
    """CR2's. Any groups that it does not adjust get CR1's `correction`."""
    root, is_adjusted = leverage.span.root, np.isin(groups, leverage.adjusted)
    meat = np.zeros((root.shape[1], root.shape[1]))
    if len(rows := np.flatnonzero(is_adjusted)):
        codes = np.searchsorted(leverage.adjusted, groups[rows])
        sums = leverage.inflated(group_sums(matrix.subset(rows), root, scores[rows], codes))
        meat += sums.T @ sums
    if not is_adjusted.all():
        meat += pooled_cross_products(matrix, root, np.where(is_adjusted, 0.0, scores), groups) * correction
    return meat


def _cluster_notes(column: str, count: int, leverage: GroupLeverage | None) -> list[Note]:
    is_few = 1 < count < FEW_CLUSTERS
    if leverage is None and is_few:
        text = (
            f"“{column}” has only {count} clusters. With under {FEW_CLUSTERS}, these intervals run too narrow. "
            "Choose CR2 errors, which allow for that."
        )
    elif leverage is not None and leverage.is_cut_short:
        text = (
            f"The model is so large that CR2 adjusts only {len(leverage.adjusted):,} of the {count:,} groups of "
            f"“{column}”. An estimate that rests on a few of the others may have too narrow an interval."
        )
    else:
        return []
    return [Note(text, warning=is_few, code="few_clusters", columns=(column,))]


def _newey_west_lags(times: int) -> int:
    """Their own rule of thumb."""
    return min(int(4 * (times / 100) ** (2 / 9)), times - 1)


def group_codes(design: Design, column: str) -> Array:
    """0, 1, 2, ... for the distinct values of a column on the rows used, in sorted order."""
    codes = codes_of(column_in(design.data, column))[0][design.rows]
    return np.asarray((np.cumsum(np.bincount(codes) > 0) - 1)[codes])


def time_codes(design: Design, column: str) -> Array:
    require_time_order(column_in(design.data, column))
    return group_codes(design, column)


def _single_unit_directions(design: Design, span: Span, weights: Array, units: Array) -> Array | None:
    """Combinations of columns that are non-zero in one unit only, such as a one-row level.

    Residuals always cancel there, so a sandwich would report no uncertainty. They are the combinations that stay
    inside the span when each unit's rows are multiplied by a random number.
    """
    multipliers = np.random.default_rng(0).uniform(1, 2, units.max() + 1)[units]
    # A penalty gives its own columns an error, whatever rows they rest on.
    root = span.root if span.ridge is None else span.root @ null_space(_unit_rows(span.root[span.ridge > 0]))
    if not root.size:
        return None
    once, twice = (
        pooled_cross_products(design.matrix, root, np.sqrt(weights * multipliers**power)) for power in (1, 2)
    )
    escaping, directions = np.linalg.eigh(twice - once @ once)
    return root @ directions[:, escaping < LEAST_ESCAPE] if escaping[0] < LEAST_ESCAPE else None


def _unit_rows(rows: Array) -> Array:
    return np.asarray(rows / row_lengths(rows)[:, None])
