import re

import numpy as np
import pandas as pd
import pytest

import regression as rg


def polynomial(degree):
    return "y ~ " + " + ".join(f"x^{power}" for power in range(1, degree + 1))


FORMULAS = {
    "Norris": "y ~ x",
    "Pontius": polynomial(2),
    "NoInt1": "y ~ x - 1",
    "NoInt2": "y ~ x - 1",
    "Filip": polynomial(10),
    "Longley": "y ~ .",
    **{f"Wampler{number}": polynomial(5) for number in range(1, 6)},
}


def read(reference, name):
    lines = (reference / "nist" / f"{name}.dat").read_text().splitlines()
    start = max(i for i, line in enumerate(lines) if line.startswith("Data:"))
    rows = [[float(cell) for cell in line.split()] for line in lines[start + 1 :] if line.strip()]
    return "\n".join(lines[:start]), pd.DataFrame(rows)


def correct_digits(values, certified):
    errors = np.abs(values - certified) / np.where(certified == 0, 1, np.abs(certified))
    return -np.log10(max(errors.max(), 1e-15))


@pytest.mark.parametrize("name", FORMULAS)
def test_thirteen_digits_in_any_row_order(reference, name):
    header, data = read(reference, name)
    data.columns = ["y", "x"] if data.shape[1] == 2 else ["y", *(f"x{i}" for i in range(1, data.shape[1]))]
    certified = np.array(re.findall(r"^\s*B\d+\s+(\S+)\s+(\S+)", header, re.MULTILINE), dtype=float)
    for seed in range(10):
        fit = rg.ols(FORMULAS[name], data.sample(frac=1, random_state=seed) if seed else data)
        assert correct_digits(fit.coefficients[["estimate", "std_error"]].to_numpy(), certified) >= 13


# The last three groups of files add up to 1e12 to each value, which leaves a float few of the certified digits.
@pytest.mark.parametrize(
    ("name", "digits"),
    [("SiRstv", 12), ("AtmWtAg", 9), *((f"SmLs0{i + 1}", (13, 9, 4)[i // 3]) for i in range(9))],
)
def test_one_way_anova(reference, name, digits):
    header, data = read(reference, name)
    data.columns = ["group", "y"]
    certified = float(re.search(r"^Between.*\s(\S+)\s*$", header, re.MULTILINE)[1])
    fit = rg.ols("y ~ C(group)", data)
    assert correct_digits(np.array([fit.statistics.f_statistic, rg.anova(fit).statistic["group"]]), certified) >= digits
