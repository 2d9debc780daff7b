"""What the visitor did, told apart from what the browser merely repeats.

With each request the browser sends the value of every widget as it then shows it. That may be from before the app's
last change, and would look like an edit back to the old value. So each group of widgets is followed by a hidden
receipt, set to the number of the run that last put values into them. The receipt that comes back with a request says
what those widgets showed before the visitor touched them, and only a difference from that is an edit.
"""

from collections import deque
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import partial
from threading import Event, RLock
from typing import Any

RUNS_REMEMBERED = 30  # A widget that is no longer drawn may still be on the screen, and be clicked.

Action = Callable[[], object]


@dataclass(eq=False)
class Binding:
    receipt: str  # The key of its group's receipt.
    held: Any  # The browser's value, as last known.
    on_edit: Callable[[Any, Any], object]  # Takes the values before and after.
    drawn: int  # The last run that drew it.
    offers: dict[int, Any] = field(default_factory=dict)  # Values sent, by run, that the browser may not have yet.
    meanings: dict[str, Any] = field(default_factory=dict)  # The value behind every label that it has shown.

    def edit_from(self, value: Any, receipt: int) -> Action | None:
        held = self.offers.get(receipt, self.held)
        self.offers = {run: offer for run, offer in self.offers.items() if run > receipt}
        self.held = value
        # A value reaches the browser a moment before its receipt does.
        before = min([held, *self.offers.values()], key=partial(_distance, value))
        return partial(self.on_edit, before, value) if _distance(value, before) else None


@dataclass(eq=False)
class Inbox:
    run: int = 0
    bindings: dict[str, Binding] = field(default_factory=dict)
    buttons: dict[str, tuple[int, Callable[..., object]]] = field(default_factory=dict)  # With the last run drawn.
    clicks: deque[Action] = field(default_factory=deque)
    actions: deque[Action] = field(default_factory=deque)
    # A new request starts its run while the last one is still stopping.
    lock: RLock = field(default_factory=RLock)
    is_taken: Event = field(default_factory=Event)  # The latest request has been read.

    def expect(self, key: str, action: Callable[..., object]) -> Callable[..., None]:
        """A callback for a button. Streamlit keeps callbacks for good, so it holds the key and not the action."""
        self.buttons[key] = (self.run, action)
        return partial(self._click, key)

    def _click(self, key: str, /, **values: Any) -> None:
        """It only takes note, because the next request can cut a callback short."""
        if key in self.buttons:
            self.clicks.append(partial(self.buttons[key][1], **values))

    def receive(self, sent: Mapping[Any, Any], first: str) -> None:
        """Queue the edits in a request, then its clicks. The widget keyed `first` goes before the others."""
        values = {key: (sent[key], sent.get(own.receipt)) for key, own in self.bindings.items() if key in sent}
        for key in sorted(values, key=lambda key: key != first):
            value, receipt = values[key]
            if edit := self.bindings[key].edit_from(value, int(receipt or 0)):
                self.actions.append(edit)
        while self.clicks:
            self.actions.append(self.clicks.popleft())
        self.run += 1
        oldest = self.run - RUNS_REMEMBERED
        self.bindings = {key: own for key, own in self.bindings.items() if own.drawn > oldest}
        self.buttons = {key: own for key, own in self.buttons.items() if own[0] > oldest}

    def work_off(self, perform: Callable[[Action], None]) -> None:
        """An action leaves the queue only once it is done, so the next run takes over one that was cut short."""
        while self.actions:
            perform(self.actions[0])
            self.actions.popleft()

    def forget_widgets(self) -> None:
        """Their actions may hold on to data."""
        self.bindings, self.buttons = {}, {}


def _distance(value: Any, other: Any) -> int:
    if isinstance(value, list) and isinstance(other, list):
        return len(set(value) ^ set(other))
    return int(value != other)
