"""The model in the URL, so that it survives a reload, the back button and a shared link."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from regression.design.formula import parse_formula
from regression.design.spec import OPTIONS, ModelSpec
from regression.messages import RegressionError

if TYPE_CHECKING:
    import pandas as pd

# Servers refuse much longer URLs, and a refused reload would be worse than a forgotten model.
MOST_CHARACTERS = 4_000


def to_parameters(spec: ModelSpec) -> dict[str, str]:
    """`model` is the formula; the spec's own `model` is `kind`."""
    options = {name: str(value) for name, value in spec.options.items() if name != "model"}
    return {"model": spec.formula, "kind": spec.model, **options} if len(spec.formula) <= MOST_CHARACTERS else {}


def from_parameters(parameters: dict[str, str], data: pd.DataFrame) -> ModelSpec:
    from regression.design.columns import column_in
    from regression.design.edits import natural_model

    options: dict[str, Any] = {name: parameters[name] for name in OPTIONS if name in parameters}
    options["firth"] = options.get("firth", "").lower() in ("true", "1")
    try:
        options["level"] = float(options.get("level", ModelSpec.level))
    except ValueError:
        raise RegressionError(f"The confidence level “{options['level']}” is not a number.") from None
    response = column_in(data, parse_formula(parameters["model"], data.columns).response.column)
    options["model"] = parameters.get("kind") or natural_model(response)
    spec = parse_formula(parameters["model"], data.columns, **options)
    for name in spec.columns:
        column_in(data, name)
    return spec
