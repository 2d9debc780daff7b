"""The URL: the model, for anyone who is given it, and the name of a step, for the browser that made it."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from regression.design.formula import parse_formula
from regression.design.spec import OPTIONS, ModelSpec
from regression.messages import RegressionError
from regression.ui.visit.journal import Step

if TYPE_CHECKING:
    import pandas as pd

STEP = "step"
# Servers refuse much longer URLs, and a refused reload would be worse than a link without its model.
MOST_CHARACTERS = 4_000
NUMBERS = {"level": "confidence level", "ceiling": "ceiling"}


def parameters_of(step: Step) -> dict[str, str]:
    work = step.work
    if work.source is None:
        return dict(work.link) | ({STEP: step.name} if work.saved or work.closed else {})
    about = {"sheet": work.plan.preparation.sheet, "sample": work.source.sample, STEP: step.name}
    model = model_parameters(work.plan.spec) if work.plan.spec else {}
    return model | {name: value for name, value in about.items() if value}


def model_parameters(spec: ModelSpec) -> dict[str, str]:
    """`model` is the formula; the spec's own `model` is `kind`."""
    options = {name: str(value) for name, value in spec.options.items() if name != "model"}
    return {"model": spec.formula, "kind": spec.model, **options} if len(spec.formula) <= MOST_CHARACTERS else {}


def link_in(parameters: Mapping[str, str]) -> dict[str, str]:
    """The part of an address that describes a model. Empty if there is none."""
    known = ("kind", "sheet", *OPTIONS)
    return {name: value for name, value in parameters.items() if name in known} if "model" in parameters else {}


def model_in(link: Mapping[str, str], data: pd.DataFrame) -> ModelSpec:
    from regression.design.columns import column_in
    from regression.design.response import natural_model

    options: dict[str, Any] = {name: link[name] for name in OPTIONS if name in link}
    options["firth"] = options.get("firth", "").lower() in ("true", "1")
    for name in (name for name in NUMBERS if name in options):
        try:
            options[name] = float(options[name])
        except ValueError:
            raise RegressionError(f"The {NUMBERS[name]} “{options[name]}” is not a number.") from None
    response = column_in(data, parse_formula(link["model"], data.columns).response.column)
    options["model"] = link.get("kind") or natural_model(response)
    spec = parse_formula(link["model"], data.columns, **options)
    for name in spec.columns:
        column_in(data, name)
    return spec
