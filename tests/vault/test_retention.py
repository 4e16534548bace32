"""Idle conversations are deleted, but not because the clock is wrong."""

import time

import pytest

from nymgate.vault import retention, upkeep

DAY = 86_400


@pytest.fixture
def day(monkeypatch):
    """Sets the clock to a day."""
    return lambda number: monkeypatch.setattr(time, "time", lambda: 1.7e9 + number * DAY)


def write(vault, name):
    vault.commit("caller", name, None, [], may_branch=False, name=name)


def names(vault):
    return [it.name for it in upkeep.conversations(vault)]


@pytest.mark.parametrize(
    ("passes", "is_kept"),
    [
        ([number / 2 for number in range(60)], True),
        ([number / 2 for number in range(62)], False),
        ([400], True),
        ([0, 400, 400.5], True),
        ([0, 400, 400.5, 1, 2, 400.9, 401.5], True),  # it was put right, and jumped again
        ([0, -400, 0.5, 2], True),
        ([0, 400, 401.1], False),  # the machine really was off
        ([0, 7, 14, 21, 28, 35, 42], False),  # it runs for a moment each week
    ],
)
def test_a_conversation_of_day_0_after_passes_on_some_days(vault, day, passes, is_kept):
    day(0)
    write(vault, "first")
    for number in passes:
        day(number)
        retention.apply(vault, 30)
    assert names(vault) == ["first"] * is_kept


def test_requests_do_not_confirm_a_jump_but_an_operator_can(vault, day):
    day(0)
    write(vault, "before")
    retention.apply(vault, 30)
    day(400)
    write(vault, "after")
    assert retention.apply(vault, 30) == (0, 1)
    assert retention.apply(vault, 0, trust_clock=True) == (0, 0)
    assert (retention.apply(vault, 30, trust_clock=True), names(vault)) == ((1, 0), ["after"])


def test_one_replica_with_a_wrong_clock_deletes_nothing(vault, day):
    day(0)
    write(vault, "first")
    for hour in range(0, 72, 6):
        for error in (0, 400):
            day(hour / 24 + error)
            retention.apply(vault, 30)
    assert names(vault) == ["first"]
