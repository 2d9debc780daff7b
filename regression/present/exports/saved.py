"""The saved analysis: a small JSON file with the choices and no rows. docs/saved-analysis.md has the format."""

import json
from dataclasses import asdict, dataclass, is_dataclass
from types import UnionType
from typing import Any, Literal, TypeVar, Union, get_args, get_origin, get_type_hints

from regression.analysis.plans.plan import Pin, Plan, Settings, preparation_behind
from regression.design.formula import parse_formula
from regression.design.names import Name
from regression.design.spec import ModelSpec, Search
from regression.messages import RegressionError
from regression.reading.preparation import Preparation

FORMAT, VERSION = "regression-workbench-analysis", 2
MOST_BYTES = 20_000_000

Record = TypeVar("Record")
JsonObject = dict[str, Any]


@dataclass(frozen=True)
class SavedAnalysis:
    file_name: str
    sha256: str
    plan: Plan


def to_json(saved: SavedAnalysis) -> str:
    plan = saved.plan
    document = {
        "format": FORMAT,
        "version": VERSION,
        "data": {"name": saved.file_name, "sha256": saved.sha256},
        "preparation": _choices(plan.preparation),
        "model": plan.spec and _model_entry(plan.spec),
        "pinned": [_pin_entry(pin) for pin in plan.pins],
        "settings": _choices(plan.settings),
    }
    return json.dumps(document, ensure_ascii=False, indent=2) + "\n"


def from_json(content: bytes) -> SavedAnalysis:
    if len(content) > MOST_BYTES:
        raise RegressionError(f"This is not a saved analysis: those are at most {MOST_BYTES // 10**6} MB.")
    try:
        document = json.loads(content)
    except (ValueError, RecursionError) as error:
        raise RegressionError(f"This saved analysis is damaged: it is not valid JSON ({error}).") from error
    if not isinstance(document, dict) or document.get("format") != FORMAT:
        raise RegressionError("This JSON file is not a saved analysis. To open data, save it as CSV or a workbook.")
    version = document.get("version")
    if isinstance(version, int) and version > VERSION:
        raise RegressionError(
            f"This analysis was saved by a newer Regression Workbench (format {version}; this one reads up to "
            f"{VERSION}). Update the app to open it."
        )
    try:
        if version not in (1, VERSION):
            raise ValueError(f"there is no format version {version!r}")
        return _analysis(_from_version_1(document) if version == 1 else document)
    except KeyError as error:
        raise RegressionError(f"This saved analysis is damaged: its entry {error} is missing.") from error
    except (TypeError, ValueError, RecursionError) as error:
        raise RegressionError(f"This saved analysis is damaged: {error}") from error


def _from_version_1(document: JsonObject) -> JsonObject:
    """Its pins were bare models, numbered by their place, on the rows of the main one. It had no settings."""
    preparation = _preparation(document["preparation"])
    specs = enumerate(map(_spec, document["pinned"]), start=1)
    pins = [_pin_entry(Pin(number, spec, preparation_behind(spec, preparation))) for number, spec in specs]
    return {**document, "pinned": pins, "settings": {}}


def _analysis(document: JsonObject) -> SavedAnalysis:
    pins = tuple(_pin(entry) for entry in document["pinned"])
    if len({pin.number for pin in pins}) < len(pins):
        raise ValueError("two pinned models have the same number.")
    plan = Plan(
        _preparation(document["preparation"]),
        None if document["model"] is None else _spec(document["model"]),
        pins,
        _settings(document["settings"]),
    )
    return SavedAnalysis(str(document["data"]["name"]), str(document["data"]["sha256"]), plan)


def _choices(record: Preparation | Settings) -> JsonObject:
    """The fields that differ from their defaults."""
    usual = asdict(type(record)())
    return {name: value for name, value in asdict(record).items() if value != usual[name]}


def _model_entry(spec: ModelSpec) -> JsonObject:
    return {"formula": spec.formula, **spec.options, **({"search": asdict(spec.search)} if spec.search else {})}


def _pin_entry(pin: Pin) -> JsonObject:
    return {"number": pin.number, "model": _model_entry(pin.spec), "preparation": _choices(pin.preparation)}


def _preparation(entry: JsonObject) -> Preparation:
    return _checked(Preparation().changed(**entry))


def _settings(entry: JsonObject) -> Settings:
    values = _frozen_values(entry)
    values["names"] = tuple(Name(**own) for own in values.get("names", ()))
    return _checked(Settings(**values))


def _spec(entry: JsonObject) -> ModelSpec:
    options = dict(entry)
    if "search" in options:
        options["search"] = _checked(Search(**_frozen_values(options["search"])))
        parse_formula(options["search"].found)
    return _checked(parse_formula(options.pop("formula"), None, **options))


def _pin(entry: JsonObject) -> Pin:
    return _checked(Pin(entry["number"], _spec(entry["model"]), _preparation(entry["preparation"])))


def _frozen_values(entry: JsonObject) -> JsonObject:
    return {name: _frozen(value) for name, value in dict(entry).items()}


def _frozen(value: Any) -> Any:
    return tuple(map(_frozen, value)) if isinstance(value, list) else value


def _checked(record: Record) -> Record:
    for name, hint in get_type_hints(type(record)).items():
        if not _is_a(getattr(record, name), hint):
            raise ValueError(f"“{name}” cannot be {getattr(record, name)!r}.")
    return record


def _is_a(value: Any, hint: Any) -> bool:
    origin, parts = get_origin(hint), get_args(hint)
    if origin in (Union, UnionType):
        return any(_is_a(value, part) for part in parts)
    if origin is tuple:
        if not isinstance(value, tuple):
            return False
        parts = parts[:1] * len(value) if parts[-1] is ... else parts
        return len(parts) == len(value) and all(map(_is_a, value, parts))
    if origin is Literal:
        return value in parts
    return isinstance(_checked(value) if is_dataclass(value) else value, (int, float) if hint is float else hint)
