"""The rows and inputs on which a search or a screening works."""

from collections.abc import Collection
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from regression.analysis.compare.copies import find_copies
from regression.analysis.search.eligible import IDENTIFIER, objections
from regression.analysis.search.inputs import Input, Rules, inputs_of
from regression.analysis.search.working import Problem
from regression.design import edit, edits
from regression.design.columns import codes_of, column_in, level_name, numbers_of, require_time_order
from regression.design.spec import Factor, ModelSpec, Search
from regression.messages import RegressionError, quoted
from regression.models.fit import Fit
from regression.models.fitting import fit_model
from regression.models.knn import require_whole
from regression.models.prediction import as_frame
from regression.numerics.arrays import Array, root_mean_square, scattered
from regression.numerics.related_rows import RelatedRows
from regression.reading.hints import names_time
from regression.reading.table import kind_of

USUAL_ROWS, MOST_ROWS, FEWEST_ROWS = 20_000, 60_000, 2_000
INFORMATIVE_ROWS = 2_000  # Wanted of a rare outcome.
MOST_SPREAD = 1e100
MOST_CELLS = 2_500_000  # Rows times columns.
ROWS_PER_GROUP = 2  # From here, rows that share a time or an ID are a group.


@dataclass(frozen=True, eq=False)
class Ground:
    empty: Fit  # The model with no predictor, on all the rows.
    positions: Array  # Of the sample, among its rows.
    frame: pd.DataFrame  # The sample, with every column.
    problem: Problem
    rules: Rules
    inputs: list[Input]
    objections: dict[str, str]  # Why each column that was not ruled out is left out all the same.

    @property
    def start(self) -> Array:
        """The empty model's linear predictor."""
        return self.empty.linear(self.empty.design.matrix.subset(self.positions))

    @property
    def plain_error(self) -> float:
        """Of the response's mean."""
        y, weights = self.problem.y, self.problem.weights
        return root_mean_square((y - np.average(y, weights=weights)) * np.sqrt(weights)) or 1.0


def starting_spec(response: str, data: pd.DataFrame, cluster: str | None, time: str | None, event: object) -> ModelSpec:
    """In the family that suits the response."""
    spec = edits.with_response(None, str(response), as_frame(data))
    spec = replace(spec, time=time, event=None if event is None else level_name(event))
    return spec if cluster is None else edit.allow_for_groups(spec, cluster).spec


def columns_to_try(
    spec: ModelSpec, data: pd.DataFrame, keep: Collection[str], exclude: Collection[str]
) -> tuple[str, ...]:
    for name in (*keep, *exclude):
        column_in(data, name)
    if both := [name for name in keep if name in (*exclude, spec.response.column)]:
        raise RegressionError(f"The response, or a column that is ruled out, cannot be kept in: {quoted(both)}.")
    unused = {spec.response.column, spec.weights, spec.cluster, *exclude}
    return tuple(name for name in map(str, data.columns) if name in keep or name not in unused)


def prepare_ground(spec: ModelSpec, data: pd.DataFrame, recipe: Search, trusted: Collection[str] = ()) -> Ground:
    """The spec's terms and scale do not count. No objection is raised to a column that is kept or `trusted`."""
    require_whole("seed", recipe.seed, 0)
    response, names, keep = spec.response.column, recipe.among, recipe.keep
    bare = replace(spec, response=Factor(response), terms=(), intercept=True, baselines=(), firth=False)
    empty = fit_model(replace(bare, errors="classical", ceiling=None, search=None), data)
    design = empty.design
    if not 1 / MOST_SPREAD < design.response.spread < MOST_SPREAD:
        raise RegressionError(f"The values of “{response}” are too extreme in size for a search. Change their units.")

    wanted = np.clip(INFORMATIVE_ROWS / empty.family.informative_share(design.y), USUAL_ROWS, MOST_ROWS)
    positions = scattered(design.n, int(min(wanted, max(MOST_CELLS / max(len(names), 1), FEWEST_ROWS))), recipe.seed)
    if (copies := find_copies(design, positions)) is not None:  # A row that was pasted twice is no more evidence.
        positions = positions[np.sort(np.unique(copies, return_index=True)[1])]
    frame, y = design.frame(positions, dict.fromkeys([*design.spec.columns, *names])), design.y[positions]
    refused = objections(frame, response, y, [name for name in names if name not in (*keep, *trusted, spec.time)])
    time = spec.time or next((name for name in names if _tells_time(frame[name])), None)
    rules = Rules(y, spec.takes("firth"), time)
    inputs = [own for name in names if name not in refused for own in inputs_of(frame[name], rules, name in keep)]
    weights = np.ones(len(y)) if design.weights is None else design.weights[positions]
    problem = Problem(
        empty.family, y, weights / weights.mean(), _related(frame, spec.cluster or _repeated_id(frame, refused), time)
    )
    return Ground(empty, positions, frame, problem, rules, inputs, refused)


def _tells_time(column: pd.Series) -> bool:
    """A date, or a count of days or the like that rises down the file."""
    if kind_of(column) != "number":
        return kind_of(column) == "date"
    return names_time(str(column.name)) and bool(
        ((steps := np.diff(numbers_of(column))) >= 1).all() and not (steps % 1).any()
    )


def _repeated_id(frame: pd.DataFrame, refused: dict[str, str]) -> str | None:
    """An ID that many rows share, such as a shop's, stays out of the model but still ties its rows together."""
    names = (name for name, reason in refused.items() if reason == IDENTIFIER)
    return next((name for name in names if len(frame) >= ROWS_PER_GROUP * frame[name].nunique(dropna=False)), None)


def _related(frame: pd.DataFrame, cluster: str | None, time: str | None) -> RelatedRows:
    groups = [] if cluster is None else [pd.factorize(frame[cluster], use_na_sentinel=False)[0]]
    if time is None:
        return RelatedRows(None, tuple(groups))
    require_time_order(frame[time])
    codes, moments = codes_of(frame[time])
    shared = [pd.factorize(codes)[0]] if len(codes) >= ROWS_PER_GROUP * len(moments) else []
    return RelatedRows(
        np.lexsort((codes, *groups)), (*groups, *shared), 2 * codes.astype(float) / max(len(moments) - 1, 1) - 1
    )
