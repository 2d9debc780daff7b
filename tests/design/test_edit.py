"""Each Edit's label and model, and that a toggle makes the same model."""

import pytest

from regression.design import edit, toggles
from regression.design.formula import parse_formula
from tests.data import sample

DATA = sample()
SPEC = parse_formula("y ~ x + log(u) + z + z^2 + x:z")


@pytest.mark.parametrize(
    ("made", "label", "formula", "columns"),
    [
        (edit.add_predictor(SPEC, "v", DATA), "Add v", "y ~ x + log(u) + z + z^2 + v + x:z", ("v",)),
        (edit.remove(SPEC, ["z"]), "Remove z", "y ~ x + log(u)", ("z",)),
        (edit.remove(SPEC, ["x", "z"]), "Remove x × z", "y ~ x + log(u) + z + z^2", ("x", "z")),
        (edit.add_powers(SPEC, "u"), "Add the square of log(u)", "y ~ x + log(u) + log(u)^2 + z + z^2 + x:z", ("u",)),
        (edit.add_powers(SPEC, "z"), "Add powers of z up to 3", "y ~ x + log(u) + z + z^2 + z^3 + x:z", ("z",)),
        (edit.remove_highest_power(SPEC, "z"), "Remove z^2", "y ~ x + log(u) + z + x:z", ("z",)),
        (edit.rescale(SPEC, "y", "sqrt"), "Use the square root of y", "sqrt(y) ~ x + log(u) + z + z^2 + x:z", ("y",)),
        (edit.exclude_rows(SPEC, [4, 9]), "Exclude rows 4 and 9", SPEC.formula, ()),
        (edit.exclude_rows(SPEC, range(4)), "Exclude these 4 rows", SPEC.formula, ()),
    ],
    ids=str,
)
def test_an_edit_says_what_it_does(made, label, formula, columns):
    assert (str(made), made.spec.formula, made.columns) == (label, formula, columns)


@pytest.mark.parametrize(
    ("toggle", "made"),
    [
        (toggles.SQUARED, edit.add_powers(SPEC, "x")),
        (toggles.LOG, edit.rescale(SPEC, "x", "log")),
        (toggles.SQUARE_ROOT, edit.rescale(SPEC, "x", "sqrt")),
        (toggles.DUMMIES, edit.treat_as_categories(SPEC, "x", DATA)),
    ],
)
def test_a_toggle_and_its_edit_make_one_model(toggle, made):
    assert toggle.turned_on(SPEC, "x", DATA) == made.spec
    assert toggle.is_on(made.spec, "x")
