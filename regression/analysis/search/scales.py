"""The response's scale, and a ceiling on its predictions, judged by the error on left-out rows in its own units."""

from collections.abc import Sequence

import numpy as np

from regression.analysis.search.ground import Ground
from regression.analysis.search.working import Trial
from regression.design.choices import log_for_values
from regression.design.spec import Factor
from regression.numerics.arrays import Array, root_mean_square
from regression.numerics.threads import one_blas_thread

LEAST_GAIN = 0.01  # Of the error, for a scale to be worth the harder reading.
MISSES_TRUSTED = 0.995  # The rest are capped, so that two odd rows do not choose the scale.
LEAST_CEILING_GAIN = 0.05
HIGH_QUANTILE = 0.998
FAR_ABOVE = 2  # Times the highest response.
CEILING_DIGITS = 3


def scales_to_try(ground: Ground) -> list[Factor]:
    """As it is, then ever stronger. Only a response that is never negative and trails off upwards needs others."""
    design = ground.empty.design
    plain, y = design.spec.response, ground.problem.y
    log = log_for_values(plain.column, design.y)
    if not design.spec.takes("transform") or design.event is not None or log is None:
        return [plain]
    deviations = (y - y.mean()) / (np.ptp(y) or 1.0)
    return [plain, plain.rescaled("sqrt"), log] if deviations @ deviations**2 > 0 else [plain]


def best_scale(scales: Sequence[Factor], current: Factor, actual: Array, trial: Trial) -> Factor:
    if len(scales) == 1:
        return current

    def error(response: Factor) -> float:
        y = response.scale.apply(actual)
        predictions = _in_own_units(response, y - (y - trial.smooth(y)) / trial.room)
        # A runaway prediction is the ceiling's business.
        misses = np.abs(np.minimum(predictions, actual.max()) - actual)
        return _error(np.minimum(misses, np.quantile(misses, MISSES_TRUSTED)), trial) * (
            1 + LEAST_GAIN * response.is_transformed
        )

    return min(scales, key=error)


def left_out_error(ground: Ground, response: Factor, trial: Trial) -> float:
    actual, predictions = ground.problem.y, _in_own_units(response, trial.problem.family.mean(trial.left_out))
    return _error(np.minimum(predictions, actual.max()) - actual, trial)


@one_blas_thread()
def ceiling_for(ground: Ground, response: Factor, trial: Trial) -> float | None:
    """Several large values multiply under a log, so one mistyped input could give a prediction in the billions.

    A lower ceiling is set only where the data's own rows show predictions running away. A series in time gets none.
    """
    actual, highest = ground.problem.y, float(ground.empty.design.y.max())
    if not ground.empty.spec.takes("ceiling") or ground.rules.time or ground.empty.design.event or not trial.model:
        return None
    predictions = _in_own_units(response, trial.left_out)
    limits = [limit for limit in (highest, float(np.quantile(actual, HIGH_QUANTILE))) if limit > 0]
    errors = {limit: _error(np.minimum(predictions, limit) - actual, trial) for limit in limits}
    best = min(errors, key=errors.__getitem__, default=None)
    if best is None or errors[best] > (1 - LEAST_CEILING_GAIN) * _error(predictions - actual, trial):
        best = FAR_ABOVE * highest if response.is_transformed else None
    return best and float(f"{best:.{CEILING_DIGITS}g}")


def _in_own_units(response: Factor, linear: Array) -> Array:
    with np.errstate(over="ignore"):
        return response.scale.inverse(linear)


def _error(misses: Array, trial: Trial) -> float:
    return root_mean_square(np.nan_to_num(misses * np.sqrt(trial.problem.weights)))
