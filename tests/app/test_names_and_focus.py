"""Labels, units and the predictor that the user cares about."""

import numpy as np
import pytest

from regression.design.names import names_for
from regression.present.exports.saved import SavedAnalysis, from_json, to_json
from tests.app.driver import click, labelled, open_tab, plan, run, start, text
from tests.data import sample


@pytest.mark.parametrize(
    ("column", "label", "unit"),
    [
        ("body_mass_g", "body mass", "g"),
        ("Temp (°C)", "Temp", "°C"),
        ("speed [km/h]", "speed", "km/h"),
        ("MonthlyCharges", "monthly charges", ""),
        ("price_per_kg", "price per kg", ""),
        ("Sales (2019)", "Sales (2019)", ""),
        ("item_g", "item g", ""),
        ("pH", "pH", ""),
        ("month month", "calendar month", ""),
    ],
)
def test_a_name_is_split_into_a_label_and_a_unit(column, label, unit):
    (name,) = names_for([column], {})
    assert (name.label, name.unit) == (label, unit)


def test_columns_never_share_a_label():
    assert [name.label for name in names_for(["length_mm", "length_cm"], {})] == ["length_mm", "length_cm"]


def test_units_come_from_a_row_of_units_and_from_cells():
    rows = "".join(f"{x},${3 * x + x % 2},{x % 5}%\n" for x in range(1, 30))
    app = start(f"heat,cost,waste\n°C,,\n{rows}".encode(), "model", model="cost ~ heat + waste")
    assert "Cost is $30.00 higher for each rise of 10 °C in heat" in text(app)
    assert "for each rise of 1 percentage point in waste" in text(app)


def test_a_typed_name_is_used_saved_and_undone():
    app = open_tab(start(sample(), model="y ~ x"), "Names and units")
    for box, typed in (("Call it", "yield"), ("Unit", "kg")):
        labelled(app.text_input, box).set_value(typed)
        open_tab(app, "Names and units")
    assert from_json(to_json(SavedAnalysis("data.csv", "", plan(app))).encode()).plan == plan(app)
    assert " kg higher" in text(run(app.switch_page("pages/model.py")))
    assert "Predicted yield: " in text(run(app.switch_page("pages/predict.py")))
    assert " kg" not in text(click(app, "Undo"))


def test_what_i_care_about_leads_until_it_leaves_the_model():
    app = run(start(sample(), "model", model="y ~ x + z + h").selectbox(key="focus").select("h"))
    assert text(app).index("when h is") < text(app).index("Before allowing for x and z") < text(app).index(" in x")
    run(app.text_area(key="formula").set_value("y ~ x + z"))
    assert plan(app).settings.focus is None


def test_lesser_notes_are_folded_and_a_long_equation_moves_down():
    app = start(sample().assign(twice=lambda d: 2 * d.x), "model", model="y ~ x + twice + many + g")
    assert not app.warning
    assert "Notes: redundant terms" in [expander.label.replace("\\", "") for expander in app.expander]
    assert text(app).index("The model accounts for") < text(app).index("y = ")


def test_a_redundant_predictor_that_i_care_about_is_said_to_have_no_effect_of_its_own():
    app = start(sample().assign(twice=lambda d: 2 * d.x), "model", model="y ~ x + twice + g")
    assert "The data cannot tell twice apart" in text(run(app.selectbox(key="focus").select("Twice")))
    assert "for being redundant: twice." in text(open_tab(app, "Effects"))


def test_the_builder_keeps_what_i_care_about():
    data = sample()[["y", "x", "g"]].assign(noise=np.random.default_rng(77).normal(size=300))
    app = click(start(data, "model", model="y ~ 1"), "Build a model for me")
    assert "noise" not in plan(app).spec.predictors
    assert "The model accounts for" not in text(app)
    run(app.multiselect(key="predictors").select("noise"))
    app = click(run(app.selectbox(key="focus").select("Noise")), "Build again")
    assert plan(app).spec.search.keep == ("noise",)
    assert "Before allowing for" in text(app)
