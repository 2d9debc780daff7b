"""ModelSpec: everything the user chose about a model, as one frozen value, and its formula text."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field, fields, replace
from math import inf
from typing import TYPE_CHECKING, Any, Literal, get_args

from regression.design.names import Names
from regression.design.registry import DEFAULT_MODEL, MODELS, Option, models_taking
from regression.design.terms.centre import Centre
from regression.design.terms.curve import AUTOMATIC, Curve
from regression.design.terms.kind import Scale, Steps, TermKind
from regression.design.terms.power import MOST_POWER, Power
from regression.design.terms.registry import kind_named
from regression.design.terms.shrink import Shrink
from regression.messages import RegressionError, unknown_name

if TYPE_CHECKING:
    from regression.numerics.arrays import Array

Errors = Literal["classical", "HC1", "HC3", "CR2", "newey-west"]
Blanks = Literal["drop", "fill"]

MOST_COEFFICIENTS = 5_000


@dataclass(frozen=True)
class Factor:
    """One column as it enters a term: as categories, as center(transform(column, *arguments))^power, or as a curve.

    Only design/ reads transform, arguments, centred, power and curve. Other layers ask the questions below.
    """

    column: str
    transform: str = ""  # A kind's name.
    centred: bool = False
    power: int = 1
    categorical: bool = False
    arguments: tuple[float, ...] = ()
    part: str = ""  # The name of the kind that takes one part of a date, such as "month".
    marks_blanks: bool = False  # 1 where the column is blank. A design adds these; a ModelSpec never holds one.
    curve: int | None = None  # Its degrees of freedom, or AUTOMATIC.
    shrunk: bool = False
    is_gentle: bool = False  # A curve that multiplies another penalised factor. Only a design sets this.

    @property
    def key(self) -> str:
        """The input that it varies with: its column, or a part such as "month(d)", which acts as a predictor itself."""
        return kind_named(self.part)().label(self.column) if self.part else self.column

    @property
    def kind(self) -> TermKind:
        """What is made of the column, before any centring, power, curve or shrinking."""
        return kind_named((self.part or "C") if self.categorical else self.transform)(*self.arguments)

    @property
    def scale(self) -> Scale:
        """The one rising function through which the column enters, if there is one; else the column as it is."""
        kind = self.kind
        return kind if isinstance(kind, Scale) else Factor(self.column).scale

    @property
    def steps(self) -> Steps:
        return Steps.TURNING if self.is_power or self.is_curve else self.kind.steps

    @property
    def is_plain(self) -> bool:
        """Whether it is written as a bare column."""
        return self == Factor(self.column)

    @property
    def is_transformed(self) -> bool:
        """Whether its numbers go through a function, such as a log, and so leave their own units."""
        return bool(self.transform)

    @property
    def is_power(self) -> bool:
        """Whether it rests on a lower form."""
        return self.power > 1

    @property
    def is_curve(self) -> bool:
        return self.curve is not None

    @property
    def is_penalised(self) -> bool:
        """Whether the data settle how freely it is fitted."""
        return self.shrunk or self.curve == AUTOMATIC

    @property
    def takes_powers(self) -> bool:
        """Whether it builds one column of numbers, which can be centred and raised."""
        return self.kind.takes_powers and not self.is_curve

    @property
    def can_be_squared(self) -> bool:
        return self.takes_powers and not self.is_power

    @property
    def straightened(self) -> "Factor":
        """A curve's straight line, on the same scale."""
        return replace(self, curve=None, is_gentle=False)

    def curved(self) -> "Factor":
        """An automatic curve on its scale."""
        return replace(self, curve=AUTOMATIC, power=1, centred=False)

    @property
    def base(self) -> "Factor":
        """Its lowest form."""
        return replace(self, power=1) if self.is_power else self

    def raised(self, by: int = 1) -> "Factor":
        """A more flexible form, or itself if it has none."""
        return replace(self, power=min(self.power + by, MOST_POWER)) if self.takes_powers else self

    def lowered(self) -> "Factor":
        """The next simpler form, or itself if it has none."""
        return replace(self, power=max(self.power - 1, 1))

    def rescaled(self, scale: str) -> "Factor":
        """Through the kind of this name, such as "log", in place of its own. "" is the column as it is."""
        return replace(self, transform=scale, arguments=(), categorical=False, shrunk=False)

    def on_scale_of(self, other: "Factor") -> "Factor":
        """Through the other's function in place of its own."""
        return replace(self.rescaled(other.transform), arguments=other.arguments)

    def next_column(self, values: "Array") -> "Array":
        """What a bend beyond this form adds, given the values on its scale."""
        product = values
        for _ in range(self.power):
            product = product * values
        return product

    def text(self, quoted: bool = False) -> str:
        """As formula text when quoted, else as a label."""
        text = quote(self.column) if quoted else self.column
        if self.marks_blanks:
            return f"{text}[blank]"
        if self.shrunk:
            return Shrink().write(self.kind.write(text) if self.part else text)
        if self.transform or self.categorical:
            text = self.kind.write(text) if quoted else self.kind.label(text)
        if self.curve is not None:
            return Curve(self.curve).write(text)
        if self.centred:
            text = Centre().write(text)
        return Power(self.power).write(text) if self.is_power else text

    @property
    def form_words(self) -> list[str]:
        """What is done to the column, a word for each step: ["log", "squared"]."""
        power = "squared" if self.power == 2 else f"power {self.power}"
        steps = {self.transform: self.is_transformed, "centred": self.centred, power: self.is_power}
        steps |= {"curve": self.is_curve, "shrunk": self.shrunk}
        return [word for word, is_taken in steps.items() if is_taken]

    def bend_text(self, subject: str) -> str:
        """What this form has beyond its lowest, in words: "the square of x"."""
        return f"the square of {subject}" if self.power == 2 else f"powers of {subject} up to {self.power}"


