"""Real files, as their authors saved them, against answers computed elsewhere."""

import json

import numpy as np
import pytest

import regression as rg


def check_file(folder, case):
    table = rg.read_table(folder / case["file"])
    data, fit = table.data, case["fit"]
    assert len(data) == case["rows"]
    assert table.notes or not case.get("ambiguous")
    if case["column_names"]:
        encoding = case.get("names_may_need_encoding")
        names = rg.read_table(folder / case["file"], encoding=encoding).data.columns
        assert len(names) == len(case["column_names"])
        for at, (name, written) in enumerate(zip(names, case["column_names"], strict=True)):
            repeated = written in case["column_names"][:at]
            assert name == (f"{written} (2)" if repeated else written.strip() or f"Column {at + 1}")
    data = data.set_axis([f"c{at}" for at in range(data.shape[1])], axis=1)
    formula = f"c{fit['response']} ~ {' + '.join(f'c{at}' for at in fit['predictors'])}"
    result = rg.logit(formula, data, event=fit["event"]) if fit["model"] == "logit" else rg.ols(formula, data)
    assert result.statistics.n == fit["n"]
    np.testing.assert_allclose(result.coefficients["estimate"], list(fit["coefficients"].values()), rtol=1e-7)
    assert rg.read_table(folder / case["file"], table.choices).data.equals(table.data)


@pytest.mark.parametrize("number", range(26))
def test_real_file_gives_the_known_fit(reference, number):
    folder = reference / "files"
    check_file(folder, json.loads((folder / "expected.json").read_text(encoding="utf-8"))[number])


def test_csv_spectrum(reference):
    paths = sorted((reference / "csv-spectrum").glob("*.csv"))
    assert paths
    for path in paths:
        data = rg.read_table(path).data.astype(object)
        cells = data.where(data.notna(), "").map(lambda value: f"{value:g}" if isinstance(value, float) else str(value))
        assert cells.to_dict("records") == json.loads(path.with_suffix(".json").read_text(encoding="utf-8")), path.name
