"""What is in a table: each column's type, blanks and distribution, and the correlations."""

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from regression.design.columns import codes_of, dates_of, level_name, numbers_of
from regression.design.names import Names
from regression.messages import counted, listing
from regression.numerics.arrays import scattered
from regression.present import style, words
from regression.present.names import heading
from regression.reading.table import count_levels, kind_of

MOST_CORRELATED = 25
CORRELATION_ROWS = 200_000
BARS = 16


def column_summary(data: pd.DataFrame) -> pd.DataFrame:
    rows = [(name, kind_of(column), int(column.isna().sum()), *_distribution(column)) for name, column in data.items()]
    return pd.DataFrame(rows, columns=["Column", "Type", "Missing", "Distribution", "Values"])


def correlations(data: pd.DataFrame) -> tuple[pd.DataFrame, str]:
    """Pearson's r on the rows that each pair shares, and a caption."""
    names = [name for name, column in data.items() if kind_of(column) == "number"]
    numbers = data[names[:MOST_CORRELATED]].iloc[scattered(len(data), CORRELATION_ROWS)]
    caption = "Correlation runs from −1 (one falls as the other rises) through 0 (no straight-line link) to 1."
    if len(names) > MOST_CORRELATED:
        caption += f" The first {MOST_CORRELATED} of {len(names):,} numeric columns are shown."
    if len(numbers) < len(data):
        caption += f" From an even sample of {len(numbers):,} rows."
    return numbers.corr(), caption


def correlation_plot(matrix: pd.DataFrame, known: Names) -> go.Figure:
    cells = {
        "type": "heatmap",
        "z": matrix.to_numpy(),
        "zmin": -1,
        "zmax": 1,
        "colorscale": [[0, style.RED], [0.5, "#F2F2F2"], [1, style.BLUE]],
        "texttemplate": "%{z:.2f}" if len(matrix) <= 14 else "",
        "textfont": {"color": "#111"},
        "hovertemplate": "%{x} and %{y}: %{z:.2f}<extra></extra>",
        "xgap": 2,
        "ygap": 2,
    }
    across = style.labelled_axis([heading(known, name) for name in matrix.columns], showgrid=False)
    height = min(160 + 45 * len(matrix), 720)
    return style.figure([cells], "", "", height, xaxis=across, yaxis={**across, "autorange": "reversed"})


def _distribution(column: pd.Series) -> tuple[list[int], str]:
    """The bars of a small chart, and a few words."""
    kind = kind_of(column)
    if kind == "text":
        codes, values = codes_of(column)
        counts = count_levels(codes)
        top = np.argsort(-counts, kind="stable")[: min(BARS, np.count_nonzero(counts))]
        commonest = listing([f"{level_name(values[i])} ({counts[i]:,})" for i in top[:3]])
        return counts[top].tolist(), f"{counted(int(np.count_nonzero(counts)), 'level')}; commonest: {commonest}"
    numbers = numbers_of(column)
    numbers = numbers[np.isfinite(numbers)]
    if not len(numbers):
        return [], "empty"
    low, high = float(numbers.min()), float(numbers.max())
    shares = (numbers / 2 - low / 2) / ((high / 2 - low / 2) or 1.0)
    bars = np.bincount(np.minimum(shares * BARS, BARS - 1).astype(int), minlength=BARS).tolist()
    if kind == "date":
        return bars, " to ".join(map(level_name, dates_of([low, high])))
    ends = " to ".join(words.exact(float(f"{end:.7g}")) for end in (low, high))
    return bars, f"{ends}; mean {words.number(numbers.mean())}"
