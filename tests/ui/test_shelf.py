import time

import pytest

from regression.ui.visit import journal, shelf
from regression.ui.visit.journal import Journal
from regression.ui.visit.work import Work, source_of


@pytest.fixture(autouse=True)
def small_shelf(monkeypatch):
    monkeypatch.setattr(shelf, "_last_used", {})
    monkeypatch.setattr(shelf, "MOST_BYTES", 250)
    monkeypatch.setattr(journal, "MOST_BYTES", 250)


def visit(owner="me"):
    own = Journal(owner)
    step = own.write(Work(source_of("a.csv", bytes(100))), None)
    shelf.put(own)
    return own, step.name


def test_only_its_owner_finds_a_journal():
    own, step = visit()
    assert shelf.find("me", step) is own
    assert shelf.find("you", step) is None


def test_a_second_tab_gets_a_copy():
    own, step = visit()
    own.is_attended = True
    other = shelf.find("me", step)
    own.forget(own.steps[step].work.source, own.steps[step])
    assert (list(own.steps), list(other.steps)) == ([], [step])


def test_the_one_unused_for_longest_makes_room():
    first, second = visit(), visit()
    shelf.put(first[0])
    third = visit()
    assert [bool(shelf.find("me", step)) for _, step in (first, second, third)] == [True, False, True]


@pytest.mark.parametrize(("hours", "is_kept"), [(12, True), (23.9, True), (24.1, False)])
def test_it_is_kept_for_a_day(monkeypatch, hours, is_kept):
    (_, step), now = visit(), time.monotonic()
    monkeypatch.setattr(time, "monotonic", lambda: now + hours * 3600)
    assert bool(shelf.find("me", step)) == is_kept


def test_old_files_leave_a_journal_before_it_outgrows_the_shelf():
    own, first = visit()
    for letter in b"bc":
        last = own.write(Work(source_of("b.csv", bytes([letter]) * 100)), None)
    shelf.put(own)
    assert first not in own.steps
    assert shelf.find("me", last.name) is own
