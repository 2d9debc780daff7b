"""One figure for one effect: the sentences, the table and the public function agree."""

from dataclasses import replace

import numpy as np
import pytest

import regression as rg
from regression.analysis.model.averages import FEWEST_ROWS
from regression.analysis.model.typical import typical_values
from regression.models.fitting import fit_model
from regression.present.model.answer import support
from regression.present.model.effects import effects_table
from regression.present.model.findings import findings
from tests.data import sample
from tests.present.test_findings import check_against_predict, sentences

DATA = sample(1, 900)


def effects(fit):
    return effects_table(typical_values(fit)).values.set_index("Change")


@pytest.mark.parametrize(("model", "response", "unit"), [(rg.logit, "event", 100), (rg.ols, "y", 1)])
def test_the_table_equals_the_average_marginal_effects(model, response, unit):
    fit = model(f"{response} ~ x * g + h", DATA)
    table, exact = effects(fit), rg.marginal_effects(fit) * unit
    step = float(table.index[0].removesuffix(" more"))
    scale = np.array([step, *np.ones(len(exact) - 1)])
    assert table.Effect.to_numpy() == pytest.approx(exact.estimate.to_numpy() * scale)
    assert table["95% low"].to_numpy() == pytest.approx(exact.conf_low.to_numpy() * scale)


def test_a_redundant_level_hides_only_its_own_effect():
    data = DATA.assign(support=DATA.h.astype(str).where(DATA.g != "c", "none"))
    fit, served = rg.logit("event ~ g + support + x", data), data[data.g != "c"]
    before, after = (fit.predict(served.assign(g=level)).prediction.mean() for level in "ab")
    table = effects(fit)
    assert table.Effect["b against a"] == pytest.approx(100 * (after - before))
    assert np.isnan(table.Effect["c against a"])


def test_many_rows_and_levels_are_averaged_over_a_sample():
    data = sample(2, 30_000).assign(shop=lambda d: [f"s{i % 320}" for i in range(len(d))])
    fit = rg.logit("event ~ x + shop", data)
    table = effects_table(typical_values(fit))
    assert f"a sample of at least {FEWEST_ROWS:,} rows" in table.caption
    row = table.values.iloc[1]
    after, before = (fit.predict(data.assign(shop=shop)).prediction.mean() for shop in row.Change.split(" against "))
    assert row.Effect == pytest.approx(100 * (after - before), rel=0.03)


def test_what_i_care_about_leads_before_and_after_allowing_for_the_others():
    data = DATA.assign(v=DATA.v + 2 * (DATA.h == "low"))
    data = data.assign(y=5 * data.v + (data.h == "low") + data.z, x=data.x.where(data.index % 7 > 0))
    usual = rg.ols("y ~ v + x + h", data)
    assert findings(typical_values(usual), 1)[0].column == "v"
    fit = fit_model(replace(usual.spec, focus="h"), data)
    first = findings(typical_values(fit), 1)[0]
    assert first.column == "h"
    assert check_against_predict(fit, data.dropna(), first.lead)
    (before,) = support(typical_values(fit), first, is_brief=True)
    (alone,) = sentences(rg.ols("y ~ h", data.dropna()))
    size, interval = alone.removeprefix("y is ").split(" when ")[0], alone[alone.index("(") :]
    assert before.text == f"Before allowing for v and x, it is {size} {interval}"
