"""What a table's typical rows hold, to judge other rows against."""

from collections import Counter
from collections.abc import Iterable
from itertools import zip_longest

from regression.reading.cells import Row
from regression.reading.values.kinds import cell_kind

TYPICAL_ROWS = 30

_MOST_COLUMNS = 200  # enough to judge a row by


def filled(row: Row) -> int:
    return len(row) - row.count("")


class Profile:
    def __init__(self, rows: Iterable[Row]) -> None:
        self.columns = list(zip_longest(*rows, fillvalue=""))
        self.measures: dict[int, str] = {}  # the columns of numbers or dates, with their usual kind
        self.texts: list[int] = []
        for at, cells in enumerate(self.columns[:_MOST_COLUMNS]):
            kinds = Counter(map(cell_kind, cells))
            words, _ = kinds.pop("text", 0), kinds.pop("missing", 0)
            if kinds and kinds.total() >= words:
                self.measures[at] = kinds.most_common(1)[0][0]
            elif words:
                self.texts.append(at)
        self.dates = [at for at, kind in self.measures.items() if kind == "date"]
        self.numbers = [at for at, kind in self.measures.items() if kind != "date"]
        self.width = len(self.measures) + len(self.texts)  # without the empty columns

    def values(self, row: Row) -> int:
        """How many cells are the number or date that their column calls for."""
        return sum(self._fits(at, row[at]) for at in self.measures if at < len(row))

    def labels(self, row: Row) -> list[str]:
        """The cells that are something else where their column calls for a number or date."""
        cells = ((at, row[at]) for at in self.measures if at < len(row))
        return [cell for at, cell in cells if cell_kind(cell) != "missing" and not self._fits(at, cell)]

    def has_only_values(self, row: Row) -> bool:
        return bool(self.values(row)) and not self.labels(row)

    def _fits(self, at: int, cell: str) -> bool:
        kind, usual = cell_kind(cell), self.measures[at]
        return kind == usual or (kind == "number" and usual != "date")

    def has_level(self, row: Row) -> bool:
        """Whether the row shares a word with the typical rows, in a column of text."""
        return any(at < len(row) and row[at] and row[at] in self.columns[at] for at in self.texts)
