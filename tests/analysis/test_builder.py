from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import regression as rg
from regression.analysis.plans.plan import Plan
from regression.analysis.search import again, ground
from regression.analysis.search.account import account_of, fair_error
from regression.analysis.search.builder import recipe_for
from regression.design import edits
from regression.design.spec import keys_of
from regression.models.fitting import fit_model
from regression.present.exports.saved import SavedAnalysis, from_json, to_json
from tests.benchmarks import real_data
from tests.data import close


def table(truth=lambda d: 0, n=800, seed=0, noise=1.0):
    rng = np.random.default_rng(seed)
    data = pd.DataFrame(rng.normal(size=(n, 6)), columns=[*"abcdef"])
    data = data.assign(size=rng.lognormal(size=n), g=rng.choice([*"pqrst"], n), two=rng.choice(["u", "v"], n))
    data["code"] = rng.integers(0, 20, n)
    return data.assign(y=truth(data) + noise * rng.normal(size=n))


def labels(fit):
    return {frozenset(term.label.split(":")) for term in fit.design.terms}


def noted(fit, code):
    return {name for note in fit.notes if note.code == code for name in note.columns}


@pytest.mark.parametrize(
    ("truth", "wanted"),
    [
        (lambda d: 2 * d.a - d.b + (d.two == "u"), ["a", "b", "two"]),
        (lambda d: 2 * np.sin(2 * d.a), ["curve(a)"]),
        (lambda d: 2 * np.log(d["size"]), ["log(size)"]),
        (lambda d: d.a * d.b, ["a", "b", "a:b"]),
        (lambda d: 2 * d.a * (d.two == "u"), ["a", "two", "a:two"]),
        (lambda d: 3 * np.sin(2 * d.a) * np.sin(2 * d.b), ["curve(a):curve(b)"]),
        (lambda d: 2 * (d.code % 3 == 0), ["shrink(code)"]),
        (lambda d: 3 * (d.g < "r"), ["g"]),
    ],
)
def test_it_finds_the_true_terms_in_their_simplest_form(truth, wanted):
    fit = rg.build("y", table(truth))
    assert {frozenset(label.split(":")) for label in wanted} <= labels(fit)
    assert len(fit.spec.terms) <= len(wanted) + 3
    assert not fit.spec.response.is_transformed


def test_it_takes_the_log_of_a_response_that_multiplies():
    data = table(lambda d: d.a + d.b / 2, noise=0.3).assign(y=lambda d: np.exp(d.y))
    fit = rg.build("y", data)
    assert fit.formula.startswith("log(y) ~ a + b")
    wild = fit.predict(data[:1].assign(a=999), original_units=True).iloc[0]
    assert wild.prediction == pytest.approx(2 * data.y.max(), rel=0.01)
    assert "ceiling" in wild.note


@pytest.mark.parametrize("is_event", [False, True])
def test_the_result_is_an_ordinary_model_that_predicts_every_row(is_event):
    data = table(lambda d: np.sin(2 * d.a) + np.log(d["size"]) + (d.g < "r") + d.b * (d.two == "u"), n=2_000)
    data = data.assign(a=data.a.mask(data.c > 1.5), g=data.g.mask(data.d > 1.5), y=data.y > 1 if is_event else data.y)
    fit = rg.build("y", data)
    options = {name: value for name, value in fit.spec.options.items() if name != "model"}
    twin = getattr(rg, fit.spec.model)(fit.formula, data, **options)
    new = data[:6].assign(g="never seen", two=None, b=np.nan, size=[0, -1, np.nan, 1, 2, 3])
    assert (fit.design.n, fit.spec.model) == (len(data), "logit" if is_event else "ols")
    assert np.isfinite(fit.predict(new).prediction).all()
    close(fit.predict(new).prediction, twin.predict(new).prediction)
    assert sum(note.code == "searched" for note in fit.notes) == 1
    assert from_json(to_json(SavedAnalysis("", "", Plan(spec=fit.spec))).encode()).plan.spec == fit.spec


def test_it_stops_at_thirty_terms():
    rng = np.random.default_rng(0)
    data = pd.DataFrame(rng.normal(size=(1_500, 45))).add_prefix("x")
    fit = rg.build("y", data.assign(y=data @ np.arange(1, 46) + rng.normal(size=1_500)))
    assert len(fit.spec.terms) == 30
    assert {f"x{i}" for i in range(20, 45)} <= set(fit.spec.predictors)


@pytest.mark.parametrize("response", [lambda y: y, np.exp, lambda y: y > 0.5])
def test_it_finds_nothing_in_noise(response):
    tables = (table(n=150, seed=seed).assign(y=lambda d: response(d.y)) for seed in range(30))
    assert sum(bool(rg.build("y", data).spec.terms) for data in tables) <= 3


def test_rows_pasted_four_times_are_no_more_evidence():
    assert not rg.build("y", pd.concat([table(n=150)] * 4)).spec.terms


