"""Edit: one change to an analysis, with its label. Remedies and suggestions are made of these, and of nothing else."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import combinations
from typing import Literal

import pandas as pd

from regression.design import edits
from regression.design.choices import suitable_log
from regression.design.spec import Factor, ModelSpec, Term, keys_of
from regression.messages import listing, row_listing

MOST_ROWS_NAMED = 3

EditKind = Literal[
    "add", "remove", "form", "power", "curve", "shrink", "log", "sqrt", "categories", "interaction", "intercept",
    "errors", "model", "firth", "exclude",
]  # fmt: skip
ScaleName = Literal["log", "sqrt"]
_SCALE_NAMES: dict[ScaleName, str] = {"log": "log", "sqrt": "square root"}


@dataclass(frozen=True)
class Edit:
    kind: EditKind
    label: str
    spec: ModelSpec  # The model after it.
    columns: tuple[str, ...] = ()  # Those that it is about.
    rows: tuple[int, ...] = ()  # To exclude, as the data's index numbers them.

    def __str__(self) -> str:
        return self.label


def add_predictor(spec: ModelSpec, column: str, data: pd.DataFrame, as_categories: bool = False) -> Edit:
    """Text always comes in as categories."""
    added = edits.with_predictors(spec, [column], data)
    if as_categories:
        added = edits.as_categories(added, column, data)
    return Edit("add", f"Add {column}", added, (column,))


def add_term(spec: ModelSpec, term: Term, data: pd.DataFrame) -> Edit:
    """In place of any terms of the same inputs."""
    keys, [factor, *others] = keys_of(term), term
    rest = [own for own in spec.terms if set(keys_of(own)) != set(keys)]
    if others:
        verb = "Add" if len(rest) == len(spec.terms) else "Reshape"
        return Edit(
            "interaction", f"{verb} the interaction {term_words(term)}", edits.with_terms(spec, [*rest, term]), keys
        )
    if factor.key in spec.inputs:
        plainly = " as it is" if factor.is_plain else ""
        return Edit("form", f"Use {term_words(term)}{plainly}", edits.with_terms(spec, [*rest, term]), keys)
    if factor.is_plain:
        return add_predictor(spec, factor.column, data)
    return Edit("add", f"Add {term_words(term)}", edits.with_input(spec, factor), keys)


def term_words(term: Term) -> str:
    """For the terms that a search writes."""
    factor, *others = term
    if others:
        return " × ".join(keys_of(term)) + (", curved" if any(own.is_curve for own in term) else "")
    if factor.is_curve:
        return f"{factor.key} as a curve"
    if factor.categorical:
        return f"{factor.key} as {'shrunk ' if factor.shrunk else ''}categories"
    return factor.text()


def remove(spec: ModelSpec, columns: Sequence[str]) -> Edit:
    """A predictor, or the interaction of several, with every term that rests on it."""
    return Edit("remove", f"Remove {' × '.join(columns)}", edits.without_interaction(spec, columns), tuple(columns))


def add_powers(spec: ModelSpec, column: str, count: int = 1) -> Edit:
    """The next `count` powers, as far as a model may have them."""
    raised = edits.forms(spec)[column].raised(count)
    return Edit("power", f"Add {raised.bend_text(raised.base.text())}", edits.with_form(spec, raised), (column,))


def remove_highest_power(spec: ModelSpec, column: str) -> Edit:
    form = edits.forms(spec)[column]
    return Edit("remove", f"Remove {form.text()}", edits.with_form(spec, form.lowered()), (column,))


def use_curve(spec: ModelSpec, column: str) -> Edit:
    """In place of its line, powers or dummies."""
    return Edit("curve", f"Use a curve for {column}", edits.with_curve(spec, column), (column,))


def shrink_levels(spec: ModelSpec, column: str) -> Edit:
    """`column` may be a part of a date, such as "month(d)"."""
    return Edit("shrink", f"Shrink the levels of {column}", edits.with_shrinking(spec, column), (column,))


def rescale(spec: ModelSpec, column: str, scale: ScaleName) -> Edit:
    """`column` is a predictor or the response."""
    if column == spec.response.column:
        rescaled = edits.with_response_scale(spec, scale)
    else:
        rescaled = edits.with_form(spec, edits.forms(spec)[column].rescaled(scale))
    return Edit(scale, f"Use the {_SCALE_NAMES[scale]} of {column}", rescaled, (column,))


def take_log(spec: ModelSpec, column: pd.Series) -> Edit:
    """After adding 1, if zeros are all that stands in the way."""
    name, log = str(column.name), suitable_log(column)
    if log is None or not log.arguments:
        return rescale(spec, name, "log")
    return Edit("log", f"Use {log.text()}, as {name} has zeros", edits.with_scale(spec, log), (name,))


def take_logs(logged: Edit, predictors: Sequence[str]) -> Edit:
    """Those of some positive predictors, beside the log of the response."""
    spec, columns = logged.spec, (*logged.columns, *predictors)
    for column in predictors:
        spec = rescale(spec, column, "log").spec
    return Edit("log", f"Use the logs of {listing(columns)}", spec, columns)


def use_curve_of_log(logged: Edit) -> Edit:
    [column] = logged.columns
    return replace(use_curve(logged.spec, column), label=f"Use a curve for {column}, on a log scale")


def add_surface(spec: ModelSpec, columns: Sequence[str], squared: Sequence[str]) -> Edit:
    """The full quadratic: every pair's interaction, and the squares that are not yet in."""
    for column in squared:
        spec = add_powers(spec, column).spec if edits.forms(spec)[column].can_be_squared else spec
    for pair in combinations(columns, 2):
        spec = edits.with_interaction(spec, pair)
    return Edit("power", f"Add the squares and interactions of {listing(columns)}", spec, tuple(columns))


