import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf

import regression as rg
from regression.present.model.tables import term_table
from tests.data import close, sample


@pytest.mark.parametrize("robust", [None, "hc3"])
@pytest.mark.parametrize("right", ["x + g + many", "x * z + u", "g * h", "x * g * h", "x + I(x**2) + g", "g + g:x"])
def test_agrees_with_statsmodels(right, robust):
    data = sample()
    ours = rg.anova(rg.ols(f"y ~ {right}", data, errors="HC3" if robust else "classical"))
    theirs = sm.stats.anova_lm(smf.ols(f"y ~ {right}", data).fit(), typ=2, robust=robust)
    close(
        ours[["df", "statistic", "p_value"]], theirs.rename({"I(x ** 2)": "x^2"}).loc[ours.index, ["df", "F", "PR(>F)"]]
    )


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


@pytest.mark.parametrize("weights", [None, "u"])
@pytest.mark.parametrize("right", ["x + g + many", "x * g * h"])
def test_the_table_has_statsmodels_sums_of_squares_and_residual_row(right, weights):
    data = sample()
    ours = term_table(rg.ols(f"y ~ {right}", data, weights=weights)).values.set_index("Term")
    theirs = sm.stats.anova_lm(smf.wls(f"y ~ {right}", data, weights=data.u if weights else 1.0).fit(), typ=2)
    assert ours.index[-1] == "Residual"
    close(ours[["Sum of squares", "df", "F", "p-value"]], theirs.loc[ours.index])
    close(ours["Mean square"], (theirs.sum_sq / theirs.df)[ours.index])


def test_sums_of_squares_are_blank_where_no_test_rests_on_them():
    data = sample()
    for fit in (rg.ols("y ~ x", data, errors="HC3"), rg.ols("y ~ curve(x)", data), rg.logit("event ~ x", data)):
        assert rg.anova(fit).sum_of_squares.isna().all()
        assert "Sum of squares" not in term_table(fit).values
