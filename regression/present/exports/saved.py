"""The saved analysis: a small JSON file with the choices and no rows. docs/saved-analysis.md has the format."""

import json
from dataclasses import asdict, dataclass, is_dataclass
from typing import Any, Literal, TypeVar, get_args, get_origin, get_type_hints

import pandas as pd

from regression.design.formula import parse_formula
from regression.design.spec import ModelSpec
from regression.messages import RegressionError, listing
from regression.reading.preparation import Preparation

FORMAT, VERSION = "regression-workbench-analysis", 1
MOST_BYTES = 20_000_000

Record = TypeVar("Record")


@dataclass(frozen=True)
class SavedAnalysis:
    file_name: str
    sha256: str
    preparation: Preparation
    spec: ModelSpec | None
    pinned: tuple[ModelSpec, ...] = ()

    def preparation_for(self, sha256: str) -> Preparation:
        """Row numbers mean nothing in another file."""
        return self.preparation if sha256 == self.sha256 else self.preparation.changed(excluded_rows=())

    def require_columns(self, data: pd.DataFrame) -> None:
        if absent := [f"“{name}”" for name in (self.spec.columns if self.spec else ()) if name not in data]:
            raise RegressionError(f"The saved model needs {listing(absent, 20)}, which this data does not have.")


def to_json(saved: SavedAnalysis) -> str:
    usual = asdict(Preparation())
    document = {
        "format": FORMAT,
        "version": VERSION,
        "data": {"name": saved.file_name, "sha256": saved.sha256},
        "preparation": {name: value for name, value in asdict(saved.preparation).items() if value != usual[name]},
        "model": saved.spec and _model_entry(saved.spec),
        "pinned": [_model_entry(spec) for spec in saved.pinned],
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
        if version != VERSION:
            raise ValueError(f"there is no format version {version!r}")
        return SavedAnalysis(
            str(document["data"]["name"]),
            str(document["data"]["sha256"]),
            _checked(Preparation().changed(**document["preparation"])),
            None if document["model"] is None else _spec(document["model"]),
            tuple(map(_spec, document["pinned"])),
        )
    except KeyError as error:
        raise RegressionError(f"This saved analysis is damaged: its entry {error} is missing.") from error
    except (TypeError, ValueError) as error:
        raise RegressionError(f"This saved analysis is damaged: {error}") from error


def _model_entry(spec: ModelSpec) -> dict[str, Any]:
    return {"formula": spec.formula, **spec.options}


def _spec(entry: dict[str, Any]) -> ModelSpec:
    options = dict(entry)
    return _checked(parse_formula(options.pop("formula"), None, **options))


def _checked(record: Record) -> Record:
    for name, hint in get_type_hints(type(record)).items():
        if not _is_a(getattr(record, name), hint):
            raise ValueError(f"“{name}” cannot be {getattr(record, name)!r}.")
    return record


def _is_a(value: Any, hint: Any) -> bool:
    origin, parts = get_origin(hint), get_args(hint)
    if origin is tuple:
        parts = parts[:1] * len(value) if parts[-1] is ... else parts
        return len(parts) == len(value) and all(map(_is_a, value, parts))
    if origin is Literal:
        return value in parts
    return isinstance(_checked(value) if is_dataclass(value) else value, hint)
