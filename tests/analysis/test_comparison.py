import numpy as np
import pytest

import regression as rg
from regression.analysis.compare.held_out import held_out_errors
from regression.analysis.search.suggestions import suggest
from tests.data import A, close, sample, twin


def compared(data, *formulas, model=rg.ols, **options):
    return rg.compare([model(formula, data, **options) for formula in formulas])


def test_models_are_refitted_on_the_rows_they_share():
    data = sample().assign(z=lambda data: data.z.where(data.index % 7 > 0))
    result, expected = compared(data, "y ~ x", "y ~ x + z"), compared(data.dropna(), "y ~ x", "y ~ x + z")
    close(result.statistics, expected.statistics)
    close(result.coefficients, expected.coefficients)
    assert "refitted on the 257" in str(result.notes[0])
    close(compared(data.set_axis([0] * len(data)), "y ~ x", "y ~ x + z").statistics, expected.statistics)
    assert rg.compare([rg.ols("y ~ x", data), rg.ols("y ~ z", data)], time="count").split.time == "count"


@pytest.mark.parametrize("options", [{}, {"errors": "HC1"}])
def test_rows_are_matched_by_index(options):
    data = sample()
    fits = [rg.ols("y ~ x", data[::-1], **options), rg.ols("y ~ x + z", data[10:], **options)]
    expected = compared(data[10:], "y ~ x", "y ~ x + z", **options)
    close(rg.compare(fits).tests.statistic, expected.tests.statistic)
    close(*held_out_errors([rg.ols("y ~ x", data[::-1]), rg.ols("y ~ x", data[10:])]))


def test_aic_of_a_transformed_response_is_on_its_own_scale():
    fits = [rg.ols(f"{left} ~ x", A) for left in ("y", "log(y)", "sqrt(y)")]
    result = rg.compare(fits)
    added = result.statistics.loc["aic"] - [fit.statistics.aic for fit in fits]
    assert added.tolist() == pytest.approx([0, 23.8951, np.log(4 * A.y).sum()], abs=1e-4)
    assert compared(sample(), "y ~ x", "log(y) ~ x + z").tests.empty


def test_uncentred_r_squared_has_its_own_row():
    statistics = compared(A, "y ~ x", "y ~ x - 1").statistics
    close(statistics.loc["r_squared"], [0.25, np.nan])
    close(statistics.loc["uncentred_r_squared"], [np.nan, 0.8544], 1e-4)


@pytest.mark.parametrize(
    ("smaller", "larger", "df"),
    [
        ("x", "x + z + g", 3),
        ("count", "C(count)", 7),
        ("total", "x + z", 1),
        ("center(x) + g - 1", 'x * C(g, baseline="b")', 2),
        ("x - 1", "x", 1),
        ("x", "z + u", None),
        ("u", "log(u) + x", None),
        ("x + total", "x + z", None),
        ("x^2", "center(x)^2 + z", None),
    ],
)
def test_nesting_is_judged_by_span(smaller, larger, df):
    data = sample().assign(total=lambda data: data.x + data.z)
    result = compared(data, f"y ~ {larger}", f"y ~ {smaller}", weights="w")
    assert result.tests.df.tolist() == ([df] if df else [])
    if df:
        large, small = (twin(fit, data) for fit in result.fits.values())
        close(result.tests[["statistic", "p_value"]].iloc[0], large.compare_f_test(small)[:2])


@pytest.mark.parametrize(("model", "response"), [(rg.ols, "y"), (rg.logit, "event")])
@pytest.mark.parametrize("options", [{}, {"errors": "HC3"}, {"cluster": "school"}])
def test_nested_tests_follow_the_errors(model, response, options):
    result = compared(sample(), f"{response} ~ x", f"{response} ~ x + g", model=model, **options)
    close(
        result.tests[["df", "statistic", "p_value"]].iloc[0],
        rg.anova(result.fits["Model 2"]).loc["g", :"p_value"],
        1e-7,
    )


def test_a_robust_test_of_equal_slopes():
    data = sample().assign(total=lambda data: data.x + data.z)
    result = compared(data, "y ~ total", "y ~ x + z", errors="HC1")
    expected = twin(result.fits["Model 2"], data, cov_type="HC1", use_t=True).f_test([0, 1, -1])
    close(result.tests[["statistic", "p_value"]].iloc[0], [expected.fvalue, expected.pvalue])


def test_refusals():
    data = sample()
    fit = rg.ols("event ~ x", data)
    for fits, message in (
        ([fit, rg.ols("y ~ x", data)], "different values"),
        ([fit, rg.ols("event ~ x", sample(1))], "different values"),
        ([fit, rg.logit("event ~ x", data)], "one kind"),
        ([rg.ols("y ~ x", data[:99]), rg.ols("y ~ x", data[99:])], "no rows in common"),
        ([], "list of fits"),
        (fit, "list of fits"),
    ):
        with pytest.raises(rg.RegressionError, match=message):
            rg.compare(fits)


@pytest.mark.parametrize(
    ("truth", "label"),
    [
        (lambda data: data.x**2, "Use x as a curve"),
        (lambda data: 2 * data.x * data.z, "Add the interaction x × z"),
        (lambda data: 3 * (data["count"] % 2), "Use count as shrunk categories"),
        (lambda data: 3 * (data.h == "low"), "Add h"),
    ],
)
def test_the_missing_term_is_suggested_first(truth, label):
    data = sample()[["x", "z", "count", "h", "y"]].assign(y=lambda data: data.y + truth(data))
    fit = rg.ols("y ~ x + z + count", data)
    best = suggest(fit).best[0]
    assert best.change.label == label
    before, after = held_out_errors([fit, rg.ols(best.change.spec.formula, data)])
    close(best.gap.ratio, after / before)
    assert label not in [own.change.label for own in suggest(fit, best.change.columns[:1]).best]


def test_suggestions_keep_the_hierarchy_and_skip_ids_and_copies():
    data = sample(n=80).assign(copy=lambda data: data.y, id=range(80))[["x", "u", "v", "g", "y", "copy", "id"]]
    labels = {own.change.label for own in suggest(rg.ols("y ~ x + u * g + v + v^2 + v^3", data)).best}
    assert "Remove u × g" in labels
    assert not labels & {"Remove u", "Remove g", "Remove v", "Remove v^2", "Add copy", "Add id"}


def test_a_suggestion_warns_of_a_moved_effect_and_of_lost_rows():
    data = sample().assign(echo=lambda data: data.x + data.u, x=lambda data: data.x.where(data.index % 4 > 0))
    best = suggest(rg.ols("y ~ echo + z", data[["y", "echo", "z", "x"]])).best[0]
    assert (best.change.label, best.share_lost, [move.effect for move in best.moves]) == ("Add x", 0.25, ["echo"])
