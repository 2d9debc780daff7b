import contextlib
import json
from pathlib import Path

import pytest

import regression as rg
from regression.analysis.plans.plan import Settings
from regression.design.names import Name
from regression.models.fitting import fit_model
from regression.present.exports.saved import from_json, to_json
from tests.app.driver import plan, start, text, upload
from tests.data import close

FIXTURES = Path(__file__).parents[1] / "fixtures"
SAVED, DATA = (FIXTURES / "analysis-v1.json").read_bytes(), (FIXTURES / "analysis-v1.csv").read_bytes()
LATEST = (FIXTURES / "analysis-v2.json").read_bytes()


def reopen(data, saved=SAVED):
    return upload(upload(start(), saved, "analysis.json"), data)


def test_version_1_opens_whole():
    saved = from_json(SAVED)
    before, after = json.loads(SAVED), json.loads(to_json(saved))
    for made in after["preparation"]["derived"]:
        assert made.pop("edges") == []
    assert [after[key] for key in ("data", "preparation", "model")] == [
        before[key] for key in ("data", "preparation", "model")
    ]
    assert [(pin["number"], pin["model"]) for pin in after["pinned"]] == list(enumerate(before["pinned"], start=1))
    fit = fit_model(saved.plan.spec, rg.read_table(DATA, saved.plan.preparation).data)
    # From statsmodels.
    expected = [
        4.531141402578145,
        -0.24297047295305443,
        0.058080030683982466,
        0.03455078321276406,
        -0.02164099914974302,
    ]
    close(fit.coefficients.estimate, expected)


def test_version_1_pins_use_the_rows_and_levels_that_they_did():
    own = from_json(SAVED).plan
    for pin in own.pins:
        then, now = (rg.read_table(DATA, steps).data for steps in (own.preparation, pin.preparation))
        assert fit_model(pin.spec, now).coefficients.equals(fit_model(pin.spec, then).coefficients)


def test_version_2_opens_whole():
    saved = from_json(LATEST)
    assert json.loads(to_json(saved)) == json.loads(LATEST)
    assert saved.plan.settings == Settings(
        0.3,
        False,
        "day",
        ("staff",),
        ("price",),
        (("price", 4.5), ("shop", "North")),
        ("shop",),
        (Name("price", "shelf price", "€"),),
        "price",
    )
    assert [(pin.name, pin.preparation.excluded_rows) for pin in saved.plan.pins] == [
        ("Model 2", ()),
        ("Model 5", (10,)),
    ]


@pytest.mark.parametrize("content", [SAVED, LATEST], ids=[1, 2])
def test_the_same_data_restores_everything(content):
    assert plan(reopen(DATA, content)) == from_json(content).plan


def test_next_months_file_is_refitted_without_the_old_exclusions():
    restored, saved = plan(reopen(DATA.replace(b"350", b"35"))), from_json(SAVED).plan
    assert (restored.preparation, restored.spec) == (saved.preparation.changed(excluded_rows=()), saved.spec)
    assert [pin.preparation.excluded_rows for pin in restored.pins] == [(), ()]


@pytest.mark.parametrize("column", ["sales", "price"])
def test_a_missing_column_is_named(column):
    app = reopen(DATA.replace(column.encode(), b"other"))
    assert "was not applied" in text(app)
    assert f"“{column}”" in text(app)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (SAVED[:200], "damaged"),
        (b"\xff\xfe\x00", "damaged"),
        (b"[" * 100_000, "damaged"),
        (b"[1]", "not a saved analysis"),
        (SAVED.replace(b'"version": 1', b'"version": 3'), "newer"),
        (SAVED.replace(b'"pinned"', b'"pined"'), "'pinned' is missing"),
    ],
    ids=range(6),
)
def test_a_damaged_or_newer_file_says_so(content, message):
    with pytest.raises(rg.RegressionError, match=message):
        from_json(content)


def entries(node):
    for key in range(len(node)) if isinstance(node, list) else list(node) if isinstance(node, dict) else ():
        yield node, key
        yield from entries(node[key])


@pytest.mark.parametrize("content", [SAVED, LATEST], ids=[1, 2])
def test_any_entry_of_the_wrong_type_is_refused_or_harmless(content):
    document, opened = json.loads(content), 0
    for node, key in entries(document):
        right = node[key]
        for node[key] in (None, 7, 1.5, "x", True, [], [[1]], {"a": 1}):
            with contextlib.suppress(rg.RegressionError):
                saved = from_json(json.dumps(document).encode())
                opened += len(rg.read_table(DATA, saved.plan.preparation).data) > 0
                hash(saved.plan)
        node[key] = right
    assert opened
