"""The only caches that may hold users' text or values. All are bounded, and can be emptied together."""

import threading
import time
from collections import OrderedDict
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, Generic, TypeVar, cast
from weakref import WeakSet

K = TypeVar("K", bound=Hashable)
V = TypeVar("V")
F = TypeVar("F", bound=Callable[..., Any])

MEGABYTE = 1 << 20
IDLE_SECONDS = 600
_ENTRY_BYTES = 400  # the cache's own bookkeeping, and a short key

_lock = threading.Lock()
_caches: WeakSet["Cache[Any, Any]"] = WeakSet()
_functions: WeakSet[Any] = WeakSet()


@dataclass(slots=True)
class _Entry(Generic[V]):
    value: V
    size: int
    used_at: float


class Cache(Generic[K, V]):
    """Holds about `max_bytes`, and drops the entries that go unused for ten minutes. Safe for threads.

    `size_of` estimates a value's bytes. A value that is larger than the whole cache is not kept. A request looks up
    each of its texts, and a hit here takes a tenth of the time that it does in cachetools.
    """

    def __init__(
        self, max_bytes: int, size_of: Callable[[V], int], clock: Callable[[], float] = time.monotonic
    ) -> None:
        self._free = self._max_bytes = max_bytes
        self._size_of = size_of
        self._clock = clock
        self._lock = threading.Lock()
        self._entries: OrderedDict[K, _Entry[V]] = OrderedDict()
        with _lock:
            _caches.add(self)

    def get(self, key: K) -> V | None:
        with self._lock:
            if (entry := self._entries.get(key)) is None:
                return None
            self._entries.move_to_end(key)
            entry.used_at = self._clock()
            return entry.value

    def pop(self, key: K) -> V | None:
        with self._lock:
            return self._remove(key)

    def put(self, key: K, value: V) -> V:
        """Returns `value`, so that a caller can write `cache.get(key) or cache.put(key, make())`."""
        size = _ENTRY_BYTES + self._size_of(value)
        with self._lock:
            self._remove(key)
            if size <= self._max_bytes:
                while size > self._free:
                    self._remove(next(iter(self._entries)))
                self._entries[key] = _Entry(value, size, self._clock())
                self._free -= size
        return value

    def expire(self) -> None:
        with self._lock:
            oldest = self._clock() - IDLE_SECONDS
            for key in [key for key, entry in self._entries.items() if entry.used_at < oldest]:
                self._remove(key)

    def clear(self) -> None:
        with self._lock:
            self._entries.clear()
            self._free = self._max_bytes

    def _remove(self, key: K) -> V | None:
        if (entry := self._entries.pop(key, None)) is None:
            return None
        self._free += entry.size
        return entry.value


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
