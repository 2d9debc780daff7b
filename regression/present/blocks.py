"""The pieces that an answer is made of. A page and every kind of report draw the same ones."""

from collections.abc import Iterable
from dataclasses import dataclass

from plotly.graph_objects import Figure

from regression.messages import Note
from regression.present.tables import ResultTable

MOST_DOCUMENT_ROWS = 1_000


@dataclass(frozen=True)
class Text:
    text: str
    style: str = ""  # "headline", "equation", "formula" or "caption"


@dataclass(frozen=True)
class Alert:
    """On a page, a note that offers another reading gets its button."""

    note: Note
    is_problem: bool = False

    @property
    def text(self) -> str:
        return self.note.text

    @property
    def style(self) -> str:
        return "warning"


@dataclass(frozen=True)
class Bullets:
    items: tuple[str, ...]


@dataclass(frozen=True)
class Picture:
    figure: Figure
    caption: str = ""


class SmallTable(ResultTable):
    """Stands among sentences, in place of several that would be alike. It has no heading or download."""


Block = Text | Alert | Bullets | Picture | ResultTable


@dataclass(frozen=True)
class Report:
    title: str
    subtitle: str
    sections: dict[str, list[Block]]


def alerts(notes: Iterable[Note]) -> list[Block]:
    """The warnings among these notes."""
    return [Alert(note) for note in notes if note.warning]