def test_columns_can_be_kept_in_and_ruled_out():
    fit = rg.build("y", table(lambda d: d.a + d.b), keep=["g", "f"], exclude=["a"])
    assert {frozenset([name]) for name in ("g", "f", "b")} <= labels(fit)
    assert "a" not in fit.spec.predictors
    assert rg.build("y", table(), keep="two").formula == "y ~ two"


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"keep": ["nope"]}, "no column “nope”"),
        ({"keep": ["a"], "exclude": ["a"]}, "cannot be kept in: “a”"),
        ({"seed": -1}, "seed must be"),
        ({"time": "g"}, "no order in time"),
    ],
)
def test_a_bad_option_is_named(options, message):
    with pytest.raises(rg.RegressionError, match=message):
        rg.build("y", table(n=50), **options)


def test_ids_copies_and_derived_columns_stay_out_by_name():
    data = table(lambda d: 20 + 2 * d.a).rename(columns={"y": "price"})
    price = data.price
    leaks = {"row": range(800), "name": data.index.map("n{}".format), "cents": 100 * price, "z": np.log(price)}
    leaks |= {"price_per_size": (price / data["size"]).round(3), "PriceBand": pd.cut(price, 3).astype(str)}
    fit = rg.build("price", data.assign(**leaks, last_price=price + 2 * table(seed=1).y))
    assert noted(fit, "left_out") == set(leaks)
    assert {"a", "last_price"} <= set(fit.spec.predictors)
    assert set(leaks).isdisjoint(fit.spec.predictors)


def test_a_column_that_predicts_almost_perfectly_is_queried():
    data = table(lambda d: d.a).assign(after=lambda d: d.y + d.f / 50)
    assert noted(rg.build("y", data), "nearly_perfect") == {"after"}
    assert not noted(rg.build("y", data, keep=["after"]), "nearly_perfect")
    assert rg.screen("y", data).note["after"] == "predicts almost perfectly"


def related(seed, kind):
    """Six columns that go with the groups or the drift of the response by chance alone, and one real predictor."""
    rng, shop = np.random.default_rng(seed), np.repeat(np.arange(25), 16)

    def shared():
        return rng.normal(size=25)[shop] if kind == "cluster" else rng.normal(size=400).cumsum() / 4

    data = pd.DataFrame({f"w{i}": shared() for i in range(6)}).assign(x=rng.normal(size=400))
    data["key"] = shop if kind == "cluster" else np.arange(400)
    return data.assign(y=shared() + data.x + rng.normal(size=400) / 3).sample(frac=1, random_state=seed)


@pytest.mark.parametrize("kind", ["cluster", "time"])
def test_it_respects_groups_and_time(kind):
    def spurious(fit):
        assert "x" in fit.spec.predictors
        return sum(name.startswith("w") for name in fit.spec.predictors)

    told = [rg.build("y", related(seed, kind), **{kind: "key"}) for seed in range(8)]
    untold = [rg.build("y", related(seed, kind), exclude=["key"]) for seed in range(8)]
    assert sum(map(spurious, told)) <= 8 < 32 <= sum(map(spurious, untold))
    assert getattr(told[0].spec, kind) == "key"


def test_a_series_gets_its_trend_and_seasons_and_no_ceiling():
    days = pd.date_range("2020-01-01", periods=800)
    data = table().assign(day=days, y=lambda d: np.exp(d.y / 10 + np.arange(800) / 300 + (days.day_of_week > 4)))
    fit = rg.build("y", data, time="day")
    assert {"day", "weekday(day)"} <= set(fit.spec.inputs)
    assert fit.spec.ceiling is None
    assert "curve(day)" not in fit.formula


def test_a_large_table_is_searched_on_a_sample_and_fitted_on_all(monkeypatch):
    monkeypatch.setattr(ground, "USUAL_ROWS", 500)
    monkeypatch.setattr(ground, "INFORMATIVE_ROWS", 100)
    data = table(lambda d: d.a, n=3_000)
    fit = rg.build("y", data, seed=4)
    assert account_of(data, fit.spec, fit.spec.search, lambda _: None).rows_searched == 500
    assert (fit.design.n, fit.formula) == (3_000, rg.build("y", data, seed=4).formula)


def test_the_steps_add_up_and_a_smaller_model_is_offered():
    data = table(lambda d: 5 * d.a + 3 * np.sin(2 * d.b) + 0.15 * (d.c + d.d + d.e), n=4_000)
    start = edits.with_response(None, "y", data)
    account = account_of(data, start, recipe_for(start, data, (), ()), lambda _: None)
    assert [keys_of(gain.term) for gain in account.gains[:2]] == [("a",), ("b",)]
    assert {gain.term for gain in account.gains} == set(account.spec.terms)
    for count in (1, 2, len(account.gains)):
        fit = fit_model(replace(account.spec, terms=tuple(gain.term for gain in account.gains[:count])), data)
        assert account.gains[count - 1].explained == pytest.approx(fit.statistics.adj_r_squared, abs=0.003)
    assert len(account.smaller.terms) < len(account.spec.terms)
    assert account.smaller.search.smaller


