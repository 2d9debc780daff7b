from datetime import date

import pandas as pd
import pytest

import regression as rg
from regression.present import words
from tests.app.driver import click, labelled, open_tab, run, set_plan, start, text
from tests.data import A, close, sample


def score(app, content):
    open_tab(app, "Score a file").file_uploader[0].set_value(("new.csv", content, "text/csv"))
    return open_tab(app, "Score a file")


def test_what_if_is_in_original_units_and_flags_extrapolation():
    data = sample()
    app = start(data, "predict", model="log(y) ~ x + g")
    labelled(app.main.selectbox, "g").select("c")
    words_shown = text(run(labelled(app.number_input, "x").set_value(20.0)))
    expected = rg.ols("log(y) ~ x + g", data).predict(data.assign(x=20, g="c"), original_units=True).iloc[0]
    for part in (
        f"Predicted y: {words.number(expected.prediction)}",
        words.number(expected.pred_high),
        "median",
        "outside",
    ):
        assert part in words_shown


def test_a_file_is_scored_with_its_own_columns_and_reasons():
    data = sample()
    app = score(start(data, "predict", model="y ~ x + g"), b"Note;g;x\n007;a;1,5\n008;z;2\n009;b;?\n")
    scored = app.dataframe[0].value
    close(scored["Predicted y"].iloc[0], rg.ols("y ~ x + g", data).predict(data.assign(x=1.5, g="a")).prediction[0])
    assert scored["Note"].tolist() == ["007", "008", "009"]
    assert scored["Note (model)"].tolist() == ["", "The model has not seen “z” in “g”.", "“x” is missing."]
    assert "1 of 3 rows got a prediction" in text(app)


def test_a_file_without_a_predictor_is_told_so():
    assert "lacks “g”" in text(score(start(sample(), "predict", model="y ~ x + g"), b"x,z\n1,2\n"))


def test_rows_with_a_blank_response():
    app = open_tab(
        start(A.to_csv(index=False).encode() + b"6,\n", "predict", model="y ~ x"), "Rows with a blank response"
    )
    assert app.dataframe[0].value["Predicted y"].round(9).to_dict() == {7: 12.5}


def monthly(formula):
    days = pd.date_range("2015-01-01", periods=96, freq="MS")
    data = pd.DataFrame({"day": days, "y": days.year - 2000 + 100 * (days.month == 7) + sample(n=96).x / 100})
    app = start(data)
    set_plan(app, preparation=rg.Preparation(derived=[rg.Derived("month", "day")]), spec=rg.parse_formula(formula))
    return run(app.switch_page("pages/predict.py")), data.assign(**{"day month": days.month_name()})


@pytest.mark.parametrize("formula", ["y ~ day + `day month`", "y ~ `day month`"])
def test_only_the_original_columns_are_typed(formula):
    app, data = monthly(formula)
    assert [box.label for box in (*app.date_input, *app.main.selectbox) if box.label != "Along"] == ["Day"]
    case = pd.DataFrame({"day": [pd.Timestamp("2023-07-01")], "day month": "July"})
    expected = rg.ols(formula, data).predict(case).prediction[0]
    shown = text(run(app.date_input[0].set_value(date(2023, 7, 1))))
    assert "day month is July" in shown
    assert float(shown.split("Predicted y: ")[1].split()[0]) == pytest.approx(expected, rel=5e-3)


def test_a_ratio_follows_its_parts_and_a_zero_divisor_is_explained():
    app = start(sample())
    set_plan(
        app, preparation=rg.Preparation(derived=[rg.Derived("ratio", "u", "v")]), spec=rg.parse_formula("y ~ `u per v`")
    )
    run(labelled(run(app.switch_page("pages/predict.py")).number_input, "u").set_value(3.0))
    assert "u per v is 1.5" in text(run(labelled(app.number_input, "v").set_value(2.0)))
    assert "no prediction for this case" in text(run(labelled(app.number_input, "v").set_value(0.0)))


def test_dates_of_the_1600s_can_be_typed_and_scored():
    app, _ = monthly("y ~ day + `day month`")
    assert "outside the data's range" in text(run(app.date_input[0].set_value(date(1650, 7, 1))))
    assert "2 of 2 rows" in text(score(app, b"day\n1650-07-01\n2024-01-01\n"))


def test_the_file_stays_through_a_change_of_tab_page_and_model():
    app = score(start(sample(), "predict", model="y ~ x"), b"X,z\n1,2\n3,4\n")
    run(open_tab(app, "What if…").switch_page("pages/model.py"))
    run(app.text_area(key="formula").set_value("y ~ x + z"))
    scored = open_tab(run(app.switch_page("pages/predict.py")), "Score a file").dataframe[0].value
    close(
        scored["Predicted y"],
        rg.ols("y ~ x + z", sample()).predict(pd.DataFrame({"x": [1, 3], "z": [2, 4]})).prediction,
    )


def test_a_missing_column_offers_no_undo_of_the_model():
    app = score(run(start(sample(), "predict", model="y ~ x").multiselect(key="predictors").select("z")), b"x\n1\n")
    assert "lacks “z”" in text(app)
    assert "Undo the last change" not in [button.label for button in app.button]


def test_merge_them_gives_the_rows_a_prediction():
    app = score(start(sample(), "predict", model="y ~ g"), b"id,g\n1,A\n2,a\n3,b\n")
    assert "2 of 3 rows" in text(app)
    assert "3 of 3 rows" in text(click(app, "Merge them", "Score a file"))
    assert app.dataframe[0].value.g.tolist() == ["A", "a", "b"]


def test_a_fraction_against_percentages_is_flagged_on_its_row():
    data = sample().assign(rate=lambda d: (d.index % 40).astype(str) + "%")
    app = score(start(data, "predict", model="y ~ rate"), b"id,rate\n1,0.12\n2,12\n")
    assert ["percentages" in note for note in app.dataframe[0].value.Note] == [True, False]


def test_rows_with_a_blank_response_come_back_as_written():
    content = (
        b"phone,x,y\n"
        + b"".join(b"+1555123456%d,%d.10,%d\n" % (i, i, i * i) for i in range(8))
        + b"+15551234569,1.10,\n"
    )
    scored = open_tab(start(content, "predict", model="y ~ x"), "Rows with a blank response").dataframe[0].value
    assert scored[["phone", "x"]].to_numpy().tolist() == [["+15551234569", "1.10"]]


def test_a_prediction_lists_its_neighbours_by_file_row():
    app = start(
        b"Weight,y\n" + b"".join(b"%d,%d\n" % (x, (x - 20) ** 2) for x in range(40)), "predict", model="y ~ Weight"
    )
    shown = text(run(app.number_input[0].set_value(30.5)))
    assert "KNN predicts 110.5 for y" in shown
    assert "Row Weight (KNN) Distance y Weight 32 50% 0.0433 100 30 33 50%" in shown
