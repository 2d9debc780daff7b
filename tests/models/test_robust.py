import numpy as np
import pytest

import regression as rg
from tests.data import A, close, coefficient_table, sample, twin

KINDS = {
    "HC1": ({"errors": "HC1"}, lambda data: {"cov_type": "HC1"}),
    "HC3": ({"errors": "HC3"}, lambda data: {"cov_type": "HC3"}),
    "cluster": ({"cluster": "school"}, lambda data: {"cov_type": "cluster", "cov_kwds": {"groups": data.school}}),
    "newey-west": (
        {"errors": "newey-west"},
        lambda data: {"cov_type": "HAC", "cov_kwds": {"maxlags": int(4 * (len(data) / 100) ** (2 / 9))}},
    ),
}


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize(
    ("right", "n", "weights"),
    [("x * g + z", 300, None), ("many + x - 1", 300, "w"), ("x + z - 1", 200, None), ("x + C(shop)", 30_000, None)],
)
def test_everything_follows_the_chosen_errors(kind, right, n, weights):
    data = sample(3, n).assign(shop=lambda d: d.index % 80)
    ours, theirs = KINDS[kind]
    fit = rg.ols(f"y ~ {right}", data, weights=weights, **ours)
    oracle = twin(fit, data, use_t=True, **theirs(data))
    close(fit.coefficients, coefficient_table(oracle))
    close(fit.predict(data[:9])[["conf_low", "conf_high"]], oracle.t_test(oracle.model.exog[:9]).conf_int())
    if right in ("x * g + z", "x + z - 1"):
        close([fit.statistics.f_statistic, fit.statistics.f_p_value], [oracle.fvalue, oracle.f_pvalue])


def test_worked_example():
    assert rg.ols("y ~ x", A, errors="HC1").coefficients.std_error["x"] == pytest.approx(0.4564, abs=5e-5)


def test_logistic_sandwich():
    data = sample()
    clustered = rg.logit("event ~ x + g", data, cluster="school")
    close(clustered.coefficients, coefficient_table(twin(clustered, data, use_t=True, **KINDS["cluster"][1](data))))
    fit = rg.logit("event ~ x + g", data, errors="HC1")
    close(fit.coefficients.std_error, twin(fit, data, cov_type="HC0").bse * (300 / 296) ** 0.5)


def test_newey_west_follows_time_not_rows():
    data = sample().assign(day=lambda d: d.index)
    shuffled = rg.ols("y ~ x", data.sample(frac=1, random_state=0), errors="newey-west", time="day")
    close(shuffled.coefficients, rg.ols("y ~ x", data, errors="newey-west").coefficients)


@pytest.mark.parametrize("options", [{"errors": "HC1"}, {"errors": "HC3"}, {"cluster": "school"}])
def test_a_one_row_level_gets_no_number(options):
    data = sample()
    data.loc[0, "g"] = "only"
    fit = rg.ols("y ~ x + g", data, **options)
    assert fit.coefficients.std_error.isna().to_dict() == {
        label: label == "g[only]" for label in fit.coefficients.index
    }
    assert "“g[only]”" in str(fit.notes[-1])
    assert fit.predict(data[:2]).conf_low.isna().tolist() == [True, False]


def test_too_few_clusters():
    data = sample().assign(one=1)
    fit = rg.ols("y ~ x", data, cluster="one")
    assert fit.coefficients.std_error.isna().all()
    assert "single cluster" in str(fit.notes[-1])
    fit = rg.ols("y ~ x + z + u + v", data, cluster="g")
    assert fit.coefficients.std_error.notna().all()
    assert np.isnan(fit.statistics.f_statistic)