def add_trend(spec: ModelSpec, time: str) -> Edit:
    return Edit("add", f"Add a trend in {time}", edits.with_input(spec, Factor(time)), (time,))


def add_season(spec: ModelSpec, part: Factor) -> Edit:
    source = "the year" if part.part == "month" == part.column.casefold() else part.column
    return Edit("add", f"Add the {part.part} of {source}", edits.with_input(spec, part), (part.column,))


def treat_as_number(spec: ModelSpec, column: str) -> Edit:
    return Edit("remove", f"Treat {column} as a number", edits.in_one_form(spec, Factor(column)), (column,))


def treat_as_categories(spec: ModelSpec, column: str, data: pd.DataFrame) -> Edit:
    return Edit("categories", f"Treat {column} as categories", edits.as_categories(spec, column, data), (column,))


def add_interaction(spec: ModelSpec, columns: Sequence[str]) -> Edit:
    label = f"Add the interaction {' × '.join(columns)}"
    return Edit("interaction", label, edits.with_interaction(spec, columns), tuple(columns))


def add_intercept(spec: ModelSpec) -> Edit:
    return Edit("intercept", "Add an intercept", replace(spec, intercept=True))


def allow_for_spread(spec: ModelSpec) -> Edit:
    return Edit("errors", "Allow for unequal spread (HC3)", replace(spec, errors="HC3"))


def allow_for_groups(spec: ModelSpec, column: str) -> Edit:
    label = f"Allow for groups of {column} (clustered errors)"
    return Edit("errors", label, edits.with_groups(spec, column), (column,))


def allow_for_order(spec: ModelSpec, time: str | None) -> Edit:
    """None is the order of the file."""
    label = f"Allow for the order of {time or 'the rows'} (Newey-West)"
    columns = () if time is None else (time,)
    return Edit("errors", label, replace(spec, errors="newey-west", cluster=None, time=time), columns)


def switch_model(spec: ModelSpec, model: str, label: str) -> Edit:
    """The label is the family's own, from the layer above."""
    return Edit("model", label, edits.with_model(spec, model))


def use_firth(spec: ModelSpec) -> Edit:
    return Edit("firth", "Correct for few events (Firth's fit)", replace(spec, firth=True))


def exclude_rows(spec: ModelSpec, rows: Iterable[int]) -> Edit:
    rows = tuple(rows)
    named = row_listing(rows) if len(rows) <= MOST_ROWS_NAMED else f"these {len(rows):,} rows"
    return Edit("exclude", f"Exclude {named}", spec, rows=rows)
