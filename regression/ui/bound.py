"""Widgets that show the visitor's work and report edits to it. They hold no state of their own (see inbox.py).

Each gets its value twice: through the session state, for a widget that is on the screen, and as its default, for one
that the browser has yet to build.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

import streamlit as st

from regression.ui import state
from regression.ui.inbox import Binding

Widget = Callable[..., Any]
Choices = Iterable[Any] | Mapping[Any, str]  # Values, or each value's label.

_receipt: ContextVar[str] = ContextVar("receipt")


@contextmanager
def group(name: str) -> Iterator[None]:
    """Surrounds bound widgets. End it before anything slow: until then, an edit back to an old value is not seen."""
    inbox, key = state.tab().inbox, f"receipt-{name}"
    token = _receipt.set(key)
    try:
        yield
    finally:
        _receipt.reset(token)
        with inbox.lock:
            if any(own.receipt == key and inbox.run in own.offers for own in inbox.bindings.values()):
                st.session_state[key] = str(inbox.run)
        number = st.session_state.get(key, "")
        st.text_input("Receipt", number, placeholder=number, key=key, label_visibility="collapsed")


def field(widget: Widget, *arguments: Any, key: str, value: Any, on_edit: Callable[[Any], object], **more: Any) -> None:
    """Text, a number, a date, a slider or a switch."""
    _bind(key, value, lambda _, after: on_edit(after))
    widget(*arguments, key=key, value=value, **more)


def one_of(
    label: str, options: Choices, *, key: str, value: Any, on_edit: Callable[[Any], object], **more: Any
) -> None:
    labels = _labels(options)

    def choose(_: str | None, after: str | None) -> None:
        if after in meanings:
            on_edit(meanings[after])

    meanings = _bind(key, labels.get(value), choose, labels)
    place = list(labels).index(value) if value in labels else None
    st.selectbox(label, list(labels.values()), place, key=key, **more)


def some_of(
    widget: Widget,
    label: str,
    options: Choices,
    *,
    key: str,
    value: Iterable[Any],
    on_edit: Callable[[list[Any], list[Any]], object],
    **more: Any,
) -> None:
    """`on_edit` gets what was added and what was removed, to apply to the work as it is by then."""
    labels = _labels(options)

    def choose(before: list[str], after: list[str]) -> None:
        old, new = ([meanings.get(text, text) for text in texts] for texts in (before, after))
        on_edit([own for own in new if own not in old], [own for own in old if own not in new])

    shown = [labels[own] for own in value]
    meanings = _bind(key, shown, choose, labels)
    widget(label, list(labels.values()), default=shown, key=key, **more)


def _labels(options: Choices) -> Mapping[Any, str]:
    return options if isinstance(options, Mapping) else {option: str(option) for option in options}


def _bind(
    key: str, shown: Any, on_edit: Callable[[Any, Any], object], labels: Mapping[Any, str] | None = None
) -> dict[str, Any]:
    """Returns the value behind each label. The browser answers with labels, which may hold a count since changed."""
    inbox = state.tab().inbox
    with inbox.lock:
        is_shown = key in st.session_state and st.session_state[key] == shown
        binding = inbox.bindings.get(key) or Binding(_receipt.get(), shown, on_edit, drawn=-1)
        if not is_shown or binding.offers:
            st.session_state[key] = binding.offers[inbox.run] = shown
        binding.on_edit, binding.drawn, binding.receipt = on_edit, inbox.run, _receipt.get()
        binding.meanings |= {label: value for value, label in (labels or {}).items()}
        inbox.bindings[key] = binding
    return binding.meanings
