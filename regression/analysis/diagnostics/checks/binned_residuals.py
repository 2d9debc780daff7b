"""Do rows that are given a like chance have the event about that often?"""

from dataclasses import dataclass

import numpy as np

from regression.analysis.diagnostics.checks.check import Check, judge
from regression.analysis.diagnostics.checks.linearity import shape_of
from regression.analysis.diagnostics.evidence import Evidence
from regression.analysis.diagnostics.rule import Reads, Rule, Urgency
from regression.analysis.model.classification import calibration
from regression.models.fit import Fit
from regression.models.inference import joint_p_value
from regression.models.influence import room_beside
from regression.numerics.arrays import Array

LEAST_CHANCE = 1e-12  # At zero, one event in a group would make its deviance infinite.
FITTED_DF = 2  # Hosmer and Lemeshow's allowance for the fit.


@dataclass(frozen=True, eq=False, kw_only=True)
class BinnedResiduals(Check):
    statistic: float  # The deviance of the groups' counts: Hosmer and Lemeshow's test, as a likelihood ratio.
    df: int
    p_value: float
    predicted: float  # In the group that fits worst.
    observed: float


def _chances(fit: Fit) -> Array:
    """A penalised fit looks too timid on its own rows, so there each row is left out, by way of its leverage."""
    if not fit.is_penalised:
        return fit.fitted
    pulls = fit.leverage / room_beside(fit.leverage, unjudged=np.inf) * fit.residuals
    weights = np.maximum(fit.working_weights, LEAST_CHANCE)
    return fit.family.mean(fit.linear(fit.design.matrix) - pulls / weights)


def _measure(evidence: Evidence) -> BinnedResiduals:
    fit = evidence.sample.fit
    groups = calibration(_chances(fit), fit.design.y, fit.spec.level)
    rows, predicted, observed = (groups[name].to_numpy() for name in ("rows", "predicted", "observed"))
    predicted = np.clip(predicted, LEAST_CHANCE, 1 - LEAST_CHANCE)
    parts = rows * fit.family.deviances(observed, predicted)
    statistic, df, worst = float(parts.sum()), max(len(rows) - FITTED_DF, 1), parts.argmax()
    p_value = joint_p_value(max(statistic, 0.0), df, np.inf)
    verdict = judge((statistic - df) / fit.scaled_deviance, p_value, *fit.family.misfit_shares)
    follows_from_shape = verdict != "ok" and shape_of(evidence).check.verdict == "problem"
    return BinnedResiduals(
        verdict="caution" if follows_from_shape else verdict,
        cause="linearity" if follows_from_shape else None,
        statistic=statistic,
        df=df,
        p_value=p_value,
        predicted=float(predicted[worst]),
        observed=float(observed[worst]),
    )


# What mends the chances is a better shape, which is the linearity check's to offer.
RULE = Rule(
    reads=Reads.SAMPLE, measure=_measure, urgency=Urgency.MISFIT, remedies=lambda fit, check: (), fewest_rows=20
)
