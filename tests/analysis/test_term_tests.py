import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf

import regression as rg
from tests.data import close, sample


@pytest.mark.parametrize("robust", [None, "hc3"])
@pytest.mark.parametrize("right", ["x + g + many", "x * z + u", "g * h", "x * g * h", "x + I(x**2) + g", "g + g:x"])
def test_agrees_with_statsmodels(right, robust):
    data = sample()
    ours = rg.anova(rg.ols(f"y ~ {right}", data, errors="HC3" if robust else "classical"))
    theirs = sm.stats.anova_lm(smf.ols(f"y ~ {right}", data).fit(), typ=2, robust=robust)
    close(ours, theirs.rename({"I(x ** 2)": "x^2"}).loc[ours.index, ["df", "F", "PR(>F)"]])


@pytest.mark.parametrize(
    ("right", "term", "larger", "smaller"),
    [
        ("region + many + x", "many", "region + many + x", "region + x"),
        ("g * h", "g", "g + h", "h"),
        ("g * h", "g:h", "g * h", "g + h"),
        ("(x + x^2) * h", "x", "x + h + x^2 + x^2:h", "h + x^2 + x^2:h"),
    ],
)
def test_a_term_test_compares_two_models_even_with_redundant_columns(right, term, larger, smaller):
    data = sample().query("g != 'a' or h != 'high'").assign(region=lambda d: d.many < "m4")
    whole, larger, smaller = (rg.ols(f"y ~ {side}", data) for side in (right, larger, smaller))
    df = smaller.df_residual - larger.df_residual
    expected = (smaller.statistics.rss - larger.statistics.rss) / df / whole.statistics.rse**2
    close(rg.anova(whole).loc[term, ["df", "statistic"]], [df, expected])


def test_a_term_that_another_implies_has_no_test():
    data = sample().assign(region=lambda d: d.many < "m4", twice=lambda d: 2 * d.x)
    table = rg.anova(rg.ols("y ~ region + many + x + twice", data))
    assert table.df.to_dict() == {"region": 0, "many": 7, "x": 1, "twice": 0}


def test_logistic_terms_get_likelihood_ratios_on_the_same_rows():
    data = sample()
    data.loc[:20, "z"] = None
    deviance = {
        right: smf.logit(f"event ~ {right}", data.dropna()).fit(disp=0).llf * -2
        for right in ("x * g + z", "x + g + z", "x + z", "x * g")
    }
    table = rg.anova(rg.logit("event ~ x * g + z", data))
    close(table.loc["g", ["df", "statistic"]], [2, deviance["x + z"] - deviance["x + g + z"]])
    close(table.statistic["z"], deviance["x * g"] - deviance["x * g + z"])
