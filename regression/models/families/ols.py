"""Linear regression by least squares."""

from dataclasses import dataclass
from functools import cached_property
from math import sqrt
from typing import Self

import numpy as np
import pandas as pd

from regression.design.coding import CodedTerm
from regression.design.columns import are_yes_and_no, column_in, numbers_of
from regression.design.design import Design, build_design
from regression.design.formula import parse_formula
from regression.design.response import Response, natural_model, outcomes_of, read_events, refuse_transform
from regression.design.spec import Blanks, Errors, ModelSpec
from regression.messages import Note, RegressionError, listing
from regression.models.family import Family, Line, Wording
from regression.models.fit import Fit
from regression.models.hypotheses import JointTest, overall_wald
from regression.models.inference import Uncertainty, critical_value, critical_values, joint_p_value
from regression.models.penalised import Pull
from regression.models.prediction import as_frame, predict_linear
from regression.models.requirements import require_enough_rows, require_room_to_fit, require_varying_response
from regression.models.robust import robust_uncertainty
from regression.numerics.arrays import Array
from regression.numerics.least_squares import LeastSquares, least_squares
from regression.numerics.smoothing import smoothed_least_squares
from regression.numerics.wide import times_exactly
from regression.reading.table import kind_of


@dataclass(frozen=True)
class OlsStatistics:
    n: int
    df_model: float
    df_residual: float
    rss: float
    tss: float
    mse: float
    rmse: float
    rse: float
    r_squared: float
    adj_r_squared: float
    f_statistic: float
    f_p_value: float
    log_likelihood: float
    aic: float
    bic: float
    centred: bool  # Whether TSS and R² are about the mean rather than about zero.


@dataclass(frozen=True, eq=False, repr=False)
class OlsFit(Fit):
    rse: float
    unexplained: float  # RSS / TSS
    total_root: float  # The square root of TSS.

    @cached_property
    def statistics(self) -> OlsStatistics:
        n, df, rank, weights = self.design.n, self.df_residual, self.df_used, self.design.weights
        centred, df_model, rmse = self.has_constant, self.df_model, self.rse * (df / n) ** 0.5
        with np.errstate(divide="ignore"):
            log_likelihood = float(-n / 2 * (np.log(2 * np.pi) + 2 * np.log(rmse) + 1))
        log_likelihood += 0.0 if weights is None else float(np.log(weights).sum()) / 2
        if not self.rse or not df_model:
            test = JointTest(df_model, np.nan, np.nan)
        elif self.uses_wald_tests:
            test = overall_wald(self)
        else:
            chi_squared = (1 / self.unexplained - 1) * df
            test = JointTest(df_model, chi_squared, joint_p_value(chi_squared, df_model, df))
        return OlsStatistics(
            n=n,
            df_model=df_model,
            df_residual=df,
            rss=self.rse * self.rse * df,
            tss=self.total_root * self.total_root,
            mse=rmse * rmse,
            rmse=rmse,
            rse=self.rse,
            r_squared=1 - self.unexplained,
            adj_r_squared=1 - self.unexplained * (n - centred) / df,
            f_statistic=test.chi_squared / (test.df or 1),
            f_p_value=test.p_value,
            log_likelihood=log_likelihood,
            aic=2 * rank - 2 * log_likelihood,
            bic=float(np.log(n)) * rank - 2 * log_likelihood,
            centred=centred,
        )

    @cached_property
    def residuals(self) -> Array:
        if not self.rse:
            return np.zeros(self.design.n)
        return (self.design.y - self._offset) - self.linear_change(self.design.matrix)

    @property
    def fitted(self) -> Array:
        return np.asarray(self.design.y - self.residuals)

    @property
    def pearson_residuals(self) -> Array:
        weighted = self.residuals if self.design.weights is None else self.residuals * self.projection.weight_roots
        return weighted / (self.rse or 1.0)

    @property
    def working_weights(self) -> Array:
        return np.broadcast_to(1.0, self.design.n) if self.design.weights is None else self.design.weights

    @property
    def scaled_deviance(self) -> float:
        residuals = self.pearson_residuals
        return float(residuals @ residuals)

    @property
    def is_exact(self) -> bool:
        return not self.rse

    @property
    def linear_unit(self) -> float:
        return self.total_root / sqrt(self.design.n)

    def predict(self, new: pd.DataFrame, original_units: bool = False, *, flags: bool = True) -> pd.DataFrame:
        linear = predict_linear(self, as_frame(new), flags)
        confidence = critical_values(self.spec.level, linear.df) * linear.errors
        scatter = critical_value(self.spec.level, self.uncertainty.df) * self.rse / np.sqrt(self._weights_of(new))
        spread = np.hypot(confidence, scatter)
        margins = {"prediction": 0, "conf_low": -confidence, "conf_high": confidence}
        margins |= {"pred_low": -spread, "pred_high": spread}
        columns = {name: linear.values + margin for name, margin in margins.items()}
        scale = self.spec.response.scale
        if flags and scale.keeps_sign and (linear.values < 0).any() and self.design.y.min() >= 0:
            linear.remarks.add(linear.values < 0, f"This is negative, which “{self.spec.response.text()}” never is.")
        if (ceiling := self.spec.ceiling) is not None:
            highest = scale.apply(np.array(float(ceiling)))
            linear.remarks.add(linear.values > highest, f"This is held at the model's ceiling of {ceiling:,.10g}.")
            columns["prediction"] = np.minimum(columns["prediction"], highest)
            columns |= {name: np.minimum(columns[name], highest) for name in ("conf_low", "pred_low")}
        if original_units:
            with np.errstate(over="ignore"):
                columns = {name: scale.inverse(values) for name, values in columns.items()}
        return pd.DataFrame({**columns, "note": linear.remarks.texts}, index=new.index)

    def gain_over(self, smaller: Self) -> float:
        ratio = smaller.rse / (self.rse or np.nan)
        return max(ratio**2 * smaller.df_residual - self.df_residual, 0.0)

    def fit_lost_without(self, terms: list[CodedTerm]) -> float:
        return self._misfit_without(terms, self.total_root)

    def _studentized(self, standardised: Array) -> Array:
        df = self.df_residual
        with np.errstate(divide="ignore", invalid="ignore"):
            return np.asarray(
                standardised * np.sqrt((df - 1 if df > 1 else np.nan) / np.maximum(df - standardised**2, 0))
            )

    def _weights_of(self, new: pd.DataFrame) -> Array | float:
        """A new case's own weight if it has one, else the average."""
        name, weights = self.spec.weights, self.design.weights
        if name is None or weights is None:
            return 1.0
        if name not in map(str, new.columns) or kind_of(column_in(new, name)) != "number":
            return float(weights.mean())
        own = numbers_of(column_in(new, name))
        return np.where(own > 0, own, weights.mean())


