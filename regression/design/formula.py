"""Formula text to ModelSpec. The text is parsed, never evaluated."""

import re
from collections.abc import Iterable
from math import isfinite
from typing import Any, NamedTuple

from regression.design.spec import MOST_COEFFICIENTS, Factor, ModelSpec, Term, quote, too_many_coefficients
from regression.design.terms.kind import Scale
from regression.design.terms.power import POWER_RULE, Power
from regression.design.terms.registry import KINDS, kind_named
from regression.messages import RegressionError, unknown_name

MOST_CHARACTERS = 100_000
MOST_NESTING = 50
EXCERPT_LENGTH = 20
MOST_EXPANSION = 20 * MOST_COEFFICIENTS

_TOKEN = re.compile(
    r"""\s*(?: `(?P<quoted>(?:[^`]|``)*)`
             | (?P<text>"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*')
             | (?P<word>(?:[\w.]|[^\s\x00-\x7f])+)
             | (?P<symbol>\*\*|\S) )""",
    re.VERBOSE | re.DOTALL,
)
_NUMBER = re.compile(r"\d+\.?\d*|\.\d+")
_AS_IS = "I"  # R's wrapper for a power. It changes nothing here.

# An ordered set of terms, each a set of factors by their place in the text.
Terms = dict[frozenset[int], None]


class Token(NamedTuple):
    kind: str
    value: str
    position: int

    def is_word(self, word: str) -> bool:
        return self.kind == "word" and self.value == word


def parse_formula(text: str, columns: Iterable[Any] | None = None, **options: Any) -> ModelSpec:
    """With `columns`, names are checked against them and `.` stands for all the others."""
    if not isinstance(text, str):
        raise RegressionError(f"The formula must be text such as “y ~ x”, not a {type(text).__name__}.")
    if len(text) > MOST_CHARACTERS:
        raise RegressionError(f"A formula can have at most {MOST_CHARACTERS:,} characters; this has {len(text):,}.")
    for option in ("weights", "cluster", "time"):
        if not isinstance(name := options.get(option), str | None):
            raise RegressionError(
                f"“{option}” must be the name of one column of the data, not a {type(name).__name__}."
            )
    return _Parser(text, columns, reserved={options.get("weights"), options.get("cluster")}).spec(options)


