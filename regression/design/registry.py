"""The kinds of model, and the options that each takes.

A ModelSpec is checked against this before the first page paints, so a family's own module, which needs SciPy and lies
in a higher layer, is only named here and is loaded on first use.
"""

from dataclasses import dataclass
from importlib import import_module
from typing import Any, Literal

from regression.messages import listing

Option = Literal["weights", "event", "firth", "transform", "ceiling"]  # To transform is to take a log or square root.


@dataclass(frozen=True)
class Model:
    module: str  # Holds FAMILY.
    adjective: str  # "a linear model"
    outcome: str  # "to fit an amount"
    options: tuple[Option, ...] = ()

    def load(self) -> Any:
        return import_module(self.module).FAMILY


MODELS = {
    "ols": Model("regression.models.families.ols", "linear", "an amount", ("weights", "transform", "ceiling")),
    "logit": Model("regression.models.families.logit", "logistic", "a yes/no outcome", ("event", "firth")),
}
DEFAULT_MODEL = "ols"


def model_names() -> str:
    return " or ".join(MODELS)


def models_taking(option: Option) -> str:
    return listing([model.adjective for model in MODELS.values() if option in model.options])
