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

MOST_EDITED = 0.5  # Of the built terms. Beyond it the model is the user's own, and gains none from a new search.
Terms = tuple[Term, ...]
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

    The user's edits to the built model are made to this one too.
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
    built = parse_formula(spec.search.found)
    scaled = found if spec.response == built.response else spec
    terms = _with_edits(found.terms, built.terms, spec.terms)
    own = replace(spec, response=scaled.response, ceiling=scaled.ceiling)
    return replace(own, event=start.event, terms=terms, baselines=(), intercept=True)


def _with_edits(found: Terms, built: Terms, edited: Terms) -> Terms:
    """A form that was chosen on all the rows would flatter the model, so only edited inputs keep theirs."""
    changed = {_written(term) for term in built} ^ {_written(term) for term in edited}
    edited_terms = {_inputs(term) for term in (*built, *edited) if _written(term) in changed}
    lost = set(map(_inputs, built)) - set(map(_inputs, found))
    own = [term for term in edited if _inputs(term) not in lost]
    if len(edited_terms) > MOST_EDITED * len(built):
        return tuple(own)
    edited_inputs = {key for inputs in edited_terms if len(inputs) == 1 for key in inputs}

    def is_edited(term: Term) -> bool:
        return _inputs(term) in edited_terms or not edited_inputs.isdisjoint(_inputs(term))

    return (*(term for term in found if not is_edited(term)), *filter(is_edited, own))


def _inputs(term: Term) -> frozenset[str]:
    return frozenset(keys_of(term))


def _shape(spec: ModelSpec) -> object:
    return spec.response, set(map(_written, spec.terms))


def _written(term: Term) -> frozenset[str]:
    return frozenset(factor.text() for factor in term)