Term = tuple[Factor, ...]


@dataclass(frozen=True)
class Search:
    """How the builder came to a model, so that a test on held-out rows can search again without them."""

    among: tuple[str, ...]  # The columns that it could use.
    keep: tuple[str, ...] = ()
    seed: int = 0
    found: str = ""  # The formula, before any edit.
    smaller: bool = False  # The smaller model that was nearly as good was taken.


@dataclass(frozen=True)
class ModelSpec:
    response: Factor
    terms: tuple[Term, ...] = ()
    intercept: bool = True
    baselines: tuple[tuple[str, str], ...] = ()  # (key, level), by key
    # The rest are options, which the formula does not hold.
    model: str = DEFAULT_MODEL
    level: float = 0.95
    errors: Errors = "classical"
    weights: str | None = None
    cluster: str | None = None
    time: str | None = None
    event: str | None = None
    firth: bool = False
    blanks: Blanks = "drop"
    ceiling: float | None = None  # No prediction is higher, in the response's own units.
    search: Search | None = None  # It changes no fit, so it is not among the options.
    # Copies of the plan's settings, so that whatever has a fit, or refits it, can word its results.
    names: Names = field(default=(), compare=False, repr=False)
    focus: str | None = field(default=None, compare=False, repr=False)

    def __post_init__(self) -> None:
        if not isinstance(self.level, int | float) or not 0 < self.level < 1:
            raise RegressionError(f"The confidence level must lie between 0 and 1, such as 0.95; it is {self.level!r}.")
        if self.model not in tuple(MODELS):
            raise unknown_name("model", str(self.model), MODELS)
        if self.errors not in get_args(Errors):
            raise unknown_name("kind of errors", str(self.errors), get_args(Errors))
        if self.blanks not in get_args(Blanks):
            raise RegressionError(f"“blanks” must be “drop” or “fill”; it is {self.blanks!r}.")
        if self.cluster is not None and self.errors not in ("classical", "HC1", "CR2"):
            raise RegressionError(f"Choose either clustered errors or {self.errors} errors; they cannot be combined.")
        if self.errors == "CR2" and self.cluster is None:
            raise RegressionError("CR2 errors allow for groups, so name the column of groups as “cluster”.")
        if (self.firth and not self.takes("firth")) or (self.event is not None and not self.takes("event")):
            raise RegressionError(f"An event and Firth's fit apply to {models_taking('firth')} models only.")
        if self.weights is not None and not self.takes("weights"):
            raise RegressionError(
                f"Weights apply to {models_taking('weights')} models only. "
                f"Remove them to fit {MODELS[self.model].outcome}."
            )
        if self.ceiling is not None and not (isinstance(self.ceiling, int | float) and 0 < self.ceiling < inf):
            raise RegressionError(f"The ceiling must be a positive number; it is {self.ceiling!r}.")
        if self.ceiling is not None and not self.takes("ceiling"):
            raise RegressionError(f"A ceiling applies to {models_taking('ceiling')} models only.")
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
    def inputs(self) -> tuple[str, ...]:
        """What can be varied one at a time: the predictors, with each part of a date apart from the date itself."""
        return keys_of(factor for term in self.terms for factor in term)

    @property
    def fills_blanks(self) -> bool:
        return self.blanks == "fill"

    @property
    def required(self) -> tuple[str, ...]:
        """Every column that a row must have a value in."""
        return replace(self, terms=()).columns if self.fills_blanks else self.columns

    @property
    def columns(self) -> tuple[str, ...]:
        """Every column that the model reads."""
        named = (self.response.column, *self.predictors, self.weights, self.cluster, self.time)
        return tuple(dict.fromkeys(column for column in named if column is not None))

    @property
    def is_robust(self) -> bool:
        return self.errors != "classical" or self.cluster is not None

    @property
    def options(self) -> dict[str, Any]:
        """The options that differ from their defaults."""
        chosen = {own.name: (getattr(self, own.name), own.default) for own in fields(self)}
        return {name: chosen[name][0] for name in OPTIONS if chosen[name][0] != chosen[name][1]}

    @property
    def formula(self) -> str:
        unwritten = dict(self.baselines)

        def write(factor: Factor) -> str:
            if not factor.categorical or factor.shrunk or factor.key not in unwritten:
                return factor.text(quoted=True)
            level = re.sub(r'(["\\])', r"\\\1", unwritten.pop(factor.key))
            return f'{factor.kind.name}({quote(factor.column)}, baseline="{level}")'

        right = " + ".join(":".join(map(write, term)) for term in self.terms)
        right = (right or "1") if self.intercept else (f"{right} - 1" if right else "0")
        return f"{self.response.text(quoted=True)} ~ {right}"


OPTIONS = ("model", "level", "errors", "weights", "cluster", "time", "event", "firth", "blanks", "ceiling")


def quote(column: str) -> str:
    return column if column.isidentifier() else f"`{column.replace('`', '``')}`"


def columns_of(factors: Iterable[Factor]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(factor.column for factor in factors))


def keys_of(factors: Iterable[Factor]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(factor.key for factor in factors))


def distinct(terms: Iterable[Term]) -> tuple[Term, ...]:
    """Each term once, with each factor once: a:b is b:a, and a:a is a."""
    seen: dict[frozenset[Factor], Term] = {}
    for term in terms:
        seen.setdefault(frozenset(term), tuple(dict.fromkeys(term)))
    return tuple(seen.values())


def too_many_coefficients(cause: str) -> RegressionError:
    return RegressionError(f"A model can have at most {MOST_COEFFICIENTS:,} coefficients, and {cause}")
