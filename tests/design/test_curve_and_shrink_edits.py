"""Toggles and edits on curves, shrunk levels and models in which an interaction is freer than its main terms."""

import numpy as np
import pandas as pd
import pytest

from regression.analysis.plans.following import levels_in_use, plain_model
from regression.design import edit, edits
from regression.design.design import build_design
from regression.design.formula import parse_formula
from regression.design.spec import Search
from regression.design.toggles import CENTRED, CURVE, DUMMIES, LOG, OF_DATE_PARTS, SHRINK, SQUARE_ROOT, SQUARED

RANDOM = np.random.default_rng(0)
DATA = pd.DataFrame(
    {
        "y": RANDOM.normal(size=120),
        "a": RANDOM.integers(1, 7, 120),
        "b": np.resize([1, 2, 2, 3], 120),
        "g": np.resize(list("pqqrs"), 120),
        "d": pd.Timestamp("2024-01-01") + pd.to_timedelta(RANDOM.integers(0, 5, 120) * 20, unit="D"),
    }
)
BUILT = "curve(a) + b + C(g) + curve(a):curve(b) + b:shrink(g)"


@pytest.mark.parametrize(
    ("before", "toggle", "column", "after"),
    [
        ("a + a^2 + b + a:b", CURVE, "a", "curve(a) + b + curve(a):b"),
        ("log(a)", CURVE, "a", "curve(log(a))"),
        ("center(a)", CURVE, "a", "curve(a)"),
        ("shrink(a)", CURVE, "a", "curve(a)"),
        ("month(d)", CURVE, "d", "month(d) + curve(d)"),
        ("curve(log(a), 3)", CURVE, "a", "log(a)"),
        ("curve(a)", LOG, "a", "curve(log(a))"),
        ("curve(log(a))", LOG, "a", "curve(a)"),
        ("curve(log(a))", SQUARED, "a", "log(a) + log(a)^2"),
        ("curve(b)", DUMMIES, "b", 'C(b, baseline="2")'),
        ("shrink(b)", DUMMIES, "b", "b"),
        ("g + a + a:g", SHRINK, "g", "shrink(g) + a + shrink(g):a"),
        ("shrink(g)", SHRINK, "g", 'C(g, baseline="q")'),
        ("d + month(d)", SHRINK, "month(d)", "d + shrink(month(d))"),
        ("shrink(month(d))", SHRINK, "month(d)", "month(d)"),
        (BUILT, CURVE, "b", "curve(a) + curve(b) + C(g) + curve(a):curve(b) + curve(b):shrink(g)"),
        (BUILT, LOG, "b", "curve(a) + log(b) + C(g) + curve(a):curve(log(b)) + log(b):shrink(g)"),
        (BUILT, SQUARED, "b", "curve(a) + b + b^2 + C(g) + curve(a):curve(b) + b:shrink(g)"),
        (BUILT, SHRINK, "g", "curve(a) + b + shrink(g) + curve(a):curve(b) + b:shrink(g)"),
    ],
)
def test_a_click_on_a_toggle(before, toggle, column, after):
    assert _clicked(parse_formula(f"y ~ {before}"), toggle, column).formula == f"y ~ {after}"


def _clicked(spec, toggle, column):
    return (toggle.turned_off if toggle.is_on(spec, column) else toggle.turned_on)(spec, column, DATA)


def test_the_edits_say_what_they_do():
    spec = parse_formula("y ~ log(a) + log(a)^2 + g")
    curved, shrunk = edit.use_curve(spec, "a"), edit.shrink_levels(spec, "g")
    assert (str(curved), curved.spec.formula) == ("Use a curve for a", "y ~ curve(log(a)) + g")
    assert (str(shrunk), shrunk.spec.formula) == ("Shrink the levels of g", "y ~ log(a) + log(a)^2 + shrink(g)")


def test_a_wider_interaction_does_not_repeat_a_penalised_one():
    spec = edits.with_interaction(parse_formula(f"y ~ {BUILT}"), ["a", "b", "g"])
    assert spec.formula == f"y ~ {BUILT} + curve(a):C(g) + curve(a):b:C(g)"


@pytest.mark.parametrize(
    ("before", "column", "kind", "after"),
    [
        ("shrink(b)", "b", "str", "shrink(b)"),
        ("curve(a) + b + curve(a):curve(b)", "b", "str", 'curve(a) + C(b, baseline="2") + curve(a):C(b)'),
        ("curve(d) + shrink(month(d))", "d", "int64", "d"),
    ],
)
def test_a_change_of_type(before, column, kind, after):
    carried = edits.carried_over(parse_formula(f"y ~ {before}"), DATA, DATA.astype({column: kind}))
    assert carried == parse_formula(f"y ~ {after}")


def _moves(spec):
    moves = [(t, name) for t in (SQUARED, CURVE, LOG, DUMMIES, SQUARE_ROOT) for name in "ab"]
    moves += [(t, "d") for t in (SQUARED, CURVE, DUMMIES, OF_DATE_PARTS["month"])]
    moves += [(CENTRED, name) for name in "ab" if edits.forms(spec)[name].takes_powers]
    return moves + [(SHRINK, key) for key in levels_in_use(DATA, plain_model(spec))]


@pytest.mark.parametrize("seed", range(8))
def test_random_clicks_leave_a_model_that_the_toggles_describe(seed):
    random, options = np.random.default_rng(seed), {"blanks": "fill", "ceiling": 9.0, "search": Search("y ~ a")}
    spec = parse_formula(f"y ~ {BUILT} + d + curve(a):shrink(g) + curve(b):curve(d)", **options)
    for _ in range(25):
        moves = _moves(spec)
        toggle, column = moves[random.integers(len(moves))]
        pairs, was_on = {*map(frozenset, edits.interactions(spec))}, toggle.is_on(spec, column)
        spec = _clicked(spec, toggle, column)
        assert toggle.is_on(spec, column) != was_on
        assert column == "d" or {*map(frozenset, edits.interactions(spec))} == pairs
        assert all(sum(own.is_on(spec, name) for own in (SQUARED, CURVE, DUMMIES)) <= 1 for name in "abd")
        assert spec == parse_formula(spec.formula, **options)
        design = build_design(spec, DATA)
        assert not design.numbers.keys() & design.levels.keys()
        pair = [str(key) for key in random.choice(spec.inputs, 2, replace=False)]
        spec = (edits.without_interaction if frozenset(pair) in pairs else edits.with_interaction)(spec, pair)