class _Parser:
    def __init__(self, text: str, columns: Iterable[Any] | None, reserved: set[str | None]) -> None:
        self.text, self.reserved = text, reserved
        self.columns = None if columns is None else dict.fromkeys(map(str, columns))
        found = [(str(match.lastgroup), match) for match in _TOKEN.finditer(text.rstrip())]
        self.ahead = [Token("end", "", len(text)), *(Token(k, m[k], m.start(k)) for k, m in reversed(found))]
        self.factors: dict[Factor, int] = {}
        self.baselines: dict[str, str] = {}
        self.intercept = True
        self.depth = self.expansion = 0

    @property
    def next(self) -> Token:
        return self.ahead[-1]

    def spec(self, options: dict[str, Any]) -> ModelSpec:
        if not any(token.kind == "symbol" and token.value == "~" for token in self.ahead):
            raise RegressionError("A formula needs a ~ between the response and the predictors, as in “y ~ x”.")
        response = self.factor()
        if response.centred or not response.can_be_squared or not isinstance(response.kind, Scale):
            raise RegressionError("The response must be a column, its log() or its sqrt().")
        self.reserved.add(response.column)
        self.expect("~")
        terms = self.sum()
        if self.next.kind != "end":
            raise self.fault("expected +, -, : or *")
        factors = list(self.factors)
        written: list[Term] = [tuple(factors[i] for i in sorted(term)) for term in terms]
        coded = {factor.key for term in written for factor in term if factor.categorical and not factor.shrunk}
        baselines = tuple(sorted(pair for pair in self.baselines.items() if pair[0] in coded))
        return ModelSpec(response, tuple(written), self.intercept, baselines, **options)

    def sum(self) -> Terms:
        terms: Terms = {}
        sign = self.take("+", "-") or "+"
        while sign:
            token = self.next
            if token.kind == "word" and token.value in ("0", "1"):
                self.ahead.pop()
                self.intercept = (token.value == "1") == (sign == "+")
                if self.depth:
                    raise self.fault("add or remove the intercept outside the parentheses", token)
            elif sign == "+":
                terms |= self.product()
            else:
                for term in self.product():
                    terms.pop(term, None)
            self.afford(len(terms), 0)
            sign = self.take("+", "-")
        return terms

    def product(self) -> Terms:
        terms = self.interaction()
        while self.take("*"):
            other = self.interaction()
            terms = terms | other | self.crossed(terms, other)
            self.afford(len(terms), len(terms))
        return terms

    def interaction(self) -> Terms:
        terms = self.operand()
        while self.take(":"):
            terms = self.crossed(terms, self.operand())
        return terms

    def crossed(self, left: Terms, right: Terms) -> Terms:
        self.afford(0, len(left) * len(right))
        return dict.fromkeys(a | b for a in left for b in right)

    def operand(self) -> Terms:
        if self.take("("):
            self.descend()
            terms = self.sum()
            self.ascend()
            if self.next.value in ("^", "**"):
                raise self.fault("a power applies to one column, as in x^2; for interactions write a * b")
            return terms
        if self.next.is_word("."):
            if self.columns is None:
                raise self.fault("“.” needs the data's columns")
            self.ahead.pop()
            factors = [Factor(column) for column in self.columns if column not in self.reserved]
            self.afford(0, len(factors))
        else:
            factors = [self.factor()]
        return dict.fromkeys(frozenset([self.factors.setdefault(factor, len(self.factors))]) for factor in factors)

    def factor(self) -> Factor:
        token = self.next
        if token.kind not in ("word", "quoted"):
            raise self.fault("expected a column name")
        self.ahead.pop()
        is_call = token.kind == "word" and self.take("(")
        factor = self.call(token) if is_call else Factor(self.column(token))
        if not self.take("^", "**"):
            return factor
        exponent = self.next
        if (raised := Power.read(self, factor.column).around(factor)) is None:
            raise self.fault(POWER_RULE, exponent)
        return raised

    def call(self, name: Token) -> Factor:
        if name.value != _AS_IS and name.value not in KINDS:
            functions = ", ".join(filter(None, KINDS))
            raise self.fault(f"“{name.value}” is not one of the functions {functions} and {_AS_IS}", name)
        self.descend()
        inner = self.factor()
        kind = None if name.value == _AS_IS else kind_named(name.value).read(self, inner.column)
        self.ascend(f"{name.value}() takes one column and no arithmetic; make a new column for that")
        if kind is None:
            return inner
        if (factor := kind.around(inner)) is None:
            raise self.fault(f"{name.value}() cannot be applied to {inner.text(quoted=True)}", name)
        return factor

    def number(self) -> float:
        sign, token = self.take("-"), self.next
        if token.kind != "word" or not _NUMBER.fullmatch(token.value) or not isfinite(float(token.value)):
            raise self.fault("expected a number")
        return float(sign + self.ahead.pop().value)

    def whole_number(self, least: int, most: int, problem: str = "") -> int:
        if self.next.value not in map(str, range(least, most + 1)):
            raise self.fault(problem or f"expected a whole number from {least} to {most}")
        return int(self.ahead.pop().value)

    def baseline(self, column: str) -> None:
        if not self.next.is_word("baseline"):
            raise self.fault('expected baseline="level"')
        self.ahead.pop()
        self.expect("=")
        sign, token = self.take("-"), self.next
        if token.kind not in ("text", "word"):
            raise self.fault("expected a level in quotes")
        level = sign + (re.sub(r"""\\(["'\\])""", r"\1", token.value[1:-1]) if token.kind == "text" else token.value)
        if self.baselines.setdefault(column, level) != level:
            raise self.fault(f"“{column}” is given two different baselines")
        self.ahead.pop()

    def column(self, token: Token) -> str:
        name = token.value.replace("``", "`")
        if token.kind == "word" and _NUMBER.fullmatch(name):
            raise self.fault(f"a number cannot be a term; for a column of that name write `{name}`", token)
        if self.columns is not None and name not in self.columns:
            raise self.needs_backticks(token) or unknown_name("column", name, self.columns)
        return name

    def needs_backticks(self, token: Token) -> RegressionError | None:
        """The error for a name such as `net sales` written bare."""
        names = [c for c in self.columns or () if len(c) > len(token.value) and self.text.startswith(c, token.position)]
        if token.kind != "word" or not names:
            return None
        return RegressionError(f"Put backticks around a name with spaces or signs: {quote(max(names, key=len))}.")

    def take(self, *symbols: str) -> str:
        token = self.next
        return self.ahead.pop().value if token.kind == "symbol" and token.value in symbols else ""

    def expect(self, symbol: str, advice: str = "") -> None:
        if not self.take(symbol):
            raise self.fault(advice if advice and self.next.kind != "end" else f"expected “{symbol}”")

    def descend(self) -> None:
        self.depth += 1
        if self.depth > MOST_NESTING:
            raise RegressionError(f"A formula's parentheses can be nested at most {MOST_NESTING} deep.")

    def ascend(self, advice: str = "") -> None:
        self.expect(")", advice)
        self.depth -= 1

    def afford(self, terms: int, work: int) -> None:
        self.expansion += work
        if terms > MOST_COEFFICIENTS or self.expansion > MOST_EXPANSION:
            raise too_many_coefficients("this formula expands to more terms than that. Use fewer interactions.")

    def fault(self, problem: str, token: Token | None = None) -> RegressionError:
        token = token or self.next
        excerpt = self.text[token.position : token.position + EXCERPT_LENGTH]
        place = "at its end" if token.kind == "end" else f"at “{excerpt}” (character {token.position + 1})"
        return self.needs_backticks(token) or RegressionError(f"The formula cannot be read {place}: {problem}.")
