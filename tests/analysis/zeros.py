"""A throwaway check. It shows that a new one needs a Rule, a View and one line in the registry."""

from dataclasses import dataclass

from regression.analysis.diagnostics.checks.check import Check
from regression.analysis.diagnostics.registry import Entry
from regression.analysis.diagnostics.rule import Reads, Rule, Urgency
from regression.design import edit
from regression.present import style
from regression.present.diagnostics.view import View, Words

MOST_ZEROS = 0.9


@dataclass(frozen=True, eq=False, kw_only=True)
class Zeros(Check):
    column: str
    share: float

    @property
    def size(self):
        return self.share


def measure(evidence):
    shares = {name: (values == 0).mean() for name, values in evidence.fit.design.numbers.items()}
    column = max(shares, key=shares.get)
    return Zeros(verdict="problem" if shares[column] > MOST_ZEROS else "ok", column=column, share=shares[column])


def words(fit, check):
    return Words(f"{check.column} is zero in {check.share:.0%} of the rows.", "Few rows set its effect.")


def plot(fit, check, wild):
    return style.figure([{"type": "bar", "y": [check.share]}], check.column, "Zeros"), "The share of zeros."


RULE = Rule(
    reads=Reads.DESIGN,
    measure=measure,
    urgency=Urgency.TOO_LITTLE_DATA,
    remedies=lambda fit, check: [edit.remove(fit.spec, [check.column])],
)
VIEW = View(title="Empty predictors", term="zeros", words=words, plot=plot, size_name="share")
ENTRY = Entry(RULE, __name__)
