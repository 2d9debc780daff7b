"""What every fitted regression offers, given its coefficients and their uncertainty."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
import pandas as pd

from regression.design.coding import CodedTerm
from regression.design.design import Design
from regression.design.registry import model_names
from regression.design.spec import ModelSpec
from regression.messages import Note, RegressionError, listing
from regression.models.family import Family, Statistics, Wording
from regression.models.hypotheses import joint_test, live_terms
from regression.models.inference import Uncertainty, inference_table
from regression.models.influence import cooks_distances, room_beside
from regression.models.redundancy import explainers, redundancy_notes
from regression.numerics.arrays import Array, row_lengths
from regression.numerics.least_squares import Span
from regression.numerics.matrix import ModelMatrix
from regression.numerics.projection import Projection
from regression.numerics.quadratic_forms import squared_lengths
from regression.numerics.wide import Wide

# A new case obeys a relation among redundant columns if it misses by no more than this many times their rounding.
ROUNDINGS_ALLOWED, LEAST_ROUNDING = 10, 1e-13
UNDETERMINED_SHARE = 1e-7  # An estimate that leans this much on such a relation has no single value.
AFTER_A_SEARCH = "The terms were picked for suiting these rows, so their p-values and intervals are optimistic."


@dataclass(frozen=True, eq=False, repr=False)
class Fit(ABC):
    """Arrays have an entry for each row used. Gradients are with respect to the columns of design.matrix."""

    family: Family
    design: Design
    # The solver's state, for models/ alone. The linear predictor is _offset + design.matrix times _solution.
    _span: Span
    _solution: Wide
    _offset: float
    uncertainty: Uncertainty
    own_notes: tuple[Note, ...]

    @property
    @abstractmethod
    def statistics(self) -> Statistics: ...

    @property
    @abstractmethod
    def fitted(self) -> Array:
        """The mean response, on the modelled scale."""

    @property
    @abstractmethod
    def residuals(self) -> Array:
        """The response less its fitted mean."""

    @property
    @abstractmethod
    def pearson_residuals(self) -> Array:
        """Residuals divided by the spread that the model gives their rows, so their variance is about one."""

    @property
    @abstractmethod
    def working_weights(self) -> Array:
        """The W of X'WX."""

    @property
    @abstractmethod
    def scaled_deviance(self) -> float:
        """What is left unexplained, in the units of squared Pearson residuals."""

    @abstractmethod
    def predict(self, new: pd.DataFrame, original_units: bool = False, *, flags: bool = True) -> pd.DataFrame:
        """`original_units` undoes a log or square root of the response, which makes the prediction a median.

        With `flags`, the note also marks cases that are outside or unlike the data.
        """

    @abstractmethod
    def gain_over(self, smaller: Self) -> float:
        """Chi-squared for the family's classical test against a nested fit on the same rows."""

    @abstractmethod
    def fit_lost_without(self, terms: list[CodedTerm]) -> float:
        """The drop in the family's R² when these terms are removed."""

    @abstractmethod
    def _studentized(self, standardised: Array) -> Array:
        """From standardised Pearson residuals, each row's residual as if it had been left out of the fit."""

    @property
    def spec(self) -> ModelSpec:
        return self.design.spec

    @property
    def formula(self) -> str:
        return self.spec.formula

    @property
    def wording(self) -> Wording:
        return self.family.wording.about(self.design)

    @property
    def rank(self) -> int:
        return self._span.rank

    @property
    def estimated(self) -> Array:
        """(p,): False for each redundant coefficient."""
        return self._span.kept

    @property
    def has_constant(self) -> bool:
        """Whether the terms span a constant, as an intercept or a full set of dummies does."""
        return self._span.constant is not None

    @cached_property
    def penalised(self) -> Array:
        """(p,): marks the coefficients that are pulled towards zero."""
        return np.zeros(self.design.matrix.p, dtype=bool) if self._span.ridge is None else self._span.ridge > 0

    @property
    def is_penalised(self) -> bool:
        return self._span.ridge is not None

    @property
    def df_used(self) -> float:
        """The rank, less what any penalty holds back."""
        return self._span.df

    def df_of(self, term: CodedTerm) -> float:
        """The degrees of freedom that one term uses."""
        root = self._span.root[term.columns]
        held = 0 if self._span.ridge is None else float(self._span.ridge[term.columns] @ np.vecdot(root, root))
        return max(int(self.estimated[term.columns].sum()) - held, 0)

    @property
    def df_model(self) -> float:
        return self.df_used - self.has_constant

    @property
    def df_residual(self) -> float:
        return self.design.n - self.df_used

    @property
    def is_exact(self) -> bool:
        """Whether no scatter is left."""
        return False

    @property
    def uses_wald_tests(self) -> bool:
        """Classical tests assume classical errors and no penalty."""
        return self.spec.is_robust or self.spec.firth or self.is_penalised

    @property
    def test_name(self) -> str:
        return "Wald" if self.uses_wald_tests else self.family.classical_test

    @property
    def linear_unit(self) -> float:
        """The size of an ordinary difference in the linear predictor."""
        return 1.0

    @property
    def coefficients(self) -> pd.DataFrame:
        """A curve, or a penalised interaction, has one row: a test of the whole term, and no estimate."""
        return self._shown_coefficients.copy(deep=False)

    @property
    def every_coefficient(self) -> pd.DataFrame:
        """A row for each of the design's columns."""
        return self._coefficients.copy(deep=False)

    @property
    def observations(self) -> pd.DataFrame:
        return self._observations.copy(deep=False)

    @cached_property
    def notes(self) -> tuple[Note, ...]:
        redundancies = redundancy_notes(self.design, self._span)
        searched = [Note(AFTER_A_SEARCH, code="searched")] if self.spec.search and self.spec.terms else []
        return (*self.design.notes, *redundancies, *self.own_notes, *self._blindness_notes(), *searched)

    @cached_property
    def projection(self) -> Projection:
        return Projection(self.design.matrix, self._span.root, self.working_weights)

    @cached_property
    def leverage(self) -> Array:
        return self.projection.leverages()

    @property
    def contributions(self) -> Array:
        """(p,): the length of each column's part in the linear predictor."""
        return np.asarray(np.abs(self._solution.high) * self._span.lengths)

    def __repr__(self) -> str:
        lines = [f"{self.spec.model}: {self.formula}", repr(self.coefficients), *map(str, self.notes)]
        return "\n".join(lines)

    def linear(self, matrix: ModelMatrix) -> Array:
        """The linear predictor for the rows of this design's matrix, or of one for new cases."""
        return self.linear_change(matrix) + self._offset

    def linear_change(self, rows: ModelMatrix | Array) -> Array:
        """The linear predictor up to a constant: exact for slopes and differences, and losing no digits to it."""
        coefficients = self._solution.high
        return rows.times(coefficients) if isinstance(rows, ModelMatrix) else np.asarray(rows @ coefficients)

    def linear_errors(self, matrix: ModelMatrix) -> tuple[Array, Array | float]:
        """With their degrees of freedom. A level that a shrunk category lacks may lie anywhere that its others do."""

        def lengths(root: Array) -> Array:
            size = np.abs(root * self._span.lengths[:, None]).max(initial=0) or 1.0
            return np.asarray(np.sqrt(squared_lengths(matrix, root / size)) * size)

        errors, pull, groups = self._errors(lengths), self.uncertainty.pull, self.uncertainty.groups
        df = self.uncertainty.df if groups is None else groups.df_of_rows(matrix, ~np.isnan(errors))
        if pull is None:
            return errors, df
        unknown = np.sqrt(matrix.variances_of_unknown_levels(pull.variances))
        errors = np.hypot(errors, unknown)
        return errors, pull.df_of(errors, unknown, lengths, df)

    def determines(self, matrix: ModelMatrix) -> Array:
        """Whether each row obeys the relations among the redundant columns, as the fitted rows do.

        Columns that happen to be blank on the same rows need not be so in a new case.
        """
        null = self._span.null[:, ~self.design.about_blanks[~self.estimated]]
        if not null.size:
            return np.ones(matrix.n, dtype=bool)
        slack = ROUNDINGS_ALLOWED * np.maximum(self._span.rounding @ np.abs(null), LEAST_ROUNDING)
        # One random mix of the relations breaks whenever any of them does.
        mix = np.random.default_rng(0).uniform(1, 2, null.shape[1])
        return np.asarray(np.abs(matrix.times(null @ (mix / slack))) <= np.sum(mix))

    def infer(self, estimates: Array, gradients: Array, index: list[str] | None = None) -> pd.DataFrame:
        """Delta-method tests and intervals. `gradients` is (k, p)."""

        def lengths_along(root: Array) -> Array:
            return row_lengths(gradients @ root)

        errors = self._errors(lengths_along)
        null, lengths = self._span.null, np.where(self._span.lengths > 0, self._span.lengths, 1.0)
        size = np.abs(gradients / lengths).max(axis=1, keepdims=True) * (lengths @ np.abs(null))
        undetermined = np.where((np.abs(gradients @ null) > UNDETERMINED_SHARE * size).any(axis=1), np.nan, 0.0)
        df = self._df_of(errors, lambda root: gradients @ root)
        return inference_table(estimates + undetermined, errors + undetermined, df, self.spec.level, index)

    def explainers_of(self, columns: range) -> Array:
        """(p,): marks the columns from which the redundant ones among these can be worked out."""
        return explainers(self._span, columns)

    def unscaled_root(self) -> Array:
        """(rank, rank): times its transpose, it inverts X'WX for the user's estimated coefficients."""
        return np.asarray(self._to_user(self._span.root)[self.estimated])

    def _to_user(self, fitted: Array | Wide) -> Array:
        """(p, k) in fitted columns to the user's, with redundant coefficients held at zero."""
        basis, redundant, lengths = self.design.basis, ~self.estimated, self._span.lengths
        user = basis.to_user_precisely(fitted, lengths) if isinstance(fitted, Wide) else basis.to_user(fitted)
        if not user[redundant].any():
            return user
        # Centring x² brings in x. If x is redundant, its share moves to the columns that explain it.
        null = basis.to_user(self._span.null)
        return np.asarray(user - null @ np.linalg.solve(null[redundant], user[redundant]))

    @cached_property
    def _user_map(self) -> Array:
        """(p, p): the user's coefficients are this times `_solution`, but for the offset."""
        return self._to_user(np.diag(self._span.kept.astype(float)))

    def _misfit_without(self, terms: list[CodedTerm], unit: float) -> float:
        """The rise in the weighted sum of squares, over unit², if these terms are held at zero."""
        plain = replace(self, uncertainty=Uncertainty(self._span.root * unit, self.df_residual))
        test = joint_test(plain, terms)
        return test.chi_squared if test.df else 0.0

    def _df_of(self, errors: Array, along: Callable[[Array], Array]) -> Array | float:
        """`along` gives the estimates' (k, m) loadings on a (p, m) root."""
        pull, groups = self.uncertainty.pull, self.uncertainty.groups
        df: Array | float = self.uncertainty.df
        if groups is not None:
            df = groups.df_of(np.where(np.isnan(errors)[:, None], 0.0, along(self._span.root)))
        return pull.df_of(errors, 0.0, lambda root: row_lengths(along(root)), df) if pull else df

    @cached_property
    def _coefficients(self) -> pd.DataFrame:
        constant = self.design.basis.constant
        solution = self._solution if constant is None or not self._offset else self._solution + self._offset * constant
        estimates = self._to_user(solution[:, None] if solution.low.any() else solution.high[:, None])[:, 0]

        def lengths_along(root: Array | Wide) -> Array:
            return row_lengths(self._to_user(root))

        errors = self._errors(lengths_along, self.uncertainty.precise_root)
        estimates[~self._span.kept] = errors[~self._span.kept] = np.nan
        df = self._df_of(errors, self._to_user)
        return inference_table(estimates, errors, df, self.spec.level, self.design.labels)

    @cached_property
    def _shown_coefficients(self) -> pd.DataFrame:
        table, terms = self._coefficients, self.design.terms
        if not any(term.is_one_row for term in terms):
            return table
        values, labels = table.to_numpy(copy=True), list(table.index)
        is_shown = np.ones(len(table), dtype=bool)
        for term in (term for term in terms if term.is_one_row and term.columns):
            first, *others = term.columns
            is_shown[others], labels[first], values[first] = False, term.label, np.nan
            wider = [other for other in live_terms(self, terms) if other.contains(term)]
            values[first, table.columns.get_loc("p_value")] = joint_test(self, [term], wider).p_value
        return pd.DataFrame(values, labels, table.columns)[is_shown]

    @cached_property
    def _observations(self) -> pd.DataFrame:
        room = room_beside(self.leverage)
        standardised = np.full(self.design.n, np.nan) if self.is_exact else self.pearson_residuals / np.sqrt(room)
        return self._per_row(
            fitted=self.fitted,
            residual=self.residuals,
            leverage=self.leverage,
            studentized=self._studentized(standardised),
            cooks_distance=cooks_distances(standardised**2, self.leverage, room, self.df_used),
        )

    def _errors(self, lengths_along: Callable[[Any], Array], precise_root: Wide | None = None) -> Array:
        uncertainty = self.uncertainty
        errors = lengths_along(precise_root or uncertainty.root)
        if uncertainty.pull is not None:
            errors = np.hypot(errors, lengths_along(uncertainty.pull.doubt))
        if uncertainty.blind is not None:
            errors[uncertainty.is_blind(lengths_along(uncertainty.blind), lengths_along(self._span.root))] = np.nan
        return errors

    def _blindness_notes(self) -> list[Note]:
        if self.uncertainty.blind is None:
            return []
        table = self._coefficients
        blind = np.flatnonzero(table.estimate.notna() & table.std_error.isna())
        names = [f"“{name}”" for name in self.design.names_of(blind)]
        text = (
            f"The chosen errors cannot be estimated for {listing(names)}: each {self.uncertainty.blind_reason}, "
            "which says nothing about how it would vary. They get no test or interval."
        )
        return [Note(text, warning=True)] if names else []

    def _per_row(self, **columns: Array) -> pd.DataFrame:
        """Columns for the rows used, spread over the input's index with NaN for the others."""
        values = np.full((len(columns), len(self.design.data)), np.nan)
        for line, column in zip(values, columns.values(), strict=True):
            line[self.design.rows] = column
        return pd.DataFrame(values.T, index=self.design.data.index, columns=list(columns), copy=False)


def require_regression(fit: object) -> None:
    if not isinstance(fit, Fit):
        raise RegressionError(f"This needs a fit from {model_names()}, not a {type(fit).__name__}.")
