"""Progress bars. They go to standard error, and only on a terminal."""

from collections.abc import Iterable, Sequence
from typing import TypeVar

from rich.console import Console
from rich.markup import escape
from rich.progress import track

_T = TypeVar("_T")


def progress(items: Sequence[_T], description: str) -> Iterable[_T]:
    console = Console(stderr=True)
    return track(items, escape(description), console=console, transient=True, disable=not console.is_terminal)