class Ols(Family):
    name = "ols"
    wording = Wording(
        label="A straight line (least squares)",
        switch="Model the amount instead (least squares)",
        fitted="Fitted {response}",
        fitted_axis="Fitted {response}",
        linear="{response}",
        linear_scale="{response}",
        standardised_unit="standard deviations",
        r_squared="R²",
    )
    statistic_lines = (
        Line("r_squared", "R²", "The share of the response's variation that the model accounts for."),
        Line(
            "adj_r_squared",
            "Adjusted R²",
            "R² with a penalty for each coefficient, for comparing models of different sizes.",
        ),
        Line("rse", "RSE", "Residual standard error: the typical miss, allowing for the coefficients fitted."),
        Line("rmse", "RMSE", "Root mean squared error: the square root of MSE."),
        Line("mse", "MSE", "Mean squared error: RSS divided by the number of rows."),
        Line(
            "rss",
            "RSS",
            "Residual sum of squares: the squared misses added up. The fit makes this as small as possible.",
        ),
        Line("tss", "TSS", "Total sum of squares: what RSS would be with no predictor."),
        Line("f_statistic", "F", "Variation explained against variation left. Near 1 if the predictors tell nothing."),
        Line("f_p_value", "p-value of F", "How often chance alone would give an F this large."),
    )
    compared = ("r_squared", "adj_r_squared", "rse")
    measured_from_constant = ("r_squared", "adj_r_squared")
    classical_test = "F"
    checks = ("linearity", "variance", "independence", "normality", "outliers", "leverage", "collinearity")
    misfit_shares = (0.01, 0.04)
    is_linear = True
    estimates_spread = True

    def suits(self, column: pd.Series) -> bool:
        return kind_of(column) != "text" or are_yes_and_no(outcomes_of(column))

    def better_model(self, column: pd.Series) -> str | None:
        natural = natural_model(column)
        return None if natural == self.name else natural

    def read_response(self, column: pd.Series, spec: ModelSpec) -> Response:
        if kind_of(column) != "text":
            return Response(numbers_of(column))
        refuse_transform(column, spec)
        if not are_yes_and_no(names := outcomes_of(column)):
            raise RegressionError(
                f"The response “{column.name}” holds text ({listing(names, 3)}), and a straight line needs numbers. "
                "Use logistic regression for the chance of one level, or change the column's type."
            )
        return read_events(column, spec)

    def mean(self, linear: Array) -> Array:
        return linear

    def slopes(self, linear: Array) -> tuple[Array, Array]:
        return np.ones_like(linear), np.zeros_like(linear)

    def variance(self, mean: Array) -> Array:
        return np.ones_like(mean)

    def deviances(self, y: Array, mean: Array) -> Array:
        return np.asarray((y - mean) ** 2)

    def fit(self, design: Design) -> OlsFit:
        return fit_ols(design)


