"""rg.read_table beside pandas.read_csv."""

import io

import pandas as pd

import regression as rg
from tests.benchmarks.files import clean_csv, messy_csv, sales
from tests.benchmarks.timing import against, heading, race


def csv():
    heading("Reading", "File", "Ours", "Peers")
    clean, messy, small = clean_csv(), messy_csv(), sales(200).to_csv(index=False).encode()
    for name, content in (("Clean, 100 MB", clean), ("Clean, 200 rows", small)):
        runners = {
            "ours": lambda c=content: rg.read_table(c).data,
            "pandas": lambda c=content: pd.read_csv(io.BytesIO(c)),
        }
        seconds, answers = race(runners)
        assert answers["ours"].units.sum() == answers["pandas"].units.sum()
        against(name, seconds)
    against(
        "Messy, 100 MB", race({"ours": lambda: rg.read_table(messy), "ours, clean": lambda: rg.read_table(clean)})[0]
    )
