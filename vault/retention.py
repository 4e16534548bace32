"""Deletes idle conversations, without trusting a clock that has jumped ahead.

The vault remembers the time of the last pass. If the clock is now far beyond it, either nothing ran meanwhile or the
clock is wrong, and there is no telling which. So the new time counts only once the clock has run on from it for a day.
"""

import time
from typing import NamedTuple

import orjson

from nymgate.vault import upkeep
from nymgate.vault.store import Vault

_DAY = 86_400


class Clock(NamedTuple):
    trusted: float
    """Conversations are as old as they were at this time."""
    jumped_to: float | None = None
    """A later reading that is yet to be confirmed."""

    def at(self, now: float, margin: float) -> "Clock":
        """The clock after another reading. `margin` is both the longest step that is trusted, and the wait."""
        trusted, jumped_to = self
        if jumped_to and now >= jumped_to + margin:
            trusted, jumped_to = jumped_to + margin, None
        if now <= trusted + margin:
            return Clock(now)
        return Clock(trusted, min(now, jumped_to or now))


class Outcome(NamedTuple):
    deleted: int
    postponed: int
    """Those that are due only by a reading of the clock that is yet to be confirmed."""


def apply(vault: Vault, days: float, trust_clock: bool = False) -> Outcome:
    """Delete the conversations, and the branches, that have been idle for `days`. With 0, all are kept."""
    if not days:
        return Outcome(0, 0)
    now, seconds, database = time.time(), days * _DAY, vault.database
    with database.transaction(writes=True) as execute:
        if rows := execute("SELECT body FROM secrets WHERE name = 'clock'"):
            clock = Clock(*orjson.loads(database.unseal(rows[0][0], "secrets", "clock")))
        else:
            clock = Clock(execute("SELECT max(updated) FROM conversations")[0][0] or now)
        clock = Clock(now) if trust_clock else clock.at(now, min(_DAY, seconds / 10))
        execute(
            "INSERT INTO secrets VALUES ('clock', ?) ON CONFLICT (name) DO UPDATE SET body = excluded.body",
            [database.seal(orjson.dumps(list(clock)), "secrets", "clock")],
        )
        [(due,)] = execute("SELECT count(*) FROM conversations WHERE updated < ?", [now - seconds])
    deleted = upkeep.expire(vault, seconds + now - clock.trusted)
    return Outcome(deleted, max(0, due - deleted) if clock.jumped_to else 0)
