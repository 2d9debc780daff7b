"""KNN at every K, the regression and the plain mean, scored on the same held-out rows."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import zip_longest
from typing import Literal

import numpy as np
import pandas as pd

from regression.analysis.compare.folds import Split, Time, shared_positions
from regression.analysis.compare.held_out import HeldOut, actual_at, held_out_fairly, mean_at, weights_at
from regression.analysis.compare.related import split_related_rows
from regression.analysis.compare.scores import Gap, gap, score_table, squared_errors
from regression.design import edits
from regression.design.design import Design, build_design
from regression.design.spec import Factor, ModelSpec
from regression.messages import Note, RegressionError, counted
from regression.models.family import Score
from regression.models.fit import Fit, require_regression
from regression.models.knn import KnnFit, require_predictor, require_whole
from regression.numerics.arrays import Array

MOST_ROWS = 100_000
MOST_PREDICTIONS = 50_000_000
TIED_ERRORS = 1e-12  # As a share of the least. Among Ks that tie, the smallest wins.
SHARE_OF_SEARCHING = 0.7  # Of the wait, for a built model.
METHODS = ("regression", "knn", "mean")


@dataclass(frozen=True, eq=False, repr=False)
class Contest:
    """Arrays have an entry for each tested row, in the order of split.tested."""

    fit: Fit
    split: Split
    standardize: bool
    actual: Array
    weights: Array
    by_k: Array  # (rows, K)
    by_method: Array  # (rows, METHODS). KNN's is at the K that did best in the other folds.
    best_k: int
    notes: tuple[Note, ...]

    @property
    def score(self) -> Score:
        return self.fit.family.score

    @cached_property
    def curve(self) -> pd.DataFrame:
        """A row for each K: rmse, mae and r_squared, or brier, accuracy and auc."""
        table = score_table(self.by_k, self.actual, self.weights, self.score.measures)
        return table.set_axis(pd.RangeIndex(1, len(table) + 1, name="k"))

    @cached_property
    def scores(self) -> pd.DataFrame:
        """The same for each method."""
        table = score_table(self.by_method, self.actual, self.weights, self.score.measures)
        table.index = pd.Index(METHODS, name="method")
        if "auc" in table:
            # The overall share ranks no row above another, though it differs a little from fold to fold.
            table.loc["mean", "auc"] = 0.5
        return table

    @property
    def predictions(self) -> pd.DataFrame:
        """The tested rows under the data's index: fold, actual, and each method's prediction."""
        design = self.fit.design
        columns = {"fold": self.split.homes + 1, "actual": self.actual}
        columns |= dict(zip(METHODS, self.by_method.T, strict=True))
        index = design.data.index[design.matrix.input_rows(self.split.tested)]
        return pd.DataFrame(columns, index=index).iloc[self.split.tested.argsort()]

    @cached_property
    def verdict(self) -> Literal["knn", "regression", "tie"]:
        if self.gap("knn", "regression").is_lower and self.gap("knn", "mean").is_lower and self.is_lead_steady:
            return "knn"
        return "regression" if self.gap("regression", "knn").is_lower else "tie"

    @property
    def is_lead_steady(self) -> bool:
        """Under drift KNN must lead in every fold, as a lucky turn of the series can give it most of them."""
        regression, knn, _ = self._losses.T
        return not self.split.drifts or bool((np.bincount(self.split.homes, knn - regression) < 0).all())

    @cached_property
    def beats_mean(self) -> bool:
        """Whether either method clearly does."""
        return any(self.gap(method, "mean").is_lower for method in ("regression", "knn"))

    def gap(self, method: str, other: str) -> Gap:
        """One method's RMSE, or Brier score, as a multiple of another's."""
        first, second = (self._losses[:, METHODS.index(name)] for name in (method, other))
        return gap(first, second, self.split.units, self.score.power)

    @cached_property
    def _losses(self) -> Array:
        return squared_errors(self.by_method, self.actual) * self.weights[:, None]

    def __repr__(self) -> str:
        return "\n".join([f"verdict: {self.verdict}, best K: {self.best_k}", repr(self.scores), *map(str, self.notes)])


def compare_knn(
    fit: Fit,
    max_k: int = 50,
    folds: int = 5,
    seed: int = 0,
    *,
    time: Time = None,
    standardize: bool = True,
    max_rows: int = MOST_ROWS,
    progress: Callable[[float], object] = lambda share: None,
) -> Contest:
    """`time` names a column to test on later rows by. A date in the model, or drift, does so unless it is False."""
    require_regression(fit)
    design = fit.design
    require_predictor(design)
    require_whole("max_k", max_k, 1)
    require_whole("max_rows", max_rows, 2)
    positions = shared_positions([design])
    split = split_related_rows([fit], positions, folds, seed, time, max_rows)
    tested, most_k = split.tested, min(max_k, *(len(fold.train) for fold in split.folds))
    if len(tested) * most_k > MOST_PREDICTIONS:
        limit = MOST_PREDICTIONS // len(tested)
        raise RegressionError(f"With {len(tested):,} rows to test, max_k can be at most {limit:,}; it is {max_k:,}.")

    searching = SHARE_OF_SEARCHING if fit.spec.search else 0.0
    regression, parts = held_out_fairly(fit, positions[0], split, lambda share: progress(share * searching)), []
    for fold, found in zip_longest(split.folds, regression.found):
        own = design if found is None else _with_inputs_of(found, design)
        if own.spec.terms:
            parts.append(KnnFit(own, most_k, standardize, fold.train).predict_rows(fold.test))
        else:
            parts.append(np.full((len(fold.test), most_k), mean_at(design, fold.train)))
        progress(searching + (1 - searching) * len(parts) / len(split.folds))
    by_k, actual, weights = np.concatenate(parts), actual_at(design, tested), weights_at(design, tested)
    sizes = [len(part) for part in parts]
    best, chosen = _choose_k(by_k, actual, weights, sizes)
    means = np.repeat([mean_at(design, fold.train) for fold in split.folds], sizes)
    by_method = np.column_stack([regression.predictions, by_k[np.arange(len(by_k)), np.repeat(chosen, sizes)], means])
    notes = (*split.notes, *_contest_notes(fit, regression))
    return Contest(fit, split, standardize, actual, weights, by_k, by_method, best + 1, notes)


def _with_inputs_of(found: ModelSpec, design: Design) -> Design:
    """KNN gets the columns that the fold's own search chose, or it would be the only one to have seen the answers."""
    forms = (form if form.categorical else Factor(form.column) for form in edits.forms(found).values())
    plain = replace(
        found, response=Factor(found.response.column), terms=tuple((form,) for form in forms), blanks="fill"
    )
    return build_design(plain, design.frame(None, plain.columns))


