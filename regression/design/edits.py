"""The changes that toggles, suggestions and remedies make to a ModelSpec. Each returns a new one.

A predictor is added and removed by its column. Its form is changed by key, so a date's parts are left as they are.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from itertools import combinations
from typing import Any

import pandas as pd

from regression.design.columns import codes_of, column_in, level_name
from regression.design.formula import parse_formula
from regression.design.registry import MODELS
from regression.design.response import natural_model
from regression.design.spec import Factor, ModelSpec, Term, columns_of, distinct, keys_of
from regression.reading.table import count_levels, kind_of


def with_model(spec: ModelSpec, model: str) -> ModelSpec:
    """Less the options that the new model does not take."""
    takes = MODELS[model].options
    return replace(
        spec,
        model=model,
        response=spec.response if "transform" in takes else Factor(spec.response.column),
        weights=spec.weights if "weights" in takes else None,
        event=spec.event if "event" in takes else None,
        ceiling=spec.ceiling if "ceiling" in takes else None,
        firth=spec.firth and "firth" in takes,
    )


def with_response_scale(spec: ModelSpec, scale: str) -> ModelSpec:
    """`scale` is a kind's name, such as "log". "" is the response as it is."""
    return replace(spec, response=spec.response.rescaled(scale))


def with_scale(spec: ModelSpec, scaled: Factor) -> ModelSpec:
    """The response, or a predictor's first form, through the function that `scaled` has."""
    if scaled.column == spec.response.column:
        return replace(spec, response=spec.response.on_scale_of(scaled))
    return with_form(spec, forms(spec)[scaled.key].on_scale_of(scaled))


def with_response(spec: ModelSpec | None, column: str, data: pd.DataFrame) -> ModelSpec:
    """The model switches to the natural one for this column."""
    spec = ModelSpec(Factor(column)) if spec is None else without_predictors(spec, column)
    spec = replace(spec, response=Factor(column), event=None, firth=False, ceiling=None, search=None)
    return with_model(spec, natural_model(column_in(data, column)))


def with_formula(spec: ModelSpec | None, formula: str, data: pd.DataFrame) -> ModelSpec:
    """Keeps the options, unless the response changes to one that they do not suit."""
    typed = parse_formula(formula, data.columns, **(spec.options if spec else {}))
    if spec is None or typed.response.column != spec.response.column:
        return replace(with_response(typed, typed.response.column, data), response=typed.response)
    return with_terms(typed, ()) if not typed.terms else replace(typed, search=spec.search)


def with_predictors(spec: ModelSpec, columns: Sequence[str], data: pd.DataFrame) -> ModelSpec:
    """Text comes in as dummies, with the commonest level as the baseline."""
    texts = [name for name in columns if kind_of(column_in(data, name)) == "text"]
    spec = with_terms(spec, [*spec.terms, *((Factor(name),) for name in columns)])
    for name in texts:
        spec = as_categories(spec, name, data)
    return spec


def with_input(spec: ModelSpec, factor: Factor) -> ModelSpec:
    """As a term of its own, unless the model has that input already."""
    return spec if factor.key in spec.inputs else with_terms(spec, [*spec.terms, (factor,)])


def without_predictors(spec: ModelSpec, *columns: str) -> ModelSpec:
    return with_terms(spec, (term for term in spec.terms if set(columns).isdisjoint(columns_of(term))))


def with_groups(spec: ModelSpec, column: str | None) -> ModelSpec:
    """With errors that hold however few the groups are. None takes the groups away."""
    return replace(spec, cluster=column, errors="classical" if column is None else "CR2")


def carried_over(spec: ModelSpec, before: pd.DataFrame, after: pd.DataFrame) -> ModelSpec | None:
    """The model once the data is prepared differently: less the columns that are gone, and true to new types."""
    response = spec.response.column
    if response not in after:
        return None
    gone = [name for name in spec.columns if name not in after]
    cleared: dict[str, Any] = {name: None for name in ("weights", "time") if getattr(spec, name) in gone}
    spec = with_groups(spec, None) if spec.cluster in gone else spec
    spec = replace(without_predictors(spec, *gone), **cleared) if gone else spec
    for name in spec.columns:
        if name not in before or (kind := kind_of(after[name])) == kind_of(before[name]):
            continue
        if name == response:
            spec = with_response(spec, name, after)
        elif name in spec.predictors:
            for part in (form for form in forms(spec).values() if form.part and form.column == name):
                spec = without_interaction(with_input(spec, Factor(name)), [part.key])
            spec = as_categories(spec, name, after) if kind == "text" else in_one_form(spec, Factor(name))
    return spec


def forms(spec: ModelSpec) -> dict[str, Factor]:
    """How each input first enters the model, by key, with the highest power of that form. Main terms come first."""
    found: dict[str, Factor] = {}
    for factor in (factor for term in sorted(spec.terms, key=len) for factor in term):
        first = found.setdefault(factor.key, factor)
        if factor.power > first.power and _same_form(factor, first):
            found[factor.key] = factor
    return {key: found[key] for key in spec.inputs}


def factors_of(spec: ModelSpec, column: str) -> list[Factor]:
    """Every way in which a predictor enters. A typed formula can have several, as in x + log(x)."""
    return [factor for term in spec.terms for factor in term if factor.key == column]


