import numpy as np
import pandas as pd
import pytest

import regression as rg
from tests.data import A, close, sample


# As R's model.matrix names and orders them.
@pytest.mark.parametrize(
    ("right", "labels"),
    [
        ("x:g + z + g + x", "Intercept z g[b] g[c] x x:g[b] x:g[c]"),
        ("g * h", "Intercept g[b] g[c] h[high] g[b]:h[high] g[c]:h[high]"),
        ("x:g", "Intercept x:g[a] x:g[b] x:g[c]"),
        ("h + h:g", "Intercept h[high] h[low]:g[b] h[high]:g[b] h[low]:g[c] h[high]:g[c]"),
        ("h:x + g:h - 1", "h[low]:x h[high]:x h[low]:g[b] h[high]:g[b] h[low]:g[c] h[high]:g[c]"),
        ("x + h + g - 1", "x h[low] h[high] g[b] g[c]"),
        ('C(g, baseline="b") + log(u)^2', "Intercept g[a] g[c] log(u)^2"),
    ],
)
def test_labels_and_coding_follow_r(right, labels):
    assert list(rg.ols(f"y ~ {right}", sample()).coefficients.index) == labels.split()


def test_levels_are_those_of_the_rows_used_in_code_point_order():
    data = pd.DataFrame({"g": ["b", "B", "A", "a", "b", "B", "a"], "y": [1, 2, None, 4, 5, 7, 9]})
    for frame in (data, data.astype({"g": object}), data.astype({"g": "category"})):
        assert list(rg.ols("y ~ g", frame).coefficients.index) == ["Intercept", "g[a]", "g[b]"]


@pytest.mark.parametrize("dtype", ["int8", "uint16", "float32", "Int64", "Float64", "int64[pyarrow]", object])
def test_a_number_is_a_number_however_it_is_stored(dtype):
    data = sample().assign(y=lambda d: (d.y * 5).round().astype(int))
    stored = data.astype({"count": dtype, "y": dtype})
    for formula in ("y ~ count + count^4", "log(y) ~ sqrt(count)", "y ~ C(count)"):
        pd.testing.assert_frame_equal(rg.ols(formula, stored).coefficients, rg.ols(formula, data).coefficients)


@pytest.mark.parametrize("convert", [lambda d: d, lambda d: d.date, lambda d: d.tz_localize("UTC").as_unit("ns")])
def test_a_date_is_a_trend_in_days(convert):
    data = A.assign(x=convert(pd.date_range("2024-02-27", periods=5)))
    fit = rg.ols("y ~ x", data)
    close(fit.coefficients.estimate["x"], 0.5)
    close(fit.predict(pd.DataFrame({"x": ["2024-03-03"]})).prediction, 12.5)


def test_names_that_look_like_terms_stay_apart():
    data = sample().rename(columns={"z": "x^2", "u": "Intercept"})
    labels = rg.ols("y ~ x^2 + `x^2` + Intercept", data).coefficients.index
    assert list(labels) == ["Intercept", "x^2", "`x^2`", "`Intercept`"]


def test_prediction_gives_a_reason_for_each_row_it_cannot_score():
    data = sample().query("g != 'c' or h != 'high'")
    new = pd.DataFrame(
        {"u": [1, 1, None, -1, 1, "lots", 500], "g": ["a", "z", "a", "a", "c", "a", "a"], "h": "high"},
        index=list("ABCDEFG"),
    )
    predicted = rg.ols("y ~ log(u) + g * h", data).predict(new)
    assert predicted.prediction.notna().tolist() == [True, False, False, False, False, False, True]
    reasons = ["", "not seen “z”", "missing", "no log", "cannot determine", "not a number", "outside the data's range"]
    assert all(reason in note for reason, note in zip(reasons, predicted.note, strict=True))
    assert predicted.note["A"] == ""


def test_prediction_flags_odd_combinations_and_impossible_signs():
    data = sample().assign(near=lambda d: d.x + 0.1 * d.z, y=lambda d: d.v**2)
    new = pd.DataFrame({"x": [2, 0, 2], "near": [1.9, 4, 1.9], "v": [4, 4, 0.2]})
    notes = rg.ols("y ~ x + near + v", data).predict(new).note
    assert [notes[0], "unusual combination" in notes[1], "negative" in notes[2]] == ["", True, True]


def test_original_units_undo_the_response_transform():
    data = sample()
    for name, inverse in (("log", np.exp), ("sqrt", np.square)):
        fit = rg.ols(f"{name}(y) ~ x", data)
        close(fit.predict(data, original_units=True).iloc[:, :5], inverse(fit.predict(data).iloc[:, :5]))
        assert fit.predict(data[:0]).empty


@pytest.mark.parametrize("spelling", [{0: 0, 1: 1}, {0: False, 1: True}, {0: "FALSE", 1: "TRUE"}, {0: "No", 1: "Yes"}])
def test_new_cases_may_spell_yes_and_no_another_way(spelling):
    data = sample()
    fit = rg.ols("y ~ event", data.assign(event=data.event.map(spelling)))
    for values in ([0, 1], [False, True]):
        close(fit.predict(pd.DataFrame({"event": values})).prediction, data.groupby("event").y.mean())
