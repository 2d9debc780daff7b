"""How well a model fits its own rows, in a sentence."""

from functools import singledispatch
from math import exp, expm1

from regression.analysis.model.curves import own_units
from regression.design.terms.kind import Steps
from regression.messages import counted
from regression.models.families.logit import LogitStatistics
from regression.models.families.ols import OlsStatistics
from regression.models.fit import Fit
from regression.models.likelihood import LikelihoodStatistics
from regression.numerics.arrays import root_mean_square
from regression.present import names, words

LARGEST_MISS_IN_PERCENT = 0.4  # On the log scale. Beyond it, misses up and down are too unlike for one percentage.


def fit_summary(fit: Fit) -> str:
    return _summary(fit.statistics, fit)


@singledispatch
def _summary(statistics: object, fit: Fit) -> str:
    raise NotImplementedError(f"{type(statistics).__name__} has no summary.")


@_summary.register
def _of_deviance(statistics: LikelihoodStatistics, fit: Fit) -> str:
    share, rows = (
        words.percent(max(1 - statistics.deviance / statistics.null_deviance, 0)),
        counted(statistics.n, "row"),
    )
    response = words.modelled_name(fit.design)
    return f"The model accounts for {share} of the variation (deviance) in {response} across {rows}."


@_summary.register
def _of_events(statistics: LogitStatistics, fit: Fit) -> str:
    subject = names.capitalised(words.is_text(fit.design, fit.spec.response.column))
    share = words.percent(statistics.events / statistics.n)
    overall = f"{subject} {fit.design.event} in {statistics.events:,} of {counted(statistics.n, 'row')} ({share})."
    if not statistics.df_model:
        return overall
    those, others = (words.percent(float(fit.fitted[fit.design.y == outcome].mean())) for outcome in (1, 0))
    return f"{overall} On average the model gives those a chance of {those}, and the others {others}."


@_summary.register
def _of_squares(statistics: OlsStatistics, fit: Fit) -> str:
    response, rows = words.modelled_name(fit.design), counted(statistics.n, "row")
    if statistics.centred and not statistics.df_model:
        value = fit.coefficients.estimate.iloc[0]
        mean = (
            words.number(value, 4) if fit.spec.response.is_transformed else words.outcome_amount(fit.design, value, 4)
        )
        return f"With no predictor, the model is just the average {response} of {rows}: {mean}."
    measured = "variation in" if statistics.centred else "squared distance from zero (not the usual R²) of"
    explained = f"The model accounts for {words.percent(statistics.r_squared)} of the {measured} {response}"
    if fit.spec.weights or fit.is_exact:
        return f"{explained} across {rows}."
    return f"{explained} across {rows}, and typically misses by {_miss(fit, statistics.rse)}."


def relative_miss(log_spread: float) -> str:
    if log_spread > LARGEST_MISS_IN_PERCENT:
        return f"a factor of about {words.number(exp(log_spread), 2)}"
    return f"about {words.percent(expm1(log_spread))}"


def _miss(fit: Fit, spread: float) -> str:
    response = fit.spec.response
    if response.steps is Steps.PERCENT:
        return relative_miss(spread)
    if response.is_transformed:
        spread = root_mean_square(own_units(fit, fit.design.y) - own_units(fit, fit.fitted))
    return f"about {words.outcome_difference(fit.design, spread, 2)}"
