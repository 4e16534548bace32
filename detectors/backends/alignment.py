"""Leads offsets in pii-guard's normalised text back to the text that it was given.

It joins runs of spaces, makes dashes plain and turns numbers in words into digits. So each other word and sign that it
returns is in the source, in the same order. Where one could be either of several ("one, two, three, four, Ann" has four
commas, and one is left), a span starts at the earliest and ends at the latest: it may cover more, and never less.
"""

import re
from bisect import bisect_left, bisect_right

from nymgate.types import NymgateError

_PIECE = re.compile(r"\d+|[^\W\d]+|\S")
_PLAIN_DASHES = str.maketrans(dict.fromkeys("\u2010\u2011\u2012\u2013\u2014\u2212", "-"))


class Alignment:
    def __init__(self, source: str, normalised: str) -> None:
        self._source = list(_PIECE.finditer(source.translate(_PLAIN_DASHES)))
        self._pieces = list(_PIECE.finditer(normalised.translate(_PLAIN_DASHES)))
        given, returned = [piece[0] for piece in self._source], [piece[0] for piece in self._pieces]
        if given == returned:
            self._first = self._last = list(range(len(given)))
        else:
            self._first = _earliest(returned, given)
            self._last = [len(given) - 1 - index for index in reversed(_earliest(returned[::-1], given[::-1]))]

    def to_source(self, start: int, end: int) -> tuple[int, int]:
        first = bisect_right(self._pieces, start, key=re.Match.end)
        last = bisect_left(self._pieces, end, key=re.Match.start) - 1
        if first > last or self._first[first] > self._last[last]:
            raise NymgateError("pii-guard gave a span that is not in the text.")
        return self._source[self._first[first]].start(), self._source[self._last[last]].end()


def _earliest(returned: list[str], given: list[str]) -> list[int]:
    """For each returned piece, the first given piece that it can stem from."""
    places = []
    position = 0
    for piece in returned:
        if piece.isdecimal():
            places.append(position)
            continue
        try:
            position = given.index(piece, position) + 1
        except ValueError:
            raise NymgateError("pii-guard rewrote the text in a way that nymgate can't follow.") from None
        places.append(position - 1)
    return places
