"""The threads that keep masking and the vault off the event loop."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from nymgate.app.failure import Failure
from nymgate.app.visit import Visit

T = TypeVar("T")

_THREADS = 32
_SLOWEST_DETECTOR = 500  # bytes a second


class Workers:
    def __init__(self) -> None:
        self._threads = ThreadPoolExecutor(_THREADS, "masking")

    async def run(self, work: Callable[[], T], size: int, visit: Visit, timeout: float) -> T:
        """Do `work` in a thread, within `timeout` seconds plus the time that `size` bytes may take."""
        seconds = timeout + size / _SLOWEST_DETECTOR
        try:
            return await asyncio.wait_for(asyncio.wrap_future(self._threads.submit(work)), seconds)
        except TimeoutError:
            message = f"Masking took over {seconds:.0f} seconds (the setting detector_timeout). Nothing was forwarded."
            raise Failure(503, "detector_timeout", message) from None

    async def finish(self, work: Callable[[], None]) -> None:
        """Do `work` in a thread, to its end even if the caller is cancelled."""
        await asyncio.shield(asyncio.wrap_future(self._threads.submit(work)))

    def close(self) -> None:
        self._threads.shutdown(wait=False, cancel_futures=True)