def test_no_tested_row_has_a_say_in_the_terms(monkeypatch):
    data, seen, find = table(lambda d: d.a + d.b**2, n=300), [], again.find_model
    fit = rg.build("y", data)
    monkeypatch.setattr(
        again, "find_model", lambda start, rows, recipe: seen.append(rows.index) or find(start, rows, recipe)
    )
    contest = rg.compare_knn(fit, max_k=5)
    tested = contest.predictions
    assert [set(data.index) - set(rows) for rows in seen] == [set(own.index) for _, own in tested.groupby("fold")]
    first = tested[tested.fold == 1]
    close(first.regression, rg.build("y", data.drop(first.index)).predict(data.loc[first.index]).prediction)
    close(fair_error(fit, None, len(data), lambda _: None).error, contest.scores.rmse["regression"])
    other = rg.ols("y ~ a", data)
    close(rg.compare([fit, other]).statistics.loc["held_out_error"].iloc[0], contest.scores.rmse["regression"])
    assert len(seen) == 5


def test_terms_picked_from_noise_do_not_win_the_contest_even_after_an_edit():
    rng = np.random.default_rng(0)
    data = pd.DataFrame(rng.normal(size=(60, 200))).add_prefix("x").assign(y=rng.normal(size=60))
    lucky = rg.ols(f"y ~ {' + '.join(data.corr().y.abs().nlargest(9).index[1:])}", data)
    search = replace(recipe_for(lucky.spec, data, (), ()), found=lucky.formula)
    assert rg.compare_knn(lucky, max_k=5).beats_mean
    for spec in (lucky.spec, edits.without_predictors(lucky.spec, lucky.spec.predictors[-1])):
        assert not rg.compare_knn(fit_model(replace(spec, search=search), data), max_k=5).beats_mean


def test_an_edit_is_made_to_each_folds_own_model():
    data = table(lambda d: d.a + d.b + d.c + np.sin(2 * d.d) + 0.15 * (d.e + d.f), n=300, seed=3)
    built = rg.build("y", data)
    edited = fit_model(edits.with_curve(built.spec, "a"), data)
    train = np.arange(150)
    before, after = (again.searched_again(fit, train) for fit in (built, edited))
    assert set(before.terms) != set(built.spec.terms)
    assert set(after.terms) == set(edits.with_curve(before, "a").terms)


def test_typing_an_empty_model_forgets_the_search():
    data = table(lambda d: d.a)
    assert edits.with_formula(rg.build("y", data).spec, "y ~ 1", data).search is None


def test_shrunk_levels_are_compared_with_the_commonest():
    data = table(lambda d: d.code % 3)
    fit, commonest = rg.ols("y ~ shrink(code)", data), data.code.mode()[0]
    predicted = fit.predict(pd.DataFrame({"code": range(20)})).prediction
    close(rg.marginal_effects(fit).estimate, (predicted - predicted[commonest]).drop(commonest))


def test_the_screen_ranks_columns_by_their_held_out_share():
    data = table(lambda d: 2 * d.a**2 + 2 * d.b + 2 * (d.g == "p"), n=4_000).assign(id=range(4_000), one=1)
    ranked = rg.screen("y", data.assign(c=data.c.mask(data.index < 7)))
    assert list(ranked.index[:3]) == ["a", "b", "g"]
    assert set(ranked.index) == set(data) - {"y"}
    assert ranked.score["b"] == pytest.approx(data.b.corr(data.y) ** 2, abs=0.005)
    assert ranked.score["a"] == pytest.approx((data.a**2).corr(data.y) ** 2, abs=0.02)
    assert ranked.score[["c", "code", "one"]].abs().max() < 0.005
    assert (ranked.blanks["c"], ranked.index[-1], ranked.note["id"]) == (7, "id", "looks like an ID")


def test_the_screen_keeps_groups_whole():
    data = related(0, "cluster")
    assert rg.screen("y", data, cluster="key").score.index[0] == "x"
    assert rg.screen("y", data, cluster="key").score.filter(like="w").mean() < 0.05 < rg.screen("y", data).score.w0


def test_it_is_as_accurate_as_tuned_boosting_on_real_data(reference):
    # LightGBM's errors and the linear model's, from tests/benchmarks/builder.py.
    peers = {"concrete": (4.446, 10.41), "auto": (2.835, 3.384), "wage": (33.32, 33.56), "mlc_churn": (0.1784, 0.3057)}

    def predict(data, response, is_tested):
        return rg.build(response, data[~is_tested]).predict(data[is_tested], original_units=True).prediction

    sets = [own for own in real_data.tuned_on(reference) if own[0] in peers]
    errors = {name: real_data.held_out_error(data, response, predict) for name, data, response in sets}
    assert all(errors[name] <= min(1.2 * boosted, 1.03 * linear) for name, (boosted, linear) in peers.items())