def _choose_k(by_k: Array, actual: Array, weights: Array, sizes: list[int]) -> tuple[int, Array]:
    """The best column over all, and for each fold the best over the others: a fold must not pick its own winner."""
    losses, edges = squared_errors(by_k, actual), np.cumsum(sizes)[:-1]
    pairs = zip(np.split(weights, edges), np.split(losses, edges), strict=True)
    by_fold = np.array([np.einsum("i,ij->j", *pair) for pair in pairs])
    total = by_fold.sum(axis=0)

    def first_best(sums: Array) -> Array:
        return np.asarray((sums <= sums.min(axis=-1, keepdims=True) + TIED_ERRORS * total.min()).argmax(axis=-1))

    # A lone fold has no others to ask, so it gets the usual rule of thumb, the square root of the rows.
    lone = np.array([min(int(sizes[0] ** 0.5), len(total)) - 1])
    return int(first_best(total)), first_best(total - by_fold) if len(sizes) > 1 else lone


def _contest_notes(fit: Fit, regression: HeldOut) -> list[Note]:
    spec, texts = fit.spec, []
    if regression.found:
        texts.append("The model was built by a search, so the search was run again without each fold's rows.")
    if regression.simplified:
        texts.append(
            f"For {counted(regression.simplified, 'held-out row')} with a level or combination that training lacked, "
            "the regression predicted without the terms that need it."
        )
    if regression.penalised:
        texts.append(f"Outcomes were separated in {counted(regression.penalised, 'fold')}, where Firth's fit was used.")
    if spec.response.is_transformed:
        texts.append(
            f"Scores are in the units of “{spec.response.column}”. The regression's predictions were turned back from "
            f"{spec.response.text()} and adjusted to average right on the training rows."
        )
    if spec.weights is not None:
        texts.append(f"Neighbours and scores are weighted by “{spec.weights}”, as the regression is.")
    return [Note(text) for text in texts]
