"""All that a family needs beyond its link, variance and deviance, when it is fitted by maximum likelihood."""

from abc import abstractmethod
from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar, Generic, Self, TypeVar

import numpy as np
import pandas as pd

from regression.design.coding import CodedTerm
from regression.design.design import Design
from regression.design.registry import MODELS
from regression.messages import Note, RegressionError
from regression.models.family import Family, Line
from regression.models.fit import Fit
from regression.models.fitting import refit_terms
from regression.models.hypotheses import overall_wald
from regression.models.inference import Uncertainty, critical_values, joint_p_value
from regression.models.penalised import Pull
from regression.models.prediction import as_frame, predict_linear
from regression.models.requirements import require_enough_rows, require_room_to_fit, require_varying_response
from regression.models.robust import robust_uncertainty
from regression.numerics.arrays import Array
from regression.numerics.newton import (
    STEPS_BEFORE_SUSPICION,
    Minimum,
    Start,
    minimise,
    warm_start,
)
from regression.numerics.objective import Objective, RowTerms
from regression.numerics.smoothing import smoothed_objective
from regression.numerics.wide import Wide

MOST_STEPS = 300


@dataclass(frozen=True)
class LikelihoodStatistics:
    n: int
    df_model: float
    df_residual: float
    log_likelihood: float
    deviance: float
    null_deviance: float
    aic: float
    bic: float
    mcfadden_r_squared: float
    test: str  # "likelihood ratio", or "Wald" under robust errors or a penalty
    chi_squared: float
    p_value: float


@dataclass(frozen=True, eq=False, repr=False)
class LikelihoodFit(Fit):
    family: "LikelihoodFamily[LikelihoodFit]"
    deviance: float

    @cached_property
    def statistics(self) -> LikelihoodStatistics:
        return self._likelihood_statistics()

    @cached_property
    def fitted(self) -> Array:
        return self.family.mean(self._linear)

    @property
    def residuals(self) -> Array:
        return np.asarray(self.design.y - self.fitted)

    @property
    def pearson_residuals(self) -> Array:
        return self._terms.residuals

    @property
    def working_weights(self) -> Array:
        return self._terms.roots**2

    @property
    def scaled_deviance(self) -> float:
        return self.deviance

    def predict(self, new: pd.DataFrame, original_units: bool = False, *, flags: bool = True) -> pd.DataFrame:
        """The mean response, with an interval made on the scale of the linear predictor."""
        linear = predict_linear(self, as_frame(new), flags)
        margin = critical_values(self.spec.level, linear.df) * linear.errors
        columns = {"prediction": linear.values, "conf_low": linear.values - margin, "conf_high": linear.values + margin}
        with np.errstate(over="ignore"):
            means = {name: self.family.mean(values) for name, values in columns.items()}
        return pd.DataFrame({**means, "note": linear.remarks.texts}, index=new.index)

    def gain_over(self, smaller: Self) -> float:
        return max(smaller.deviance - self.deviance, 0.0)

    def fit_lost_without(self, terms: list[CodedTerm]) -> float:
        null_misfit = self.statistics.null_deviance - 2 * self.family.saturated_log_likelihood(self.design.y)
        if self.is_penalised:  # A refit would let the other terms' penalties move too, and is slow.
            return self._misfit_without(terms, 1.0) / null_misfit
        rank, without = self.rank_and_deviance([t for t in self.design.terms if t.factors and t not in terms])
        if rank == self.rank:
            return 0.0  # Redundant terms: the two deviances differ only by rounding.
        return max(without - self.deviance, 0.0) / null_misfit

    def rank_and_deviance(self, terms: list[CodedTerm]) -> tuple[int, float]:
        """Of the model with only these terms, on the same rows."""
        if not terms and not self.spec.intercept:
            return 0, self.family.null_deviance(self.design.y, has_constant=False)
        if len(terms) == sum(1 for term in self.design.terms if term.factors):
            return self.rank, self.deviance
        smaller = refit_terms(self, [term.factors for term in terms], errors="classical", cluster=None)
        return smaller.rank, smaller.scaled_deviance

    @cached_property
    def _linear(self) -> Array:
        return self.linear(self.design.matrix)

    @cached_property
    def _terms(self) -> RowTerms:
        return self.family.row_terms(self.design.y, self._linear)

    def _studentized(self, standardised: Array) -> Array:
        # Williams' one-step approximation, as in R's rstudent.
        return np.asarray(np.sign(standardised) * np.sqrt(2 * self._terms.losses + self.leverage * standardised**2))

    def _likelihood_statistics(self) -> LikelihoodStatistics:
        n, y = self.design.n, self.design.y
        saturated, null = self.family.saturated_log_likelihood(y), self.family.null_deviance(y, self.has_constant)
        log_likelihood = saturated - self.deviance / 2
        if self.uses_wald_tests:
            _, chi_squared, p_value = overall_wald(self)
        else:
            chi_squared = max(null - self.deviance, 0.0)
            p_value = joint_p_value(chi_squared, self.df_model, np.inf)
        return LikelihoodStatistics(
            n=n,
            df_model=self.df_model,
            df_residual=self.df_residual,
            log_likelihood=log_likelihood,
            deviance=self.deviance,
            null_deviance=null,
            aic=2 * self.df_used - 2 * log_likelihood,
            bic=float(np.log(n)) * self.df_used - 2 * log_likelihood,
            mcfadden_r_squared=1 - log_likelihood / (saturated - null / 2),
            test=self.test_name,
            chi_squared=chi_squared,
            p_value=p_value,
        )


