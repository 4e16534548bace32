"""The threads that keep masking, restoring and the vault off the event loop, shared fairly among callers."""

import asyncio
import threading
import time
from collections.abc import Callable
from concurrent.futures import CancelledError, ThreadPoolExecutor
from contextlib import nullcontext
from typing import TypeVar
from weakref import WeakValueDictionary

from nymgate.app.masking.masker import ConversationRef
from nymgate.pacing import Stopped, paced_by

T = TypeVar("T")

_THREADS = 256  # started only as they are needed
_THREADS_A_CALLER = 16
_SLICE = 0.05
"""The CPU seconds after which a job counts as long, and for which a long job runs between its waits."""


class _Caller:
    """The system shares the cores among threads. So that callers get equal shares, each runs about one long job."""

    def __init__(self) -> None:
        self.threads = asyncio.Semaphore(_THREADS_A_CALLER)
        self.first_place = threading.Lock()
        self.long_jobs: set[_Job] = set()


class _Job:
    def __init__(self, caller: _Caller) -> None:
        self.is_wanted = True
        self._caller = caller
        self._is_first = False
        self._slice_ends = self._next_look = 0.0

    def run(self, work: Callable[[], T]) -> T:
        self._slice_ends = time.thread_time() + _SLICE
        try:
            with paced_by(self._pace):
                self._pace()
                return work()
        except Stopped:
            raise CancelledError from None
        finally:
            self._caller.long_jobs.discard(self)
            if self._is_first:
                self._caller.first_place.release()

    def _pace(self) -> None:
        """A caller's first long job runs freely, and the others share as much time between them.

        They never wait for it to end, since it may be waiting for a lock that one of them holds.
        """
        if not self.is_wanted:
            raise Stopped
        if not self._is_first and self._has_used_its_slice():
            self._caller.long_jobs.add(self)
            others = len(self._caller.long_jobs) - 1
            self._is_first = self._caller.first_place.acquire(timeout=_SLICE * others)
            self._slice_ends = time.thread_time() + _SLICE

    def _has_used_its_slice(self) -> bool:
        """Reading a thread's CPU time is a system call, so it is not done at every checkpoint."""
        if (now := time.monotonic()) < self._next_look:
            return False
        self._next_look = now + _SLICE / 5
        return time.thread_time() > self._slice_ends


class Workers:
    """Work waits on the event loop, and not in a thread, for its named conversation and for its caller's share."""

    def __init__(self) -> None:
        self._threads = ThreadPoolExecutor(_THREADS, "masking")
        self._callers: WeakValueDictionary[str, _Caller] = WeakValueDictionary()
        self._conversations: WeakValueDictionary[tuple[str, str], asyncio.Lock] = WeakValueDictionary()

    async def run(self, work: Callable[[], T], ref: ConversationRef) -> T:
        """Do `work` in a thread. If the caller is cancelled, the work stops at its next checkpoint."""
        caller = self._callers.setdefault(ref.credential, _Caller())
        job = _Job(caller)
        try:
            return await asyncio.shield(self._in_turn(lambda: job.run(work), ref, caller.threads))
        finally:
            job.is_wanted = False

    async def finish(self, work: Callable[[], T], ref: ConversationRef | None = None) -> T:
        """Do `work` in a thread, and wait for its end even if the caller is cancelled."""
        running = asyncio.create_task(self._in_turn(work, ref))
        try:
            return await asyncio.shield(running)
        except asyncio.CancelledError:
            await asyncio.wait([running])
            raise

    def close(self) -> None:
        self._threads.shutdown(wait=False, cancel_futures=True)

    async def _in_turn(
        self, work: Callable[[], T], ref: ConversationRef | None, share: asyncio.Semaphore | None = None
    ) -> T:
        turn = None
        if ref and ref.name is not None:
            turn = self._conversations.setdefault((ref.credential, ref.name), asyncio.Lock())
        async with turn or nullcontext(), share or nullcontext():
            return await asyncio.wrap_future(self._threads.submit(work))
