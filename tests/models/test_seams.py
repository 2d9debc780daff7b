"""Rules about who may know what, read from the source."""

import ast
from dataclasses import fields
from pathlib import Path

import regression
from regression.design.registry import MODELS
from regression.models.fit import Fit

PACKAGE = Path(regression.__file__).parent


def places(layers, is_fault):
    return [
        f"{path.relative_to(PACKAGE)}:{node.lineno}"
        for layer in layers
        for path in (PACKAGE / layer).rglob("*.py")
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8")))
        if is_fault(node)
    ]


def test_only_models_reads_the_solver_s_state():
    members = [*(field.name for field in fields(Fit)), *vars(Fit)]
    private = {name for name in members if name.startswith("_") and not name.startswith("__")}
    assert {"_span", "_solution"} < private

    def reads_state(node):
        if not isinstance(node, ast.Attribute) or ast.unparse(node.value) == "self":
            return False
        return node.attr in private or ast.unparse(node).endswith(("projection.root", "uncertainty.root"))

    assert places(["analysis", "present", "ui"], reads_state) == []


def test_no_code_asks_which_family_it_has():
    def asks(node):
        if isinstance(node, ast.Compare):
            return any(isinstance(part, ast.Constant) and part.value in tuple(MODELS) for part in ast.walk(node))
        is_type_test = isinstance(node, ast.Call) and ast.unparse(node.func) == "isinstance"
        return is_type_test and any(f"{model}fit" in ast.unparse(node.args[1]).lower() for model in MODELS)

    assert places(["numerics", "design", "models", "analysis", "present", "ui"], asks) == []
