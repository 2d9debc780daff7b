import numpy as np
import pandas as pd
import pytest

import regression as rg
from regression.analysis.model.classification import roc
from regression.present.compare.own_rows import own_rows_table
from regression.present.compare.tables import side_by_side_table
from regression.present.model.tables import coefficient_table
from regression.present.tables import ResultTable
from tests.data import close, sample


def test_models_side_by_side_have_their_own_intervals():
    fits = {"A": rg.ols("y ~ x", sample()), "B": rg.ols("y ~ z + x + curve(u)", sample())}
    for table in (side_by_side_table(rg.compare(fits)), own_rows_table(fits)):
        cells = next(row[1:] for row in table.text_rows() if row[0] == "x")
        for (name, fit), cell in zip(fits.items(), cells, strict=True):
            expected = fit.coefficients.loc["x", ["estimate", "conf_low", "conf_high"]].tolist()
            assert [float(word) for word in cell.split() if word != "to"] == pytest.approx(expected, rel=0.005)
            close(table.in_full.set_index("Measure").loc["x", [name, f"{name}: low", f"{name}: high"]], expected)


def test_terms_are_shown_by_label_and_downloaded_by_name():
    data = sample().assign(body_mass_g=lambda d: d.u, start_time=lambda d: d.h.map({"low": "09:00", "high": "a_b"}))
    table = coefficient_table(rg.ols("y ~ start_time * log(body_mass_g) + body_mass_g", data))
    assert {row[0] for row in table.text_rows()} == {
        "Intercept",
        "start time[09:00] (baseline)",
        "start time[a_b]",
        "log(body mass)",
        "body mass (g)",
        "start time[a_b] × log(body mass)",
    }
    assert "start_time[a_b]:log(body_mass_g)" in table.values.Term.tolist()


def test_a_day_has_no_midnight():
    dates = pd.to_datetime(["2024-03-01 00:00", "2024-03-01 09:30"])
    assert ResultTable("", pd.DataFrame({"day": dates})).text_rows() == [["2024-03-01"], ["2024-03-01 09:30:00"]]


def test_the_top_tenths_share_of_events():
    chances, events = np.random.default_rng(0).random(300), sample().event.to_numpy()
    close(roc(chances, events).gain(0.1), events[np.argsort(-chances)[:30]].sum() / events.sum())
    close(roc(np.full(300, 0.4), events).gain(0.1), 0.1)
