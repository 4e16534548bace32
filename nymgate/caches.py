"""The only caches that may hold users' text or values. All are bounded, and can be emptied together."""

import threading
import time
from collections.abc import Callable, Hashable
from functools import lru_cache
from typing import Any, Generic, TypeVar, cast
from weakref import WeakSet

from cachetools import TTLCache

K = TypeVar("K", bound=Hashable)
V = TypeVar("V")
F = TypeVar("F", bound=Callable[..., Any])

MEGABYTE = 1 << 20
IDLE_SECONDS = 600
_ENTRY_BYTES = 400  # the cache's own bookkeeping, and a short key

_lock = threading.Lock()
_caches: WeakSet["Cache[Any, Any]"] = WeakSet()
_functions: WeakSet[Any] = WeakSet()


class Cache(Generic[K, V]):
    """Holds about `max_bytes`, and drops the entries that go unused for ten minutes. Safe for threads.

    `size_of` estimates a value's bytes. A value that is larger than the whole cache is not kept.
    """

    def __init__(
        self, max_bytes: int, size_of: Callable[[V], int], clock: Callable[[], float] = time.monotonic
    ) -> None:
        self._size_of = size_of
        self._lock = threading.Lock()
        self._entries: TTLCache[K, tuple[V, int]] = TTLCache(max_bytes, IDLE_SECONDS, clock, lambda entry: entry[1])
        with _lock:
            _caches.add(self)

    def get(self, key: K) -> V | None:
        with self._lock:
            if (entry := self._entries.get(key)) is None:
                return None
            self._entries[key] = entry  # starts its ten minutes again
            return entry[0]

    def pop(self, key: K) -> V | None:
        with self._lock:
            entry = self._entries.pop(key, None)
        return entry[0] if entry else None

    def put(self, key: K, value: V) -> V:
        """Returns `value`, so that a caller can write `cache.get(key) or cache.put(key, make())`."""
        size = _ENTRY_BYTES + self._size_of(value)
        with self._lock:
            self._entries.pop(key, None)
            if size <= self._entries.maxsize:
                self._entries[key] = value, size
        return value

    def expire(self) -> None:
        with self._lock:
            self._entries.expire()

    def clear(self) -> None:
        with self._lock:
            self._entries.clear()


def remembered(entries: int) -> Callable[[F], F]:
    """`lru_cache` for a function of a word or a short phrase, whose entries are all about the same size."""

    def decorate(function: F) -> F:
        cached = lru_cache(entries)(function)
        with _lock:
            _functions.add(cached)
        return cast(F, cached)

    return decorate


def drop_idle() -> None:
    """Drops the idle entries. Remembered functions keep no times, so they lose all of theirs."""
    _empty(Cache.expire)


def clear_all() -> None:
    _empty(Cache.clear)


def _empty(how: Callable[[Cache[Any, Any]], None]) -> None:
    with _lock:
        caches, functions = list(_caches), list(_functions)
    for cache in caches:
        how(cache)
    for function in functions:
        function.cache_clear()
