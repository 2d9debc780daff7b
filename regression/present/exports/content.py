"""The shape of a report, which each kind of file renders in its own way."""

from dataclasses import dataclass

from plotly.graph_objects import Figure

from regression.present.tables import ResultTable

MOST_DOCUMENT_ROWS = 1_000


@dataclass(frozen=True)
class Text:
    text: str
    style: str = ""  # "equation", "warning" or "caption"


@dataclass(frozen=True)
class Bullets:
    items: tuple[str, ...]


@dataclass(frozen=True)
class Picture:
    figure: Figure
    caption: str = ""


Block = Text | Bullets | Picture | ResultTable


@dataclass(frozen=True)
class Report:
    title: str
    subtitle: str
    sections: dict[str, list[Block]]
