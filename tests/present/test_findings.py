"""Each sentence is read back as a person would read it, and checked against differences of predict."""

import re

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import regression as rg
from regression.analysis.model.typical import typical_values
from regression.present import words
from regression.present.model.findings import equation, findings, fit_summary
from tests.data import A, formulas, sample, seeds

NUMBER = r"−?\d[\d,]*(?:\.\d+)?(?:e−?\d+)?"


def value(text):
    return float(text.replace("−", "-").replace(",", "")) if re.fullmatch(NUMBER, text) else text


def sentences(fit):
    return [(f.lead, line) for f in findings(typical_values(fit), 99) for line in f.details or [f.lead]]


def described_cases(lead, line, data):
    """The two cases that a sentence compares. What it leaves open takes arbitrary values."""
    case = data.iloc[7].to_dict()
    held = lead.split(" goes with ")[0] if lead == line else lead
    for name, stated in re.findall(r"(\w+) at ([^\s,:]+(?:,\d+)*)", held) + re.findall(
        r"(?:When|and) (\w+) is ([^\s,]+)", line.split(" goes with ")[0]
    ):
        case[name] = value(stated)
    if found := re.search(r"[Hh]aving (\w+) = (\w+) rather than (\w+)", line):
        name, ends = found[1], [value(found[3]), value(found[2])]
    elif found := re.search(rf"rise in (\w+) from ({NUMBER}) to ({NUMBER})", line):
        name, ends = found[1], [value(found[2]), value(found[3])]
    else:
        size, percent, name = re.search(rf"({NUMBER})(%?) more (\w+) goes with", line).groups()
        ends = [case[name], case[name] * (1 + value(size) / 100) if percent else case[name] + value(size)]
    return pd.DataFrame([case, case]).assign(**{name: ends})


@settings(max_examples=150)
@given(formulas, seeds, st.sampled_from(["y", "log(y)", "sqrt(y)", "event"]))
def test_every_change_equals_a_difference_of_predictions(right, seed, response):
    data = sample(seed, 600)
    fit = (rg.logit if response == "event" else rg.ols)(f"{response} ~ {right}", data)
    checked = [(lead, line) for lead, line in sentences(fit) if " goes with " in line]
    assert checked
    for lead, line in checked:
        before, after = fit.predict(described_cases(lead, line, data), original_units=True).prediction
        size, unit, direction = re.search(
            rf"(?:goes with|:) ({NUMBER})(%| percentage points|) (more|less|higher|lower)", line
        ).groups()
        expected = {"": after - before, "%": 100 * (after / (before or 1) - 1)}.get(unit, 100 * (after - before))
        digits = len(re.sub(r"\D", "", size.split("e")[0]).lstrip("0"))
        assert size == words.number(abs(expected), digits), line
        assert (direction in ("more", "higher")) == (expected >= 0), line
        assert not re.search(r"cause|no effect|leads to|increases", line)


@pytest.mark.parametrize("errors", ["classical", "HC1"])
def test_an_interval_equals_the_tables(errors):
    fit = rg.ols('y ~ C(g, baseline="c") * h', sample(), errors=errors, level=0.9)
    line = next(line for _, line in sentences(fit) if line.startswith("When h is low, having g = b rather than c"))
    row = fit.coefficients.loc["g[b]"]
    stated = [value(number) * (-1 if less else 1) for number, less in re.findall(rf"({NUMBER})( less)?", line)]
    assert stated == pytest.approx([row.estimate, 90, row.conf_low, row.conf_high], abs=0.005)


def test_a_turning_point_is_given_only_inside_the_data():
    data = sample()
    inside, outside = (rg.ols("y ~ v + v^2", data.assign(y=data.z - (data.v - peak) ** 2)) for peak in (4, 30))
    assert sentences(inside)[-1][1] == "The fitted curve turns down where v is about 4."
    assert "turns" not in str(sentences(outside))


def test_weak_evidence_is_not_read_as_no_effect():
    fit = rg.ols("y ~ x", A)
    assert sentences(fit)[0][1] == (
        "1 more x goes with 0.50 more y, but the data cannot tell the direction (95% interval 1.1 less to 2.1 more)."
    )
    assert "25% of the variation in y" in fit_summary(fit)
    assert "not the usual R²" in fit_summary(rg.ols("y ~ x - 1", A))


def test_the_equation_has_enough_digits_to_use():
    data = sample().assign(year=lambda d: 2000 + d.v)
    fit = rg.ols("y ~ year + year^2", data)
    a, b, c = (
        value(text.replace(" ", "").lstrip("+"))
        for text in re.findall(rf"[=+−] {NUMBER}", equation(fit).replace("= ", "+ "))
    )
    assert np.abs(a + b * data.year + c * data.year**2 - fit.observations.fitted).max() < 0.02


def test_numbers_read_well():
    assert [words.number(x) for x in (0.047537, -1234567.8, 9.9996, 3e-9)] == [
        "0.0475",
        "−1,234,568",
        "10.0",
        "3.00e−09",
    ]
    assert [words.p_value(p) for p in (0.0, 1e-300, 0.0312)] == ["< 0.001", "< 0.001", "0.031"]
    assert [words.percent(s) for s in (0.61, 0.9951, 0.99999, 1e-9)] == ["61%", "99.5%", "over 99.9%", "under 0.01%"]
