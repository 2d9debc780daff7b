"""A table of results: real numbers for downloads, and their text for pages and documents."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from html import escape
from typing import Any

import pandas as pd

from regression.design.columns import level_name
from regression.present import words

Format = Callable[[Any], str]


@dataclass(frozen=True)
class ResultTable:
    title: str
    values: pd.DataFrame  # The index is not shown: labels are the first column.
    formats: Mapping[str, Format] = field(default_factory=dict)  # By column; numbers default to four digits.
    caption: str = ""
    cell_formats: Mapping[tuple[int, str], Format] = field(default_factory=dict)  # By row position and column.
    unseen: pd.DataFrame | None = None  # Further columns for downloads, whose numbers a cell's text also gives.

    @property
    def in_full(self) -> pd.DataFrame:
        return self.values if self.unseen is None else pd.concat([self.values, self.unseen], axis=1)

    @property
    def numeric(self) -> list[bool]:
        return [dtype.kind in "iuf" for dtype in self.values.dtypes]

    def text_rows(self, most: int | None = None) -> list[list[str]]:
        names = list(self.values.columns)
        usual = [self.formats.get(name, _any_cell) for name in names]
        return [
            [self.cell_formats.get((row, name), own)(cell) for name, own, cell in zip(names, usual, cells, strict=True)]
            for row, cells in enumerate(self.values.iloc[:most].itertuples(index=False, name=None))
        ]

    def html(self, most: int | None = None) -> str:
        classes = [' class="number"' if is_number else "" for is_number in self.numeric]

        def row(tag: str, cells: list[str]) -> str:
            inner = "".join(f"<{tag}{own}>{_cell_html(cell)}</{tag}>" for own, cell in zip(classes, cells, strict=True))
            return f"<tr>{inner}</tr>"

        head, body = row("th", list(map(str, self.values))), "".join(row("td", r) for r in self.text_rows(most))
        return f'<table class="results"><thead>{head}</thead><tbody>{body}</tbody></table>'

    def overflow(self, most: int) -> str:
        """What to say when only the first `most` rows are shown."""
        return f"The first {most:,} of {len(self.values):,} rows are shown." if len(self.values) > most else ""


def _cell_html(text: str) -> str:
    """A second line is small."""
    first, _, second = escape(text).partition("\n")
    return f"{first} <small>{second}</small>" if second else first


def _any_cell(value: object) -> str:
    if isinstance(value, float):
        return words.number(value, 4)
    return words.BLANK if pd.isna(value) else level_name(value)
