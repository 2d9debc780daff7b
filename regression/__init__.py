"""Regression from a spreadsheet: `import regression as rg`."""

from importlib import import_module
from typing import TYPE_CHECKING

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
    "ols": "models.families.ols",
    "logit": "models.families.logit",
    "knn": "models.knn",
    "gradient_descent": "analysis.learn.solvers",
    "newton": "analysis.learn.solvers",
    "anova": "analysis.model.term_tests",
    "marginal_effects": "analysis.model.effects",
    "vif": "analysis.diagnostics.vif",
    "diagnose": "analysis.diagnostics.diagnosis",
    "advise": "analysis.diagnostics.remedies",
    "check_sentences": "present.diagnostics.findings",
    "build": "analysis.search.builder",
    "screen": "analysis.search.screen",
    "compare": "analysis.compare.comparison",
    "compare_knn": "analysis.compare.contest",
}

# Type checkers get the real names and no __getattr__, which would let any name pass.
if TYPE_CHECKING:
    from regression.analysis.compare.comparison import compare as compare
    from regression.analysis.compare.contest import compare_knn as compare_knn
    from regression.analysis.diagnostics.diagnosis import diagnose as diagnose
    from regression.analysis.diagnostics.remedies import advise as advise
    from regression.analysis.diagnostics.vif import vif as vif
    from regression.analysis.learn.solvers import gradient_descent as gradient_descent
    from regression.analysis.learn.solvers import newton as newton
    from regression.analysis.model.effects import marginal_effects as marginal_effects
    from regression.analysis.model.term_tests import anova as anova
    from regression.analysis.search.builder import build as build
    from regression.analysis.search.screen import screen as screen
    from regression.design.formula import parse_formula as parse_formula
    from regression.design.spec import ModelSpec as ModelSpec
    from regression.messages import RegressionError as RegressionError
    from regression.models.families.logit import logit as logit
    from regression.models.families.ols import ols as ols
    from regression.models.knn import knn as knn
    from regression.present.diagnostics.findings import check_sentences as check_sentences
    from regression.reading.preparation import Derived as Derived
    from regression.reading.preparation import Filter as Filter
    from regression.reading.preparation import Merge as Merge
    from regression.reading.preparation import Preparation as Preparation
    from regression.reading.read import read_table as read_table
    from regression.reading.table import Table as Table
else:
    __all__ = list(_HOMES)

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module 'regression' has no attribute {name!r}")
        return getattr(import_module(f"regression.{_HOMES[name]}"), name)

    def __dir__() -> list[str]:
        return __all__
