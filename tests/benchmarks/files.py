"""Large CSV files for the reading benchmarks."""

import numpy as np
import pandas as pd

BLOCK_ROWS = 50_000
REGIONS = ["North", "South", "East", "West", "Zürich"]


def sales(rows, seed=0):
    rng = np.random.default_rng(seed)
    return pd.DataFrame(
        {
            "date": pd.Timestamp("2020-01-01") + pd.to_timedelta(rng.integers(0, 1500, rows), "D"),
            "region": rng.choice(REGIONS, rows),
            "units": rng.integers(0, 5000, rows),
            "price": rng.uniform(1, 20_000, rows).round(2),
            "share": rng.uniform(0, 100, rows).round(1),
            "profit": rng.normal(0, 3000, rows).round(2),
            **{f"x{number}": rng.normal(0, 10, rows).round(6) for number in range(1, 7)},
        }
    )


def _repeated(block, megabytes):
    """Writing is slower than reading, so one block of rows is repeated up to the size."""
    return block * max(1, round(megabytes * 1e6 / len(block)))


def clean_csv(megabytes=100):
    header, block = sales(BLOCK_ROWS).to_csv(index=False, lineterminator="\n").encode().split(b"\n", 1)
    return header + b"\n" + _repeated(block, megabytes)


def messy_csv(megabytes=100):
    """The same table with a title, Windows-1252, semicolons, European numbers and dates, gaps and a footer."""
    table = sales(BLOCK_ROWS)
    european = str.maketrans(",.", ".,")
    table["date"] = table["date"].dt.strftime("%d.%m.%Y")
    table["price"] = [f"{value:,.2f} €".translate(european) for value in table["price"]]
    table["share"] = [f"{value}%".translate(european) for value in table["share"]]
    table["profit"] = [(f"({-v:,.2f})" if v < 0 else f"{v:,.2f}").translate(european) for v in table["profit"]]
    table.loc[::97, "x1"] = np.nan
    text = table.to_csv(index=False, sep=";", decimal=",", na_rep="n/a", lineterminator="\r\n")
    header, block = text.encode("cp1252").split(b"\n", 1)
    footer = b"01.01.2024;North;unknown\r\nTotal;;1;;;;;;;;;\r\n\r\nSource: the sales ledger\r\n"
    return b"Sales by region\r\n\r\n" + header + b"\n" + _repeated(block, megabytes) + footer