OwnFit = TypeVar("OwnFit", bound=LikelihoodFit, covariant=True)
TEST_LINES = (
    Line("null_deviance", "Null deviance", "What the deviance would be with no predictor."),
    Line("chi_squared", "χ²", "The {test} test of all the predictors together."),
    Line("p_value", "p-value of χ²", "How often chance alone would give a χ² this large."),
)


class LikelihoodFamily(Family, Generic[OwnFit]):
    fit_class: type[OwnFit]
    statistic_lines: ClassVar[tuple[Line, ...]] = (
        Line("mcfadden_r_squared", "McFadden's R²", "The share of the null model's log-likelihood made up."),
        Line("deviance", "Deviance", "Twice the log-likelihood that is lost to a perfect fit. Lower fits better."),
        *TEST_LINES,
    )
    compared: ClassVar[tuple[str, ...]] = ("mcfadden_r_squared",)
    measured_from_constant = ("mcfadden_r_squared",)
    classical_test = "likelihood ratio"
    checks: ClassVar[tuple[str, ...]] = ("linearity", "independence", "leverage", "collinearity")
    misfit_shares: ClassVar[tuple[float, float]] = (0.01, 0.04)

    @abstractmethod
    def linear_of(self, mean: float) -> float:
        """The link."""

    @abstractmethod
    def open_sides(self, y: Array) -> Array:
        """1 for a response at the top of the mean's range, -1 for one at the bottom, and otherwise 0."""

    @abstractmethod
    def saturated_log_likelihood(self, y: Array) -> float:
        """With every mean equal to its response."""

    def row_terms(self, y: Array, linear: Array) -> RowTerms:
        mean = self.mean(linear)
        spread = np.sqrt(self.variance(mean))
        return RowTerms(self.deviances(y, mean) / 2, self.slopes(linear)[0] / spread, (y - mean) / spread)

    def null_deviance(self, y: Array, has_constant: bool) -> float:
        """With no predictor. Without a constant either, the linear predictor is zero."""
        mean = np.full(len(y), y.mean()) if has_constant else self.mean(np.zeros(len(y)))
        return float(self.deviances(y, mean).sum())

    def objective(self, design: Design) -> Objective:
        return Objective(design.matrix, design.y, self)

    def notes(self, design: Design) -> list[Note]:
        return []

    def require_variation(self, design: Design) -> None:
        require_varying_response(design)

    def explain_slow_start(self, design: Design) -> None:
        """Called when the first steps do not settle. Raises if the data show at a glance that no fit is finite."""

    def failure(self, design: Design, endless: Array | None) -> RegressionError:
        """`endless` is a direction in which the fit improves for ever, if one was found."""
        cause = "did not settle" if endless is None else "has no finite best coefficients"
        return RegressionError(
            f"The {MODELS[self.name].adjective} fit {cause}. Try fewer terms, and look for wild values."
        )

    def fit(self, design: Design) -> OwnFit:
        require_room_to_fit(design)
        self.require_variation(design)
        objective, penalties = self.objective(design), design.basis.penalties
        if penalties is None:
            found = self._minimise(design, objective, warm_start(objective))
        else:
            objective, start = smoothed_objective(objective, penalties)
            found = self._minimise(design, objective, start)
        span, notes = found.span, self.notes(design)
        uncertainty = Uncertainty(span.root, np.inf)
        if design.spec.is_robust and span.rank:
            terms = objective.row_terms(found.coefficients)
            uncertainty, robust_notes = robust_uncertainty(design, span, terms.residuals * terms.roots, terms.roots**2)
            notes += robust_notes
        uncertainty = uncertainty.under(Pull.of(design, span, found.coefficients, 1.0), design.spec.is_robust)
        solution, deviance = Wide(found.coefficients), 2 * found.loss
        return self.fit_class(self, design, span, solution, 0.0, uncertainty, tuple(notes), deviance)

    def _minimise(self, design: Design, objective: Objective, start: Start) -> Minimum:
        found = minimise(objective, start, STEPS_BEFORE_SUSPICION - 1)
        require_enough_rows(design, found.span.free_rank)
        if found.converged:
            return found
        if not objective.is_always_finite:
            self.explain_slow_start(design)
        found = minimise(objective, Start(found.coefficients), MOST_STEPS)
        if not found.converged:
            raise self.failure(design, found.endless)
        return found
