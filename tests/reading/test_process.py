"""Importing the package and reading a file leave the process as they found it."""

import csv
import subprocess
import sys

import pytest

import regression as rg

IMPORTS = """
import csv, os
import numpy, pandas, pyarrow, scipy.linalg

def state():
    return csv.field_size_limit(), csv.list_dialects(), dict(os.environ), numpy.geterr(), pyarrow.cpu_count()

before = state()
import regression as rg
rg.read_table, rg.ols
print(state() == before)
"""


def test_importing_changes_nothing(request, monkeypatch):
    monkeypatch.delenv("KMP_DUPLICATE_LIB_OK", raising=False)  # threadpoolctl sets it when it is imported
    run = subprocess.run([sys.executable, "-c", IMPORTS], cwd=request.config.rootpath, capture_output=True, text=True)
    assert run.stdout.strip() == "True", run.stderr


@pytest.fixture
def low_limit():
    before = csv.field_size_limit(1000)
    yield 1000
    csv.field_size_limit(before)


def test_a_long_cell_is_read_and_the_limit_put_back(low_limit):
    table = rg.read_table(f'a,b\n"{"x" * 200_000}",1\ny,2\nz,4\n'.encode())
    assert (len(table.data["a"].iloc[0]), csv.field_size_limit()) == (200_000, low_limit)


def test_a_refusal_puts_the_limit_back(low_limit):
    with pytest.raises(rg.RegressionError, match="columns"):
        rg.read_table((b"1," * 10_005 + b"1\n") * 3)
    assert csv.field_size_limit() == low_limit
