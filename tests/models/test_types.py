"""What a type checker tells someone who uses the package."""

import re
import subprocess
import sys
from pathlib import Path

import regression as rg

PROGRAM = """\
import pandas as pd
import regression as rg

fit = rg.ols("y ~ x", pd.DataFrame())
chance = rg.logit("y ~ x", pd.DataFrame())
table: pd.DataFrame = fit.coefficients
share: float = fit.statistics.r_squared + chance.statistics.tjur_r_squared
text: str = fit.formula
rg.compare([fit, fit]).fits["Model 1"].statistics.aic
fit.statistics.no_such_thing  # attr-defined
chance.statistics.rse  # attr-defined
rg.no_such_thing  # attr-defined
rg.ols("y ~ x", pd.DataFrame(), firth=True)  # call-arg
number: int = fit.coefficients  # assignment
"""


def test_mypy_knows_every_public_name_and_no_other(tmp_path):
    program = tmp_path / "program.py"
    program.write_text(PROGRAM + "".join(f"rg.{name}\n" for name in rg.__all__))
    options = ["--strict", "--follow-imports=silent", f"--cache-dir={tmp_path / 'cache'}"]
    command = [sys.executable, "-m", "mypy", *options, str(program)]
    result = subprocess.run(command, cwd=Path(rg.__file__).parents[1], capture_output=True, text=True)
    found = [(int(line), code) for line, code in re.findall(r":(\d+): error: .*\[([\w-]+)\]", result.stdout)]
    marked = [(place, line.split("# ")[1]) for place, line in enumerate(PROGRAM.splitlines(), 1) if "# " in line]
    assert found == marked, result.stdout + result.stderr
