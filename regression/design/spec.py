"""ModelSpec: everything the user chose about a model, as one frozen value, and its formula text."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, fields
from typing import Any, Literal, get_args

from regression.design.registry import DEFAULT_MODEL, MODELS, Option, models_taking
from regression.messages import RegressionError, unknown_name

Transform = Literal["", "log", "sqrt"]
Errors = Literal["classical", "HC1", "HC3", "newey-west"]

MOST_POWER = 10
MOST_COEFFICIENTS = 5_000


@dataclass(frozen=True)
class Factor:
    """One column as it enters a term: as categories, or as center(transform(column))^power."""

    column: str
    transform: Transform = ""
    centred: bool = False
    power: int = 1
    categorical: bool = False

    def text(self, quoted: bool = False) -> str:
        """As formula text when quoted, else as a label."""
        text = quote(self.column) if quoted else self.column
        for function in (self.transform, self.centred and "center", quoted and self.categorical and "C"):
            text = f"{function}({text})" if function else text
        return text if self.power == 1 else f"{text}^{self.power}"


Term = tuple[Factor, ...]


@dataclass(frozen=True)
class ModelSpec:
    response: Factor
    terms: tuple[Term, ...] = ()
    intercept: bool = True
    baselines: tuple[tuple[str, str], ...] = ()  # (column, level), by column
    # The rest are options, which the formula does not hold.
    model: str = DEFAULT_MODEL
    level: float = 0.95
    errors: Errors = "classical"
    weights: str | None = None
    cluster: str | None = None
    time: str | None = None
    event: str | None = None
    firth: bool = False

    def __post_init__(self) -> None:
        if not isinstance(self.level, int | float) or not 0 < self.level < 1:
            raise RegressionError(f"The confidence level must lie between 0 and 1, such as 0.95; it is {self.level!r}.")
        if self.model not in tuple(MODELS):
            raise unknown_name("model", str(self.model), MODELS)
        if self.errors not in get_args(Errors):
            raise unknown_name("kind of errors", str(self.errors), get_args(Errors))
        if self.cluster is not None and self.errors not in ("classical", "HC1"):
            raise RegressionError(f"Choose either clustered errors or {self.errors} errors; they cannot be combined.")
        if (self.firth and not self.takes("firth")) or (self.event is not None and not self.takes("event")):
            raise RegressionError(f"An event and Firth's fit apply to {models_taking('firth')} models only.")
        if self.weights is not None and not self.takes("weights"):
            raise RegressionError(
                f"Weights apply to {models_taking('weights')} models only. "
                f"Remove them to fit {MODELS[self.model].outcome}."
            )
        if self.response.column in self.predictors:
            raise RegressionError(
                f"“{self.response.column}” is the response, so it cannot also be a predictor. Remove it on the right."
            )

    def takes(self, option: Option) -> bool:
        return option in MODELS[self.model].options

    @property
    def predictors(self) -> tuple[str, ...]:
        """The columns behind the terms, each once."""
        return columns_of(factor for term in self.terms for factor in term)

    @property
    def columns(self) -> tuple[str, ...]:
        """Every column that a row must have a value in."""
        named = (self.response.column, *self.predictors, self.weights, self.cluster, self.time)
        return tuple(dict.fromkeys(column for column in named if column is not None))

    @property
    def is_robust(self) -> bool:
        return self.errors != "classical" or self.cluster is not None

    @property
    def options(self) -> dict[str, Any]:
        """The options that differ from their defaults."""
        chosen = {field.name: (getattr(self, field.name), field.default) for field in fields(self)}
        return {name: chosen[name][0] for name in OPTIONS if chosen[name][0] != chosen[name][1]}

    @property
    def formula(self) -> str:
        unwritten = dict(self.baselines)

        def write(factor: Factor) -> str:
            if not factor.categorical or factor.column not in unwritten:
                return factor.text(quoted=True)
            level = re.sub(r'(["\\])', r"\\\1", unwritten.pop(factor.column))
            return f'C({quote(factor.column)}, baseline="{level}")'

        right = " + ".join(":".join(map(write, term)) for term in self.terms)
        right = (right or "1") if self.intercept else (f"{right} - 1" if right else "0")
        return f"{self.response.text(quoted=True)} ~ {right}"


OPTIONS = ("model", "level", "errors", "weights", "cluster", "time", "event", "firth")


def quote(column: str) -> str:
    return column if column.isidentifier() else f"`{column.replace('`', '``')}`"


def columns_of(factors: Iterable[Factor]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(factor.column for factor in factors))


def distinct(terms: Iterable[Term]) -> tuple[Term, ...]:
    """Each term once, with each factor once: a:b is b:a, and a:a is a."""
    seen: dict[frozenset[Factor], Term] = {}
    for term in terms:
        seen.setdefault(frozenset(term), tuple(dict.fromkeys(term)))
    return tuple(seen.values())


def too_many_coefficients(cause: str) -> RegressionError:
    return RegressionError(f"A model can have at most {MOST_COEFFICIENTS:,} coefficients, and {cause}")
