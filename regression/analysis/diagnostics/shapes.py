"""The other shapes and scales that a model might take, and one measure of how well the data support each."""

from collections.abc import Container, Iterator

import numpy as np

from regression.analysis.diagnostics.checks.candidates import WORTH_A_LOG, Missing
from regression.analysis.model.typical import linear_at
from regression.design import edit, edits
from regression.design.columns import column_in
from regression.design.edit import Edit
from regression.design.spec import ModelSpec
from regression.models.family import family_named
from regression.models.fit import Fit
from regression.numerics.arrays import Array
from regression.reading.table import kind_of

# Prices are in twice the log-likelihood.
PRICE = 3.0  # Of a degree of freedom.
TURN_PRICE, DEEPEST_PRICED = 200, 0.06  # For turning back by a share of the effect's range, up to this share.
CLEAR_TURN = 0.2
GRID = 40
MOST_IN_SURFACE = 5
FEWEST_VALUES_FOR_A_CURVE = 4


def additions(fit: Fit, missing: Missing) -> Iterator[Edit]:
    """What might supply it. Every change of form leads one way, so advice cannot go round in circles."""
    spec, columns = fit.spec, missing.columns
    if missing.kind == "intercept":
        yield edit.add_intercept(spec)
    elif missing.kind == "interaction":
        yield edit.add_interaction(spec, columns)
    elif missing.kind == "curve":
        yield from _bends(fit, columns[0])
    elif missing.kind == "trend":
        yield edit.add_trend(spec, columns[0])
    elif missing.part is not None:
        yield edit.add_season(spec, missing.part)
    elif missing.kind == "settings" and 1 < len(columns) <= MOST_IN_SURFACE:
        curved = [name for name in columns if _count_values(fit, name) > 2]
        yield edit.add_surface(spec, columns, curved)


def _bends(fit: Fit, name: str) -> Iterator[Edit]:
    """A log, a square or a curve: never a higher power, and never categories."""
    spec, form = fit.spec, edits.forms(fit.spec)[name]
    logs = list(log_of_predictor(fit, name))
    if form.can_be_squared:
        yield from logs
        if not form.is_transformed:
            yield edit.add_powers(spec, name)
    if _count_values(fit, name) >= FEWEST_VALUES_FOR_A_CURVE:
        if not form.is_penalised:
            yield edit.use_curve(spec, name)
        values = fit.design.numbers[name][fit.design.rows]
        if values.max() > WORTH_A_LOG * values.min():
            yield from (edit.use_curve_of_log(log) for log in logs)


def _count_values(fit: Fit, name: str) -> int:
    return len(np.unique(fit.design.numbers[name][fit.design.rows]))


def log_of(fit: Fit, name: str, spec: ModelSpec | None = None) -> Edit:
    """The log that suits a predictor, or the response, on the rows used."""
    return edit.take_log(spec or fit.spec, fit.design.frame(None, [name])[name])


def log_of_predictor(fit: Fit, name: str) -> Iterator[Edit]:
    if not edits.forms(fit.spec)[name].is_transformed and fit.design.kinds[name] == "number":
        yield log_of(fit, name)


def response_scales(fit: Fit, beside: Container[str] | None = None) -> Iterator[Edit]:
    """Another kind of model if the family knows a better one, and otherwise a log.

    `beside` names the predictors that may be logged with it, if not all.
    """
    spec, name = fit.spec, fit.spec.response.column
    response = column_in(fit.design.data, name)
    if better := fit.family.better_model(response):
        switch = edit.switch_model(spec, better, family_named(better).wording.switch)
        if switch.spec.weights == spec.weights:
            yield switch
    elif spec.takes("transform") and not spec.response.is_transformed and kind_of(response) == "number":
        yield (logged := log_of(fit, name))
        # A straight line is no longer straight once the response alone is logged.
        plain = [key for key, form in edits.forms(spec).items() if form.is_plain and (beside is None or key in beside)]
        if wide := [key for key in plain if _spans_sizes(fit, key)]:
            yield edit.take_logs(logged, wide)


def _spans_sizes(fit: Fit, name: str) -> bool:
    if fit.design.kinds[name] != "number" or name not in fit.design.numbers:
        return False
    values = fit.design.numbers[name][fit.design.rows]
    return bool(0 < WORTH_A_LOG * values.min() < values.max())


def misfit(fit: Fit, more_df: int = 0) -> float:
    """Minus twice the log-likelihood in the response's own units, plus a price for each degree of freedom."""
    design = fit.design
    slopes = fit.spec.response.scale.slope(design.response.raw.values[design.rows].astype(np.float64))
    df = fit.df_used + more_df
    # Few rows are easily overfitted (Hurvich and Tsai).
    price = PRICE * df + 2 * df * (df + 1) / max(design.n - df - 1, 1)
    with np.errstate(divide="ignore"):
        return float(-2 * (fit.statistics.log_likelihood + np.log(slopes).sum()) + price)


def price_of_turns(fit: Fit, columns: tuple[str, ...]) -> float:
    """A square that follows a plateau comes down again, and a curve can overshoot in a gap between doses.

    A turn that the observed values show must earn its place. One that lies only between them cannot.
    """
    price = 0.0
    for name in (name for name in columns if name in fit.design.numbers and fit.design.kinds[name] == "number"):
        values = fit.design.numbers[name][fit.design.rows].astype(np.float64)
        observed = np.quantile(values, np.linspace(0, 1, GRID), method="nearest")
        grid = np.union1d(np.linspace(values.min(), values.max(), GRID), observed)
        effect = effect_along(fit, name, grid)
        shown = _depth_of_turns(effect[np.isin(grid, observed)])
        depth = (
            DEEPEST_PRICED
            if shown > CLEAR_TURN
            else min(shown, DEEPEST_PRICED) + max(_depth_of_turns(effect) - shown, 0)
        )
        price = max(price, TURN_PRICE * depth)
    return price


def _depth_of_turns(effect: Array) -> float:
    """How far it goes against its main direction, as a share of how far it goes with it."""
    steps = np.diff(effect)
    rise, fall = steps[steps > 0].sum(), -steps[steps < 0].sum()
    return float(min(rise, fall) / max(rise, fall)) if rise and fall else 0.0


def effect_along(fit: Fit, name: str, values: Array) -> Array:
    """The linear predictor at these values of one predictor, with the others as in the middle row."""
    middle = np.argsort(fit.fitted)[fit.design.n // 2]
    frame = fit.design.frame(np.full(len(values), middle), fit.spec.predictors).reset_index(drop=True)
    frame[name] = values
    return linear_at(fit, frame)
