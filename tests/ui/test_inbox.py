import random
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from regression.ui import cache
from regression.ui.inbox import Binding, Inbox


def edits_of(held, offers, *requests):
    """Each request is a widget's value and the receipt that came with it."""
    edits = []
    inbox = Inbox(bindings={"w": Binding("receipt", held, lambda *edit: edits.append(edit), 0, offers)})
    for value, receipt in requests:
        inbox.receive({"w": value, "receipt": str(receipt)}, first="")
        inbox.work_off(lambda action: action())
    return edits


def test_a_value_from_before_the_apps_change_is_no_edit():
    assert edits_of("old", {2: "new"}, ("old", 1), ("new", 1), ("new", 2)) == []


def test_going_back_to_the_old_value_after_seeing_the_new_one_is():
    assert edits_of("old", {2: "new"}, ("old", 2), ("old", 2)) == [("new", "old")]


def test_an_edit_is_measured_from_what_was_on_the_screen():
    assert edits_of(["a"], {2: ["a", "b"]}, (["a", "c"], 1)) == [(["a"], ["a", "c"])]
    assert edits_of(["a", "c"], {2: ["a", "b"]}, (["a", "b", "d"], 1)) == [(["a", "b"], ["a", "b", "d"])]


def test_an_action_that_is_cut_short_is_done_by_the_next_run():
    def stopped(action):
        raise KeyboardInterrupt

    inbox, done = Inbox(), []
    inbox.expect("button", lambda: done.append(1))()
    inbox.receive({}, first="")
    with pytest.raises(KeyboardInterrupt):
        inbox.work_off(stopped)
    for _ in range(2):
        inbox.receive({}, first="")
        inbox.work_off(lambda action: action())
    assert done == [1]


class SlowKey(int):
    """Comparing it runs Python code, so another thread can cut in halfway through a lookup."""

    __hash__ = int.__hash__

    def __eq__(self, other):
        time.sleep(0)
        return int(self) == int(other)


def test_downloads_can_share_a_memo_with_the_page(monkeypatch):
    monkeypatch.setattr(cache, "MOST_RESULTS", 2)
    memo, keys = cache.Memo(), [SlowKey(key) for key in random.Random(0).choices(range(4), k=3_000)]
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(lambda key: memo.get(int, key), keys)) == keys
