"""Cuts a long text into sections that are read and cached one by one, so that a changed line costs only its section.

The cuts depend only on the characters near them. After an edit they soon fall in the same places as before.
"""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from zlib import crc32

from nymgate.detectors.tables import Table
from nymgate.types import Span

SHORTEST, LONGEST = 2000, 6000
"""The usual bounds of a section, in characters. A text that is no longer than `LONGEST` is read whole."""

_NOT_IN_BASE64 = r"(?<![A-Za-z0-9+/=]{16}\s)(?<![A-Za-z0-9+/=]{16}\s\s)(?<!\s\s\s)"
_BREAKS = [
    re.compile(pattern)
    for pattern in (rf"\n{_NOT_IN_BASE64}\s*\n", rf"\n{_NOT_IN_BASE64}", "[.!?] ", rf"\s{_NOT_IN_BASE64}", "[,;>。]")
]
"""Where a section may end, the best kind of place first. A private key is never cut between its lines."""
_HASHED = 32  # characters on each side of a break


def find_cuts(text: str) -> list[int]:
    """The offsets at which one section ends and the next begins."""
    cuts: list[int] = []
    start = 0
    while len(text) - start > LONGEST:
        low, high = start + SHORTEST, min(start + LONGEST, len(text) - SHORTEST // 4)
        breaks = next(filter(None, ([it.end() for it in kind.finditer(text, low, high)] for kind in _BREAKS)), None)
        if breaks:
            cuts.append(min(breaks, key=lambda at: crc32(text[at - _HASHED : at + _HASHED].encode(errors="replace"))))
        start = cuts[-1] if breaks else high - SHORTEST
    return cuts


def outside_tables(cuts: Sequence[int], tables: Iterable[Table]) -> list[int]:
    """The cuts that separate no row from its header. Records repeat their keys, so a cut may fall among them."""
    inside: set[int] = set()
    for rows, syntax, _ in tables:
        if syntax != "records":
            inside.update(cuts[bisect_right(cuts, rows[0][0][0]) : bisect_right(cuts, rows[-1][-1][1])])
    return [cut for cut in cuts if cut not in inside]


class Section:
    """`whole[start:end]`, with `context` characters on each side that are read too."""

    def __init__(self, whole: str, start: int, end: int, context: int) -> None:
        self._start, self._end = start, end
        self._offset = max(0, start - context)
        self.text = whole[self._offset : end + context]

    def place(self, spans: Iterable[Span]) -> Iterator[Span]:
        """Those spans of `text` that reach into the section, as spans of the whole.

        A value that crosses a cut is therefore found by both sections.
        """
        for span in spans:
            start, end = span.start + self._offset, span.end + self._offset
            if start < self._end and end > self._start:
                yield Span(start, end, span.kind, span.source)


def split(text: str, cuts: Sequence[int], context: int) -> Iterator[Section]:
    return (Section(text, start, end, context) for start, end in pairwise([0, *cuts, len(text)]))
