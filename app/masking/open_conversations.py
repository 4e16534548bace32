"""Keeps conversations in memory between their turns, so that they need not be read from the vault again."""

import threading

from nymgate.app.masking.conversation import Conversation
from nymgate.caches import MEGABYTE, Cache
from nymgate.vault.store import Position

_SHORT_BYTES = 150_000
_ALL_SHORT_BYTES, _ALL_LONG_BYTES = 8 * MEGABYTE, 64 * MEGABYTE

_Entry = tuple[int, Conversation]
"""A conversation, and the number of its records that it holds."""


class OpenConversations:
    """Short conversations are many and quick to read, so they have a small cache and can't push out the long ones."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._short: Cache[str, _Entry] = Cache(_ALL_SHORT_BYTES, lambda entry: _bytes_of(entry[1]))
        self._long: Cache[str, _Entry] = Cache(_ALL_LONG_BYTES, lambda entry: _bytes_of(entry[1]))

    def take(self, position: Position) -> _Entry | None:
        """Removes the conversation, unless it has gone past `position`."""
        with self._lock:
            for cache in (self._short, self._long):
                if (entry := cache.get(position.conversation)) and entry[0] <= position.number:
                    return cache.pop(position.conversation)
        return None

    def keep(self, position: Position, conversation: Conversation) -> None:
        cache = self._short if _bytes_of(conversation) < _SHORT_BYTES else self._long
        with self._lock:
            cache.put(position.conversation, (position.number, conversation))


def _bytes_of(conversation: Conversation) -> int:
    """A rough estimate. A huge one counts as less than it is, since each turn would otherwise have to read it."""
    passages = len(conversation.passages)
    return min(12_000 + 500 * passages + 5000 * (conversation.size - passages), _ALL_LONG_BYTES // 2)
