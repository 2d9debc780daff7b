"""Text on the page. Whatever may hold a user's words goes through here, so that it is shown and never interpreted."""

import re
from collections.abc import Iterable
from html import escape

import streamlit as st

_JOINER = "\u2060"
# After it has removed escapes, Streamlit still looks for links, :emoji: and arrows. An invisible joiner stops that.
_STILL_ACTIVE = re.compile(r"(?i)(?<=:)(?=\S)|(?<=@)(?=\S)|(?<=www)(?=\.)|(?<=[-<>~])(?=[->=])")


def literal(text: object) -> str:
    """Markdown that shows exactly this text. For labels, help, alerts, and the options of radios and pills."""
    return re.sub(r"([!-/:-@\[-`{-~])", r"\\\1", _STILL_ACTIVE.sub(_JOINER, " ".join(str(text).split())))


def prose(*paragraphs: str | Iterable[str], style: str = "") -> None:
    """Each string is a paragraph, and each other item a bulleted list. `style` is a class of the style sheets."""
    parts = [
        f"<p>{escape(part)}</p>" if isinstance(part, str) else f"<ul>{''.join(map(_list_item, part))}</ul>"
        for part in paragraphs
        if part
    ]
    if parts:
        st.html(f'<div class="prose {style}">{"".join(parts)}</div>')


def caption(text: str) -> None:
    prose(text, style="caption")


def alert(text: object, kind: str = "warning") -> None:
    """`kind` is "info", "success", "warning" or "error"."""
    getattr(st, kind)(literal(text))


def _list_item(text: str) -> str:
    return f"<li>{escape(text)}</li>"
