"""A built model's terms were picked for suiting its rows. A fair test searches again without the rows that it tests."""

from collections.abc import Hashable
from dataclasses import replace
from hashlib import sha256
from weakref import WeakKeyDictionary

from regression.analysis.search.builder import find_model
from regression.design.formula import parse_formula
from regression.design.spec import Factor, ModelSpec, Search, Term, keys_of
from regression.models.fit import Fit
from regression.numerics.arrays import Array

Searches = dict[Hashable, ModelSpec]
# The model's own error, the contest and the pins all ask about the same folds.
_searches: WeakKeyDictionary[Fit, Searches] = WeakKeyDictionary()


def share_searches(fit: Fit, searches: Searches) -> None:
    """Among fits to one table, so that an edit to a built model need not search every fold anew."""
    _searches[fit] = searches


def question_behind(spec: ModelSpec, recipe: Search) -> tuple[ModelSpec, Search]:
    """Without all that a search settles itself, so that equal searches have equal questions."""
    bare = replace(spec, response=Factor(spec.response.column), terms=(), intercept=True, baselines=())
    return replace(bare, firth=False, blanks="fill", ceiling=None, search=None), replace(
        recipe, found="", smaller=False
    )


def is_as_built(spec: ModelSpec) -> bool:
    """Whether its terms and scale are those that the search found. Another baseline is no edit."""
    return spec.search is not None and _shape(spec) == _shape(parse_formula(spec.search.found))


def searched_again(fit: Fit, train: Array) -> ModelSpec:
    """What the search finds on these of the fit's rows.

    Once the user has edited the model, it is the user's, less the searched terms that are not found again.
    """
    spec, design = fit.spec, fit.design
    assert spec.search is not None
    start, recipe = question_behind(replace(spec, event=design.event if spec.takes("event") else None), spec.search)
    known = _searches.setdefault(fit, {})
    key = start, recipe, spec.search.smaller, sha256(design.matrix.input_rows(train).tobytes()).digest()
    if key not in known:
        columns = [name for name in map(str, design.data.columns) if name in (*start.columns, *recipe.among)]
        search = find_model(start, design.frame(train, columns), recipe)
        known[key] = (search.smaller if spec.search.smaller else None) or search.spec
    found = known[key]
    if is_as_built(spec):
        return found
    lost = set(map(_inputs, parse_formula(spec.search.found).terms)) - set(map(_inputs, found.terms))
    terms = tuple(term for term in spec.terms if _inputs(term) not in lost)
    return replace(spec, event=start.event, terms=terms, baselines=(), intercept=True)


def _inputs(term: Term) -> frozenset[str]:
    return frozenset(keys_of(term))


def _shape(spec: ModelSpec) -> object:
    return spec.response, {frozenset(factor.text() for factor in term) for term in spec.terms}
