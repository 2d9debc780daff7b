"""Regression from a spreadsheet: `import regression as rg`."""

from importlib import import_module
from typing import Any

# Loaded on first use, so that the app's first page does not wait for pandas and SciPy.
_HOMES = {
    "RegressionError": "messages",
    "Preparation": "reading.preparation",
    "Derived": "reading.preparation",
    "Filter": "reading.preparation",
    "Merge": "reading.preparation",
    "Table": "reading.table",
    "read_table": "reading.read",
    "ModelSpec": "design.spec",
    "parse_formula": "design.formula",
    "ols": "models.ols",
    "logit": "models.logit",
    "knn": "models.knn",
    "gradient_descent": "analysis.learn.solvers",
    "newton": "analysis.learn.solvers",
    "anova": "analysis.model.term_tests",
    "marginal_effects": "analysis.model.effects",
    "vif": "analysis.diagnostics.collinearity",
    "diagnose": "analysis.diagnostics.diagnosis",
    "check_sentences": "present.diagnostics.findings",
    "compare": "analysis.compare.comparison",
    "compare_knn": "analysis.compare.contest",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'regression' has no attribute {name!r}")
    return getattr(import_module(f"regression.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
