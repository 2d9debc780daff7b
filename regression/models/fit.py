"""What every fitted regression offers, given its coefficients and their uncertainty."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from regression.design.design import Design
from regression.design.spec import ModelSpec
from regression.messages import Note, RegressionError, counted, listing
from regression.models.inference import Uncertainty, inference_table
from regression.numerics.arrays import Array, row_lengths
from regression.numerics.least_squares import Span
from regression.numerics.matrix import ModelMatrix
from regression.numerics.quadratic_forms import squared_lengths
from regression.numerics.wide import Wide


@dataclass(frozen=True, eq=False, repr=False)
class Fit(ABC):
    """The linear predictor is offset + design.matrix times `solution`, whose columns are centred, not the user's."""

    design: Design
    span: Span
    solution: Wide
    offset: float
    uncertainty: Uncertainty
    own_notes: tuple[Note, ...]

    @property
    def spec(self) -> ModelSpec:
        return self.design.spec

    @property
    def df_residual(self) -> int:
        return self.design.n - self.span.rank

    @property
    @abstractmethod
    def statistics(self) -> Any: ...

    @property
    @abstractmethod
    def residuals(self) -> Array:
        """The response less its fitted mean, on the rows used."""

    @property
    @abstractmethod
    def _observations(self) -> pd.DataFrame: ...

    @abstractmethod
    def predict(self, new: pd.DataFrame, original_units: bool = False, *, flags: bool = True) -> pd.DataFrame:
        """`original_units` undoes a log or square root of the response, which makes the prediction a median.

        With `flags`, the note also marks cases that are outside or unlike the data.
        """

    @abstractmethod
    def link(self, linear: Array) -> tuple[Array, Array, Array]:
        """The mean response at a linear predictor, and its first and second derivatives."""

    @property
    def coefficients(self) -> pd.DataFrame:
        return self._coefficients.copy(deep=False)

    @property
    def observations(self) -> pd.DataFrame:
        return self._observations.copy(deep=False)

    @cached_property
    def notes(self) -> tuple[Note, ...]:
        return (*self.design.notes, *self._redundancy_notes(), *self.own_notes, *self._blindness_notes())

    def __repr__(self) -> str:
        lines = [f"{self.spec.model}: {self.spec.formula}", repr(self.coefficients), *map(str, self.notes)]
        return "\n".join(lines)

    def linear(self, matrix: ModelMatrix) -> Array:
        """The linear predictor for the rows of this design's matrix, or of one for new cases."""
        return matrix.times(self.solution.high) + self.offset

    def linear_errors(self, matrix: ModelMatrix) -> Array:
        def lengths(root: Array) -> Array:
            size = np.abs(root * self.span.lengths[:, None]).max(initial=0) or 1.0
            return np.asarray(np.sqrt(squared_lengths(matrix, root / size)) * size)

        return self._errors(lengths)

    def determines(self, matrix: ModelMatrix) -> Array:
        """Whether each row obeys the relations among the redundant columns, as the fitted rows do."""
        null = self.span.null
        if not null.size:
            return np.ones(matrix.n, dtype=bool)
        slack = 10 * np.maximum(self.span.rounding @ np.abs(null), 1e-13)
        # One random mix of the relations breaks whenever any of them does.
        mix = np.random.default_rng(0).uniform(1, 2, null.shape[1])
        return np.asarray(np.abs(matrix.times(null @ (mix / slack))) <= np.sum(mix))

    def infer(self, estimates: Array, gradients: Array, index: object = None) -> pd.DataFrame:
        """Delta-method tests and intervals. `gradients` is (k, p), with respect to `solution`."""
        errors = self._errors(lambda root: row_lengths(gradients @ root))
        null, lengths = self.span.null, np.where(self.span.lengths > 0, self.span.lengths, 1.0)
        size = np.abs(gradients / lengths).max(axis=1, keepdims=True) * (lengths @ np.abs(null))
        undetermined = np.where((np.abs(gradients @ null) > 1e-7 * size).any(axis=1), np.nan, 0.0)
        return inference_table(estimates + undetermined, errors + undetermined, *self._reference, index)

    def to_user(self, fitted: Array | Wide) -> Array:
        """(p, k) in fitted columns to the user's, with redundant coefficients held at zero."""
        basis, redundant = self.design.basis, ~self.span.kept
        user = basis.to_user_precisely(fitted, self.span.lengths) if isinstance(fitted, Wide) else basis.to_user(fitted)
        if not user[redundant].any():
            return user
        # Centring x² brings in x. If x is redundant, its share moves to the columns that explain it.
        null = basis.to_user(self.span.null)
        return np.asarray(user - null @ np.linalg.solve(null[redundant], user[redundant]))

    @cached_property
    def user_map(self) -> Array:
        """(p, p): the user's coefficients are this times `solution`, but for the offset."""
        return self.to_user(np.diag(self.span.kept.astype(float)))

    @property
    def _reference(self) -> tuple[float, float]:
        return self.uncertainty.df, self.spec.level

    @cached_property
    def _coefficients(self) -> pd.DataFrame:
        constant = self.design.basis.constant
        solution = self.solution if constant is None or not self.offset else self.solution + self.offset * constant
        estimates = self.to_user(solution[:, None] if solution.low.any() else solution.high[:, None])[:, 0]
        errors = self._errors(lambda root: row_lengths(self.to_user(root)), self.uncertainty.precise_root)
        estimates[~self.span.kept] = errors[~self.span.kept] = np.nan
        return inference_table(estimates, errors, *self._reference, self.design.labels)

    def _errors(self, lengths_along: Callable[[Any], Array], precise_root: Wide | None = None) -> Array:
        uncertainty = self.uncertainty
        errors = lengths_along(precise_root or uncertainty.root)
        if uncertainty.blind is not None:
            errors[uncertainty.is_blind(lengths_along(uncertainty.blind), lengths_along(self.span.root))] = np.nan
        return errors

    def _redundancy_notes(self) -> list[Note]:
        """A note for each term with redundant columns, naming the terms that explain them."""
        design, notes = self.design, []
        redundant = np.flatnonzero(~self.span.kept)
        for term in design.terms if len(redundant) else ():
            own = np.isin(redundant, term.columns)
            if not own.any():
                continue
            involved = np.count_nonzero(self.span.null[:, own], axis=1)
            partners = [
                f"“{t.label}”" for t in design.terms if t.factors and t is not term and involved[t.columns].any()
            ]
            names = listing([f"“{design.labels[j]}”" for j in redundant[own]])
            if partners:
                cause = f"can be worked out from {listing(partners)}"
            else:
                cause = "has no rows, or adds nothing to the other levels" if term.chosen else "never varies"
            subject = f"{names} is redundant: it" if own.sum() == 1 else f"{names} are redundant: each"
            notes.append(Note(f"{subject} {cause}, so it gets no coefficient.", warning=True))
        return notes

    def _blindness_notes(self) -> list[Note]:
        if self.uncertainty.blind is None:
            return []
        table = self._coefficients
        names = [f"“{label}”" for label in table.index[table.estimate.notna() & table.std_error.isna()]]
        text = (
            f"The chosen errors cannot be estimated for {listing(names)}: each {self.uncertainty.blind_reason}, "
            "which says nothing about how it would vary. They get no test or interval."
        )
        return [Note(text, warning=True)] if names else []

    def per_row(self, **columns: Array) -> pd.DataFrame:
        """Columns for the rows used, spread over the input's index with NaN for the others."""
        values = np.full((len(columns), len(self.design.data)), np.nan)
        for line, column in zip(values, columns.values(), strict=True):
            line[self.design.rows] = column
        return pd.DataFrame(values.T, index=self.design.data.index, columns=list(columns), copy=False)


def require_regression(fit: object) -> None:
    if not isinstance(fit, Fit):
        raise RegressionError(f"This needs a fit from ols or logit, not a {type(fit).__name__}.")


def require_enough_rows(design: Design, coefficients: int) -> None:
    if design.n > coefficients:
        return
    lost = len(design.data) - design.n
    blanks = f" ({lost:,} more lack a value in {listing([f'“{name}”' for name in design.left_out])})" if lost else ""
    raise RegressionError(
        f"Too few rows: {counted(design.matrix.p, 'coefficient')} cannot be estimated from "
        f"{counted(design.n, 'usable row')}{blanks}. Use fewer terms or more rows, and no ID column."
    )
