from copy import deepcopy

import numpy as np
import pandas as pd
import pytest

from tests.app.driver import charts, click, labelled, open_tab, plain, plan, run, start, text, work
from tests.data import A, sample

LESSONS = ["1. Fit a line", "2. The formula", "3. Walk downhill", "4. How good is it?", "5. How sure is it?"]
KNN = "6. When KNN wins"
ROWS = sample()[["x", "y"]]
AWKWARD = {
    "years, with blanks": pd.DataFrame({"year": range(1990, 2020), "y": ROWS.y[:30].where(ROWS.x[:30] > 1)}),
    "timestamps": ROWS.assign(x=np.arange(300) * 1000 + 1_700_000_000_000),
    "dates": ROWS.assign(x=pd.date_range("2021-01-01", periods=300)),
    "tiny and huge": ROWS * [1e-100, 1e100],
    "an offset response": ROWS + np.array([0, 1e13]),
    "three rows": A[:3],
    "an exact fit": A.assign(y=2 * A.x),
    "no slope": A.assign(y=[1, 0, 5, 0, 1]),
    "zeros and ones": (ROWS.quantile(0.98) < ROWS).astype(int),
}


def slide(app, lesson, label, value):
    labelled([*app.slider, *app.select_slider], label).set_value(value)
    return open_tab(app, lesson)


def test_every_lesson_works_with_no_data_and_leaves_the_work_alone():
    app = start(page="learn")
    before = deepcopy(plan(app))
    for lesson in [*LESSONS, KNN]:
        assert charts(open_tab(app, lesson))
    assert plan(app) == before
    assert "R² = explained ÷ TSS = 0.759" in text(open_tab(app, LESSONS[3]))


@pytest.mark.parametrize("name", AWKWARD)
def test_awkward_columns(name):
    app = start(AWKWARD[name], "learn")
    assert labelled(app.selectbox, "Up (y)").value == "y"
    for lesson in LESSONS:
        assert charts(open_tab(app, lesson))
        assert not {"–", "nan", "∞", "inf"} & set(text(app).replace(".", " ").split())
        assert all(len(set(slider.options)) == len(slider.options) > 1 for slider in app.select_slider)


def test_the_sliders_can_reach_least_squares():
    app = start(A, "learn")
    assert "1.33 times that of least squares" in text(app)
    app = slide(slide(app, LESSONS[0], "Slope", 0.5), LESSONS[0], "Intercept", 9.5)
    assert "You found the least-squares line" in text(app)
    assert "y = 9.500 + 0.5000·x" in text(app)


def test_the_derivation_and_the_split_hold_this_datas_numbers():
    app = open_tab(start(A, "learn"), LESSONS[1])
    formulas = " ".join(formula.value for formula in app.latex)
    assert r"\frac{1.250}{2.500} = 0.5000" in formulas
    assert r"11.00 - 0.5000 \times 3.000" in formulas
    said = text(open_tab(app, LESSONS[3]))
    for part in ("10.00 is 2.500 explained plus 7.500 residual", "= 0.250", "= 1.58", "= 1.00", "p = 0.391"):
        assert part in said


def test_the_step_size_decides_whether_descent_arrives():
    app = open_tab(start(page="learn"), LESSONS[2])
    assert "99.9% of the way" in text(app)
    assert "too small" in text(slide(app, LESSONS[2], "Step size", 0.02))
    assert "diverges" in text(slide(app, LESSONS[2], "Step size", 0.7))


def test_samples_can_be_redrawn_from_a_flat_line():
    app = slide(open_tab(start(page="learn"), LESSONS[4]), LESSONS[4], "True slope", 0.0)
    first = text(app)
    assert "false alarms" in first
    assert text(click(app, "Draw new samples", LESSONS[4])) != first


def test_irrelevant_predictors_turn_the_contest():
    app = open_tab(start(page="learn"), KNN)
    assert "KNN wins:" in text(app)
    assert "The line wins:" in text(slide(app, KNN, "Irrelevant", 20))


def test_columns_start_from_the_model_and_do_not_change_it():
    app = start(sample(), "learn", model="u ~ g + v")
    assert [labelled(app.selectbox, label).value for label in ("Across", "Up (y)")] == ["v", "u"]
    spec = plan(app).spec
    app = run(labelled(app.selectbox, "Across").select("z"))
    assert charts(app)[0]["layout"]["xaxis"]["title"]["text"] == "x: z"
    app = run(labelled(app.selectbox, "Data").select_index(1))
    assert charts(app)[0]["layout"]["xaxis"]["title"]["text"] == "x: flipper_length_mm"
    assert (plan(app).spec, work(app).source.name) == (spec, "data.csv")


def test_unusable_columns_get_a_message():
    app = start(A.assign(x=1), "learn")
    assert "“x” has the same value in every row" in text(app)
    assert "Both columns are “y”" in text(run(labelled(app.selectbox, "Across").select("y")))
    assert charts(open_tab(app, KNN))
    app = start(A.assign(x=list("abcde")), "learn")
    assert "fewer than two columns of numbers" in text(app)
    assert charts(app)


def test_names_stay_out_of_formulas_and_markup():
    app = start(A.set_axis([r"$\frac{qq}$ **b**", "<b>qq</b> %{y}"], axis=1), "learn")
    for lesson in LESSONS:
        open_tab(app, lesson)
        marked_up = [*(item.value for item in (*app.latex, *app.markdown)), *(s.label for s in app.select_slider)]
        assert "qq" not in plain(" ".join(marked_up))
        assert "<b>qq" not in str(charts(app))
