import numpy as np
import pandas as pd
import pytest

import regression as rg
from regression.reading.hints import category_hints, is_copy, is_identifier, missing_code_hints

NOISE = pd.Series(np.random.default_rng(0).normal(50, 10, 300))
GROUPS = pd.Series(np.random.default_rng(1).choice(["a", "b"], 300))


def after_hint(frame, hints):
    content = frame.to_csv(index=False).encode()
    (hint,) = hints(rg.read_table(content).data)
    return rg.read_table(content, hint.apply(rg.Preparation())).data


@pytest.mark.parametrize("code", [-999, -9999, -200, -99.9, 999, -1])
def test_a_missing_code_is_fixed_in_one_click(code):
    data = after_hint(pd.DataFrame({"x": NOISE.mask(NOISE.index < 3, code), "y": NOISE}), missing_code_hints)
    assert list(data.index[data["x"].isna()]) == [2, 3, 4]


def test_a_code_stays_a_value_where_it_is_ordinary():
    frame = pd.DataFrame({"rating": [1, 2, 3, 99] * 30, "id": range(120)})
    assert after_hint(frame, missing_code_hints).isna().sum().to_dict() == {"rating": 30, "id": 0}


def test_ordinary_extremes_are_not_codes():
    assert missing_code_hints(pd.DataFrame({"a": [-1, 0, 1] * 33, "b": range(1, 100), "c": range(-99, 0)})) == []


def test_an_hour_may_be_a_category():
    frame = pd.DataFrame({"hour": np.arange(300) % 24, "flag": np.arange(300) % 2, "age": np.arange(300) % 60})
    assert list(map(str, after_hint(frame, category_hints).dtypes)) == ["category", "int64", "int64"]


@pytest.mark.parametrize(
    ("name", "values", "expected"),
    [
        ("n", range(1, 301), True),
        ("n", pd.Series(range(1, 301))[NOISE > 50], True),
        ("CustomerID", NOISE.round(), True),
        ("who", [f"person {number}" for number in range(300)], True),
        ("year", range(1900, 2020), False),
        ("paid", NOISE.round(), False),
        ("group", GROUPS, False),
    ],
)
def test_identifiers(name, values, expected):
    assert is_identifier(pd.Series(values, name=name)) is expected


@pytest.mark.parametrize(
    ("a", "b", "expected"),
    [
        (NOISE, (NOISE * -1.8 + 32).round(2), True),
        (NOISE, NOISE.mask(NOISE > 60), True),
        (GROUPS, (GROUPS == "a").astype(int), True),
        (NOISE, NOISE + NOISE[::-1].to_numpy() / 20, False),
        (GROUPS, NOISE, False),
        (NOISE, NOISE.astype(str), False),
        (NOISE, NOISE * 0, False),
    ],
)
def test_copies(a, b, expected):
    assert is_copy(a, b) is expected
