"""Each sentence is read back as a person would read it, and checked against differences of predict."""

import re

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

import regression as rg
from regression.analysis.model.typical import typical_values
from regression.present import words
from regression.present.model.findings import equation, findings
from regression.present.model.summary import fit_summary
from tests.data import A, formulas, sample, seeds

NUMBER = r"−?\d[\d,]*(?:\.\d+)?(?:e−?\d+)?"


def value(text):
    return float(text.replace("−", "-").replace(",", "")) if re.fullmatch(NUMBER, text) else text


CLAIM = re.compile(rf"({NUMBER})(%| percentage points?|) (higher|lower) ((?:for each|when) .*?)(?= \(|, |\.$)")


def sentences(fit):
    return [line for f in findings(typical_values(fit), 99) for line in (f.lead, *f.details, *f.remarks)]


def described_rows(words_used, data):
    """The rows before and after the move that the words describe, and how many such moves the figure is for."""
    move = re.search(r"when (\w+) is (\S+) rather than (\S+)", words_used)
    stated = re.findall(r"(?:[Ww]hen|and) (\w+) is ([^\s,]+)", words_used)
    rows = data.assign(**{name: value(text) for name, text in stated})
    if move:
        return rows.assign(**{move[1]: value(move[3])}), rows.assign(**{move[1]: value(move[2])}), 1
    size, percent, name = re.search(rf"each rise of ({NUMBER})(%?) in (\w+)", words_used).groups()
    if percent:
        return rows, rows.assign(**{name: rows[name] * (1 + value(size) / 100)}), 1
    return rows.assign(**{name: rows[name] - 1e-5}), rows.assign(**{name: rows[name] + 1e-5}), value(size) / 2e-5


def check_against_predict(fit, data, line):
    """Returns how many figures were checked."""
    line = line.replace(" where ", " when ")  # Either word may name the group.
    claims = list(CLAIM.finditer(line))
    for claim in claims:
        size, unit, direction, move = claim.groups()
        if "rather than" not in move and "each rise" not in move:  # The first half's move, in another group.
            move = f"{claims[0][4].rpartition(' when ')[0]} {move}"
        *ends, times = described_rows(f"{line[: claims[0].start()]} {move}", data)
        before, after = (fit.predict(rows, original_units=True, flags=False).prediction for rows in ends)
        if unit == "%":
            expected = 100 * np.expm1(np.log(after / before).mean() * times)
        else:
            expected = (after - before).mean() * times * (100 if unit else 1)
        digits = len(re.sub(r"\D", "", size.split("e")[0]).lstrip("0"))
        assert size == words.number(abs(expected), digits), line
        assert (direction == "higher") == (expected >= 0), line
        if chances := re.match(r" \((\S+%) against (\S+%)", line[claim.end() :]):
            assert chances.groups() == (words.percent(after.mean()), words.percent(before.mean())), line
    return len(claims)


@settings(max_examples=150)
@example("many + C(count) + log(u):h", 0, "sqrt(y)")
@given(formulas, seeds, st.sampled_from(["y", "log(y)", "sqrt(y)", "event"]))
def test_every_change_equals_a_difference_of_predictions(right, seed, response):
    data = sample(seed, 600)
    fit = (rg.logit if response == "event" else rg.ols)(f"{response} ~ {right}", data)
    lines = sentences(fit)
    checked = [check_against_predict(fit, data, line) for line in lines]
    assert [bool(count) for count in checked] == [bool(re.search(r"\b(higher|lower)\b", line)) for line in lines]
    assert any(checked)
    assert not re.search(r"cause|no effect|leads to|increases", " ".join(lines))


def test_a_small_table_holds_differences_of_predictions():
    data = sample()
    fit = rg.logit("event ~ x + g * h", data)
    table = next(own.table for own in findings(typical_values(fit), 9) if own.column == "g")
    assert len(table.values) > 3
    for group, level, cell in table.text_rows():
        after, before = (fit.predict(data.assign(h=group, g=g)).prediction.mean() for g in (level, "a"))
        size, direction = re.match(rf"({NUMBER}) points (\w+)", cell).groups()
        assert value(size) * (1 if direction == "higher" else -1) == pytest.approx(100 * (after - before), rel=0.05)


@pytest.mark.parametrize("errors", ["classical", "HC1"])
def test_an_interval_equals_the_tables(errors):
    fit = rg.ols('y ~ C(g, baseline="c") + h', sample(), errors=errors, level=0.9)
    line = next(line for line in sentences(fit) if "when g is b rather than c" in line)
    row = fit.coefficients.loc["g[b]"]
    stated = [value(number) for number in re.findall(NUMBER, line)]
    ends = [row.conf_low, row.conf_high] if row.conf_high > 0 else [row.conf_high, row.conf_low]
    assert stated == pytest.approx(np.abs([row.estimate, 90, *ends]), rel=0.05)


def test_a_turning_point_is_given_only_inside_the_data():
    data = sample()
    inside, outside = (rg.ols("y ~ v + v^2", data.assign(y=data.z - (data.v - peak) ** 2)) for peak in (4, 30))
    assert sentences(inside)[-1] == "The fitted curve turns down where v is about 4."
    assert "turns" not in str(sentences(outside))


def test_weak_evidence_is_not_read_as_no_effect():
    fit = rg.ols("y ~ x", A)
    assert sentences(fit) == [
        "y is 0.50 higher for each rise of 1 in x, but the data cannot tell the direction "
        "(95% interval 1.1 lower to 2.1 higher)."
    ]
    assert "25% of the variation in y" in fit_summary(fit)
    assert "not the usual R²" in fit_summary(rg.ols("y ~ x - 1", A))


def test_misses_under_a_log_are_in_percent():
    data = sample().assign(y=lambda d: np.exp(d.x + 0.1 * np.random.default_rng(77).normal(size=len(d))))
    fit = rg.ols("log(y) ~ x", data)
    assert fit_summary(fit).endswith(f"misses by about {100 * np.expm1(fit.statistics.rse):.0f}%.")


def test_a_level_of_a_few_rows_never_leads():
    data = sample()
    data = data.assign(roof=["clay", "slate", *data.h[2:]], y=data.x + data.z + np.r_[-9, 9, np.zeros(len(data) - 2)])
    first, second = findings(typical_values(rg.ols("y ~ roof + x", data)), 2)
    assert first.column == "x"
    assert not re.search("clay|slate", second.lead)
    assert all("from only 1 row" in line for line in second.details)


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
