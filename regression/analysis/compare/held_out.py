"""A regression's predictions for rows that it was not fitted to, in the response's own units."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from regression.analysis.compare.folds import Split, Time, shared_positions, split_rows
from regression.analysis.search.again import searched_again
from regression.analysis.search.builder import fit_with_fallback
from regression.design.cases import encode_cases
from regression.design.design import Design
from regression.design.spec import ModelSpec, Term, keys_of
from regression.messages import RegressionError
from regression.models.fit import Fit
from regression.models.fitting import refit_terms
from regression.numerics.arrays import Array, root_mean_square
from regression.numerics.matrix import ModelMatrix

SAMPLE_ROWS = 20_000
ROWS_PER_COEFFICIENT = 20
_FOR_PREDICTION: dict[str, Any] = {"errors": "classical", "cluster": None, "time": None}


@dataclass(frozen=True)
class HeldOut:
    predictions: Array
    simplified: int = 0  # Rows predicted without some of the terms.
    penalised: int = 0  # Folds that needed Firth's fit.
    found: tuple[ModelSpec, ...] = ()  # In each fold, if the search was run again.


def held_out_errors(fits: Sequence[Fit], folds: int = 5, seed: int = 0, time: Time = None) -> list[float]:
    """Each model's cross-validated error, by its family's score, with the same rows and folds for all.

    NaN for a model that the training rows are too few to fit. It weighs a change to a model, so the terms of a built
    one are taken as they are.
    """
    designs = [fit.design for fit in fits]
    positions = shared_positions(designs)
    return errors_on(fits, positions, split_rows(designs, positions, folds, seed, time, sample_size(designs)), held_out)


def sample_size(designs: Sequence[Design]) -> int:
    return max(SAMPLE_ROWS, *(ROWS_PER_COEFFICIENT * design.matrix.p for design in designs))


def errors_on(
    fits: Sequence[Fit], positions: Sequence[Array], split: Split, predict: Callable[[Fit, Array, Split], HeldOut]
) -> list[float]:
    tested = [own[split.tested] for own in positions]
    weights = [weights_at(fit.design, own) for fit, own in zip(fits, tested, strict=True)]
    # Models that weigh the rows differently must still be scored alike.
    shared = weights[0] if all(np.allclose(own, weights[0]) for own in weights) else np.ones(len(weights[0]))
    errors = []
    for fit, own, rows in zip(fits, positions, tested, strict=True):
        try:
            error = root_mean_square((predict(fit, own, split).predictions - actual_at(fit.design, rows)) * shared**0.5)
        except RegressionError:
            error = np.nan
        errors.append(error ** (2 * fit.family.score.power))
    return errors


def held_out(fit: Fit, positions: Array, split: Split) -> HeldOut:
    """Predictions in the order of split.tested."""
    parts = [_predict(fit, _terms_of(fit), positions[fold.train], positions[fold.test]) for fold in split.folds]
    predictions = np.concatenate([part.predictions for part in parts])
    return HeldOut(predictions, sum(part.simplified for part in parts), sum(part.penalised for part in parts))


def held_out_fairly(
    fit: Fit, positions: Array, split: Split, progress: Callable[[float], object] = lambda share: None
) -> HeldOut:
    """The same, but a built model is searched for again in each fold, so that no tested row had a say in its terms."""
    if fit.spec.search is None:
        return held_out(fit, positions, split)
    design, parts, found = fit.design, list[Array](), list[ModelSpec]()
    for fold in split.folds:
        progress(len(parts) / len(split.folds))
        train, test = positions[fold.train], positions[fold.test]
        if not np.ptp(actual_at(design, train)):
            found.append(replace(fit.spec, terms=()))
            parts.append(np.full(len(test), mean_at(design, train)))
            continue
        found.append(spec := replace(searched_again(fit, train), blanks="fill", **_FOR_PREDICTION))
        trained = fit_with_fallback(spec, design.frame(train, spec.columns))
        parts.append(_expected(trained, encode_cases(trained.design, design.frame(test, spec.columns)).matrix))
    return HeldOut(np.concatenate(parts), found=tuple(found))


def actual_at(design: Design, positions: Array) -> Array:
    """The response before any log or square root."""
    return np.asarray(design.response.raw.values[design.matrix.input_rows(positions)], dtype=np.float64)


def weights_at(design: Design, positions: Array) -> Array:
    """Scaled to average one."""
    if design.weights is None:
        return np.ones(len(positions))
    return np.asarray(design.weights[positions] / design.weights[positions].mean())


def mean_at(design: Design, positions: Array) -> float:
    return float(np.mean(actual_at(design, positions) * weights_at(design, positions)))


def _predict(fit: Fit, terms: tuple[Term, ...], train: Array, test: Array) -> HeldOut:
    """A row that the trained model cannot score is scored by one trained without the terms at fault."""
    design = fit.design
    if not np.ptp(actual_at(design, train)) or not (terms or fit.has_constant):
        return HeldOut(np.full(len(test), mean_at(design, train)))
    trained = trained_on(fit, train, terms)
    cases = encode_cases(trained.design, design.frame(test, design.spec.columns))
    # As in predict, a model that fills blanks scores every row.
    determined, predictions = trained.determines(cases.matrix) | fit.spec.fills_blanks, np.full(len(test), np.nan)
    predictions[cases.rows[determined]] = _expected(trained, cases.matrix)[determined]
    result = HeldOut(predictions, int(np.isnan(predictions).sum()), int(trained.spec.firth > fit.spec.firth))
    if not result.simplified:
        return result
    unseen = np.array([codes < 0 for codes in cases.codes.values()], dtype=bool).reshape(-1, len(test)).T
    for pattern in np.unique(unseen[np.isnan(predictions)], axis=0):
        rows = np.flatnonzero(np.isnan(predictions) & (unseen == pattern).all(axis=1))
        columns = {name for name, is_unseen in zip(cases.codes, pattern, strict=True) if is_unseen}
        unusable = [term for term in terms if columns.intersection(keys_of(term))] or _undetermined(trained)
        usable = tuple(term for term in terms if term not in unusable)
        predictions[rows] = _predict(fit, usable, train, test[rows]).predictions
    return result


def _undetermined(trained: Fit) -> list[Term]:
    """The last term that lost a coefficient in training, such as an interaction with an empty cell."""
    terms = [term for term in trained.design.terms if term.factors]
    last = next((term for term in reversed(terms) if not trained.estimated[term.columns].all()), terms[-1])
    return [term.factors for term in terms if term is last or term.contains(last)]


def _terms_of(fit: Fit) -> tuple[Term, ...]:
    return tuple(term.factors for term in fit.design.terms if term.factors)


def trained_on(fit: Fit, train: Array, terms: tuple[Term, ...] | None = None) -> Fit:
    """The model, or some of its terms, fitted to these rows for prediction alone, if need be by its fallback."""
    terms = _terms_of(fit) if terms is None else terms
    intercept = fit.spec.intercept or (terms != _terms_of(fit) and fit.has_constant)
    changes: dict[str, Any] = {"intercept": intercept, **_FOR_PREDICTION}
    try:
        return refit_terms(fit, terms, train, **changes)
    except RegressionError as error:
        failure = error
    if not fit.family.fallback.items() <= fit.spec.options.items():
        try:
            return refit_terms(fit, terms, train, **changes, **fit.family.fallback)
        except RegressionError as error:
            failure = error
    raise RegressionError(f"The model cannot be fitted once some rows are held out. {failure}")


def _expected(trained: Fit, cases: ModelMatrix) -> Array:
    return np.asarray(np.minimum(_means(trained, trained.linear(cases)), trained.spec.ceiling or np.inf))


def _means(trained: Fit, linear: Array) -> Array:
    """Undoing a log or square root gives a median, which runs low. Squared error calls for the mean."""
    design, response = trained.design, trained.spec.response
    if not response.is_transformed:
        return trained.family.mean(linear)
    everywhere = np.arange(design.n)
    fitted_mean = np.mean(response.scale.inverse(trained.fitted) * weights_at(design, everywhere))
    return response.scale.as_means(linear, fitted_mean, mean_at(design, everywhere), design.y.max())
