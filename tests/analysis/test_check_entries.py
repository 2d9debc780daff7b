"""What every check must do, and that a new one needs nothing but its entry."""

import numpy as np
import pytest

import regression as rg
from regression.analysis.diagnostics.diagnosis import by_urgency
from regression.analysis.diagnostics.registry import CHECKS
from regression.analysis.diagnostics.remedies import advice_on
from regression.models.family import families, family_named
from regression.present.diagnostics import answer
from regression.present.diagnostics.findings import VERDICTS, checklist_table
from regression.present.diagnostics.plots import check_figure
from regression.present.diagnostics.remedies import what_improves
from regression.present.diagnostics.view import view_of
from tests.analysis import zeros
from tests.analysis.planted import CORRECT, FAULTY, linear, logistic
from tests.app.driver import charts, click, plan, start, text
from tests.data import sample
from tests.test_packaging import loaded_after


def with_idle(data, rng):
    return data.assign(idle=(data.index % 25 == 0) * rng.normal(size=len(data)))


def step_in_chance(rng, n):
    """The chance zigzags along x."""
    data = sample(n=n).assign(x=np.arange(n) % 10, y=lambda d: (rng.random(n) < 0.5 + 0.2 * (d.x % 2)) * 1)
    return rg.logit("y ~ x", data)


def few_events(rng, n):
    return rg.logit("y ~ x + z + u + v", sample(n=n).assign(y=lambda d: (d.index % 60 == 0) * 1))


# For each check, a model with its fault. A new check fails the contract until it has one.
FAULTS = {
    "linearity": FAULTY["curve"][1],
    "variance": FAULTY["funnel"][1],
    "independence": FAULTY["groups"][1],
    "normality": linear(noise=lambda d, r: r.exponential(size=len(d))),
    "outliers": FAULTY["one wild response"][1],
    "leverage": FAULTY["one wild predictor"][1],
    "collinearity": FAULTY["near copy"][1],
    "binned_residuals": step_in_chance,
    "events": few_events,
    "zeros": linear(before=with_idle, formula="y ~ x + z + g + idle"),
}
# With the faults above:
BLAMED_ON_SHAPE = {"binned_residuals"}
WITHOUT_REMEDY = {"binned_residuals", "normality"}
WORRIES = [*CHECKS, "zeros"]


@pytest.fixture(autouse=True)
def with_zeros(monkeypatch):
    family = type(family_named("ols"))
    monkeypatch.setitem(CHECKS, "zeros", zeros.ENTRY)
    monkeypatch.setattr(family, "checks", (*family.checks, "zeros"))


def faulty(worry):
    fit = FAULTS[worry](np.random.default_rng(1), 600)
    return fit, rg.diagnose(fit)


def test_families_and_the_registry_name_the_same_checks():
    assert {name for family in families() for name in family.checks} == set(CHECKS)


@pytest.mark.parametrize("worry", WORRIES)
def test_a_fault_is_listed_told_and_drawn(worry):
    fit, checks = faulty(worry)
    sentence = rg.check_sentences(fit, checks)[worry]
    assert worry in by_urgency(checks)
    assert sentence.endswith(".")
    row = [view_of(worry).heading, VERDICTS[checks[worry].verdict], sentence]
    assert row in checklist_table(fit, checks).values.to_numpy().tolist()
    figure, caption = check_figure(fit, checks, worry)
    assert figure.data
    assert caption.endswith(".")


@pytest.mark.parametrize("worry", [worry for worry in WORRIES if worry not in BLAMED_ON_SHAPE])
def test_a_problem_alerts(worry):
    fit, checks = faulty(worry)
    [alert] = answer.problems(fit, checks)
    assert alert.text.startswith(rg.check_sentences(fit, checks)[worry])


@pytest.mark.parametrize("worry", WORRIES)
def test_the_best_remedy_gives_the_verdict_that_it_promises(worry):
    fit, checks = faulty(worry)
    trials = advice_on(fit, checks, worry).remedies
    assert trials or worry in WITHOUT_REMEDY
    for trial in trials[:1]:
        assert rg.diagnose(trial.fit)[worry].verdict == trial.after.verdict != "problem"
        assert "Problem" not in what_improves(fit, trial)


@pytest.mark.parametrize("worry", WORRIES)
def test_a_sound_model_passes_in_other_words_and_has_a_figure(worry):
    scenario = CORRECT["plain"] if worry in family_named("ols").checks else logistic()
    fit = scenario(np.random.default_rng(1), 600)
    checks = rg.diagnose(fit)
    assert checks[worry].verdict == "ok"
    assert rg.check_sentences(fit, checks)[worry] != rg.check_sentences(*faulty(worry))[worry]
    assert check_figure(fit, checks, worry)[0].data
    assert advice_on(fit, checks, worry).remedies == []


def test_a_new_check_takes_its_place_by_urgency():
    scenario = linear(lambda d: d.x**2, lambda d, r: (1 + 2 * (d.g == "a")) * r.normal(size=len(d)), with_idle)
    fit = rg.ols("y ~ x + z + g + idle", scenario(np.random.default_rng(1), 600).design.data)
    checks = rg.diagnose(fit)
    assert by_urgency(checks)[:3] == ["linearity", "zeros", "variance"]
    assert "Also a problem: empty predictors and spread of the misses." in answer.problems(fit, checks)[0].text


def test_a_new_check_is_on_the_page():
    fit, _ = faulty("zeros")
    app = start(fit.design.data[["y", "x", "z", "g", "idle"]], "diagnostics", model="y ~ x + z + g + idle")
    assert "idle is zero in 96% of the rows." in text(app)
    assert charts(app)[0]["layout"]["yaxis"]["title"]["text"] == "Zeros"
    assert "idle" not in plan(click(app, "Remove idle")).spec.predictors


@pytest.mark.parametrize(
    ("whole", "parts"),
    [
        (zeros.RULE, {"reads", "measure", "urgency", "remedies"}),
        (zeros.VIEW, {"title", "term", "words", "plot"}),
        (zeros.ENTRY, {"rule", "view_module"}),
    ],
)
def test_no_part_can_be_left_out(whole, parts):
    for part in parts:
        with pytest.raises(TypeError, match=part):
            type(whole)(**{name: value for name, value in vars(whole).items() if name != part})


def test_verdicts_need_no_words_and_sentences_no_plotly():
    fitted = "import regression as rg; from tests.data import sample; d = sample(); "
    fitted += "fits = rg.ols('y ~ x', d), rg.logit('event ~ x', d); "
    assert "regression.present" not in loaded_after(f"{fitted}[rg.diagnose(fit) for fit in fits]")
    assert "plotly" not in loaded_after(f"{fitted}[rg.check_sentences(fit, rg.diagnose(fit)) for fit in fits]")