FAMILY = Ols()


def ols(
    formula: str,
    data: pd.DataFrame,
    *,
    level: float = 0.95,
    weights: str | None = None,
    errors: Errors = "classical",
    cluster: str | None = None,
    time: str | None = None,
    blanks: Blanks = "drop",
    ceiling: float | None = None,
) -> OlsFit:
    """Fit `formula` by least squares. `weights`, `cluster` and `time` name columns of `data`."""
    options = {"level": level, "weights": weights, "errors": errors, "cluster": cluster, "time": time, "blanks": blanks}
    return fit_ols(build_design(parse_formula(formula, as_frame(data).columns, ceiling=ceiling, **options), data))


def fit_ols(design: Design) -> OlsFit:
    require_room_to_fit(design)
    require_varying_response(design)
    response = design.response.variable(shifted=design.basis.constant is not None)
    roots = None if design.weights is None else np.sqrt(design.weights)
    weigh, penalties = None if roots is None else lambda chunk: roots[chunk.span], design.basis.penalties
    if penalties is None:
        solved = least_squares(design.matrix, response, weigh)
    else:
        solved = smoothed_least_squares(design.matrix, response, weigh, penalties)
    span = solved.span
    require_enough_rows(design, span.free_rank)

    df, solution = design.n - span.df, times_exactly(solved.coefficients, np.array(1 / response.scale))
    rse = (solved.rss / df) ** 0.5 / response.scale
    tss = solved.rss + solved.penalty + solved.explained if span.constant is None else solved.centred_tss
    uncertainty = Uncertainty(span.root * rse, df, precise_root=span.precise_root and span.precise_root * rse)
    notes = _notes(design, solved)
    if design.spec.is_robust and rse and span.rank:
        weights = np.ones(design.n) if design.weights is None else design.weights
        residuals = (design.y - response.centre) - design.matrix.times(solution.high)
        uncertainty, robust_notes = robust_uncertainty(design, span, weights * residuals, weights)
        notes += robust_notes
    uncertainty = uncertainty.under(Pull.of(design, span, solution.high, rse), design.spec.is_robust)
    unexplained = min(solved.rss / tss, 1.0) if span.rank > (span.constant is not None) else 1.0
    total_root = tss**0.5 / response.scale
    return OlsFit(
        FAMILY, design, span, solution, response.centre, uncertainty, tuple(notes), rse, unexplained, total_root
    )


def _notes(design: Design, solved: LeastSquares) -> list[Note]:
    name, notes = design.spec.response.column, []
    if design.event is not None:
        notes.append(Note(f"“{name}” counts as 1 where it is “{design.event}”, and as 0 otherwise."))
    if not solved.rss:
        text = f"This is an exact fit: the predictors give “{name}” with no scatter left, so there are no tests."
        notes.append(Note(text, warning=True))
    if (ceiling := design.spec.ceiling) is not None:
        notes.append(Note(f"No prediction of “{name}” goes above a ceiling of {ceiling:,.10g}.", code="ceiling"))
    if solved.span.constant is None:
        text = "Without an intercept, R² is uncentred (measured from zero). Do not compare it with an ordinary R²."
        notes.append(Note(text, warning=True))
    return notes
