"""Linear regression by least squares."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from regression.design.columns import column_in, kind_of, numbers_of
from regression.design.design import Design, build_design
from regression.design.formula import parse_formula
from regression.design.spec import Errors
from regression.design.variables import FUNCTIONS
from regression.messages import Note, RegressionError
from regression.models.fit import Fit, require_enough_rows
from regression.models.hypotheses import overall_wald
from regression.models.inference import Uncertainty, critical_value, joint_p_value
from regression.models.prediction import as_frame, predict_linear
from regression.models.robust import robust_uncertainty
from regression.numerics.arrays import Array
from regression.numerics.least_squares import LeastSquares, least_squares
from regression.numerics.quadratic_forms import squared_lengths
from regression.numerics.wide import times_exactly


@dataclass(frozen=True)
class OlsStatistics:
    n: int
    df_model: int
    df_residual: int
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
        n, df, rank, weights = self.design.n, self.df_residual, self.span.rank, self.design.weights
        centred = self.span.constant is not None
        df_model, rmse = rank - centred, self.rse * (df / n) ** 0.5
        with np.errstate(divide="ignore"):
            log_likelihood = float(-n / 2 * (np.log(2 * np.pi) + 2 * np.log(rmse) + 1))
        log_likelihood += 0.0 if weights is None else float(np.log(weights).sum()) / 2
        if not self.rse or not df_model:
            chi_squared = np.nan
        else:
            chi_squared = overall_wald(self) if self.spec.is_robust else (1 / self.unexplained - 1) * df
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
            f_statistic=chi_squared / max(df_model, 1),
            f_p_value=joint_p_value(chi_squared, df_model, self.uncertainty.df),
            log_likelihood=log_likelihood,
            aic=2 * rank - 2 * log_likelihood,
            bic=float(np.log(n)) * rank - 2 * log_likelihood,
            centred=centred,
        )

    @cached_property
    def residuals(self) -> Array:
        """On the rows used."""
        if not self.rse:
            return np.zeros(self.design.n)
        return (self.design.y - self.offset) - self.design.matrix.times(self.solution.high)

    def predict(self, new: pd.DataFrame, original_units: bool = False, *, flags: bool = True) -> pd.DataFrame:
        linear = predict_linear(self, as_frame(new), flags)
        critical = critical_value(self.spec.level, self.uncertainty.df)
        confidence = critical * linear.errors
        spread = critical * np.hypot(linear.errors, self.rse / np.sqrt(self._weights_of(new)))
        margins = {"prediction": 0, "conf_low": -confidence, "conf_high": confidence}
        margins |= {"pred_low": -spread, "pred_high": spread}
        columns = {name: linear.values + margin for name, margin in margins.items()}
        transform = self.spec.response.transform
        if flags and transform != "log" and (linear.values < 0).any() and self.design.y.min() >= 0:
            linear.remarks.add(linear.values < 0, f"This is negative, which “{self.spec.response.text()}” never is.")
        if original_units and transform:
            with np.errstate(over="ignore"):
                columns = {name: FUNCTIONS[transform].inverse(values) for name, values in columns.items()}
        return pd.DataFrame({**columns, "note": linear.remarks.texts}, index=new.index)

    def link(self, linear: Array) -> tuple[Array, Array, Array]:
        return linear, np.ones_like(linear), np.zeros_like(linear)

    @cached_property
    def _observations(self) -> pd.DataFrame:
        design, df = self.design, self.df_residual
        weights = 1.0 if design.weights is None else design.weights
        leverage = np.minimum(weights * squared_lengths(design.matrix, self.span.root), 1)
        with np.errstate(divide="ignore", invalid="ignore"):
            # A row with leverage 1 is fitted exactly whatever its value, so it cannot be judged.
            room = np.where(leverage < 1 - 1e-10, 1 - leverage, np.nan)
            standardised = self.residuals / self.rse * np.sqrt(weights / room)
            studentized = standardised * np.sqrt((df - 1 or np.nan) / np.maximum(df - standardised**2, 0))
        return self.per_row(
            fitted=design.y - self.residuals,
            residual=self.residuals,
            leverage=leverage,
            studentized=studentized,
            cooks_distance=standardised**2 * leverage / room / max(self.span.rank, 1),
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


def ols(
    formula: str,
    data: pd.DataFrame,
    *,
    level: float = 0.95,
    weights: str | None = None,
    errors: Errors = "classical",
    cluster: str | None = None,
    time: str | None = None,
) -> OlsFit:
    """Fit `formula` by least squares. `weights`, `cluster` and `time` name columns of `data`."""
    options = {"level": level, "weights": weights, "errors": errors, "cluster": cluster, "time": time}
    return fit_ols(build_design(parse_formula(formula, as_frame(data).columns, **options), data))


def fit_ols(design: Design) -> OlsFit:
    require_enough_rows(design, 1 if design.matrix.p <= 500 else design.matrix.p)
    if design.response.spread <= design.response.last_digit / 4:
        raise RegressionError(
            f"The response “{design.spec.response.column}” is constant: it has the same value in every row used, "
            "so there is nothing to explain. Choose another response."
        )
    response = design.response.variable(shifted=design.basis.constant is not None)
    roots = None if design.weights is None else np.sqrt(design.weights)
    solved = least_squares(design.matrix, response, None if roots is None else lambda chunk: roots[chunk.span])
    span = solved.span
    require_enough_rows(design, span.rank)

    df, solution = design.n - span.rank, times_exactly(solved.coefficients, np.array(1 / response.scale))
    rse = (solved.rss / df) ** 0.5 / response.scale
    tss = solved.rss + solved.explained if span.constant is None else solved.centred_tss
    uncertainty = Uncertainty(span.root * rse, df, precise_root=span.precise_root and span.precise_root * rse)
    notes = _notes(design, solved)
    if design.spec.is_robust and rse and span.rank:
        weights = np.ones(design.n) if design.weights is None else design.weights
        residuals = (design.y - response.centre) - design.matrix.times(solution.high)
        uncertainty, robust_notes = robust_uncertainty(design, span, weights * residuals, weights)
        notes += robust_notes
    unexplained = min(solved.rss / tss, 1.0) if span.rank > (span.constant is not None) else 1.0
    total_root = tss**0.5 / response.scale
    return OlsFit(design, span, solution, response.centre, uncertainty, tuple(notes), rse, unexplained, total_root)


def _notes(design: Design, solved: LeastSquares) -> list[Note]:
    name, notes = design.spec.response.column, []
    if design.event is not None:
        notes.append(Note(f"“{name}” counts as 1 where it is “{design.event}”, and as 0 otherwise."))
    if not solved.rss:
        text = f"This is an exact fit: the predictors give “{name}” with no scatter left, so there are no tests."
        notes.append(Note(text, warning=True))
    if solved.span.constant is None:
        text = "Without an intercept, R² is uncentred (measured from zero). Do not compare it with an ordinary R²."
        notes.append(Note(text, warning=True))
    return notes
