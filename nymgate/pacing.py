"""Lets whoever runs long work pause or stop it, without the work knowing who that is."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_pace: ContextVar[Callable[[], None]] = ContextVar("pace", default=lambda: None)


class Stopped(BaseException):
    """Nobody wants the result any more. Like a cancellation, it passes through `except Exception`."""


def checkpoint() -> None:
    """Long work calls this every few milliseconds. It may wait for other work, or raise `Stopped`."""
    _pace.get()()


@contextmanager
def paced_by(pace: Callable[[], None]) -> Iterator[None]:
    """Inside, each checkpoint of this thread calls `pace`."""
    token = _pace.set(pace)
    try:
        yield
    finally:
        _pace.reset(token)