def with_form(spec: ModelSpec, form: Factor) -> ModelSpec:
    """Turn a predictor's first form into `form`, with each power up to form.power.

    In x + curve(x):curve(z), the curve follows x onto a new scale. Other forms stay.
    """
    first = forms(spec)[form.key]

    def changed(factor: Factor) -> Factor:
        if _same_form(factor, first):
            return replace(form, power=factor.power)
        if _rigid(factor) != _rigid(first) or not (first.is_penalised or factor.is_penalised):
            return factor
        return form.base if factor.categorical else factor.on_scale_of(form)

    terms = [
        tuple(map(changed, term))
        for term in spec.terms
        if all(factor.power <= form.power for factor in term if _same_form(factor, first))
    ]
    added = range(first.power + 1, form.power + 1)
    return with_terms(spec, [*terms, *((replace(form, power=power),) for power in added)])


def with_each_factor(spec: ModelSpec, column: str, change: Callable[[Factor], Factor]) -> ModelSpec:
    return with_terms(spec, (tuple(change(f) if f.key == column else f for f in term) for term in spec.terms))


def without_powers(spec: ModelSpec, column: str) -> ModelSpec:
    """A power on its own, such as x^2, becomes x. Its interactions go."""
    kept = (t for t in spec.terms if len(t) == 1 or all(f.power == 1 for f in t if f.key == column))
    return with_each_factor(replace(spec, terms=tuple(kept)), column, lambda factor: factor.base)


def in_one_form(spec: ModelSpec, form: Factor) -> ModelSpec:
    """Let a predictor enter as `form` alone, in all its terms."""
    return with_each_factor(without_powers(spec, form.key), form.key, lambda _: form)


def _same_form(factor: Factor, other: Factor) -> bool:
    return factor.base == other.base


def _rigid(factor: Factor) -> Factor:
    """The plain line or dummies behind it."""
    return replace(factor.base.straightened, shrunk=False, centred=False)


def as_number(spec: ModelSpec, column: str) -> Factor:
    """The predictor's form if that is a line, a power or a curve, else the column as it is."""
    form = forms(spec)[column]
    return form if form.kind.takes_powers else Factor(column)


def with_curve(spec: ModelSpec, column: str) -> ModelSpec:
    """On the predictor's own scale, in place of its powers or dummies. A date may have been in by its parts alone."""
    spec = without_powers(with_input(spec, Factor(column)), column)
    return with_form(spec, as_number(spec, column).curved())


def with_shrinking(spec: ModelSpec, key: str) -> ModelSpec:
    if not any(factor.categorical for factor in factors_of(spec, key)):
        spec = in_one_form(spec, Factor(key, categorical=True))
    return with_each_factor(spec, key, lambda factor: replace(factor, shrunk=factor.categorical))


def without_shrinking(spec: ModelSpec, key: str, data: pd.DataFrame) -> ModelSpec:
    spec = with_each_factor(spec, key, lambda factor: replace(factor, shrunk=False))
    return spec if forms(spec)[key].part or key in dict(spec.baselines) else as_categories(spec, key, data)


def as_categories(spec: ModelSpec, column: str, data: pd.DataFrame) -> ModelSpec:
    """Dummies, with the commonest level as the baseline."""
    codes, values = codes_of(column_in(data, column))
    # Count where the response is known, or the baseline might be a level with no usable row.
    counts = count_levels(codes[column_in(data, spec.response.column).notna().to_numpy()])
    if not len(counts):
        return in_one_form(spec, Factor(column, categorical=True))
    return with_baseline(spec, column, level_name(values[int(counts.argmax())]))


def with_baseline(spec: ModelSpec, column: str, level: str) -> ModelSpec:
    """A category that is shrunk wherever it enters has none."""
    if all(factor.shrunk for factor in factors_of(spec, column)):
        return spec
    if not any(factor.categorical and not factor.shrunk for factor in factors_of(spec, column)):
        dummies = Factor(column, categorical=True)
        spec = with_each_factor(without_powers(spec, column), column, lambda own: own if own.shrunk else dummies)
    return replace(spec, baselines=tuple(sorted({**dict(spec.baselines), column: level}.items())))


def interactions(spec: ModelSpec) -> list[tuple[str, ...]]:
    """The sets of inputs that share a term, each in the order of spec.inputs."""
    groups = (tuple(sorted(keys_of(term), key=spec.inputs.index)) for term in spec.terms)
    return [group for group in dict.fromkeys(groups) if len(group) > 1]


def with_interaction(spec: ModelSpec, columns: Sequence[str]) -> ModelSpec:
    """Add the interaction of these predictors, and every lower one that it rests on."""
    factors = [forms(spec)[column].base for column in columns]
    lower = (term for size in range(1, len(factors) + 1) for term in combinations(factors, size))
    present = {frozenset(map(_rigid, term)) for term in spec.terms if any(f.is_penalised for f in term)}
    return with_terms(spec, [*spec.terms, *(term for term in lower if frozenset(map(_rigid, term)) not in present)])


def without_interaction(spec: ModelSpec, columns: Sequence[str]) -> ModelSpec:
    """Remove it, and every higher one that rests on it."""
    return with_terms(spec, (term for term in spec.terms if not set(columns) <= set(keys_of(term))))


def with_terms(spec: ModelSpec, terms: Iterable[Term]) -> ModelSpec:
    """Goes through the formula, so that the spec is exactly what its text would give."""
    # A predictor's squares follow it, so that toggling one never reorders the predictors.
    listed = distinct(terms)
    order = {column: place for place, column in enumerate(columns_of(f for term in listed for f in term))}
    ordered = sorted(listed, key=lambda term: (len(term), order[term[0].column] if len(term) == 1 else 0))
    if not ordered:  # What the builder set goes with its last term.
        spec = replace(spec, ceiling=None, search=None)
    return parse_formula(replace(spec, terms=tuple(ordered)).formula, **spec.options, search=spec.search)
