"""What matters here: how well each column alone predicts held-out rows."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd

from regression.analysis.compare.folds import Fold, split_rows
from regression.analysis.search.ground import Ground, columns_to_try, prepare_ground, starting_spec
from regression.analysis.search.inputs import Input
from regression.analysis.search.terms import term_of
from regression.design.spec import Factor, ModelSpec, Search
from regression.messages import RegressionError
from regression.numerics.arrays import Array
from regression.numerics.evidence import JITTER, evidence
from regression.numerics.selection import Choice
from regression.numerics.threads import one_blas_thread

FOLDS = 5
NEARLY_PERFECT = 0.95
QUERY = "predicts almost perfectly"


class Alone(NamedTuple):
    score: float  # The share of the squared error that it removes.
    form: Factor  # The one that the data support best.


@dataclass(frozen=True, eq=False)
class Screening:
    ground: Ground
    table: pd.DataFrame
    forms: dict[str, Factor]  # Of each column that varies.


def screen(
    response: str,
    data: pd.DataFrame,
    *,
    seed: int = 0,
    cluster: str | None = None,
    time: str | None = None,
    event: object = None,
) -> pd.DataFrame:
    """A row a column, strongest first: score, blanks and note. IDs and copies of the response come last, unscored."""
    return screening(data, starting_spec(response, data, cluster, time, event), seed=seed).table


def screening(data: pd.DataFrame, spec: ModelSpec, ruled_out: Sequence[str] = (), seed: int = 0) -> Screening:
    names = columns_to_try(spec, data, (), ruled_out)
    ground = prepare_ground(spec, data, Search(names, seed=seed))
    found = screen_inputs(ground, ground.inputs, seed)
    scores = {name: np.nan if name in ground.objections else 0.0 for name in names}
    scores |= {name: own.score for name, own in found.items()}
    notes = {name: QUERY for name, own in found.items() if own.score >= NEARLY_PERFECT} | ground.objections
    blanks = data.rename(columns=str)[list(names)].isna().sum()
    columns = {"score": list(scores.values()), "blanks": blanks, "note": [notes.get(name, "") for name in names]}
    table = pd.DataFrame(columns, index=list(names)).sort_values("score", ascending=False, kind="stable")
    return Screening(ground, table, {name: own.form for name, own in found.items()})


@one_blas_thread()
def screen_inputs(ground: Ground, inputs: Sequence[Input], seed: int = 0) -> dict[str, Alone]:
    """By column. A date counts for its best part."""
    found: dict[str, Alone] = {}
    folds = _folds(ground, seed) if inputs else []
    for own in inputs if folds else ():
        alone, name = _alone(ground, own, folds), own.factor.column
        if name not in found or alone.score > found[name].score:
            found[name] = alone
    return found


def _folds(ground: Ground, seed: int) -> Sequence[Fold]:
    design = ground.empty.design
    try:
        return split_rows([design], [ground.positions], FOLDS, seed, design.spec.time or False, design.n).folds
    except RegressionError:  # One group, or one moment: no rows can be held out.
        return []


def _alone(ground: Ground, own: Input, folds: Sequence[Fold]) -> Alone:
    """By least squares in every family. Predictions stay within the response's range, as a chance must."""
    weights, y = ground.problem.weights, ground.problem.y
    y = (y - y.mean()) / (np.ptp(y) or 1.0)
    lines = np.concatenate([own.lines, [y, np.ones(len(y))]])
    weighted = lines * np.sqrt(weights)
    whole = weighted @ weighted.T
    loss = plain_loss = 0.0
    for fold in folds:
        is_all_the_rest = len(fold.train) + len(fold.test) == len(y)
        part = weighted[:, fold.test if is_all_the_rest else fold.train]
        gram, means = _centred(whole - part @ part.T if is_all_the_rest else part @ part.T)
        block, variance = _best_choice(own, gram, len(fold.train))
        columns = block.columns
        ridge = np.diag(block.ridge(variance) + JITTER * len(y))
        slopes = np.linalg.solve(gram[np.ix_(columns, columns)] + ridge, gram[columns, -1])
        predictions = means[-1] + slopes @ (lines[np.ix_(columns, fold.test)] - means[columns, None])
        loss += weights[fold.test] @ (np.clip(predictions, y.min(), y.max()) - y[fold.test]) ** 2
        plain_loss += weights[fold.test] @ (means[-1] - y[fold.test]) ** 2
    choice = _best_choice(own, _centred(whole)[0], len(y))
    [form] = term_of(own, choice, ground, np.sqrt(weights))
    return Alone(float(1 - loss / plain_loss) if plain_loss else 0.0, form)


def _centred(gram: Array) -> tuple[Array, Array]:
    """From cross-products whose last column is the constant, those about the means, and the means."""
    means = gram[-1, :-1] / gram[-1, -1]
    return gram[:-1, :-1] - np.outer(means, gram[-1, :-1]), means


def _best_choice(own: Input, gram: Array, rows: int) -> Choice:
    lengths = np.maximum(gram.diagonal(), np.finfo(float).eps)
    judged = {block: evidence(gram, block, rows - 1, lengths[:-1], lengths[-1]) for block in own.blocks}
    best = max(judged, key=lambda block: judged[block][0] - block.price)
    return Choice(best, judged[best][1])
