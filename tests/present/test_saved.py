import contextlib
import json
from pathlib import Path

import pytest

import regression as rg
from regression.models.fitting import fit_model
from regression.present.exports.saved import from_json, to_json
from tests.app.driver import plan, start, text, upload
from tests.data import close

FIXTURES = Path(__file__).parents[1] / "fixtures"
SAVED, DATA = (FIXTURES / "analysis-v1.json").read_bytes(), (FIXTURES / "analysis-v1.csv").read_bytes()


def reopen(data):
    return upload(upload(start(), SAVED, "analysis.json"), data)


def test_version_1_opens_whole():
    saved = from_json(SAVED)
    assert json.loads(to_json(saved)) == json.loads(SAVED)
    fit = fit_model(saved.spec, rg.read_table(DATA, saved.preparation).data)
    # From statsmodels.
    expected = [
        4.531141402578145,
        -0.24297047295305443,
        0.058080030683982466,
        0.03455078321276406,
        -0.02164099914974302,
    ]
    close(fit.coefficients.estimate, expected)
    assert [spec.options for spec in saved.pins] == [
        {"cluster": "shop"},
        {"model": "logit", "event": "rain", "firth": True},
    ]


def test_the_same_data_restores_everything():
    restored, saved = plan(reopen(DATA)), from_json(SAVED)
    assert (restored.preparation, restored.spec, restored.pins) == (saved.preparation, saved.spec, saved.pins)


def test_next_months_file_is_refitted_without_the_old_exclusions():
    restored, saved = plan(reopen(DATA.replace(b"350", b"35"))), from_json(SAVED)
    assert (restored.preparation, restored.spec) == (saved.preparation.changed(excluded_rows=()), saved.spec)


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
        (SAVED.replace(b'"version": 1', b'"version": 2'), "newer"),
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


def test_any_entry_of_the_wrong_type_is_refused_or_harmless():
    document, opened = json.loads(SAVED), 0
    for node, key in entries(document):
        right = node[key]
        for node[key] in (None, 7, 1.5, "x", True, [], [[1]], {"a": 1}):
            with contextlib.suppress(rg.RegressionError):
                saved = from_json(json.dumps(document).encode())
                opened += len(rg.read_table(DATA, saved.preparation).data) > 0
        node[key] = right
    assert opened
