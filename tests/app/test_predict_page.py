import regression as rg
from regression.present import words
from tests.app.driver import labelled, open_tab, run, start, text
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
