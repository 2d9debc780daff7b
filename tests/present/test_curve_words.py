"""What is said about curves and shrunk levels equals what the model predicts, and claims no more than it knows."""

import re

import numpy as np
import pandas as pd
import pytest

import regression as rg
from regression.analysis.model.contrasts import story_of
from regression.analysis.model.typical import typical_values
from regression.present.compare.tables import side_by_side_table
from regression.present.model import tables
from regression.present.model.findings import SHRINKING, equation, findings
from tests.benchmarks.penalised import one_curve
from tests.models.penalised_data import survey

DATA = survey(600)
NOISE = np.random.default_rng(0).normal(size=len(DATA))


def lead(truth):
    (finding,) = findings(typical_values(rg.ols("y ~ curve(x)", DATA.assign(y=truth + 0.5 * NOISE))), 1)
    return " ".join([finding.lead, *finding.remarks])


@pytest.mark.parametrize(
    ("truth", "pattern", "place"),
    [
        (
            20 - (DATA.x - 6) ** 2 / 4,
            r"y rises from \S+ to \S+, then turns down when x is about (\S+) and falls to \S+$",
            6,
        ),
        (np.minimum(DATA.x, 4) * 2, r"y rises from \S+ to \S+, then flattens when x is about (\S+)\.$", 4),
        (9 - np.maximum(DATA.x, 7) * 2, r"y stays near \S+, then falls to \S+ starting when x is about (\S+)\.$", 7),
        (3 * DATA.x, r"^y is (\S+) higher for each rise of 1 in x .* Its curve came out nearly straight\.$", 3),
    ],
)
def test_a_shape_is_named_and_placed(truth, pattern, place):
    assert float(re.search(pattern, lead(truth))[1]) == pytest.approx(place, abs=0.5)


def test_a_curve_that_keeps_rising_does_not_flatten():
    assert "then" not in lead(DATA.x + np.sqrt(DATA.x) * 3)


def test_wiggles_in_noise_are_not_told():
    fit = rg.ols("y ~ curve(x, 6)", DATA.assign(y=NOISE))
    assert "y shows no clear rise or fall" in findings(typical_values(fit), 1)[0].lead


@pytest.mark.parametrize(
    ("shape", "least", "most"), [("flat", 0, 0.02), ("square", 0, 0.02), ("plateau", 0, 0.02), ("peak", 0.95, 1)]
)
def test_how_often_a_turn_is_claimed(shape, least, most):
    random = np.random.default_rng(2)
    assert least <= np.mean([one_curve(random, shape, "even", 200, "normal")[2] for _ in range(100)]) <= most


@pytest.mark.parametrize(
    ("model", "formula", "options"),
    [
        (rg.ols, "wave ~ curve(x) + z", {}),
        (rg.ols, "wave ~ curve(x) + z + curve(x):curve(z) + shrink(g)", {"ceiling": 1.5}),
        (rg.ols, "log(wave + 9) ~ curve(log(x)) * h", {}),
        (rg.logit, "event ~ curve(x) + z + shrink(g)", {}),
    ],
)
def test_a_curves_numbers_are_predictions(model, formula, options):
    fit = model(formula, DATA, **options)
    typical, unit = typical_values(fit), 100 if model is rg.logit else 1
    story = story_of(typical, "x")
    assert {own.move for own in story.contrasts} >= {"rises", "falls"}
    for own in story.contrasts:
        cases = DATA if story.is_averaged else typical.frame(own.context, 1)
        ends = (fit.predict(cases.assign(x=end), original_units=True) for end in (own.start, own.end))
        before, after = (end.prediction.mean() * unit for end in ends)
        assert (own.before, own.after, own.change) == pytest.approx((before, after, after - before))


def test_shrunk_levels_are_told_against_the_commonest():
    fit = rg.ols("grouped ~ z + shrink(g) + shrink(h)", DATA)
    typical, effects = typical_values(fit), rg.marginal_effects(fit)
    heights = fit.predict(typical.frame({"g": sorted({*DATA.g})}, 12)).prediction
    highest, lowest = story_of(typical, "g").contrasts
    changes = heights - heights[sorted({*DATA.g}).index(DATA.g.mode()[0])]
    assert (highest.change, lowest.change) == pytest.approx((changes.max(), changes.min()))
    row = effects.loc[f"g[{highest.end}]"]
    assert (row.estimate, row.conf_low) == pytest.approx((highest.change, highest.low))
    assert sum(own.remarks.count(SHRINKING) for own in findings(typical, 3)) == 1


def test_levels_that_do_not_differ_get_one_sentence_and_one_row():
    fit = rg.ols(
        "ungrouped ~ shrink(g)", DATA.assign(ungrouped=NOISE - pd.Series(NOISE).groupby(DATA.g).transform("mean"))
    )
    assert "differ no more than by chance" in findings(typical_values(fit), 1)[0].lead
    assert [row[:2] for row in tables.coefficient_table(fit).text_rows()] == [["Intercept", "–"], ["shrink(g)", "0.0"]]


def test_a_curve_is_one_row_everywhere():
    data = DATA.assign(many=DATA.g + DATA.h, side=np.where(DATA.z > 0, "right", "left"))
    fit = rg.ols("grouped ~ curve(x) + shrink(many) + side + curve(x):curve(z)", data)
    terms = ["Intercept", "curve(x)", "shrink(many)", "side[left] (baseline)", "side[right]", "curve(x):curve(z)"]
    assert list(tables.coefficient_table(fit).values.Term) == terms
    assert re.fullmatch(r"grouped = \S+ \+ curve\(x\) \+ shrink\(many\) . \S+ \+ curve\(x\):curve\(z\)", equation(fit))
    assert tables.shrunk_levels_tables(fit)[0].values.Rows.sum() == len(data)
    compared = side_by_side_table(rg.compare([rg.ols("grouped ~ x", data), fit])).text_rows()
    assert ["curve(x): degrees of freedom", "–", f"{fit.df_of(fit.design.terms[1]):.1f}"] in compared
