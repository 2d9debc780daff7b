"""A Python script that reproduces a fit from the original file. Users' text enters it only through repr."""

from regression.design.spec import ModelSpec
from regression.reading.preparation import Preparation

_TEMPLATE = '''"""Reproduces an analysis from Regression Workbench. Run: python analysis.py [DATA_FILE]"""

import sys

import regression as rg
{imports}
path = sys.argv[1] if len(sys.argv) > 1 else {path!r}
table = rg.read_table(path{preparation})
fit = rg.{model}({formula!r}, table.data{options})

print(fit.coefficients.to_string(float_format="{{:.12g}}".format), end="\\n\\n")
for name, value in vars(fit.statistics).items():
    print(name, value)
for note in (*table.notes, *fit.notes):
    print(note)
'''


def python_script(file_name: str, preparation: Preparation, spec: ModelSpec) -> str:
    is_prepared = preparation != Preparation()
    steps = (*preparation.merges, *preparation.derived, *preparation.filters)
    classes = ", ".join(sorted({type(value).__name__ for value in (preparation, *steps)}))
    return _TEMPLATE.format(
        imports=f"from regression import {classes}\n" if is_prepared else "",
        path=file_name,
        preparation=f", {preparation!r}" if is_prepared else "",
        model=spec.model,
        formula=spec.formula,
        options="".join(f", {name}={value!r}" for name, value in spec.options.items() if name != "model"),
    )
