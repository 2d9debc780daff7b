"""Drawing an answer's blocks on a page."""

from collections.abc import Callable, Sequence
from itertools import groupby

import streamlit as st

from regression.analysis.model.cautions import COSTLY_BLANKS, THIN_LEVELS
from regression.messages import Note
from regression.present.blocks import Alert, Block, Bullets, Picture, SmallTable, Text
from regression.present.tables import ResultTable
from regression.reading.preparation import Preparation
from regression.reading.table import ReadingNote
from regression.ui import editing, text, widgets

MOST_BUTTONS = 30

Apply = Callable[[Preparation], object]  # Adds a note's other reading.


def draw(blocks: Sequence[Block], key: str) -> None:
    """`key` tells this answer's charts and buttons from the page's others."""
    for kind, run in groupby(blocks, _kind):
        own = list(run)
        if kind == "prose":
            text.prose(*(_words(block) for block in own if isinstance(block, Text | Bullets)))
        elif kind == "warning":
            notes([block.note for block in own if isinstance(block, Alert)], key)
        else:
            for block in own:
                _draw_one(block, key)


def notes(items: Sequence[Note], key: str, apply: Apply = editing.take_reading) -> None:
    """Each with its button for the other reading, if it has one. Further warnings of one kind are folded away."""
    first_of_kind: dict[str, Note] = {}
    for note in items:
        first_of_kind.setdefault((note.warning and note.code) or note.text, note)
    in_view = list(first_of_kind.values())[:MOST_BUTTONS]
    for note in in_view:
        _note(note, key, apply)
    shown = {note.text for note in in_view}
    if folded := list({note.text: note for note in items if note.text not in shown}.values()):
        with st.expander(f"{len(folded):,} more like {'this' if len(in_view) == 1 else 'these'}"):
            for note in folded[:MOST_BUTTONS]:
                _note(note, key, apply)
            text.prose([note.text for note in folded[MOST_BUTTONS:]])


def quiet_notes(items: Sequence[Note], key: str) -> None:
    """Plain text for a narrow place, each note above its button."""
    for note in items[:MOST_BUTTONS]:
        text.caption(note.text)
        _offer(note, key, editing.take_reading)
    if len(items) > MOST_BUTTONS:
        text.caption(f"And {len(items) - MOST_BUTTONS:,} more, which the report lists.")


def _kind(block: Block) -> str:
    if isinstance(block, Bullets) or (isinstance(block, Text) and not block.style):
        return "prose"
    return "warning" if isinstance(block, Alert) and not block.is_problem else "other"


def _words(block: Text | Bullets) -> str | tuple[str, ...]:
    return block.items if isinstance(block, Bullets) else block.text


def _draw_one(block: Block, key: str) -> None:
    if isinstance(block, Text):
        text.prose(block.text, style=block.style)
    elif isinstance(block, Alert):
        text.alert(block.text, "error")
    elif isinstance(block, Picture):
        widgets.chart(block.figure, key, block.caption)
    elif isinstance(block, SmallTable):
        st.html(f'<div class="small-table">{block.html()}</div>')
        text.caption(block.caption)
    elif isinstance(block, ResultTable):
        widgets.table(block)


def _note(note: Note, key: str, apply: Apply) -> None:
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        with st.container():
            if note.warning:
                text.alert(note)
            else:
                text.prose(note.text)
        _offer(note, key, apply)


def _offer(note: Note, key: str, apply: Apply) -> None:
    if isinstance(note, ReadingNote) and note.label and note.change:
        # Keyed by the note, so that a second click cannot land on the one that takes its place.
        widgets.button(note.label, apply, note.change, key=f"{key} {note.text}")
    elif note.code == COSTLY_BLANKS:
        widgets.button("Keep these rows", editing.fill_blanks, key=f"{key} {note.text}")
    elif note.code == THIN_LEVELS:
        widgets.button("Shrink the levels", editing.shrink, note.columns, key=f"{key} {note.text}")
