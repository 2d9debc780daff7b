"""The checks that only a yes/no model needs: binned residuals, and events for each coefficient."""

from dataclasses import dataclass

import numpy as np

from regression.analysis.diagnostics.checks.check import Check, Verdict, judge
from regression.analysis.diagnostics.checks.sample import Sample
from regression.analysis.model.classification import calibration
from regression.models.fit import Fit
from regression.models.inference import joint_p_value

FEW_EVENTS, TOO_FEW_EVENTS = 10, 3
LEAST_CHANCE = 1e-12  # At zero, one event in a group would make its deviance infinite.


@dataclass(frozen=True, eq=False, kw_only=True)
class BinnedResiduals(Check):
    statistic: float  # The deviance of the groups' counts: Hosmer and Lemeshow's test, as a likelihood ratio.
    df: int
    p_value: float
    predicted: float  # In the group that fits worst.
    observed: float


@dataclass(frozen=True, eq=False, kw_only=True)
class Events(Check):
    events: int  # Rows with the rarer outcome.
    coefficients: int  # Besides the intercept.


def check_binned_residuals(sample: Sample) -> BinnedResiduals:
    fit = sample.fit
    groups = calibration(fit.fitted, fit.design.y, fit.spec.level)
    rows, predicted, observed = (groups[name].to_numpy() for name in ("rows", "predicted", "observed"))
    predicted = np.clip(predicted, LEAST_CHANCE, 1 - LEAST_CHANCE)
    parts = rows * fit.family.deviances(observed, predicted)
    statistic, df, worst = float(parts.sum()), max(len(rows) - 2, 1), parts.argmax()
    p_value = joint_p_value(max(statistic, 0.0), df, np.inf)
    return BinnedResiduals(
        verdict=judge((statistic - df) / fit.scaled_deviance, p_value, *fit.family.misfit_shares),
        statistic=statistic,
        df=df,
        p_value=p_value,
        predicted=float(predicted[worst]),
        observed=float(observed[worst]),
    )


def check_events(fit: Fit) -> Events:
    events = int(fit.design.y.sum())
    events, coefficients = min(events, fit.design.n - events), fit.df_model
    is_few, is_corrected = events < FEW_EVENTS * coefficients, fit.spec.firth
    verdict: Verdict = "ok"
    if events < TOO_FEW_EVENTS * coefficients:
        verdict = "caution" if is_corrected else "problem"
    elif is_few and not is_corrected:
        verdict = "caution"
    return Events(verdict=verdict, handled=is_few and is_corrected, events=events, coefficients=coefficients)
