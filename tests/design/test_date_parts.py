from datetime import datetime

import numpy as np
import pandas as pd
import pytest

import regression as rg
from tests.data import close, sample

DAYS = np.random.default_rng(0).uniform(0, 900, 1500)
DATA = sample(2, 1500)[["y", "event", "v"]].assign(d=pd.Timestamp("2021-01-01") + pd.to_timedelta(DAYS, "D").round("s"))
BY_HAND = DATA.assign(m=DATA.d.dt.month, w=DATA.d.dt.day_of_week, h=DATA.d.dt.hour)


@pytest.mark.parametrize(("fit", "response"), [(rg.ols, "y"), (rg.logit, "event"), (rg.knn, "y")])
def test_parts_equal_columns_made_by_hand(fit, response):
    ours = fit(f"{response} ~ d + month(d) + weekday(d)", DATA)
    theirs = fit(f"{response} ~ d + C(m) + C(w)", BY_HAND)
    close(ours.predict(DATA[["d"]]).prediction, theirs.predict(BY_HAND).prediction)


def test_two_parts_interact():
    ours, theirs = rg.ols("y ~ hour(d):weekday(d)", DATA), rg.ols("y ~ C(h):C(w)", BY_HAND)
    close(ours.fitted, theirs.fitted)
    assert ours.coefficients.index[2] == "hour(d)[1]:weekday(d)[Monday]"


def test_levels_are_in_calendar_order_and_take_a_baseline():
    formula = 'y ~ weekday(d, baseline="Sunday") + month(d)'
    fit = rg.ols(formula, DATA)
    assert fit.formula == formula
    assert list(fit.coefficients.index[[1, 6, 7]]) == [
        "weekday(d)[Monday]",
        "weekday(d)[Saturday]",
        "month(d)[February]",
    ]


@pytest.mark.parametrize(
    "dates",
    [
        pd.to_datetime(["2022-03-01 09:30"] * 2).tz_localize("Asia/Tokyo"),
        ["2022-03-01T09:30:00+09:00", "2022-03-01 09:00Z"],
        [datetime.fromisoformat("2022-03-01T09:30+09:00"), datetime.fromisoformat("2022-03-01T09:30-05:00")],
    ],
)
def test_the_hour_is_the_clock_s_as_written(dates):
    told = rg.ols("y ~ hour(d)", DATA).predict(pd.DataFrame({"d": dates}))
    close(told.prediction, [DATA.y[BY_HAND.h == 9].mean()] * 2)


def test_a_case_without_a_known_part_gets_one_reason():
    fit = rg.ols("y ~ month(d) + weekday(d)", DATA[BY_HAND.m < 7])
    told = fit.predict(pd.DataFrame({"d": [None, "2022-08-01"]}))
    assert list(told.note) == ["“d” is missing, or is not a date.", "The model has not seen “August” in “month(d)”."]


def test_a_blank_date_drops_its_row_or_is_filled():
    data = DATA.assign(d=DATA.d.mask(DAYS < 30))
    assert rg.ols("y ~ month(d)", data).statistics.n == (DAYS >= 30).sum()
    fit = rg.ols("y ~ d + month(d) + weekday(d)", data, blanks="fill")
    close(fit.predict(data).prediction, fit.fitted)
    assert not [note for note in fit.notes if note.warning]


@pytest.mark.parametrize(
    ("formula", "message"),
    [
        ("y ~ month(v)", r"month\(v\) needs dates, but “v” holds numbers"),
        ("y ~ month(d)^2", "a power must be"),
        ("y ~ log(hour(d))", "cannot be applied"),
        ("month(d) ~ v", "The response must be"),
        ("y ~ weekday(d)", "already named"),
    ],
)
def test_a_misused_part_is_refused(formula, message):
    with pytest.raises(rg.RegressionError, match=message):
        rg.ols(formula, DATA.assign(**{"weekday(d)": 1}))
