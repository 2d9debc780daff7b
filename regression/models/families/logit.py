"""Logistic regression: P(event) = 1 / (1 + exp(-Xβ)), by maximum likelihood or with Firth's penalty."""

from dataclasses import dataclass
from functools import cached_property
from types import MappingProxyType

import numpy as np
import pandas as pd
from scipy.special import expit, rel_entr

from regression.design.columns import level_name
from regression.design.design import Design, build_design
from regression.design.formula import parse_formula
from regression.design.response import Response, is_two_valued, read_events
from regression.design.spec import Blanks, Errors, ModelSpec
from regression.messages import Note, RegressionError
from regression.models.family import BRIER, Line, Wording
from regression.models.inference import as_ratios
from regression.models.likelihood import TEST_LINES, LikelihoodFamily, LikelihoodFit, LikelihoodStatistics
from regression.models.prediction import as_frame
from regression.models.separation import joint_separation, refuse_single_term_separation
from regression.numerics.arrays import Array
from regression.numerics.firth import FirthObjective
from regression.numerics.objective import Objective, RowTerms
from regression.reading.table import kind_of

LONGEST_LOG_ODDS = 600  # Beyond this the odds, or their inverse, would leave the range of a float.


@dataclass(frozen=True)
class LogitStatistics(LikelihoodStatistics):
    events: int
    tjur_r_squared: float


@dataclass(frozen=True, eq=False, repr=False)
class LogitFit(LikelihoodFit):
    @property
    def event(self) -> str:
        return str(self.design.event)

    @cached_property
    def statistics(self) -> LogitStatistics:
        events, among_events = int(self.design.y.sum()), float(self.fitted @ self.design.y)
        among_others = float(self.fitted.sum()) - among_events
        tjur = among_events / events - among_others / (self.design.n - events)
        return LogitStatistics(**vars(self._likelihood_statistics()), events=events, tjur_r_squared=tjur)

    @property
    def odds_ratios(self) -> pd.DataFrame:
        return as_ratios(self.coefficients).rename(columns={"estimate": "odds_ratio"})


class Logit(LikelihoodFamily[LogitFit]):
    name = "logit"
    fit_class = LogitFit
    wording = Wording(
        label="An S-curve (logistic)",
        switch="Model the chance instead (logistic)",
        fitted="Fitted chance",
        fitted_axis="Predicted chance",
        linear="log odds({response} is {event})",
        linear_scale="the log odds",
        standardised_unit="log odds",
        r_squared="McFadden's R²",
        interaction_scale="odds",
        ratio="Odds ratio",
        coefficients="Log odds that {response} is {event}.",
    )
    statistic_lines = (
        Line("events", "Events", "Rows where the response is the event."),
        Line("tjur_r_squared", "Tjur's R²", "The average predicted chance for events, less that for the other rows."),
        Line(
            "mcfadden_r_squared", "McFadden's R²", "The share of the null deviance removed. 0.2 is already a good fit."
        ),
        Line("deviance", "Deviance", "Minus twice the log-likelihood. Lower fits better."),
        *TEST_LINES,
    )
    compared = ("mcfadden_r_squared", "tjur_r_squared")
    checks = ("linearity", "binned_residuals", "independence", "leverage", "collinearity", "events")
    misfit_shares = (0.004, 0.012)
    score = BRIER
    fallback = MappingProxyType({"firth": True})
    predicts_chances = True
    has_cutoff = True

    def suits(self, column: pd.Series) -> bool:
        return kind_of(column) == "text" or is_two_valued(column)

    def is_natural_for(self, column: pd.Series) -> bool:
        return self.suits(column)

    def read_response(self, column: pd.Series, spec: ModelSpec) -> Response:
        return read_events(column, spec)

    def mean(self, linear: Array) -> Array:
        return np.asarray(expit(linear))

    def linear_of(self, mean: float) -> float:
        return float(np.log(mean / (1 - mean)))

    def slopes(self, linear: Array) -> tuple[Array, Array]:
        share, rest = expit(linear), expit(-linear)
        return share * rest, share * rest * (rest - share)

    def variance(self, mean: Array) -> Array:
        return np.asarray(mean * (1 - mean))

    def deviances(self, y: Array, mean: Array) -> Array:
        return np.asarray(2 * (rel_entr(y, mean) + rel_entr(1 - y, 1 - mean)))

    def open_sides(self, y: Array) -> Array:
        return np.asarray(2 * y - 1)

    def saturated_log_likelihood(self, y: Array) -> float:
        return 0.0

    def row_terms(self, y: Array, linear: Array) -> RowTerms:
        # The odds against each observed outcome. Everything follows from them without a 1 - p that would cancel.
        signs = self.open_sides(y)
        odds = np.exp(np.clip(-signs * linear, -LONGEST_LOG_ODDS, LONGEST_LOG_ODDS))
        root_odds = np.sqrt(odds)
        return RowTerms(losses=np.log1p(odds), roots=root_odds / (1 + odds), residuals=signs * root_odds)

    def null_deviance(self, y: Array, has_constant: bool) -> float:
        """From the two counts, which spares a pass over the rows."""
        events = int(y.sum())
        share = events / len(y) if has_constant else 0.5
        return -2 * float(events * np.log(share) + (len(y) - events) * np.log1p(-share))

    def informative_share(self, y: Array) -> float:
        share = float(y.mean())
        return min(share, 1 - share)

    def objective(self, design: Design) -> Objective:
        if design.spec.firth:
            return FirthObjective(design.matrix, design.y, self, pull=lambda linear: 0.5 - expit(linear))
        return super().objective(design)

    def notes(self, design: Design) -> list[Note]:
        texts = [f"The event is “{design.spec.response.column}” = “{design.event}”."]
        if design.spec.firth:
            texts.append("This is Firth's penalised fit. Its intervals and tests are Wald's, which are approximate.")
        return [Note(text) for text in texts]

    def require_variation(self, design: Design) -> None:
        if design.y.min() == design.y.max():
            raise RegressionError(
                f"The response “{design.spec.response.column}” is constant: {'every' if design.y[0] else 'no'} row "
                f"used is “{design.event}”, so there is nothing to explain."
            )

    def explain_slow_start(self, design: Design) -> None:
        refuse_single_term_separation(design)

    def failure(self, design: Design, endless: Array | None) -> RegressionError:
        if endless is not None:
            return joint_separation(design, endless)
        return RegressionError(
            "The logistic fit did not settle. Try Firth's fit or fewer terms, and look for wild values."
        )


FAMILY = Logit()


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
    blanks: Blanks = "drop",
) -> LogitFit:
    """Fit the chance that the response is `event`: by default 1, True or Yes, else the later of two levels."""
    options = {"firth": firth, "level": level, "errors": errors, "cluster": cluster, "time": time, "blanks": blanks}
    named = None if event is None else level_name(event)
    spec = parse_formula(formula, as_frame(data).columns, model=FAMILY.name, event=named, **options)
    return FAMILY.fit(build_design(spec, data))
