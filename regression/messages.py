"""What the package tells its user: errors that stop the work, and notes that do not."""

from collections.abc import Collection, Iterable
from dataclasses import KW_ONLY, dataclass, field
from difflib import get_close_matches
from itertools import islice


class RegressionError(ValueError):
    """The work cannot go on. The message names the cause and the way out."""


@dataclass(frozen=True)
class Note:
    """A plain-text sentence about a result. A warning is one that may change what the user concludes."""

    text: str
    warning: bool = False
    _: KW_ONLY
    code: str = ""  # the kind of note, so that no program has to search its text
    columns: tuple[str, ...] = ()  # empty if it is about no column in particular
    rows: Collection[int] = field(default=(), compare=False, repr=False)  # as a spreadsheet counts

    def __str__(self) -> str:
        return self.text


def listing(items: Collection[object], most: int = 5) -> str:
    """'a, b and c', or 'a, b and 7 more'."""
    words = [str(item) for item in islice(items, most)]
    if len(items) > most:
        words.append(f"{len(items) - most:,} more")
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def quoted(names: Iterable[object], most: int = 5) -> str:
    """'“a”, “b” and “c”'."""
    return listing([f"“{name}”" for name in names], most)


def counted(count: int, noun: str) -> str:
    """'1 row', '2,000 rows'."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def row_listing(rows: Collection[object]) -> str:
    """'row 4', 'rows 4, 9 and 12'."""
    return f"{'row' if len(rows) == 1 else 'rows'} {listing(rows)}"


def unknown_name(kind: str, name: str, known: Iterable[object]) -> RegressionError:
    """The error for a name that does not exist, suggesting the nearest one that does."""
    names = {str(item).casefold(): f"“{item}”" for item in known}
    nearest = get_close_matches(name.casefold(), names, n=1, cutoff=0.5)
    advice = f"Did you mean {names[nearest[0]]}?" if nearest else f"Choose from {listing(names.values(), 8)}."
    return RegressionError(f"There is no {kind} “{name}”. {advice}")
