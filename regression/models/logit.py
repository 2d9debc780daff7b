"""Logistic regression: P(event) = 1 / (1 + exp(-Xβ)), by maximum likelihood or with Firth's penalty."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from scipy.special import expit

from regression.design.columns import level_name
from regression.design.design import Design, build_design
from regression.design.formula import parse_formula
from regression.design.spec import Errors
from regression.messages import Note, RegressionError
from regression.models.fit import Fit, require_enough_rows
from regression.models.hypotheses import overall_wald
from regression.models.inference import Uncertainty, critical_value, joint_p_value
from regression.models.prediction import as_frame, predict_linear
from regression.models.robust import robust_uncertainty
from regression.models.separation import joint_separation, refuse_single_term_separation
from regression.numerics.arrays import Array
from regression.numerics.logistic import STEPS_BEFORE_SUSPICION, Logistic, newton, warm_start
from regression.numerics.quadratic_forms import squared_lengths
from regression.numerics.wide import Wide

MOST_STEPS = 300


@dataclass(frozen=True)
class LogitStatistics:
    n: int
    events: int
    df_model: int
    df_residual: int
    log_likelihood: float
    deviance: float
    null_deviance: float
    aic: float
    bic: float
    mcfadden_r_squared: float
    tjur_r_squared: float
    test: str  # "likelihood ratio", or "Wald" under robust errors or Firth's penalty
    chi_squared: float
    p_value: float


@dataclass(frozen=True, eq=False, repr=False)
class LogitFit(Fit):
    log_likelihood: float

    @property
    def event(self) -> str:
        return str(self.design.event)

    @property
    def uses_wald_tests(self) -> bool:
        return self.spec.is_robust or self.spec.firth

    @cached_property
    def statistics(self) -> LogitStatistics:
        n, y, rank = self.design.n, self.design.y, self.span.rank
        events, has_constant = int(y.sum()), self.span.constant is not None
        share = events / n if has_constant else 0.5
        null = float(events * np.log(share) + (n - events) * np.log1p(-share))
        chi_squared = overall_wald(self) if self.uses_wald_tests else max(2 * (self.log_likelihood - null), 0.0)
        among_events = float(self.probabilities @ y)
        return LogitStatistics(
            n=n,
            events=events,
            df_model=rank - has_constant,
            df_residual=self.df_residual,
            log_likelihood=self.log_likelihood,
            deviance=-2 * self.log_likelihood,
            null_deviance=-2 * null,
            aic=2 * rank - 2 * self.log_likelihood,
            bic=float(np.log(n)) * rank - 2 * self.log_likelihood,
            mcfadden_r_squared=1 - self.log_likelihood / null,
            tjur_r_squared=among_events / events - (float(self.probabilities.sum()) - among_events) / (n - events),
            test="Wald" if self.uses_wald_tests else "likelihood ratio",
            chi_squared=chi_squared,
            p_value=joint_p_value(chi_squared, rank - has_constant, self.uncertainty.df),
        )

    @property
    def odds_ratios(self) -> pd.DataFrame:
        with np.errstate(over="ignore"):
            ratios = np.exp(self.coefficients[["estimate", "conf_low", "conf_high"]])
        return pd.DataFrame(ratios).rename(columns={"estimate": "odds_ratio"})

    @cached_property
    def probabilities(self) -> Array:
        """On the rows used."""
        return np.asarray(expit(self.linear(self.design.matrix)))

    @property
    def residuals(self) -> Array:
        return np.asarray(self.design.y - self.probabilities)

    def predict(self, new: pd.DataFrame, original_units: bool = False, *, flags: bool = True) -> pd.DataFrame:
        """The probability of the event, with an interval made on the log-odds scale."""
        linear = predict_linear(self, as_frame(new), flags)
        margin = critical_value(self.spec.level, self.uncertainty.df) * linear.errors
        columns = {"prediction": linear.values, "conf_low": linear.values - margin, "conf_high": linear.values + margin}
        probabilities = {name: expit(values) for name, values in columns.items()}
        return pd.DataFrame({**probabilities, "note": linear.remarks.texts}, index=new.index)

    def link(self, linear: Array) -> tuple[Array, Array, Array]:
        share, rest = expit(linear), expit(-linear)
        return share, share * rest, share * rest * (rest - share)

    @cached_property
    def _observations(self) -> pd.DataFrame:
        linear = self.linear(self.design.matrix)
        leverage = np.minimum(self.link(linear)[1] * squared_lengths(self.design.matrix, self.span.root), 1)
        room, signs = np.where(leverage < 1 - 1e-10, 1 - leverage, np.nan), 2 * self.design.y - 1
        pearson_squared = np.exp(np.minimum(-signs * linear, 600))
        return self.per_row(
            fitted=self.probabilities,
            residual=self.residuals,
            leverage=leverage,
            # Williams' one-step approximation, as in R's rstudent.
            studentized=signs * np.sqrt(2 * np.log1p(pearson_squared) + leverage * pearson_squared / room),
            cooks_distance=pearson_squared * leverage / room**2 / max(self.span.rank, 1),
        )


def logit(
    formula: str,
    data: pd.DataFrame,
    *,
    event: object = None,
    firth: bool = False,
    level: float = 0.95,
    errors: Errors = "classical",
    cluster: str | None = None,
    time: str | None = None,
) -> LogitFit:
    """Fit the chance that the response is `event`: by default 1, True or Yes, else the later of two levels."""
    options = {"firth": firth, "level": level, "errors": errors, "cluster": cluster, "time": time}
    named = None if event is None else level_name(event)
    spec = parse_formula(formula, as_frame(data).columns, model="logit", event=named, **options)
    return fit_logit(build_design(spec, data))


def fit_logit(design: Design) -> LogitFit:
    spec, name = design.spec, design.spec.response.column
    require_enough_rows(design, 1 if design.matrix.p <= 500 else design.matrix.p)
    if design.y.min() == design.y.max():
        raise RegressionError(
            f"The response “{name}” is constant: {'every' if design.y[0] else 'no'} row used is “{design.event}”, "
            "so there is nothing to explain."
        )
    found = _maximise(design)
    span = found.span
    uncertainty, notes = Uncertainty(span.root, np.inf), [Note(f"The event is “{name}” = “{design.event}”.")]
    if spec.firth:
        notes.append(Note("This is Firth's penalised fit. Its intervals and tests are Wald's, which are approximate."))
    if spec.is_robust and span.rank:
        shares = expit(design.matrix.times(found.coefficients))
        uncertainty, robust_notes = robust_uncertainty(design, span, design.y - shares, shares * (1 - shares))
        notes += robust_notes
    return LogitFit(design, span, Wide(found.coefficients), 0.0, uncertainty, tuple(notes), found.log_likelihood)


def _maximise(design: Design) -> Logistic:
    matrix, y, firth = design.matrix, design.response.raw.values, design.spec.firth
    found = newton(matrix, y, warm_start(matrix, y), STEPS_BEFORE_SUSPICION - 1, firth=firth)
    require_enough_rows(design, found.span.rank)
    if found.converged:
        return found
    if not firth:
        refuse_single_term_separation(design)
    found = newton(matrix, y, found.coefficients, MOST_STEPS, firth=firth)
    if found.separating is not None:
        raise joint_separation(design, found.separating)
    if not found.converged:
        raise RegressionError(
            "The logistic fit did not settle. Try Firth's fit or fewer terms, and look for wild values."
        )
    return found
