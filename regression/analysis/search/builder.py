"""Build a model for me: from a response and a table to an ordinary fit."""

from collections.abc import Callable, Collection
from dataclasses import dataclass, replace
from functools import cached_property

import pandas as pd

from regression.analysis.search.eligible import left_out_notes
from regression.analysis.search.ground import Ground, columns_to_try, prepare_ground, starting_spec
from regression.analysis.search.inputs import Input
from regression.analysis.search.rounds import MOST_TERMS, Outcome, Progress, search
from regression.analysis.search.scales import ceiling_for
from regression.analysis.search.screen import NEARLY_PERFECT, screen_inputs
from regression.analysis.search.steps import Step, nearly_as_good, steps_of
from regression.analysis.search.terms import term_of
from regression.analysis.search.working import Model
from regression.design import edits
from regression.design.spec import Factor, ModelSpec, Search
from regression.messages import Note, RegressionError
from regression.models.family import family_named
from regression.models.fit import Fit
from regression.models.fitting import fit_model
from regression.numerics.threads import one_blas_thread


@dataclass(frozen=True, eq=False)
class Found:
    start: ModelSpec
    recipe: Search
    ground: Ground
    outcome: Outcome

    @cached_property
    def spec(self) -> ModelSpec:
        return self._spec_of(self.outcome.trial.model, smaller=False)

    @cached_property
    def steps(self) -> list[Step]:
        """The model's terms, the most useful first."""
        return steps_of(self.ground, self.outcome)

    @cached_property
    def smaller(self) -> ModelSpec | None:
        """A model of clearly fewer terms that is nearly as good, if there is one."""
        step = nearly_as_good(self.steps)
        return None if step is None else self._spec_of(step.model, smaller=True)

    @cached_property
    def notes(self) -> tuple[Note, ...]:
        return (*left_out_notes(self.ground.objections), *self._queries())

    def _queries(self) -> list[Note]:
        """Such a column would have been the first to come in."""
        inputs = [own for own in self.outcome.trial.model if isinstance(own, Input) and not own.is_kept]
        notes = []
        for name, (score, _) in screen_inputs(self.ground, inputs[:1] if len(self.recipe.among) > 1 else []).items():
            if score >= NEARLY_PERFECT:
                text = (
                    f"“{name}” alone predicts “{self.start.response.column}” almost perfectly. "
                    "If it is known only afterwards, or is worked out from it, rule it out."
                )
                notes.append(Note(text, warning=True, code="nearly_perfect", columns=(name,)))
        return notes

    @cached_property
    def _ceiling(self) -> float | None:
        return ceiling_for(self.ground, self.outcome.response, self.outcome.trial)

    def _spec_of(self, model: Model, smaller: bool) -> ModelSpec:
        roots, response = self.outcome.trial.roots, self.outcome.response
        terms = [term_of(option, choice, self.ground, roots) for option, choice in model.items()]
        response = response if terms else Factor(response.column)
        bare = replace(self.start, response=response, intercept=True, baselines=(), firth=False, blanks="fill")
        spec = edits.with_terms(replace(bare, ceiling=self._ceiling), terms)
        return replace(spec, search=replace(self.recipe, found=spec.formula, smaller=smaller))


def recipe_for(
    spec: ModelSpec, data: pd.DataFrame, keep: Collection[str], exclude: Collection[str], seed: int = 0
) -> Search:
    among = columns_to_try(spec, data, keep, exclude)
    keep = tuple(name for name in among if name in keep)
    if len(keep) > MOST_TERMS:
        raise RegressionError(f"A built model has at most {MOST_TERMS} terms, so {len(keep)} columns cannot be kept.")
    return Search(among, keep, seed)


@one_blas_thread()
def find_model(start: ModelSpec, data: pd.DataFrame, recipe: Search, progress: Progress = lambda share: None) -> Found:
    """`start` has the response and the options. Its terms do not count."""
    progress(0.0)
    present = set(map(str, data.columns))  # Some may have gone since the model was first built.
    ground = prepare_ground(start, data, replace(recipe, among=tuple(name for name in recipe.among if name in present)))
    return Found(start, recipe, ground, search(ground, progress))


def fit_with_fallback(spec: ModelSpec, data: pd.DataFrame) -> Fit:
    return with_fallback(spec, lambda own: fit_model(own, data))


def with_fallback(spec: ModelSpec, fit: Callable[[ModelSpec], Fit]) -> Fit:
    """The search holds separation off with a weak penalty, which the model itself does not have."""
    try:
        return fit(spec)
    except RegressionError:
        if not (fallback := dict(family_named(spec.model).fallback)):
            raise
        return fit(replace(spec, **fallback))


def build(
    response: str,
    data: pd.DataFrame,
    *,
    keep: Collection[str] = (),
    exclude: Collection[str] = (),
    seed: int = 0,
    cluster: str | None = None,
    time: str | None = None,
    event: object = None,
) -> Fit:
    """Search for a model of `response` that predicts well and can still be read, and fit it to every row."""
    start = starting_spec(response, data, cluster, time, event)
    keep, exclude = ([names] if isinstance(names, str) else list(map(str, names)) for names in (keep, exclude))
    found = find_model(start, data, recipe_for(start, data, keep, exclude, seed))
    fit = fit_with_fallback(found.spec, data)
    return replace(fit, own_notes=(*fit.own_notes, *found.notes))
